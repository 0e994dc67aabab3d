"""What a question is about: how to tell that it is in a prompt, and the places where it could come in."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from workbench.containers.encoding import literal_at
from workbench.errors import UsageError, suggestion
from workbench.files.globs import clean_path
from workbench.files.headers import as_list, header_fields
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Layer
from workbench.model.project import MANIFEST
from workbench.model.tool_names import read_declared_tool
from workbench.personas.placement import has_own_place
from workbench.project.declarations import all_layers
from workbench.project.manifest.effective import manifest_of
from workbench.templating.contained.contained_source import ContainedSource
from workbench.templating.scan import STRING
from workbench.templating.source import Source
from workbench.why.answers import Question, SubjectKind
from workbench.why.definitions import definitions_at
from workbench.why.include_graph import IncludeGraph, tests_of

Place = tuple[str, int]

_FILE_AND_LINE = re.compile(r"(.+):(\d{1,9})")
_ESCAPES = re.compile(r"\\.|%\w|\{\w*\}")  # what a quoted text doesn't print as it is written


@dataclass(frozen=True)
class Subject:
    """It comes into a prompt through one of the `files`, or at one of the `places` in templates."""

    kind: SubjectKind
    name: str
    is_in: Callable[[Assembly], bool]
    owns: Callable[[Layer], bool] = lambda layer: False  # whether a layer is this subject's
    files: tuple[str, ...] = ()
    places: tuple[Place, ...] = ()
    slot: str = ""  # the slot that carries it
    obstacle: str = ""  # what keeps it out whatever the values are
    file: str = ""
    line: int = 0


def find_subject(graph: IncludeGraph, question: Question) -> Subject:
    """Raises `UsageError` for a name that is unknown, or that several files share."""
    if question.file and question.line:
        return _line(graph, _one_file(graph, question.file), question.line)
    project, assembly = graph.project, graph.assembly
    name = (question.name or question.file).strip()
    if asked := next((layer for layer in assembly.layers if layer.id == question.layer), None):
        return _of_layer(graph, asked)
    if clean_path(name) in project.files:
        return _file(graph, clean_path(name))
    if project.slot(name) or name in project.aliases or any(mode.name == name for mode in project.modes):
        return _slot(graph, name)
    if named := [layer for layer in assembly.layers if name in (layer.id, layer.name)]:
        return _of_layer(graph, next((layer for layer in named if layer.included), named[0]))
    if item := next((item for item in assembly.candidates if item.name == name), None):
        return _file(graph, item.file) if item.file and item.file != MANIFEST else _layer(name)
    if len(shown := [path for path, listing in project.listings.items() if name in listing.all_names]) == 1:
        return _file(graph, shown[0])
    tools = _declared_tools(graph)
    if name in tools:
        files = tuple(tools[name])
        return Subject("tool", name, lambda other: any(tool.name == name for tool in other.tools), files=files)
    if any(name == commented for source in graph.sources() for commented, _ in source.commented):
        return _slot(graph, name)
    if match := _FILE_AND_LINE.fullmatch(name):
        return _line(graph, _one_file(graph, match[1]), int(match[2]))
    return _file(graph, _one_file(graph, name))


def _one_file(graph: IncludeGraph, name: str) -> str:
    project, path = graph.project, clean_path(name)
    if path in project.files or path in graph.tree.paths():
        return path
    if resolved := project.names.resolve(path, graph.tree):
        return resolved
    found = [file.path for file in project.files.values() if file.label == path]
    found = found or [other for other in project.files if f"/{other}".endswith(f"/{path}")]
    found = found or [other for other in project.files if name.casefold() in _short_names(graph, other)]
    if len(found) > 1:
        cause = tr("Several files are named {name}.", name=name)
        raise UsageError(cause, tr("Choose from: {names}.", names=", ".join(found[:12])))
    if not found:
        cause = tr("There is no file, slot, skill, tool or layer named {name}.", name=name)
        raise UsageError(cause, suggestion(name, known_names(graph)))
    return found[0]


def _short_names(graph: IncludeGraph, path: str) -> set[str]:
    """A skill goes by its folder's name, and a persona by the one in its header."""
    file, kind = PurePosixPath(path), graph.project.files[path].kind
    names = {file.parent.name if file.name == "SKILL.md" else file.stem}
    if kind in ("persona", "skill", "rule"):
        names.add(str(header_fields(graph.tree.text(path) or "").get("name") or file.stem))
    if listing := graph.project.listings.get(path):
        names.update(listing.all_names)
    return {name.casefold() for name in names}


