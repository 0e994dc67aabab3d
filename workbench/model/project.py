"""What discovery and the manifest say about a workspace, whatever values are chosen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from workbench.files.entry_names import file_of
from workbench.findings import Finding
from workbench.model.listings import Listing, Shelf, shelf_of
from workbench.templating.dialects import Dialect
from workbench.templating.import_syntax import ImportSyntax
from workbench.templating.include_names import Names
from workbench.templating.shapes import Shape

MANIFEST = "workbench.yaml"
TEMPLATE_ENDINGS: tuple[str, ...] = (".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".njk", ".prompt", ".template")
TEMPLATE_ENDINGS += (".prompty", ".hbs", ".handlebars", ".mustache", ".liquid", ".gotmpl")
NEW_MANIFEST = "format: 1\n"
# The last value of an inferred mode whose conditions have an `else`.
ANYTHING_ELSE = "anything else"

KeyPath = tuple[str | int, ...]
FileKind = Literal["entry", "fragment", "persona", "skill", "rule", "data", "manifest", "document"]
SlotType = Literal["text", "multiline", "switch", "choice", "number", "datetime", "list", "mapping", "callable"]


@dataclass(frozen=True)
class Mode:
    name: str
    values: tuple[str, ...]
    label: str = ""
    inferred: bool = False  # from conditions alone, so it stays unset until it is given a value


@dataclass(frozen=True)
class Budget:
    limit: int
    unit: Literal["chars", "bytes", "tokens"] = "chars"
    marker: str = ""


@dataclass(frozen=True)
class Slot:
    name: str  # a dotted name is one key of a mapping
    type: SlotType = "text"
    choices: tuple[str, ...] = ()  # suggestions, unless the type is `choice`
    default: Any = None
    file: str = ""
    budget: Budget | None = None
    volatile: bool = False
    declared: bool = False
    description: str = ""
    on: Any = True  # this and `off` are the values of a switch
    off: Any = False
    sample: Any = None  # what stands in if the template fails without a value
    files: tuple[str, ...] = ()  # the templates that use it
    optional: bool = False  # the template has a fallback, so it gets its sample last
    untrusted: bool = False
    ignored: bool = False  # it is accepted, but gets no control: the host has no use for it, or a toggle sets it


@dataclass(frozen=True)
class Scenario:
    name: str
    values: Mapping[str, Any] = field(default_factory=dict)
    persona: str | None = None
    without: frozenset[str] = frozenset()
    entry: str | None = None  # the prompt that it belongs to


@dataclass(frozen=True)
class PromptFile:
    path: str
    kind: FileKind
    label: str  # a short name that is unique in the workspace
    template: bool = False  # it is rendered, not taken as it is


@dataclass(frozen=True)
class Advice:
    """A dialect or options that the files point to, and why."""

    reason: str
    dialect: str | None = None
    jinja: Mapping[str, Any] = field(default_factory=dict)


class StackEntry(NamedTuple):
    """What a host sends, to its main agent or to a sub-agent."""

    host: str
    label: str  # with the version that is modelled
    reads: tuple[str, ...]  # the files that can decide it
    sent_with: Mapping[str, Mapping[str, Any]]  # a file → the values that it needs, such as `cwd`
    sessions: tuple[str, ...]
    inputs: tuple[str, ...]  # which of `cwd` and `open_files` it has a use for
    agent: str = ""
    takes_layers: bool = False  # the manifest's `layers` add to it
    unsent: tuple[str, ...] = ()  # files that seem meant for the host, which never sends them
    settings: tuple[str, ...] = ()  # files that steer the host, and whose text it doesn't send
    file: str = ""  # the sub-agent's
    title: str = ""  # the host's, without a version
    imports: Mapping[str, ImportSyntax] = {}  # of each file in which the host follows `@path`


class Evidence(NamedTuple):
    """What shows a prompt's dialect."""

    reason: str
    file: str
    line: int
    code: str  # what stands there
    is_guess: bool = False  # it is the prompt's own text, since no code tells

    @property
    def place(self) -> str:
        return f"{self.file.rpartition('/')[2]}:{self.line}"


class Detection(NamedTuple):
    """How far dialects are worked out, where the user has named none."""

    of_files: bool = False
    of_strings: bool = False
    jinja_folders: tuple[str, ...] = ()  # those that hold Jinja templates; each is empty or ends in `/`
    stated: Mapping[str, Any] = {}  # the manifest's options, which beat those that are found
    chosen: Mapping[str, Any] = {}  # the selection's, which beat both


class ManifestSource(NamedTuple):
    """What `manifest_of` reads. A loaded manifest would bring pydantic into every process that holds a project."""

    text: str | None = None  # None for a folder without a valid manifest
    implied: str = ""  # the keys that the host implies, as JSON


