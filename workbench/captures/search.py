"""The search for one entry's values: change one input at a time, and keep each change that explains more."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from math import inf
from typing import Any

from workbench.captures.attempts import Attempt, Attempts
from workbench.captures.blanks import Blank, marked
from workbench.captures.evidence import Literal
from workbench.captures.inputs import Input, Inputs
from workbench.model.selection import Selection
from workbench.sweep.axes import Axis
from workbench.sweep.runaways import assemble_case
from workbench.templating.placeholders import is_made_up
from workbench.why.showing import Shown, show_text

MOST_RENDERS = 6_000
_MOST_CLUES = 4  # at a time
_LEAST_CLUE = 12  # characters
_SMALL_EDIT = 400  # characters; what differs by no more, and isn't the folder's text, was edited
_MOST_STARTS = 4
_STEP = 0.01  # the least gain that counts


class Search:
    """Its steps yield between renders. `best` is the result so far."""

    def __init__(self, attempts: Attempts, given: Selection, most_renders: int = MOST_RENDERS) -> None:
        self.attempts, self.inputs, self._given = attempts, Inputs(attempts, given), given
        self._most_renders = most_renders
        self._floors: dict[frozenset[str], float] = {}  # the least that each tried draft can cost
        self._clues: set[tuple[str, int]] = set()
        self.best = attempts.attempt(next(self.inputs.starts()))

    @property
    def is_spent(self) -> bool:
        return self.attempts.renders >= self._most_renders

    def is_given(self, axis: Axis) -> bool:
        return axis.name in self._given.values or (axis.kind == "persona" and self._given.persona is not None)

    def steps(self, first: Iterable[Selection] = ()) -> Iterator[None]:
        """`first` are drafts to start from before the usual ones."""
        drafts = {draft.key: draft for draft in chain(first, self.inputs.starts())}
        starts = []
        for draft in drafts.values():
            starts.append(self.attempts.attempt(draft))
            yield
        if all(start.cost == inf for start in starts):
            # The host has filters or functions of its own, or the template wants what no draft gives.
            starts = [self.attempts.attempt(replace(draft, samples=True)) for draft in islice(drafts.values(), 2)]
        ends: list[Attempt] = []
        for self.best in sorted(starts, key=lambda start: start.cost)[:_MOST_STARTS]:
            if ends and (self.best.cost == inf or self.is_spent):
                break
            yield from self._descend()
            ends.append(self.best)
            is_edited = (
                self.best.apart <= _SMALL_EDIT and self.best.own > 4 * self.best.apart and not self._unexplained()
            )
            if is_clean(self.best) or is_edited or (len(ends) > 1 and abs(ends[-1].cost - ends[-2].cost) < _STEP):
                break
        self.best = min(ends, key=lambda end: end.cost)

    def _descend(self) -> Iterator[None]:
        while not self.is_spent:
            before = self.best.cost
            for each in self.inputs.all():
                yield from self._vary(each)
            if self.best.cost > before - _STEP or self.best.apart:
                for each in list(self.inputs.parts(self.best.draft)):
                    yield from self._vary(each)
            if self.best.cost > before - _STEP and not (is_clean(self.best) or self.attempts.hosted):
                yield from self._follow_clues()
            if not self.best.cost < before - _STEP:
                return

    def _vary(self, each: Input) -> Iterator[None]:
        """Again after each gain, so that a list grows to its length."""
        while not self.is_spent:
            before = self.best
            yield from self._try(each.others(before))
            if self.best is before:
                return

    def _try(self, drafts: Iterable[Selection]) -> Iterator[None]:
        self._floors[self.best.draft.key] = self.best.cost
        for draft in drafts:
            to_beat = self.best.cost - _STEP
            if self._floors.get(key := draft.key, -inf) < to_beat:
                cheaper = self.attempts.cheaper(draft, to_beat)
                self._floors[key] = cheaper.cost if cheaper else to_beat
                self.best = cheaper or self.best
                yield

    def _follow_clues(self) -> Iterator[None]:
        """A literal that the capture has and the render lacks may need several inputs to change together."""
        start = self.best
        clues = [each for each in self._unexplained() if (each.file, each.offset) not in self._clues]
        for clue in sorted(clues, key=lambda each: -len(each.text))[:_MOST_CLUES]:
            self._clues.add((clue.file, clue.offset))
            shown = show_text(self.attempts.tree, start.selection, clue.file, clue.offset, clue.offset + len(clue.text))
            yield
            if isinstance(shown, Shown) and not shown.assumed and shown.values.keys().isdisjoint(self._given.values):
                yield from self._try([self._changed_to(start.draft, shown)])
            if self.best is not start:
                return

    def _unexplained(self) -> list[Literal]:
        """The folder's literals that the capture has, and that the best render has only as a value, if at all."""
        selection, _ = marked(self.best.draft)
        own = "".join(message.text for message in assemble_case(self.attempts.tree, selection, brief=True).messages)
        return [each for each in self.attempts.evidence.found if len(each.text) >= _LEAST_CLUE and each.text not in own]

    def _changed_to(self, draft: Selection, shown: Shown) -> Selection:
        for scenario in self.attempts.project.scenarios:
            if scenario.name == shown.selection.scenario:
                draft = self.inputs.under(draft, scenario)
        if self._given.persona is None and shown.selection.persona:
            draft = replace(draft, persona=shown.selection.persona)
        entry_mode = self.attempts.project.entry_mode
        return draft.with_values({name: _opened(value) for name, value in shown.values.items() if name != entry_mode})


def is_clean(attempt: Attempt) -> bool:
    """Nothing differs, and no value stands in for a passage of the folder."""
    return not attempt.apart and attempt.hidden < 8


def _opened(value: Any) -> Any:
    """A blank for each part that was made up."""
    if isinstance(value, Mapping):
        return {Blank(key=n) if is_made_up(key) else key: _opened(item) for n, (key, item) in enumerate(value.items())}
    if isinstance(value, list):
        return list(map(_opened, value))
    return Blank() if is_made_up(value) else value
