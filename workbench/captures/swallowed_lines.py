"""Telling a value of several lines from a value of one line with added text beside it. Both render the same."""

import re

from workbench.captures.blanks import mark
from workbench.model.project import Project
from workbench.model.selection import Selection

_LONGEST_NAME = 40  # characters
_SENTENCE_END = re.compile(r"[.!?。！？][\"”’)）*]*\s*$")


def one_line_slots(project: Project) -> set[str]:
    """Those of which the folder shows values, each of one line."""
    names = set()
    for slot in project.slots:
        shown = [slot.default, *slot.choices, *(scenario.values.get(slot.name) for scenario in project.scenarios)]
        texts = [value for value in shown if isinstance(value, str) and value]
        if slot.type == "text" and texts and not any("\n" in text for text in texts):
            names.add(slot.name)
    return names


def has_added_lines(pattern: str, number: int, value: str, is_one_line: bool) -> bool:
    """Whether the value of a mark amid other words is likelier one line, with added lines after or before it."""
    lines = [line for line in value.split("\n") if line.strip()]
    before, _, after = pattern.partition(mark(number))
    before, after = before.rpartition("\n")[2].strip(), after.partition("\n")[0].strip()
    if "\n" not in value or not (before or after):
        return False
    if is_one_line or len(lines) < 2:
        return is_one_line
    # A name, and then a sentence.
    own, added = (lines[0], lines[-1]) if before else (lines[-1], lines[0])
    is_name = len(own) <= _LONGEST_NAME and not _SENTENCE_END.search(own) and not own.endswith((":", "："))
    return is_name and bool(_SENTENCE_END.search(added))


def doubtful_slots(project: Project, selection: Selection) -> tuple[str, ...]:
    """Slots of one line whose values have several all the same."""
    return tuple(
        slot.name
        for slot in project.slots
        if slot.type == "text" and "\n" in str(selection.values.get(slot.name, "")).strip("\n")
    )
