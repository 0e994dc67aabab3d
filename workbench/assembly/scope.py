"""The values that templates and expressions see: given, read from files, collected or derived."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from functools import partial
from typing import Any

from workbench.assembly.budgets import cut
from workbench.assembly.collection_steps import collect
from workbench.assembly.file_text import body_of, owned
from workbench.assembly.tool_list import declared_tools, tools_for_templates
from workbench.errors import UsageError, WorkbenchError, suggestion
from workbench.files.globs import clean_path
from workbench.files.lines import line_at
from workbench.hosts.stack import Stack
from workbench.i18n import tr
from workbench.model.assembly import Candidate, Cap, Tool
from workbench.model.choices import scenario_of
from workbench.model.project import MANIFEST, KeyPath, Project, Scenario, Slot
from workbench.model.selection import FromFile, Selection
from workbench.model.values import assign, lookup, nested
from workbench.project import expressions
from workbench.project.manifest.effective import manifest_of
from workbench.templating.environment import Lazy
from workbench.templating.rendering import Renderer
from workbench.templating.shapes import as_member, realize
from workbench.templating.traced_text import ValueOwner


def chosen_scenario(project: Project, selection: Selection) -> Scenario:
    """An empty one if none is chosen. Raises `UsageError`."""
    if (scenario := scenario_of(project, selection)) is None and (name := selection.scenario) is not None:
        known = [scenario.name for scenario in project.scenarios]
        raise UsageError(tr("There is no scenario named {name}.", name=name), suggestion(name, known))
    return scenario or Scenario("")


def given_values(project: Project, selection: Selection, own: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The entry's `own`, defaults, the scenario, then the user's choices: plain data, with `FromFile` unread."""
    modes = {mode.name: mode.values[0] for mode in project.modes if not mode.inferred}
    slots = {slot.name: FromFile(slot.file) if slot.file else slot.default for slot in project.slots}
    chosen = (chosen_scenario(project, selection).values, selection.values)
    renamed = ({project.aliases.get(name, name): value for name, value in values.items()} for values in chosen)
    return nested(own or {}, modes, {name: value for name, value in slots.items() if value is not None}, *renamed)


def _persona_in_use(project: Project, selection: Selection, scenario: Scenario) -> str | None:
    """The user's own choice; else none, if the persona's slot was given text; else the scenario's or the default."""
    given = selection.values.get(project.persona_slot, scenario.values.get(project.persona_slot))
    if given is not None and not selection.persona:
        return None
    chosen = next((p for p in (selection.persona, scenario.persona, project.default_persona) if p is not None), "")
    return clean_path(chosen) if chosen else None


