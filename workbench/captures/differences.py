"""What is left after the best fit: the capture beside the folder's text, each line traced to its source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from workbench.captures.outcome import Difference, ToolDifferences
from workbench.captures.pairing import Pair
from workbench.diff.origins import Origins
from workbench.diff.render_diff import message_title
from workbench.diff.sections import Note, Origin, Section
from workbench.diff.text_diff import NEW, OLD, Hunk, TextDiff
from workbench.diff.tool_diff import compare_tools
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.model.assembly import Message, Tool
from workbench.model.project import Project
from workbench.templating.spans import Span, slice_spans


def section_of(tree: Tree, project: Project, pair: Pair, titled: bool) -> Section:
    ours = pair.ours
    title = message_title(ours.place, ours.role, 1) if titled else ""
    section = Origins(tree, tree, project.label).section(ours, Message(ours.role, pair.theirs), title)
    notes = []
    for hunk, note in zip(section.diff.hunks, section.notes, strict=True):
        origin = note.origin or _place_of(tree, ours, section.diff, hunk)
        notes.append(Note(origin.describe(project.label(origin.file)), origin, origin) if origin else Note())
    return replace(section, notes=tuple(notes), spans=(tuple(ours.spans), tuple(_carried(ours.spans, section.diff))))


def differences_in(section: Section) -> Iterator[Difference]:
    old, new = section.diff.lines
    for number, hunk in enumerate(section.diff.hunks):
        file, line, *_ = section.note(number).origin or ("", 0)
        yield Difference(file, line, tuple(old[index] for index in hunk.old), tuple(new[index] for index in hunk.new))


def _place_of(tree: Tree, ours: Message, diff: TextDiff, hunk: Hunk) -> Origin | None:
    """Where added lines would go: after the line above them, or else before the one below."""
    at = min(diff.starts[OLD][hunk.old.start], len(ours.text))
    above = [span for span in ours.spans if span.file and span.start < at and span.kind != "join"]
    below = [span for span in ours.spans if span.file and span.end > at]
    if above and (not below or ours.text[above[-1].start : at].strip() or below[0].start > at):
        span = above[-1]
        offset = span.source_offset(min(at, span.end) - 1)
        return Origin(span.file, line_at(tree.text(span.file) or "", offset) + (span.kind == "text"), offset + 1)
    if below:
        offset = below[0].source_offset(max(at, below[0].start))
        return Origin(below[0].file, line_at(tree.text(below[0].file) or "", offset), offset)
    return None


def _carried(spans: Sequence[Span], diff: TextDiff) -> Iterator[Span]:
    """The sources of the captured text: those of ours, wherever the two agree."""
    changed: list[tuple[int, int, int, int]] = []
    for hunk in diff.hunks:
        starts = [diff.starts[OLD][hunk.old.start], diff.starts[NEW][hunk.new.start]]
        changed.append((starts[0], diff.starts[OLD][hunk.old.stop], starts[1], diff.starts[NEW][hunk.new.stop]))
    ours = theirs = 0
    for x, x_end, _, y_end in [*changed, (len(diff.texts[OLD]), 0, 0, 0)]:
        yield from (Span(theirs + span.start, theirs + span.end, *span[2:]) for span in slice_spans(spans, ours, x))
        ours, theirs = x_end, y_end


def compare_sent_tools(ours: Sequence[Tool], theirs: Sequence[Tool]) -> tuple[ToolDifferences, tuple[Section, ...]]:
    """A tool that the folder only names is compared by its name."""
    own = {tool.name: _as_sent(tool) for tool in ours}
    sent = {tool.name: _as_sent(tool) for tool in theirs}
    for name in own.keys() & sent.keys():
        if not (own[name].description or own[name].schema):
            sent[name] = own[name]
        elif own[name].schema == sent[name].schema:
            sent[name] = replace(sent[name], schema=own[name].schema)  # whatever the order of its keys
    shared = [name for name in own if name in sent]
    for name in shared:
        sent[name] = replace(sent[name], file=own[name].file)
    found = ToolDifferences(
        tuple(name for name in own if name not in sent),
        tuple(name for name in sent if name not in own),
        tuple(n for n in shared if (own[n].description, own[n].schema) != (sent[n].description, sent[n].schema)),
    )
    return found, compare_tools(list(own.values()), list(sent.values()))


def tool_differences(tools: ToolDifferences, sections: Sequence[Section]) -> Iterator[Difference]:
    """A tool that only one side has is one line, its name. One that is defined otherwise has its changed lines."""
    files = {section.title: section.path for section in sections}
    yield from (Difference(files.get(name, ""), 0, (name,), (), name) for name in tools.removed)
    yield from (Difference("", 0, (), (name,), name) for name in tools.added)
    for section in (each for each in sections if each.title in tools.changed):
        yield from (each._replace(file=section.path, tool=section.title) for each in differences_in(section))


def _as_sent(tool: Tool) -> Tool:
    """Without what every request adds to a schema. Not every provider can defer a tool."""
    schema = {
        key: value for key, value in _in_small_letters(tool.schema or {}).items() if key != "type" and value != {}
    }
    return replace(tool, schema={"type": "object", **schema} if schema else None, deferred=False)


def _in_small_letters(schema: Any) -> Any:
    """Gemini spells the names of types in capitals."""
    if isinstance(schema, dict):
        parts = {key: _in_small_letters(part) for key, part in schema.items()}
        return {**parts, "type": parts["type"].lower()} if isinstance(parts.get("type"), str) else parts
    return list(map(_in_small_letters, schema)) if isinstance(schema, list) else schema
