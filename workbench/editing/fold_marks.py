"""The marks that stand for folded sections, and how they follow an edit."""

import re
from collections.abc import Container, Sequence

from workbench.editing.preview_patches import Mark
from workbench.editing.prompt_outline import Section
from workbench.editing.request_text import RequestText, chip_text
from workbench.files.lines import line_end, line_start
from workbench.files.text_changes import change_between
from workbench.i18n import trn

_STRUCTURE = re.compile(r"[\n#<`~]")


def hidden_by(request: RequestText, section: Section) -> tuple[int, int]:
    """From the end of its first line to the end of its last. A message has its divider for a first line."""
    start, end = (request.offset((section.message, position)) for position in (section.start, section.end))
    if section.kind == "message":
        return start, end
    return _line_end(request.text, start), _line_end(request.text, end)


def _line_end(text: str, offset: int) -> int:
    end = line_end(text, offset)
    return end - 1 if text[end - 1 : end + 1] == "\r\n" else end


def fold_marks(request: RequestText, sections: Sequence[Section], folded: Container[str]) -> list[Mark]:
    """One for each folded section that isn't within another."""
    marks, done = [], -1
    for section in sections:
        if section.key in folded and section.lines:
            start, end = hidden_by(request, section)
            if end > start > done:
                sizes = [trn("{n} line", "{n} lines", section.lines)]
                if section.tokens is not None:
                    sizes.append(trn("{n} token", "{n} tokens", section.tokens))
                text = chip_text(" " * 6 + " · ".join(sizes))  # with room for an arrow
                marks.append(Mark(start, "fold", text, hides=end - start, key=section.key))
                done = end
    return marks


def moved_folds(marks: Sequence[Mark], old: str, new: str) -> list[Mark] | None:
    """The same folds after an edit within a line of plain words. None after one that may change the sections."""
    if old == new:
        return list(marks)
    change = change_between(old, new)
    start = line_start(old, change.start)
    for text, end in ((old, change.old_end), (new, change.new_end)):
        end = line_end(text, end)
        # A line that becomes blank, or stops being so, moves the end of its section.
        if _STRUCTURE.search(text, start, end) or not text[start:end].strip():
            return None
    moved = []
    for mark in marks:
        low, high = mark.offset, mark.offset + mark.hides
        growth = change.new_end - change.old_end
        if change.start <= high:
            mark = mark._replace(offset=low + growth) if start < low else mark._replace(hides=mark.hides + growth)
        moved.append(mark)
    return moved