class Scope:
    """`values` is what a template gets; `plain` is the same without what is computed on demand."""

    def __init__(
        self,
        project: Project,
        selection: Selection,
        renderer: Renderer,
        sampled: Collection[str],
        shapeless: bool = False,
        own: Mapping[str, Any] | None = None,
    ) -> None:
        self.project, self.renderer, self.tokenizer = project, renderer, selection.tokenizer
        self.manifest = manifest_of(project)
        self.candidates: dict[str, list[Candidate]] = {}
        self.stack: Stack | None = None  # what the host has built, if the entry is a host's
        self.caps: list[Cap] = []  # of the budgets
        self.computed: dict[str, Any] = {}
        self.files: dict[str, str] = {}
        self._computing: list[str] = []
        self._tools: list[Tool] | None = None
        scenario = chosen_scenario(project, selection)
        self.without = selection.without | scenario.without
        self.persona = _persona_in_use(project, selection, scenario)
        self.plain = given_values(project, selection, own)
        if self.persona and project.persona_slot:
            assign(self.plain, project.persona_slot, FromFile(self.persona))
        self.samples = self._add_samples(set(sampled) - selection.nulls, shapeless)
        self.values = {**dict.fromkeys(name for name in selection.nulls if "." not in name), **self._realized()}
        self._add_named_values()

    def _add_samples(self, wanted: Collection[str], shapeless: bool) -> list[str]:
        """Returns the names that were unset, and so got one."""
        samples = {slot.name: slot.sample for slot in self.project.slots}
        if shapeless:
            free = (slot for slot in self.project.slots if slot.type != "switch" and not slot.choices)
            samples.update({slot.name: f"‹{slot.name}›" for slot in free})
        samples.update({mode.name: mode.values[0] for mode in self.project.modes})
        unset = [name for name in samples if name in wanted and _is_unset(self.plain, name)]
        for name in unset:
            assign(self.plain, name, samples[name])
        return unset

    def _realized(self) -> dict[str, Any]:
        project = self.project
        values = {name: realize(value, project.shapes.get(name)) for name, value in self.plain.items()}
        slots = {slot.name: slot for slot in project.slots}
        for name in dict.fromkeys([*values, *slots]):
            slot, value = slots.get(name) or Slot(name), lookup(values, name)
            if isinstance(value, FromFile) or (isinstance(value, str) and (slot.budget or slot.untrusted)):
                value = self._text_of(slot, value)
                assign(values, name, value and as_member(value, project.shapes.get(name)))
                assign(self.plain, name, None if value is None else str.__str__(value))
        for name, choices in self.manifest.modes.items() if self.manifest else ():
            # A toggle's value is text, but a mode may list numbers or switches.
            typed = {str(choice).lower(): choice for choice in choices if not isinstance(choice, str)}
            if (word := str(lookup(values, name)).lower()) in typed:
                assign(values, name, typed[word])
        values.update({alias: values[name] for alias, name in project.aliases.items() if name in values})
        return values

    def _text_of(self, slot: Slot, value: str | FromFile) -> str | None:
        path, is_persona = "", False
        if isinstance(value, FromFile):
            path = self.files[slot.name] = clean_path(value.path)
            is_persona = path == self.persona and slot.name == self.project.persona_slot
            if value.path == slot.file and not self.renderer.exists(path):
                return None
            value = body_of(self.renderer.read(path), path)
        text, note = cut(value.strip() if is_persona else value, slot.budget, self.tokenizer, self.caps, slot.name)
        return owned(
            text, ValueOwner("persona" if is_persona else "slot", slot.name, path, note, slot.untrusted), slot.name
        )

    def _add_named_values(self) -> None:
        manifest = self.manifest
        if manifest is None:
            return
        recipes: dict[str, Callable[[], Any]] = {name: partial(self._collect, name) for name in manifest.collections}
        recipes.update({name: partial(self.evaluate, text, ("derive", name)) for name, text in manifest.derive.items()})
        if manifest.tools:
            recipes["tools"] = partial(tools_for_templates, self)
        for name, recipe in recipes.items():
            self.values.setdefault(name, Lazy(partial(self._compute, name, recipe)))
        self.switch_off(self.without)

    def switch_off(self, capabilities: frozenset[str]) -> None:
        self.without = capabilities
        if self.project.capabilities:
            self.values["capabilities"] = {name: name not in capabilities for name in self.project.capabilities}

    def shown_values(self) -> dict[str, Any]:
        """The values in effect as plain data, the computed ones included."""
        switches = {"capabilities": self.values["capabilities"]} if self.project.capabilities else {}
        aliases = {alias: self.plain[name] for alias, name in self.project.aliases.items() if name in self.plain}
        return {**_plain_data(self.computed), **switches, **aliases, **self.plain}

    def _compute(self, name: str, recipe: Callable[[], Any]) -> Any:
        if name in self._computing:
            circle = " → ".join([*self._computing[self._computing.index(name) :], name])
            cause = tr("These values depend on each other: {circle}.", circle=circle)
            raise WorkbenchError(
                cause, tr("Take one of them out of the other's expression."), file=MANIFEST, rule="manifest"
            )
        if name not in self.computed:
            self._computing.append(name)
            try:
                self.computed[name] = recipe()
            finally:
                self._computing.pop()
        return self.computed[name]

    def _collect(self, name: str) -> list[Any]:
        assert self.manifest is not None
        value, self.candidates[name] = collect(name, self.manifest.collections[name], self)
        return value

    @property
    def tools(self) -> list[Tool]:
        """The manifest's tools, with a reason on each that its own owner or condition leaves out."""
        if self._tools is None:
            self._tools = declared_tools(self)
        return self._tools

    def value(self, name: str) -> Any:
        key = name.partition(".")[0]
        root = self.values.get(key)
        return lookup({key: root.compute() if isinstance(root, Lazy) else root}, name)

    def value_in_any_case(self, name: str) -> Any:
        found: Any = self.values
        for key in name.lower().split("."):
            found = (
                next((v for k, v in found.items() if str(k).lower() == key), None)
                if isinstance(found, Mapping)
                else None
            )
            found = found.compute() if isinstance(found, Lazy) else found
        return found

    def evaluate(self, text: str, key: KeyPath, **more: Any) -> Any:
        """Evaluate the manifest's expression at `key`."""
        try:
            return expressions.evaluate(text, {**self.values, **more})
        except WorkbenchError as error:
            if error.file == MANIFEST and not error.line:
                error.line = self.manifest_line(key)
            raise

    def manifest_line(self, key: KeyPath) -> int:
        return line_at(self.renderer.tree.text(MANIFEST) or "", self.project.offsets.get(key, 0))


def _is_unset(values: Mapping[str, Any], name: str) -> bool:
    """A key of what was given as text or a number isn't: a sample for it would replace that value."""
    owner = name.rpartition(".")[0]
    if owner and not _is_unset(values, owner) and not isinstance(lookup(values, owner), Mapping):
        return False
    return lookup(values, name) is None


def _plain_data(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_plain_data(key): _plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain_data(item) for item in value]
    return value if isinstance(value, int | float | datetime | None) else str.__str__(str(value))
