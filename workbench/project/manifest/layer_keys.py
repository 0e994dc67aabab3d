"""The manifest's `layers` and `overrides` keys."""

from typing import Literal, Self

from pydantic import Field, model_validator

from workbench.i18n import tr
from workbench.project.manifest.base import Strict
from workbench.project.manifest.value_keys import Author, BudgetSpec, Expression, Globs

SOURCES = ("file", "text", "template", "value", "entry", "group", "first_of", "use", "cache_boundary")


class LayerSpec(Strict):
    """One layer of the instruction stack. Exactly one key gives its content."""

    id: str | None = Field(None, description="The layer's name, for use, replaces, checks and the tree.")
    file: str | None = Field(None, description="A file, verbatim and without its header.")
    text: str | None = Field(None, description="Text, verbatim.")
    template: str | None = Field(None, description="A file that is rendered.")
    value: Expression | None = Field(None, description="An expression: text, or a collection whose bodies are joined.")
    entry: Literal[True] | None = Field(None, description="The entry that is chosen or discovered.")
    group: "tuple[LayerSpec, ...] | None" = Field(None, description="Layers that are joined into one.")
    first_of: "tuple[LayerSpec, ...] | None" = Field(
        None, description="The first that applies, exists and isn't blank."
    )
    use: str | None = Field(None, description="The id of a layer to use here as well.")
    cache_boundary: Literal[True] | None = Field(None, description="What stands above can be cached.")

    when: Expression | None = Field(None, description="An expression. The layer is left out unless it holds.")
    disabled: bool = Field(False, description="Leave the layer out. With replaces, leave that layer out.")
    optional: bool = Field(False, description="A missing file leaves the layer out, and is no error.")
    place: Literal["system", "first_message", "turn"] | None = Field(None, description="Where it is sent.")
    author: Author | None = Field(None, description="Who wrote it. By default its group's author, or product.")
    locked: bool = Field(False, description="No lower author can replace or disable it.")
    replaces: str | None = Field(None, description="The id of the layer whose place this one takes.")
    owner: str | None = Field(None, description="The capability that takes the layer with it when it is off.")
    role: Literal["rule", "reference", "example"] | None = Field(None, description="How the tree labels it.")
    untrusted: bool = Field(False, description="Its text is checked for override phrases and invisible characters.")
    volatile: bool = Field(False, description="Its text changes from turn to turn.")
    frozen: bool = Field(False, description="A snapshot keeps its text. For top-level layers.")
    wrap: str | tuple[str, str] | None = Field(None, description="A tag's name, or the texts to put before and after.")
    trim: bool = Field(True, description="Remove whitespace at both ends.")
    join: str = Field("\n\n", description="What stands between the parts of a group or a collection.")
    budget: BudgetSpec | None = Field(None, description="The length at which its text is cut.")

    @property
    def source(self) -> str:
        return next((key for key in SOURCES if getattr(self, key) is not None), "")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        given = [key for key in SOURCES if getattr(self, key) is not None]
        if len(given) > 1 or not (given or (self.replaces and self.disabled)):
            raise ValueError(tr("A layer needs exactly one of: {keys}", keys=", ".join(SOURCES)))
        return self


class OverridesSpec(Strict):
    """Files that each replace the layer whose id is their name, or the `id` in their header."""

    files: Globs = Field(description="A pattern, or a list of patterns.")
    author: Author = Field("user", description="Who wrote them.")
