"""The lines in view that a key leaves as they were, so that they needn't be looked at again."""

from collections.abc import Sequence

from workbench.editing.request_text import RequestText
from workbench.files.text_changes import change_between
from workbench.gui.panes.preview.visible_lines import Line, overlapping
from workbench.model.moved import Moved
from workbench.model.span_owners import Lit


def kept_lines(before: Sequence[Line], old: RequestText, new: RequestText, lit: Lit) -> dict[int, Line]:
    """By where each starts now. There are none unless `new` was made from `old` by an edit to prose."""
    spans = new.assembly.spans
    if not (isinstance(spans, Moved) and spans.follows(old.assembly.spans)):
        return {}
    first, old_end, new_end = change_between(old.text, new.text)
    kept = {}
    for block, box, start, end, look, mark, chips in before:
        # A blank line takes its colour from its neighbours.
        if mark or chips or look.blank or look.all_lit or look.lit or look.caret is not None:
            continue
        if start > old_end:
            start, end = start + new_end - old_end, end + new_end - old_end
        elif end >= first:
            continue
        if not (overlapping(lit.ranges, start, end) or (lit.caret is not None and start <= lit.caret <= end)):
            kept[start] = Line(block, box, start, end, look)
    return kept
