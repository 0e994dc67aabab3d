"""The one pure step: (tree, selection) → Assembly."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from workbench import limits
from workbench.assembly import host_stack, messages, omissions, snapshots
from workbench.assembly.conditions import assumed_conditions
from workbench.assembly.free_prose import free_prose
from workbench.assembly.layer_list import Flattening
from workbench.assembly.layer_plan import Plan
from workbench.assembly.layer_text import Layering, LayerText, entry_text, joined
from workbench.assembly.own_request import as_request, own_messages, own_values, record_texts
from workbench.assembly.scope import Scope
from workbench.assembly.tool_list import request_tools
from workbench.assembly.validation import check_capabilities, choose_entry
from workbench.errors import OutsideError, WorkbenchError
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Layer, Message
from workbench.model.choices import entry_named
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import Selection
from workbench.project.declarations import all_layers
from workbench.project.discovery import discover
from workbench.project.inputs import is_chat_template
from workbench.project.manifest.effective import manifest_of
from workbench.templating.failures import WANTS_VALUES, RenderError
from workbench.templating.rendering import Renderer
from workbench.templating.traced_text import concat

Barred = Mapping[str, Finding]
Seen = Mapping[tuple[str, int], Mapping[str, list[Any]]]  # file and site → dotted name → its values


class _Sampled(NamedTuple):
    """The inputs that get a sample if they are unset."""

    names: frozenset[str] = frozenset()
    shapeless: bool = False  # each gets a bare placeholder, for templates whose uses of it couldn't be followed


def assemble(tree: Tree, selection: Selection, *, brief: bool = False, barred: Barred | None = None) -> Assembly:
    """A fault of the folder or of the selection is reported in `Assembly.error`, never raised.

    A `brief` assembly is quicker to make: it lacks branches, conditions, and the layers that templates left out.
    A template that is `barred` isn't run: reaching it gives its finding as the error.
    """
    try:
        project = discover(tree, selection)
    except WorkbenchError as error:
        return Assembly(error=error.finding, findings=(error.finding,), reads=frozenset({MANIFEST}))
    return _best_attempt(tree, project, selection, brief, barred or {})[0]


def _best_attempt(
    tree: Tree, project: Project, selection: Selection, brief: bool, barred: Barred, watching: bool = False
) -> "tuple[Assembly, _Assembler]":
    """Render with each set of samples in turn, until one mends what was missing."""
    sets = list(_sample_sets(project, selection))
    attempts = {}
    inspected: set[str] = set()  # a file's words may be why an attempt failed
    with limits.timed(selection.entry or next(iter(project.entries), "")):
        for sampled in dict.fromkeys(sets):
            assembler = _Assembler(tree, project, selection, brief, barred)
            assembler.seen = {} if watching else None
            assembly = assembler.run(sampled, inspected)
            attempts[sampled] = assembly, assembler
            if not assembler.may_want_values:
                return attempts[sampled]
    # The first attempt with samples has the error that samples can't mend.
    return attempts[sets[min(1, len(sets) - 1)]]


def _sample_sets(project: Project, selection: Selection) -> Iterator[_Sampled]:
    """Samples are a last resort: a template that renders without them is shown as it is."""
    slots = [slot for slot in project.slots if slot.sample is not None] if selection.samples else []
    # A chat template renders without messages, but to nothing worth seeing.
    if not (slots and is_chat_template(project.shapes, project.dialect)):
        yield _Sampled()
    if selection.samples:
        needed = [slot for slot in slots if not slot.optional]
        everything = frozenset([*(slot.name for slot in slots), *(mode.name for mode in project.modes)])
        yield _Sampled(frozenset(slot.name for slot in needed))
        yield _Sampled(frozenset(slot.name for slot in needed if slot.type not in ("text", "multiline")))
        yield _Sampled(everything)
        yield _Sampled(everything, shapeless=True)


def _may_want_values(error: Finding, renderer: Renderer) -> bool:
    if error.rule == "missing-include" and (source := renderer.sources.get(error.file)):
        return any(tag.patterns and source.tag(tag.site).start == error.start for tag in source.outline.includes)
    return error.rule in WANTS_VALUES


def watch(tree: Tree, selection: Selection) -> Seen:
    """The values that the names in each `if` and `for` had, whether they are inputs or a template's own."""
    _, assembler = _best_attempt(tree, discover(tree, selection), selection, brief=True, barred={}, watching=True)
    return assembler.seen or {}


