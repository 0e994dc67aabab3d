"""What code defines after words are typed into one of its strings, without parsing it again at each key."""

import re
from dataclasses import replace

from workbench.containers.container import Contents
from workbench.containers.expressions import Choice, Computed, Definition, Expression, Joined, Literal, Reference
from workbench.files.text_changes import change_between

_LONGEST_EDIT = 200
_SHORTEST_STRING = 30  # a shorter one may be a role, or a key
# After these, an edit can't make or break an escape, a hole or a closing quote.
_HARMLESS_BEFORE = re.compile(r"[^\\][^\\\"'`${}]")
_WORDS = re.compile(r"[\w .,;:!?()\u3001\u3002\uff01-\uff5e-]+")


def retyped(contents: Contents, old: str, new: str) -> Contents | None:
    """`contents` are those of `old`. Gives exactly what reading `new` would, or else None."""
    if contents.fault or abs(len(new) - len(old)) > _LONGEST_EDIT:
        return None
    start, old_end, new_end = change_between(old, new)
    if not (
        _HARMLESS_BEFORE.fullmatch(old, max(0, start - 2), start)
        and _WORDS.fullmatch(old[start:old_end] + new[start:new_end])
    ):
        return None
    shift = _Shift(start, old_end, new_end - old_end)
    definitions = {key: shift.definition(each) for key, each in contents.definitions.items()}
    constants = {name: each and shift.definition(each) for name, each in contents.constants.items()}
    is_sure = shift.is_in_prose and not shift.is_quoted
    return replace(contents, definitions=definitions, constants=constants) if is_sure else None


class _Shift:
    """Moves every offset after the edit, and notes on the way what the edit lies in."""

    def __init__(self, start: int, end: int, growth: int) -> None:
        self.is_in_prose = False
        self.is_quoted = False  # a hole or a role repeats the edited text
        self._start, self._end, self._growth = start, end, growth
        self._done: dict[Definition, Definition] = {}

    def definition(self, old: Definition) -> Definition:
        if old not in self._done:
            self.is_quoted |= old.name == "role" and self._is_within(old.start, old.end)
            start, end = self._moved(old.start, old.end)
            added = tuple(self._moved(*each) for each in old.added)
            self._done[old] = replace(
                old, expression=self._expression(old.expression), start=start, end=end, added=added
            )
        return self._done[old]

    def _expression(self, old: Expression) -> Expression:
        if isinstance(old, Literal):
            is_long = old.closing - old.opening + min(self._growth, 0) >= _SHORTEST_STRING
            self.is_in_prose |= is_long and self._is_within(old.start, old.end)
            return Literal(*self._moved(old.start, old.end), *self._moved(old.opening, old.closing), old.style)
        if isinstance(old, Computed):
            return self._hole(old)
        if isinstance(old, Reference):
            return Reference(old.name, self._hole(old.hole), old.target and self.definition(old.target))
        if isinstance(old, Joined):
            return Joined(tuple(map(self._expression, old.parts)))
        if isinstance(old, Choice):
            opening, middle, closing = (self._moved(*mark) for mark in old.marks)
            return Choice(
                old.condition, self._expression(old.yes), self._expression(old.no), (opening, middle, closing)
            )
        return old._replace(operand=self._expression(old.operand))

    def _hole(self, old: Computed) -> Computed:
        self.is_quoted |= self._is_within(old.start, old.end)
        return Computed(*self._moved(old.start, old.end), old.expression, old.conversion)

    def _is_within(self, start: int, end: int) -> bool:
        return start < self._start and self._end <= end

    def _moved(self, start: int, end: int) -> tuple[int, int]:
        return start + self._growth * (start >= self._end), end + self._growth * (end >= self._end)
