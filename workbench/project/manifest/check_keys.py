"""The manifest's `checks` and `lint` keys."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from workbench.errors import UsageError
from workbench.i18n import tr
from workbench.model.user_input import check_pattern
from workbench.project.manifest.base import Strict, one_or_many

EXPECTATIONS = ("contains", "lacks", "matches", "includes", "excludes", "has_tool", "lacks_tool", "max_tokens")


_Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[tuple[_Text, ...], BeforeValidator(one_or_many, json_schema_input_type=str | list[str])]


def _compiling(patterns: tuple[str, ...]) -> tuple[str, ...]:
    for pattern in patterns:
        try:
            check_pattern(pattern)
        except UsageError as error:
            raise ValueError(error.cause) from None
    return patterns


Patterns = Annotated[Texts, AfterValidator(_compiling)]


class Check(Strict):
    """Something that must hold in every case of every prompt, or in those that `entry`, `when` and `scenario` pick."""

    name: str = Field(min_length=1, description="What the check guards. A failure is reported under this name.")
    entry: Texts = Field((), description="The prompts that it is for: paths or patterns. Without it, every prompt.")
    when: str | None = Field(None, description="A Jinja expression. The check applies only where it holds.")
    scenario: str | None = Field(None, description="The check applies only to this scenario.")
    scope: Literal["system", "request"] = Field(
        "system", alias="in", description="Where text and tokens are looked at: the system prompt, or all messages."
    )
    contains: Texts = Field((), description="Text that must be there. One text, or a list.")
    lacks: Texts = Field((), description="Text that must not be there. One text, or a list.")
    matches: Patterns = Field((), description="A regular expression that must be found. One, or a list.")
    includes: Texts = Field((), description="A layer's id, a slot or a file that must be in. One, or a list.")
    excludes: Texts = Field((), description="A layer's id, a slot or a file that must be out. One, or a list.")
    has_tool: Texts = Field((), description="A tool that must be offered. One name, or a list.")
    lacks_tool: Texts = Field((), description="A tool that must not be offered. One name, or a list; * is a wildcard.")
    max_tokens: int | None = Field(None, ge=0, description="The most tokens that are allowed.")

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if all(getattr(self, key) in ((), None) for key in EXPECTATIONS):
            raise ValueError(tr("A check needs at least one of: {keys}", keys=", ".join(EXPECTATIONS)))
        return self


class Silence(Strict):
    """Hides the hints and warnings that match all of the given keys. Errors can't be hidden."""

    rule: str | None = Field(None, description="The rule's name. Without it, every rule.")
    file: str | None = Field(None, description="A path, a folder, or a pattern with *. Without it, every file.")
    line: int | None = Field(None, ge=1, description="A line of the file, by number.")
    text: str | None = Field(None, min_length=1, description="The lines that hold this text, wherever they move.")
    reason: str = Field("", description="Why this is fine, for the next reader.")

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.rule or self.file):
            raise ValueError(tr("Name a rule, a file or both"))
        return self


def _rule_alone(value: Any) -> Any:
    return {"rule": value} if isinstance(value, str) else value


class Lint(Strict):
    """Which built-in rules run, and where golden files are kept."""

    ignore: tuple[Annotated[Silence, BeforeValidator(_rule_alone, json_schema_input_type=str | Silence)], ...] = Field(
        (), description="What to silence: a rule's name, or a mapping of rule, file, line and text."
    )
    enable: Texts = Field((), description="Rules to run that are off by default.")
    golden: str | None = Field(None, description="The folder that holds the expected text of every combination.")