def snapshot_now(tree: Tree, selection: Selection) -> snapshots.Snapshot:
    """Raises `WorkbenchError` if it can't be rendered."""
    selection = selection.without_assumptions()
    assembly, assembler = _best_attempt(tree, discover(tree, selection), selection, brief=False, barred={})
    if assembly.error:
        raise RenderError(assembly.error, assembly.outside)
    return snapshots.take(assembler.made, assembler.without, assembler.marker)


class _Assembler:
    def __init__(self, tree: Tree, project: Project, selection: Selection, brief: bool, barred: Barred) -> None:
        self.brief, self.barred = brief, barred
        self.tree, self.project, self.selection = tree, project, selection
        self.manifest = manifest_of(project)
        self.marker = self.manifest.cache_marker if self.manifest else None
        self.without = selection.without
        self.entry = ""
        self.made: list[LayerText] = []
        self.findings: list[Finding] = []
        self.seen: Seen | None = None  # filled in by a run, unless it is None
        self.may_want_values = False  # the render failed in a way that samples might mend

    def run(self, sampled: _Sampled, inspected: set[str]) -> Assembly:
        project = self.project
        renderer = Renderer(self.tree, project.dialect, project.names, project.input_names, self.selection.samples)
        renderer.reads[MANIFEST] = None
        renderer.inspected = inspected
        renderer.barred, renderer.assumed = self.barred, self.selection.assumed
        if self.selection.samples or self.selection.assumed:
            renderer.environment.make_up_parts()
        if self.seen is not None:
            renderer.environment.assumptions.watching, self.seen = True, renderer.environment.assumptions.seen
        scope = None
        own: Mapping[str, Any] = {}
        try:
            snapshot = self._prepare()
            renderer.names = project.names.near(self.entry)
            own = own_values(renderer, self.entry)
            scope = Scope(project, self.selection, renderer, sampled.names, sampled.shapeless, own)
            if snapshot:
                scope.switch_off(frozenset(snapshot.without))
            self.without = scope.without
            if stack := project.stacks.get(self.entry):
                scope.stack = host_stack.build_stack(
                    self.tree, stack, scope.plain, scope.persona or "", self.selection.portable, renderer.reads
                )
            self.made = self._make_layers(scope, snapshot)
            assembly = self._finish(scope)
        except WorkbenchError as error:
            outside = error.folder if isinstance(error, OutsideError) else getattr(error, "outside", "")
            assembly = Assembly(error=error.finding, outside=outside)
            self.findings.insert(0, error.finding)
            self.may_want_values = _may_want_values(error.finding, renderer)
        self.findings += [finding for source in renderer.sources.values() for finding in source.findings]
        assembly = replace(
            assembly,
            entry=self.entry,
            tokenizer=self.selection.tokenizer,
            reads=frozenset(renderer.reads),
            values=scope.shown_values() if scope else {},
            own_values=own,
            persona=scope.persona if scope else None,
            samples=(*(scope.samples if scope else ()), *renderer.environment.stood_in),
            assumed=assumed_conditions(renderer),
            findings=tuple(dict.fromkeys(self.findings)),
        )
        if self.brief or self.selection.snapshot is not None:
            return assembly
        return replace(assembly, free_prose=free_prose(assembly, project, renderer, self.marker))

    def _prepare(self) -> snapshots.Snapshot | None:
        project, selection = self.project, self.selection
        snapshot = None if selection.snapshot is None else snapshots.load(selection.snapshot)
        if error := next((finding for finding in project.findings if finding.severity == "error"), None):
            raise RenderError(error)
        check_capabilities(project, selection)
        self.marker = snapshot.cache_marker if snapshot else self.marker
        self.entry = choose_entry(self.tree, project, selection)
        if project.entry_mode not in selection.values:
            picks = {entry: value for value, entry in project.entry_of.items()}
            if self.entry in picks:
                self.selection = selection.with_values({project.entry_mode: picks[self.entry]})
        return snapshot

    def _make_layers(self, scope: Scope, snapshot: snapshots.Snapshot | None) -> list[LayerText]:
        manifest = self.manifest
        # In a stack that doesn't hold the entry, choosing one previews that file alone.
        alone = entry_named(self.project, self.selection) and self.entry != MANIFEST and not self.project.stacks_entry
        if stack := self.project.stacks.get(self.entry):
            alone = not stack.takes_layers
        if manifest and manifest.layers and not alone:
            plan = Plan(manifest.layers, scope)
            layering = Layering(plan, scope, self.entry)
            made = [
                layering.make(step) for step in plan.steps if not snapshot or snapshots.is_live(snapshot, step.layer)
            ]
            self.findings += plan.findings
            if scope.stack and not any(layer.entry for layer in all_layers(manifest.layers)):
                made.insert(0, entry_text(scope, self.entry, Layer("entry", "entry", "")))
        elif snapshot:
            made = []
        elif self.entry:
            made = record_texts(scope, self.entry) or [entry_text(scope, self.entry, Layer("entry", "entry", ""))]
        else:
            raise WorkbenchError(
                tr("This folder holds no prompt files."),
                tr("Add a template or a Markdown file, or start from an example (workbench new)."),
                rule="empty-workspace",
            )
        return list(snapshots.replay(snapshot, made)) if snapshot else made

    def _finish(self, scope: Scope) -> Assembly:
        for name in self.manifest.collections if self.manifest else ():
            scope.value(name)  # so that the window can show every contest, used or not
        flat = Flattening(scope, self.brief)
        places: dict[str, list[LayerText]] = {"system": [], "first_message": [], "turn": []}
        for piece in self.made:
            places[piece[1].layer.place].append(piece)
        for place, pieces in places.items():
            for node in [*(node for _, node in pieces), *host_stack.nodes_after(scope.stack, place)]:
                flat.add(node)
        texts = {
            place: messages.remove_markers(joined(pieces, "\n\n"), self.marker) for place, pieces in places.items()
        }

        sent, omitted = {}, {}
        for place, (text, _) in texts.items():
            sent[place], omitted[place] = omissions.without_marks(text, self.project)
        marks = texts["system"][1]
        system = messages.make_message("system", "system", sent["system"], flat.index)
        request = (system, *self._conversation(scope, sent["first_message"], sent["turn"], flat))
        left_out = omissions.in_messages(omitted, request)
        if said := own_messages(scope, self.entry, texts["system"][0], self.made):
            request, left_out = as_request(said, self.project, flat.index)
            system = request[0]
        if repeated := len(marks) > 1:
            self.findings.append(messages.repeated_marker(system, marks, self.marker or "", self.tree))
        boundaries = [] if repeated else sorted({*marks, *messages.layer_boundaries(flat.layers, system.spans)})
        tools = request_tools(scope, host_stack.declaring_tools(scope.stack, flat.layers))
        assembly = Assembly(
            text=system.text,
            spans=system.spans,
            layers=tuple(flat.layers),
            tools=tuple(tool for tool in tools if not tool.reason),
            dropped_tools=tuple(tool for tool in tools if tool.reason),
            messages=request,
            omissions=left_out,
            caps=tuple(dict.fromkeys(scope.caps)),
            boundaries=tuple(boundaries),
            blocks=messages.system_blocks(system.text, boundaries, cached=not repeated),
            branches=tuple(flat.branches()),
            candidates=tuple(item for items in scope.candidates.values() for item in items),
        )
        if scope.stack:
            self.findings += host_stack.findings_of(scope.stack, flat.layers)
            return host_stack.with_stack(assembly, scope.stack, flat.index)
        return assembly

    def _conversation(self, scope: Scope, first: str, turn: str, flat: Flattening) -> Iterator[Message]:
        if first:
            yield messages.make_message("user", "first_message", first, flat.index)
        yield from messages.history_of(scope.plain.get("history"))
        said = scope.plain.get("message")
        said = said if isinstance(said, str) else ""
        if turn or said:
            yield messages.make_message(
                "user", "turn", concat([turn, "\n\n" if turn and said else "", said]), flat.index
            )
