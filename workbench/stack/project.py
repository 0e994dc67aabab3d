"""What discovery and the manifest say about a workspace, whatever values are chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from workbench.findings import Finding
from workbench.templating.dialects import Dialect
from workbench.templating.names import Names

if TYPE_CHECKING:
    from workbench.stack.manifest.model import Manifest
    from workbench.templating.shapes import Shape

MANIFEST = "workbench.yaml"
# The last value of an inferred mode whose conditions have an `else`.
ANYTHING_ELSE = "anything else"

KeyPath = tuple[str | int, ...]
Layout = Literal["plain", "marketplace", "cache", "plugins"]
FileKind = Literal["entry", "fragment", "persona", "skill", "rule", "data", "manifest", "document"]
SlotType = Literal["text", "multiline", "switch", "choice", "number", "datetime", "list", "mapping", "callable"]


@dataclass(frozen=True)
class Mode:
    """A mode that is only `inferred` from conditions stays unset until it is given a value."""

    name: str
    values: tuple[str, ...]
    label: str = ""
    inferred: bool = False


@dataclass(frozen=True)
class Budget:
    limit: int
    unit: Literal["chars", "bytes", "tokens"] = "chars"
    marker: str = ""


@dataclass(frozen=True)
class Slot:
    """A dotted name is one key of a mapping. `files` are the templates that use it.

    `choices` are suggestions, unless the type is `choice`. A switch is set to its `on` or `off` value.
    `sample` is what `Selection.samples` supplies if the template fails without values; `Assembly.samples` says
    whether it did. An `optional` slot has a fallback in the template, and gets its sample last.
    """

    name: str
    type: SlotType = "text"
    choices: tuple[str, ...] = ()
    default: Any = None
    file: str = ""
    budget: Budget | None = None
    volatile: bool = False
    declared: bool = False
    description: str = ""
    on: Any = True
    off: Any = False
    sample: Any = None
    files: tuple[str, ...] = ()
    optional: bool = False
    untrusted: bool = False


@dataclass(frozen=True)
class Scenario:
    name: str
    values: Mapping[str, Any] = field(default_factory=dict)
    persona: str | None = None
    without: frozenset[str] = frozenset()


@dataclass(frozen=True)
class PromptFile:
    """`label` is a short name that is unique in the workspace. `template` says that it is read as Jinja."""

    path: str
    kind: FileKind
    label: str
    template: bool = False


@dataclass(frozen=True)
class Advice:
    """A dialect or options that the files point to, and why."""

    reason: str
    dialect: str | None = None
    jinja: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Project:
    """Holds no offsets into templates, so typing prose leaves it valid.

    `entries` come best first. `entry_mode` names the mode that picks the entry, as `welcomeMode` does in a
    plugin tree; `entry_of` maps its values to entries. `files` are the prompt files: all that history keeps.
    `includes` maps a template to the files that it can include, extend or import. `names` maps include
    names to paths and back. `persona_slot` takes the chosen persona. `root_above` is how many folders up the
    include root lies, if it is outside the workspace. `prompt_folders` are offered in a whole repository.
    A manifest's stack is the entry `workbench.yaml`, unless it `stacks_entry` as one of its layers. `aliases` are
    second names of modes. `offsets` places each key of the manifest.
    """

    dialect: Dialect
    layout: Layout
    names: Names
    entries: tuple[str, ...] = ()
    entry_mode: str = ""
    entry_of: Mapping[str, str] = field(default_factory=dict)
    modes: tuple[Mode, ...] = ()
    slots: tuple[Slot, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    capabilities: tuple[str, ...] = ()
    files: Mapping[str, PromptFile] = field(default_factory=dict)
    includes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    personas: tuple[str, ...] = ()
    persona_slot: str = ""
    default_persona: str | None = None
    locked: frozenset[str] = frozenset()
    manifest: "Manifest | None" = None
    advice: tuple[Advice, ...] = ()
    root_above: int = 0
    prompt_folders: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    stacks_entry: bool = False
    aliases: Mapping[str, str] = field(default_factory=dict)
    shapes: Mapping[str, "Shape"] = field(default_factory=dict)
    offsets: Mapping[KeyPath, int] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        # The window would have to import pydantic to receive the manifest, so only the worker holds it.
        return {**self.__dict__, "manifest": None, "shapes": {}, "input_names": self.input_names}

    @cached_property
    def input_names(self) -> frozenset[str]:
        """The top-level names that come from outside the templates."""
        computed = (*self.manifest.collections, *self.manifest.derive) if self.manifest else ()
        names = (*(mode.name for mode in self.modes), *(slot.name for slot in self.slots), *self.aliases, *computed)
        return frozenset(name.partition(".")[0] for name in names)

    def label(self, path: str) -> str:
        return self.files[path].label if path in self.files else path

    def slot(self, name: str) -> Slot | None:
        return next((slot for slot in self.slots if slot.name == name), None)

    def reach(self, *paths: str) -> set[str]:
        """These files, and all that they can include."""
        reached, pending = set(paths), list(paths)
        while pending:
            fresh = set(self.includes.get(pending.pop(), ())) - reached
            reached |= fresh
            pending += fresh
        return reached
