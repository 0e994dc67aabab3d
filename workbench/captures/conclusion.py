"""From a finished search to its Match: the values that it needs, what stays undecided, and the proof by rendering."""

from collections.abc import Iterator
from math import inf
from typing import Any

from workbench.captures.attempts import Attempt
from workbench.captures.capture import BLOCK_GAP
from workbench.captures.differences import compare_sent_tools, differences_in, section_of
from workbench.captures.outcome import Match, ToolDifferences
from workbench.captures.search import Search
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
_LEAST_TRACED = 0.1  # of the text that a fit with differences must share with the capture


def conclude(search: Search) -> Iterator[Match | None]:
    """Yields None between renders, and the Match last. Raises `WorkbenchError` if the entry never rendered."""
    attempts, best = search.attempts, search.best
    tree, project, capture = attempts.tree, attempts.project, attempts.capture
    if best.assembly.error:
        raise failure(best.assembly.error)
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
    if not _resembles(final, sections):
        yield Match()
        return
    tools, tool_sections = ToolDifferences(), tuple[Section, ...]()
    if capture.tools is not None and (assembly.tools or assembly.dropped_tools or not attempts.hosted):
        tools, tool_sections = compare_sent_tools(assembly.tools, capture.tools)
    traced = (span.file for section in sections for span in section.spans[NEW] if span.file)
    yield Match(
        exact=not assembly.samples and all(pair.ours.text == pair.theirs for pair in attempts.pairs(assembly)),
        entry=assembly.entry,
        modes={mode.name: mode_value(project, selection, mode) for mode in project.modes},
        values=dict(_values(search, selection, assembly, set(undecided))),
        persona=assembly.persona,
        persona_slot=project.persona_slot,
        without=tuple(sorted(selection.without)),
        undecided=undecided,
        differences=tuple(difference for section in sections for difference in differences_in(section)),
        tools=tools,
        files=tuple(dict.fromkeys(traced)),
        host=project.host if attempts.hosted else None,
        samples=assembly.samples,
        selection=selection,
        messages=sections,
        tool_sections=tool_sections,
        layers=assembly.layers,
    )


def _is_as_good(search: Search, selection: Selection) -> bool:
    attempts, best = search.attempts, search.best
    other = attempts.attempt(selection)
    if other.cost == inf or attempts.tools_apart(other.assembly) != attempts.tools_apart(best.assembly):
        return False
    texts = [[pair.ours.text for pair in attempts.pairs(each.assembly)] for each in (best, other)]
    return texts[0] == texts[1]


def _resembles(attempt: Attempt, sections: tuple[Section, ...]) -> bool:
    """Slots alone can take any text, and a few lines are shared by chance."""
    own = [
        section.diff.texts[NEW][span.start : span.end].strip()
        for section in sections
        for span in section.spans[NEW]
        if span.file and span.kind not in ("slot", "sample", "join")
    ]
    if not attempt.apart:
        return any(own) or any(span.kind == "slot" for each in sections for span in each.spans[NEW][1:])
    shorter = sum(min(map(len, section.diff.texts)) for section in sections)
    longer = sum(max(map(len, section.diff.texts)) for section in sections)
    return sum(map(len, own)) > _LEAST_TRACED * shorter or attempt.apart < longer


def _with_conversation(search: Search, selection: Selection, assembly: Assembly) -> Selection:
    """The turns before the last, where the folder's own scenarios would hold them."""
    attempts = search.attempts
    turns = list(attempts.capture.conversation)
    if attempts.hosted or "message" not in selection.values or "history" in attempts.project.shapes:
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
