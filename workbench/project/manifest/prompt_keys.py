"""The manifest's list of prompts."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from workbench.hosts.registry import DIALECTS, HOST_NAMES
from workbench.i18n import tr
from workbench.project.manifest.base import Strict, one_or_many

if TYPE_CHECKING:
    DialectName = str
    HostName = str
else:
    DialectName = Literal[tuple(DIALECTS)]
    HostName = Literal[HOST_NAMES]


class PromptSpec(Strict):
    """Files that are prompts. A later item beats an earlier one."""

    path: str | None = Field(None, min_length=1, description="A path or a pattern. A leading ! takes files away.")
    discovered: bool = Field(False, description="In place of a path: the prompts that discovery finds.")
    dialect: DialectName | None = Field(None, description="The dialect of these prompts and of what they include.")
    jinja: dict[str, Any] = Field({}, description="Its options, such as trim_blocks.")

    @model_validator(mode="after")
    def _names_files(self) -> Self:
        if bool(self.pattern) == self.discovered:
            raise ValueError(tr("A prompt needs exactly one of: path, discovered"))
        if (self.dialect or self.jinja) and (self.discovered or self.excludes):
            raise ValueError(tr("Only a path that adds prompts can have a dialect"))
        if "roots" in self.jinja:
            raise ValueError(tr("roots holds for the whole folder, so it belongs in the top-level jinja"))
        return self

    @property
    def excludes(self) -> bool:
        return (self.path or "").startswith("!")

    @property
    def pattern(self) -> str:
        return (self.path or "").removeprefix("!")


def _spelled_out(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


_Item = Annotated[PromptSpec, BeforeValidator(_spelled_out, json_schema_input_type=str | PromptSpec)]
Prompts = Annotated[tuple[_Item, ...], BeforeValidator(one_or_many, json_schema_input_type=str | list[_Item])]
