"""The whole of `workbench.yaml`. Every key is optional: it states only what differs from discovery."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictBool, StrictFloat, StrictInt, field_validator

from workbench.i18n import tr
from workbench.project.manifest.base import Strict
from workbench.project.manifest.check_keys import Check, Lint
from workbench.project.manifest.layer_keys import LayerSpec, OverridesSpec
from workbench.project.manifest.prompt_keys import DialectName, HostName, Prompts
from workbench.project.manifest.tool_keys import ToolRule, ToolSpec
from workbench.project.manifest.trial_keys import Trial
from workbench.project.manifest.value_keys import (
    CollectionSpec,
    Expression,
    Globs,
    PersonasSpec,
    ScenarioSpec,
    SlotSpec,
)

FORMAT = 1

_ModeValues = Annotated[tuple[StrictBool | StrictInt | StrictFloat | str, ...], Field(min_length=1)]
_OrBlank = BeforeValidator(lambda value: {} if value is None else value)


class Manifest(Strict):
    """How a folder's system prompt is assembled."""

    format: Literal[1] = Field(1, description="The version of this file's format.")
    host: HostName | None = Field(None, description="The program that loads this folder.")
    dialect: DialectName | None = Field(None, description="The template dialect.")
    jinja: dict[str, Any] = Field({}, description="The dialect's options, such as trim_blocks.")
    entry: str | None = Field(None, description="The template that the prompt starts from.")
    prompts: Prompts | None = Field(None, description="The prompts that the folder ships, in place of discovery's.")
    modes: dict[str, _ModeValues] = Field({}, description="Each mode's values. The first is its default.")
    slots: dict[str, Annotated[SlotSpec, _OrBlank]] = Field({}, description="Variables that are filled at run time.")
    personas: PersonasSpec | None = Field(None, description="Where personas are kept, and what takes the chosen one.")
    scenarios: dict[str, Annotated[ScenarioSpec, _OrBlank]] = Field({}, description="Named sets of values.")
    locked: Globs = Field((), description="Included files that take a deliberate unlock to edit.")
    cache_marker: str | None = Field(None, min_length=1, description="Text that marks the cache boundary.")
    capabilities: Globs = Field((), description="Owners of layers and tools. Each is on unless switched off.")
    collections: dict[str, CollectionSpec] = Field({}, description="Lists that templates can loop over.")
    derive: dict[str, Expression] = Field({}, description="Named expressions.")
    layers: tuple[LayerSpec, ...] = Field((), description="The instruction stack. Without it, the entry alone.")
    overrides: OverridesSpec | None = Field(None, description="Files that replace layers by id.")
    tools: tuple[ToolSpec, ...] = Field((), description="Tools, beyond those that file headers name.")
    tool_rules: tuple[ToolRule, ...] = Field((), description="Conditions that narrow, clear or defer the tools.")
    checks: tuple[Check, ...] = Field((), description="What must hold in every combination.")
    lint: Lint = Field(default_factory=Lint, description="Which built-in rules run, and where golden files are kept.")
    trials: tuple[Trial, ...] = Field((), description="Messages to send to a model, and what to expect of the replies.")

    @field_validator("trials")
    @classmethod
    def _names_differ(cls, trials: tuple[Trial, ...]) -> tuple[Trial, ...]:
        names = [trial.name for trial in trials]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(tr("Two trials are named {name}", name=repeated))
        return trials
