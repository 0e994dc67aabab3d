"""The manifest's keys that yield values: slots, personas, scenarios and collections."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.model.project import Budget, SlotType
from workbench.project.expressions import parse_expression
from workbench.project.manifest.base import Strict, one_or_many

Author = Literal["product", "deployer", "user", "plugin", "runtime"]


def _spelled(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _parses(text: str) -> str:
    try:
        parse_expression(text)
    except WorkbenchError as error:
        raise ValueError(error.cause, error.remedy) from None
    return text


Globs = Annotated[tuple[str, ...], BeforeValidator(one_or_many, json_schema_input_type=str | list[str])]
Expression = Annotated[str, BeforeValidator(_spelled, json_schema_input_type=str | bool), AfterValidator(_parses)]


class BudgetSpec(Strict):
    """A length in one unit. The marker ends text that was cut, and counts towards the length."""

    chars: int | None = Field(None, gt=0, description="In characters.")
    bytes: int | None = Field(None, gt=0, description="In bytes of UTF-8.")
    tokens: int | None = Field(None, gt=0, description="In tokens of the chosen tokenizer.")
    marker: str = Field("", description="What stands for the text that was cut.")

    @model_validator(mode="after")
    def _has_one_unit(self) -> Self:
        if sum(limit is not None for limit in (self.chars, self.bytes, self.tokens)) != 1:
            raise ValueError(tr("A budget needs exactly one of: chars, bytes, tokens"))
        return self

    @property
    def budget(self) -> Budget:
        unit: Literal["chars", "bytes", "tokens"] = "chars" if self.chars else "bytes" if self.bytes else "tokens"
        return Budget(getattr(self, unit), unit, self.marker)


class SlotSpec(Strict):
    """What discovery can't tell about a slot."""

    type: SlotType | None = Field(None, description="The kind of value, and so the control that edits it.")
    default: Any = Field(None, description="The value unless a scenario or the user gives one.")
    choices: tuple[Annotated[str, BeforeValidator(_spelled, json_schema_input_type=str | bool | float)], ...] = Field(
        (), description="Values to offer."
    )
    file: str | None = Field(None, description="The file that holds the value. If it is missing, the slot is unset.")
    budget: BudgetSpec | None = Field(None, description="The length at which the value is cut.")
    volatile: bool = Field(False, description="The value changes from turn to turn.")
    untrusted: bool = Field(False, description="The value is checked for override phrases and invisible characters.")
    description: str = Field("", description="Shown beside the control.")


class PersonasSpec(Strict):
    """Where personas are kept, and what takes the chosen one."""

    files: Globs = Field((), description="A pattern, or a list of patterns.")
    slot: str | None = Field(None, description="The slot that gets the persona's text.")
    layer: str | None = Field(None, description="The id of the layer whose text the persona replaces.")
    default: str | None = Field(None, description="The persona in use unless another is chosen.")


class Turn(Strict):
    """An earlier message."""

    role: Literal["user", "assistant"] = Field(description="Who said it.")
    text: str = Field(description="What was said.")


class ScenarioSpec(Strict):
    """A named set of values."""

    entry: str | None = Field(None, description="The prompt that it belongs to.")
    values: dict[str, Any] = Field({}, description="Values of modes and slots. {file: PATH} reads one from a file.")
    message: str | None = Field(None, description="The user's current message.")
    history: tuple[Turn, ...] = Field((), description="The messages before it.")
    persona: str | None = Field(None, description="The path of the persona in use.")
    without: Globs = Field((), description="Capabilities that are switched off.")


class WalkSpec(Strict):
    """One file from each folder, from the workspace's top down to a working folder."""

    to: Expression = Field(description="An expression that gives the working folder.")
    names: Globs = Field(description="File names. In each folder the first that exists is taken.")


class Weights(Strict):
    """What each kind of match adds to an item's score."""

    name_equals: float = Field(100, description="The name is the message.")
    name_contains: float = Field(20, description="The name contains the message.")
    trigger: float = Field(30, description="For each of the item's triggers in the message.")
    tag: float = Field(10, description="For each of its tags in the message.")
    description: float = Field(5, description="The description contains the message.")


class CollectionSpec(Strict):
    """A list for templates to loop over. Its steps run in the order of these keys."""

    files: Globs | None = Field(None, description="Patterns. An item has its header's fields, name, path and body.")
    records: dict[str, str] | Globs | None = Field(
        None,
        description="JSON or YAML files that hold lists of records. In a mapping, each key is its records' source.",
    )
    walk: WalkSpec | None = Field(None, description="Files found on the way down to a folder.")
    owner: str | None = Field(None, description="The capability that empties the collection when it is off.")
    where: Expression | None = Field(None, description="An expression about item. Only items for which it holds stay.")
    match: Expression | None = Field(None, description="An expression, usually message, to score the items against.")
    weights: Weights | None = Field(None, description="The scores of match.")
    sort: Globs = Field((), description="Fields to sort by. A leading - reverses one.")
    group: str | None = Field(None, description="A field. The result lists groups with name, entries, total and more.")
    order: Globs = Field((), description="The groups that come first, in this order.")
    top: int | None = Field(None, ge=0, description="How many items stay, in all or in each group.")
    field: str = Field("body", description="The field that collapse and budget act on.")
    collapse: bool = Field(False, description="Turn each run of whitespace into one space.")
    budget: BudgetSpec | None = Field(None, description="The length at which each item's field is cut.")
    untrusted: bool = Field(False, description="The items are checked for override phrases and invisible characters.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(source is not None for source in (self.files, self.records, self.walk)) != 1:
            raise ValueError(tr("A collection needs exactly one of: files, records, walk"))
        return self