@dataclass(frozen=True)
class Project:
    """Light data, equal in every process. It holds no offsets into templates, so typing prose leaves it valid."""

    dialect: Dialect  # of the chosen entry
    layout: str
    names: Names  # include names ↔ paths
    guessed: bool = True  # no host's rules say what each file and mode is
    host: str | None = None  # the name of the host in use
    hosts: tuple[str, ...] = ()  # all that the folder serves
    stacks: Mapping[str, StackEntry] = field(default_factory=dict)  # the entries that hosts assemble, by name
    entries: tuple[str, ...] = ()  # all that can be previewed, best first
    prompts: tuple[str, ...] = ()  # the entries that the folder ships, best first
    contenders: tuple[str, ...] = ()  # the best few prompts, where their order is a guess
    string_labels: Mapping[str, str] = field(default_factory=dict)  # short names of the entries inside containers
    unlisted: frozenset[str] = frozenset()  # files that are read, but are private or outside the folder
    strays: frozenset[str] = frozenset()  # fragments that nothing includes, and no code loads
    common_reads: frozenset[str] = frozenset()  # what any prompt may read: the manifest, layers, values and tools
    persona_takers: frozenset[str] = frozenset()  # the prompts that have a place for a persona
    fixed_prompts: frozenset[str] = frozenset()  # those that `entry`, `layers` or a mode starts from
    dialects: Mapping[str, Dialect] = field(default_factory=dict)  # of prompts that have their own, and their includes
    usual_dialect: Dialect | None = None  # of all other files, where the chosen entry has its own
    detection: Detection = field(default_factory=Detection)
    evidence: Mapping[str, tuple[Evidence, ...]] = field(default_factory=dict)  # for the dialects that were worked out
    entry_mode: str = ""  # the mode that picks the entry, if one does
    entry_of: Mapping[str, str] = field(default_factory=dict)  # that mode's value → its entry
    stacks_entry: bool = False  # the entry is one of the manifest's layers; otherwise the manifest is itself an entry
    modes: tuple[Mode, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # a mode's second name → its first
    slots: tuple[Slot, ...] = ()
    shapes: Mapping[str, Shape] = field(default_factory=dict)  # how templates use each input
    input_names: frozenset[str] = frozenset()  # the top-level names that come from outside the templates
    scenarios: tuple[Scenario, ...] = ()
    capabilities: tuple[str, ...] = ()
    files: Mapping[str, PromptFile] = field(default_factory=dict)  # the prompt files: all that history keeps
    includes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # what each template can include or extend
    listings: Mapping[str, Listing] = field(default_factory=dict)  # how the host presents its personas, skills, rules
    shelves: tuple[Shelf, ...] = ()  # the folders that the host doesn't load
    locked: frozenset[str] = frozenset()
    personas: tuple[str, ...] = ()
    read_strings: tuple[str, ...] = ()  # the entries in containers whose tags are known; a chosen one first
    agent_files: tuple[str, ...] = ()  # data files that define agents, which open in the persona form
    persona_slot: str = ""  # the slot that takes the chosen persona
    default_persona: str | None = None
    manifest_source: ManifestSource = field(default_factory=ManifestSource)
    offsets: Mapping[KeyPath, int] = field(default_factory=dict)  # where each key of the manifest is written
    advice: tuple[Advice, ...] = ()
    root_above: int = 0  # how many folders up the include root lies, if it is outside the workspace
    prompt_folders: tuple[str, ...] = ()  # subfolders that are worth opening instead
    findings: tuple[Finding, ...] = ()

    def label(self, path: str) -> str:
        if path in self.stacks:
            return self.stacks[path].label
        return self.files[path].label if path in self.files else self.string_labels.get(path, path)

    def shelf(self, path: str) -> Shelf | None:
        """Why the host doesn't load a file, if it lies in a folder that is set aside."""
        return None if path in self.files else shelf_of(self.shelves, path)

    def slot(self, name: str) -> Slot | None:
        return next((slot for slot in self.slots if slot.name == name), None)

    def reach(self, *paths: str) -> set[str]:
        """These files, and all that they can include."""
        reached = reach(self.includes, paths) | set(map(file_of, paths))
        return reached.union(*(self.stacks[entry].reads for entry in reached & self.stacks.keys()))

    def is_in_a_stack(self, path: str) -> bool:
        """Whether some host reads the file, or passes it over."""
        return any(path in stack.reads or path in stack.unsent for stack in self.stacks.values())

    def read_by(self, prompt: str) -> set[str]:
        """Every file that the prompt can read, with any values."""
        return self.reach(prompt) | self.common_reads | set(self.personas if prompt in self.persona_takers else ())

    @cached_property
    def in_prompts(self) -> frozenset[str]:
        """The files that some prompt can read."""
        return frozenset(
            self.reach(*self.prompts).union(self.common_reads, self.personas if self.persona_takers else ())
        )

    @cached_property
    def imports(self) -> Mapping[str, ImportSyntax]:
        """Of each file in which some host follows `@path`. Where their rules differ, those of the host in use."""
        stacks = sorted((s for s in self.stacks.values() if not s.agent), key=lambda stack: stack.host == self.host)
        return {path: syntax for stack in stacks for path, syntax in stack.imports.items()}

    def dialect_of(self, path: str) -> Dialect:
        return self.dialects.get(path) or self.usual_dialect or self.dialect


def reach(includes: Mapping[str, tuple[str, ...]], paths: Iterable[str]) -> set[str]:
    reached = set(paths)
    pending = list(reached)
    while pending:
        fresh = set(includes.get(pending.pop(), ())) - reached
        reached |= fresh
        pending += fresh
    return reached
