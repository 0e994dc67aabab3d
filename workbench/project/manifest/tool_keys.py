"""The manifest's `tools` and `tool_rules` keys."""

from typing import Any, Self

from pydantic import Field, model_validator

from workbench.i18n import tr
from workbench.project.manifest.base import Strict
from workbench.project.manifest.value_keys import Expression, Globs


class ToolSpec(Strict):
    """One tool, or all the tools of a file."""

    name: str | None = Field(None, description="The tool's name.")
    file: str | None = Field(None, description="A JSON file of tools, in OpenAI's, Anthropic's or MCP's form.")
    description: str = Field("", description="What the model reads about the tool.")
    parameters: dict[str, Any] | None = Field(None, alias="schema", description="The JSON Schema of its input.")
    deferred: bool = Field(False, description="It is loaded on demand.")
    owner: str | None = Field(None, description="The capability that takes the tool with it when it is off.")
    when: Expression | None = Field(None, description="An expression. The tool is left out unless it holds.")
    data: dict[str, Any] = Field({}, description="More fields for templates, which see the active tools as tools.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.name is None) == (self.file is None):
            raise ValueError(tr("A tool needs either a name or a file"))
        return self


class ToolRule(Strict):
    """Narrows, clears or defers the tools. Names may hold `*`."""

    when: Expression | None = Field(None, description="An expression. The rule applies only where it holds.")
    only: Globs | None = Field(None, description="Keep these tools alone. An empty list clears all.")
    without: Globs = Field((), description="Drop these tools.")
    defer: Globs = Field((), description="Load these tools on demand.")