def known_names(graph: IncludeGraph) -> list[str]:
    project, assembly = graph.project, graph.assembly
    names = [slot.name for slot in project.slots]
    names += [file.label for file in project.files.values() if file.kind not in ("data", "manifest")]
    names += [layer.name for layer in assembly.layers] + [item.name for item in assembly.candidates]
    return list(dict.fromkeys(filter(None, [*names, *_declared_tools(graph)])))


def _declared_tools(graph: IncludeGraph) -> dict[str, list[str]]:
    """Every tool, with the files whose headers list it."""
    tools: dict[str, list[str]] = {tool.name: [] for tool in (*graph.assembly.tools, *graph.assembly.dropped_tools)}
    for path, file in graph.project.files.items():
        listing = graph.project.listings.get(path)
        # A sub-agent's tools are its own.
        if path.lower().endswith(".md") and file.kind != "skill" and not (listing and listing.folded):
            for name in as_list(header_fields(graph.tree.text(path) or "").get("tools")):
                tools.setdefault(read_declared_tool(name)[0], []).append(path)
    return tools


def _included(owns: Callable[[Layer], bool]) -> Callable[[Assembly], bool]:
    return lambda assembly: any(layer.included and owns(layer) for layer in assembly.layers)


def _of_layer(graph: IncludeGraph, layer: Layer) -> Subject:
    if layer.kind == "slot" or (layer.kind == "persona" and not layer.file):
        return _slot(graph, layer.name)
    if layer.key and layer.kind == "fragment":
        return _constant(graph, layer)
    if layer.kind in ("fragment", "persona", "item", "entry") and layer.file and layer.file != MANIFEST:
        return _file(graph, layer.file)
    return _layer(layer.name, layer.id, layer.file)


def _constant(graph: IncludeGraph, asked: Layer) -> Subject:
    def owns(layer: Layer) -> bool:
        return (layer.file, layer.key) == (asked.file, asked.key)

    layers, places = graph.assembly.layers, []
    for layer in filter(owns, layers):
        while layers[layer.parent].kind == "fragment" and layers[layer.parent].key:
            layer = layers[layer.parent]
        places.append((layer.origin, layer.offset))
    return Subject("file", asked.name, _included(owns), owns, (), tuple(places), file=asked.file)


def _layer(name: str, id: str = "", file: str = "") -> Subject:
    def owns(layer: Layer) -> bool:
        return layer.id == id if id else layer.name == name

    return Subject("layer", name, _included(owns), owns, file=file)


def _file(graph: IncludeGraph, path: str) -> Subject:
    def owns(layer: Layer) -> bool:
        return layer.file == path

    def is_in(assembly: Assembly) -> bool:
        return _included(owns)(assembly) or any(span.file == path for m in assembly.messages for span in m.spans)

    slot = carrier_of(graph, path)
    if not slot:
        return Subject("file", path, is_in, owns, (path,), file=path)
    carrier = _slot(graph, slot)
    return Subject("file", path, is_in, owns, (path,), carrier.places, slot, carrier.obstacle, path)


