"""From a finished search to its Match: the values that it needs, what stays undecided, and the proof by rendering."""

from collections.abc import Iterator
from math import inf
from typing import Any

from workbench.captures.attempts import Attempt, Attempts
from workbench.captures.capture import BLOCK_GAP
from workbench.captures.differences import compare_sent_tools, differences_in, section_of, tool_differences
from workbench.captures.host_pieces import is_whole_request
from workbench.captures.outcome import Match, SetAside, ToolDifferences
from workbench.captures.pairing import has_same_spacing
from workbench.captures.search import Search
from workbench.captures.swallowed_lines import doubtful_slots
from workbench.diff.sections import Section
from workbench.diff.text_diff import NEW
from workbench.errors import failure
from workbench.model.assembly import Assembly
from workbench.model.choices import mode_value
from workbench.model.selection import FromFile, Selection
from workbench.model.values import lookup
from workbench.sweep.axes import mode_axes, optional_axes
from workbench.sweep.runaways import assemble_case

_MOST_VALUES = 24  # of one input that are tried for being undecided
_LEAST_SHARED = 0.25  # of the shorter text


def conclude(search: Search) -> Iterator[Match | None]:
    """Yields None between renders, and any Match last. Raises `WorkbenchError` if the entry never rendered."""
    attempts, best = search.attempts, search.best
    tree, project, capture = attempts.tree, attempts.project, attempts.capture
    if best.assembly.error:
        raise failure(best.assembly.error)
    if not _resembles(best):
        return
    selection = best.selection
    for slot in search.inputs.slots:
        if slot.name in selection.values and _is_as_good(search, fewer := selection.without_value(slot.name)):
            selection = fewer
        yield None
    undecided = {}
    for axis in (*mode_axes(project), *optional_axes(project)):
        if axis.kind in ("scenario", "entry") or axis.name == project.entry_mode or search.is_given(axis):
            continue
        values = axis.values[:_MOST_VALUES]
        fitting = [value for value in values if _is_as_good(search, axis.applied(selection, value))]
        if len(fitting) > 1:
            undecided[axis.name] = tuple(fitting)
        yield None

    selection = _with_conversation(search, selection, best.assembly)
    assembly = assemble_case(tree, selection)
    final = attempts.measure(selection, selection, assembly, ())
    sections = tuple(section_of(tree, project, pair, len(final.pairs) > 1) for pair in final.pairs)
    tools, tool_sections = ToolDifferences(), tuple[Section, ...]()
    if capture.tools is not None and (assembly.tools or assembly.dropped_tools or not attempts.hosted):
        tools, tool_sections = compare_sent_tools(assembly.tools, capture.tools)
    differences = [difference for section in sections for difference in differences_in(section)]
    # A folder without tools says nothing about them, and neither does a capture without any.
    if assembly.tools and capture.tools:
        differences += tool_differences(tools._replace(added=()) if attempts.hosted else tools, tool_sections)
    set_aside = tuple(_set_aside(attempts, assembly))
    spans = (span for section in sections for span in section.spans[NEW] if span.kind != "join")
    # What a host says about a file, such as a skill's path, is traced to that file too.
    traced = (
        span.file or (assembly.layers[span.layer].file if span.kind == "host" and span.layer >= 0 else "")
        for span in spans
    )
    yield Match(
        exact=not (differences or set_aside or assembly.samples or final.apart),
        entry=assembly.entry,
        modes={mode.name: mode_value(project, selection, mode) for mode in project.modes},
        values=dict(_values(search, selection, assembly, set(undecided))),
        persona=assembly.persona,
        persona_slot=project.persona_slot,
        without=tuple(sorted(selection.without)),
        undecided=undecided,
        differences=tuple(differences),
        tools=tools,
        files=tuple(path for path in dict.fromkeys(traced) if path and tree.exists(path)),
        host=project.host if attempts.hosted else None,
        set_aside=set_aside,
        doubtful=doubtful_slots(project, selection),
        samples=assembly.samples,
        switches=frozenset(slot.name for slot in project.slots if slot.type == "switch"),
        selection=selection,
        messages=sections,
        tool_sections=tool_sections,
        layers=tuple(assembly.layers),
    )


def _set_aside(attempts: Attempts, assembly: Assembly) -> Iterator[SetAside]:
    capture = attempts.capture
    if attempts.hosted:
        if not is_whole_request(assembly, capture):
            yield "host_text"
    elif not has_same_spacing(assembly, capture):
        yield "block_spacing"


def _is_as_good(search: Search, selection: Selection) -> bool:
    attempts, best = search.attempts, search.best
    other = attempts.attempt(selection)
    if other.cost == inf or attempts.tools_apart(other.assembly) != attempts.tools_apart(best.assembly):
        return False
    texts = [[pair.ours.text for pair in attempts.pairs(each.assembly)] for each in (best, other)]
    return texts[0] == texts[1]


def _resembles(best: Attempt) -> bool:
    """Slots alone can take any text. A capture that is a small part of the prompt, or the reverse, still counts."""
    ours, theirs = sum(len(pair.ours.text) for pair in best.pairs), sum(len(pair.theirs) for pair in best.pairs)
    shared = (ours + theirs - best.apart) / 2
    foreign = theirs - best.apart - best.own  # values, and a host's text
    return shared - foreign > (_LEAST_SHARED * (min(ours, theirs) - foreign) if best.apart else 0)


def _with_conversation(search: Search, selection: Selection, assembly: Assembly) -> Selection:
    """The turns before the last, where the folder's own scenarios would hold them."""
    attempts = search.attempts
    turns = list(attempts.capture.conversation)
    has_examples = any(message.place == "history" for message in assembly.messages)
    if attempts.hosted or has_examples or "message" not in selection.values or "history" in attempts.project.shapes:
        return selection
    while turns and turns.pop().role != "user":
        continue
    texts = [turn.text for turn in turns]
    for message in assembly.messages:
        if texts and message.place == "first_message":
            texts[0] = texts[0].removeprefix(message.text).removeprefix(BLOCK_GAP)
    history = [{"role": turn.role, "text": text} for turn, text in zip(turns, texts, strict=True) if text]
    return selection.with_values({"history": history}) if history else selection


def _values(search: Search, selection: Selection, assembly: Assembly, undecided: set[str]) -> Iterator[tuple[str, Any]]:
    """All that was chosen besides the modes, and the defaults that the capture bears out."""
    project = search.attempts.project
    modes = {mode.name for mode in project.modes}
    printed = {span.slot for message in assembly.messages for span in message.spans}
    for slot in project.slots:
        is_shown = slot.name in printed or (slot.type == "switch" and slot.name not in undecided)
        if is_shown and slot.default is not None and slot.name not in selection.values:
            yield slot.name, slot.default
    for name, value in selection.values.items():
        if name not in modes:
            yield name, lookup(assembly.values, name) if isinstance(value, FromFile) else value
    if project.persona_slot and selection.persona is not None and project.persona_slot not in selection.values:
        yield project.persona_slot, lookup(assembly.values, project.persona_slot) or ""