def carrier_of(graph: IncludeGraph, path: str) -> str:
    """The slot or collection through which a file's text comes, if any."""
    project = graph.project
    carriers = [slot.name for slot in project.slots if slot.file == path]
    if path in project.personas and not (has_own_place(graph.assembly, path) or project.is_in_a_stack(path)):
        carriers.append(project.persona_slot)
    carriers += [item.collection for item in graph.assembly.candidates if item.file == path]
    return next(filter(None, carriers), "")


def stacked_layer_of(graph: IncludeGraph, slot: str) -> str:
    """The id of a layer of the stack that prints this slot or collection, if one does."""
    manifest = manifest_of(graph.project)
    layers = all_layers(manifest.layers) if manifest and slot else ()
    return next((layer.id for layer in layers if layer.value == slot and layer.id), "")


def _slot(graph: IncludeGraph, name: str) -> Subject:
    def is_named(other: str) -> bool:
        return f"{other}.".startswith(f"{name}.") or name.startswith(f"{other}.")

    def owns(layer: Layer) -> bool:
        return layer.kind in ("slot", "persona") and is_named(layer.name)

    def is_in(assembly: Assembly) -> bool:
        if name == "message" and assembly.values.get(name):
            return True
        return _included(owns)(assembly) or any(span.slot == name for m in assembly.messages for span in m.spans)

    printed, tested, commented = list[Place](), list[Place](), list[Place]()
    for source in graph.sources():
        for use in source.outline.uses:
            if is_named(use.name):
                tag = source.outline.prints.get(use.site)
                shows = tag is not None and any(map(is_named, tag.names))
                (printed if shows else tested).append((source.path, source.tag(use.site).start))
        commented += [(source.path, offset) for other, offset in source.commented if is_named(other)]
    obstacle = ""
    if stacked_layer_of(graph, name) and not printed:
        # The stack sends it, so what the templates do with it decides nothing.
        commented, tested = [], []
    if commented and not printed:
        obstacle = tr("{name} is inside a comment, so no value of it is ever printed.", name=name)
    elif tested and not printed:
        obstacle = tr("No template prints {name}: it only decides conditions.", name=name)
    places = tuple(dict.fromkeys(printed or commented or tested))
    return Subject("slot", name, is_in, owns, (), places, name, obstacle)


def _line(graph: IncludeGraph, path: str, line: int) -> Subject:
    rows = graph.tree.read(path).text.split("\n")
    if not 1 <= line <= len(rows):
        cause = tr("This file has no line {line}.", line=line)
        raise UsageError(cause, tr("Choose a line from 1 to {last}.", last=len(rows)), file=path)
    row = rows[line - 1]
    start = sum(map(len, rows[: line - 1])) + line - 1
    start, end = (
        (start + len(row) - len(row.lstrip()), start + len(row.rstrip())) if row.strip() else (start, start + 1)
    )
    return replace(stretch_of(graph, path, start, end), name=f"{path}:{line}", line=line)


def stretch_of(graph: IncludeGraph, path: str, start: int, end: int) -> Subject:
    source, whole = graph.source(path), _file(graph, path)
    embeddings = graph.embeddings_of(path, start, end)
    source = None if embeddings else source
    shown, tags, obstacle = _contents(source, start, end) if source and not source.error else ([], [], "")

    def is_in(assembly: Assembly) -> bool:
        for span in (span for message in assembly.messages for span in message.spans if span.file == path):
            length = span.end - span.start if span.kind == "text" else span.width or 1
            # The white space beside a tag belongs to whichever arm comes before it.
            if span.kind != "join" and any(span.offset < high and low < span.offset + length for low, high in shown):
                return True
        if not (tags or words):
            return False
        taken = {branch.site for branch in assembly.branches if branch.taken and branch.file == path}
        ran = [offset for offset in offsets if taken.issuperset(graph.arms_at(path, offset))]
        # A filter may have passed the text on without its source.
        if ran and words and any(words in text for text in _computed(assembly)):
            return any(_is_reached(graph, assembly, path, offset) for offset in ran)
        return any(offset in tags and _is_reached(graph, assembly, path, offset) for offset in ran)

    shown = shown if shown or tags or obstacle else [(start, end)]
    offsets = [low for low, _ in shown] + tags or [start]
    prose = [piece for piece in (source.pieces if source else ()) if piece.kind == "text"]
    written = [source.text[low:high] for low, high in shown if source and any(p.start <= low < p.end for p in prose)]
    words = _folded(max(written, key=len, default=""))
    places = tuple((path, offset) for offset in offsets) if source else whole.places
    places, files = tuple(embeddings) or places, () if source or embeddings else whole.files
    return Subject("line", path, is_in, whole.owns, files, places, whole.slot, obstacle, path)


def quoted_in(graph: IncludeGraph, subject: Subject, start: int, end: int) -> Subject | None:
    """For a stretch inside a tag's quotes, the stricter subject that those very words are printed."""
    source = graph.source(subject.file)
    tags = [source.tag(site) for site in source.sites] if source else []
    tag = next((tag for tag in tags if tag.start <= start and end <= tag.end), None)
    if source is None or tag is None:
        return None
    quoted = STRING.finditer(source.text, tag.start, tag.end)
    parts = [source.text[max(start, each.start() + 1) : min(end, each.end() - 1)] for each in quoted]
    words = _folded(max((run for part in parts for run in _ESCAPES.split(part)), key=len, default=""))
    if not words:
        return None

    def is_in(assembly: Assembly) -> bool:
        return any(words in text for text in _computed(assembly)) and subject.is_in(assembly)

    return replace(subject, is_in=is_in)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _computed(assembly: Assembly) -> list[str]:
    spans = ((message, span) for message in assembly.messages for span in message.spans)
    return [_folded(message.text[span.start : span.end]) for message, span in spans if span.kind != "text"]


def _is_reached(graph: IncludeGraph, assembly: Assembly, path: str, offset: int) -> bool:
    """Whether a tag ran. A file that was only imported is no layer, so the arms on the way to it tell."""
    source = graph.source(path)
    if assembly.error or graph.obstacle_at(path, offset):
        return False
    if not (source and definitions_at(source, offset)) and _file(graph, path).is_in(assembly):
        return True
    if path not in assembly.reads:
        return False
    taken = assembly.taken_arms
    return any(
        all(hop.target in assembly.reads for hop in route if hop.target)
        and all((test.file, test.arm) in taken for test in tests_of(route) if test.arm)
        for route in graph.routes_to(path, offset)
    )


def _contents(source: Source, start: int, end: int) -> tuple[list[tuple[int, int]], list[int], str]:
    """What a line of a template prints, the tags by which it counts as having run, and why it has neither."""
    pieces = [piece for piece in source.pieces if piece.start < end and start < piece.end]
    shown = [
        (piece.start, piece.end) if piece.kind == "variable" else (max(start, piece.start), min(end, piece.end))
        for piece in pieces
        if piece.kind == "variable"
        or (piece.kind == "text" and source.text[max(start, piece.start) : min(end, piece.end)].strip())
    ]
    blocks = [piece.start for piece in pieces if piece.kind == "block"]
    includes = {source.tag(include.site).start for include in source.outline.includes}
    arms = {source.tag(site).start for site in source.outline.arms}
    tags = [offset for offset in blocks if offset in includes]
    if not (shown or tags):
        tags = [offset for offset in blocks if offset in arms] or blocks
    if shown or tags:
        return shown, tags, ""
    if any(piece.kind == "comment" for piece in pieces):
        return [], [], tr("The line is inside a comment.")
    if isinstance(source, ContainedSource):
        is_code = not any(literal_at(source.path, source.text, at, at) for at in range(start, min(end, start + 200)))
        return [], [], tr("The line is code, and no part of a string.") if is_code and not pieces else ""
    if end <= source.start and source.text[: source.start].strip():
        return [], [], tr("The line is in the file's header, which is removed.")
    return [], [], ""
