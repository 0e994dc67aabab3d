"""The search for few cases that show the changes which a prompt's combinations don't."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from workbench.containers.strings import has_entry
from workbench.diff.affected import Prompt
from workbench.diff.case_diff import Selections
from workbench.diff.ledger import Attempt, Ledger
from workbench.diff.probes import around_tags, each_choice, scenarios_for
from workbench.diff.stretches import Stretch
from workbench.diff.text_diff import NEW, OLD
from workbench.files.entry_names import split_entry
from workbench.i18n import tr
from workbench.model.choices import scenario_of, with_persona
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.why.showing import NotShown, Shown, carry_assumed, show_text

MOST_ATTEMPTS = 2_000
_READERS_TRIED, _MERGES_TRIED = 6, 3


@dataclass(eq=False)
class Start:
    """A prompt's combination, from which a search sets out."""

    prompt: Prompt
    selection: Selection
    side: int  # the tree that is sure to have it


class Found(NamedTuple):
    start: Start
    side: int
    selection: Selection
    attempt: Attempt
    shown: set[Stretch]


@dataclass
class FurtherCases:
    """`search` fills `found`, and settles or gives a reason for each open stretch of the ledger."""

    ledger: Ledger
    projects: Sequence[Project]
    starts: list[Start]
    met_in: dict[Stretch, tuple[Start, Selection]]  # a case that comes by a stretch without a difference
    pins: Mapping[str, Any]  # the modes that the user gave
    alone: Selection | None  # how a file that no prompt reads is rendered; None if the user named an entry
    found: list[Found] = field(default_factory=list)
    _tried: set[frozenset[str]] = field(default_factory=set)
    _wanted: list[Stretch] = field(default_factory=list)
    _given_up: dict[object, str] = field(default_factory=dict)
    _lone: dict[str, Start] = field(default_factory=dict)

    def search(self) -> Iterator[None]:
        """Yields between renders."""
        ledger = self.ledger
        # What lies deepest comes first, as the case for it shows much else on the way.
        self._wanted = sorted(ledger.open, key=lambda each: (each.part.kind == "tag", -each.side, -len(each.guards)))
        for step in (self._reach, self._vary):
            for stretch in self._wanted:
                if stretch in ledger.open:
                    if len(self._tried) + len(self._given_up) < MOST_ATTEMPTS:
                        yield from step(stretch)
                    else:
                        limit = tr("The search stopped at its limit of {count} cases.", count=f"{MOST_ATTEMPTS:,}")
                        ledger.reasons.setdefault(stretch, limit)
        for each in list(self.found):
            if each.shown <= {stretch for other in self.found if other is not each for stretch in other.shown}:
                self.found = [other for other in self.found if other is not each]

    def _reach(self, stretch: Stretch) -> Iterator[None]:
        """Find a case that comes by the stretch."""
        ledger, project = self.ledger, self.projects[stretch.side]
        if stretch in ledger.met:
            return
        if (place := (stretch.side, stretch.file, stretch.part)) in self._given_up:
            ledger.reasons[stretch] = self._given_up[place]
            return
        readers = self._readers(stretch)
        if (error := ledger.files[stretch.holder].sides[stretch.side].error) and (readers or self.alone):
            ledger.reasons[stretch] = tr("The prompt can't be rendered: {reason}", reason=error)
            return
        if stretch.scenario is not None:
            # A scenario only chooses values. One that is new, or renders as it did, changes no prompt.
            for start in readers:
                chosen = scenarios_for(project, self._on_side(start, stretch.side))
                yield from self._try_each(
                    stretch, start, (each for each in chosen if each.scenario == stretch.scenario)
                )
            ledger.close([stretch])
            return
        reason = yield from self._solve(stretch, readers)
        if stretch.file in project.personas:
            for start in readers:
                own = discover(ledger.trees[stretch.side], start.selection)
                yield from self._try_each(stretch, start, [with_persona(own, start.selection, stretch.file)])
        if stretch.kind in ("data", "setting") or not ledger.files[stretch.holder].sides[stretch.side].source:
            yield from self._try_choices(stretch, readers)
        if stretch in ledger.open and stretch not in ledger.met:
            if lone := self._on_its_own(stretch, bool(readers)):
                reason = yield from self._solve(stretch, [lone])
            elif not readers and self.alone is None:
                ledger.close([stretch])
        if stretch in ledger.open and stretch not in ledger.met:
            ledger.reasons[stretch] = self._explained(stretch, reason, bool(readers))
            # The same reason holds for the other lines of this prose, unless a budget let only some through.
            if not any(each.part == stretch.part and each.file == stretch.file for each in ledger.met):
                self._given_up[place] = ledger.reasons[stretch]

    def _readers(self, stretch: Stretch) -> list[Start]:
        readers = (
            each for each in self.starts if stretch.file in each.prompt.reads and each.prompt.present[stretch.side]
        )
        if stretch.entry:
            holders, best = self.ledger.files[stretch.holder].readers, self.projects[stretch.side].entries[:1]
            named = ((each, each.selection.entry or "".join(best)) for each in readers)
            return [each for each, entry in named if entry in holders or not split_entry(entry)[1]]
        return sorted(readers, key=lambda each: each.selection.entry != stretch.file)

    def _solve(self, stretch: Stretch, starts: Sequence[Start]) -> Generator[None, None, str]:
        """Real values in any prompt beat an assumed condition. Returns why nothing was found."""
        reason, assuming = "", []
        for start in starts[:_READERS_TRIED] if stretch.file != MANIFEST or stretch.kind == "data" else ():
            answer = self._ask_why(stretch, start)
            yield
            if isinstance(answer, NotShown):
                reason = answer.reason if not reason or answer.kind != "not-included" else reason
            elif self._breaks_pins(answer.selection):
                self.ledger.close([stretch])
            elif answer.assumed:
                assuming.append((start, answer.selection))
            else:
                self._try(start, stretch.side, answer.selection)
            if stretch in self.ledger.met or stretch not in self.ledger.open:
                return ""
        for start, selection in assuming[:1]:
            self._try(start, stretch.side, selection)
        return reason

    def _ask_why(self, stretch: Stretch, start: Start) -> Shown | NotShown:
        tree, selection = self.ledger.trees[stretch.side], self._on_side(start, stretch.side)
        answer = show_text(tree, selection, stretch.file, stretch.start, stretch.end)
        source = self.ledger.files[stretch.holder].sides[stretch.side].source
        if isinstance(answer, NotShown) and stretch.kind in ("print", "blank") and source and stretch.guards:
            # With these values it may print nothing. A case that enters its arm is one to vary them from.
            arm = source.tag(stretch.guards[-1])
            entered = show_text(tree, selection, stretch.file, arm.start, arm.end)
            return entered if isinstance(entered, Shown) else answer
        return answer

    def _vary(self, stretch: Stretch) -> Iterator[None]:
        """A case came by the stretch and didn't differ there. Under other values it may."""
        if stretch in self.met_in and stretch.kind != "blank":
            start, selection = self.met_in[stretch]
            projects = [discover(tree, selection) for tree in self.ledger.trees]
            probes = around_tags(stretch, self.ledger.files[stretch.holder], projects, selection)
            yield from self._try_each(stretch, start, probes)
            yield from self._try_choices(stretch, [start])

    def _try_choices(self, stretch: Stretch, starts: Sequence[Start]) -> Iterator[None]:
        for start in starts[:_READERS_TRIED]:
            selection = self._on_side(start, stretch.side)
            project = discover(self.ledger.trees[stretch.side], selection)
            yield from self._try_each(stretch, start, each_choice(project, selection))

    def _try_each(self, stretch: Stretch, start: Start, selections: Iterable[Selection]) -> Iterator[None]:
        for selection in selections:
            if stretch not in self.ledger.open or len(self._tried) >= MOST_ATTEMPTS:
                return
            if not self._breaks_pins(selection) and selection.key not in self._tried:
                self._try(start, stretch.side, selection)
                yield

    def _try(self, start: Start, side: int, selection: Selection) -> None:
        """Keeps the case if it shows something new, as part of an earlier one where that loses nothing."""
        if selection.key in self._tried and not selection.assumed:
            return
        self._tried.add(selection.key)
        found = self._attempt(start, side, selection)
        for stretch in found.attempt.sights:
            self.met_in.setdefault(stretch, (start, found.attempt.selections[stretch.side] or selection))
        if not found.shown.isdisjoint(self.ledger.open):
            self._keep(found)
        self.ledger.settle(found.attempt)

    def _keep(self, found: Found) -> None:
        near = [each for each in self.found if each.start is found.start]
        for earlier in reversed(near[-_MERGES_TRIED:]):
            if both := self._merged(earlier, found):
                merged = self._attempt(found.start, found.side, both, (earlier.attempt, found.attempt))
                if merged.shown >= earlier.shown | found.shown:
                    self.found = [merged if each is earlier else each for each in self.found]
                    self.ledger.settle(merged.attempt)
                    return
        self.found.append(found)

    def _merged(self, earlier: Found, later: Found) -> Selection | None:
        """A case that assumes nothing stays so, since it is one that can really occur."""
        one, other, base = earlier.attempt.selections[later.side], later.selection, later.start.selection
        if one is None or bool(one.assumed) != bool(other.assumed) or one.scenario != other.scenario:
            return None
        own = {name: value for name, value in other.values.items() if base.values.get(name, one) != value}
        return replace(
            other,
            values={**earlier.selection.values, **own},
            persona=one.persona if other.persona is None else other.persona,
            assumed=one.assumed | other.assumed,
        )

    def _attempt(self, start: Start, side: int, selection: Selection, parts: Sequence[Attempt] = ()) -> Found:
        other = self._carried(selection, side) if start.prompt.present[1 - side] else None
        selections: Selections = (selection, other) if side == OLD else (other, selection)
        attempt = self.ledger.attempt(selections, self._wanted, parts)
        return Found(start, side, selection, attempt, attempt.shown)

    def _on_side(self, start: Start, side: int) -> Selection:
        return start.selection if start.side == side else self._carried(start.selection, start.side)

    def _carried(self, selection: Selection, side: int) -> Selection:
        """The same case in the other tree, which may lack its scenario, persona or capabilities."""
        trees, other = self.ledger.trees, self.projects[1 - side]
        if (scenario := scenario_of(self.projects[side], selection)) and not scenario_of(other, selection):
            values, persona = {**scenario.values, **selection.values}, selection.persona or scenario.persona
            selection = replace(selection, scenario=None, values=values, persona=persona)
        if selection.persona and not trees[1 - side].exists(selection.persona):
            selection = replace(selection, persona="")
        selection = replace(selection, without=selection.without & frozenset(other.capabilities))
        return carry_assumed(selection, trees[side], trees[1 - side])

    def _breaks_pins(self, selection: Selection) -> bool:
        return any(str(selection.values.get(name)) != str(value) for name, value in self.pins.items())

    def _on_its_own(self, stretch: Stretch, has_readers: bool) -> Start | None:
        """A skill's body, or a file that only code loads, reaches a model as it is."""
        path, (old, new) = stretch.holder, self.projects
        known = self.projects[stretch.side].files.get(path)
        if self.alone is None or (stretch.entry and has_readers):
            return None
        if not stretch.entry and (known is None or known.kind in ("data", "manifest")):
            return None
        if (
            known
            and has_readers
            and (known.template or stretch.kind not in ("prose", "blank") or known.kind != "skill")
        ):
            return None
        if path not in self._lone:
            present = has_entry(self.ledger.trees[OLD], path), has_entry(self.ledger.trees[NEW], path)
            name = tr("{name}, on its own", name=(new if path in new.files else old).label(path))
            prompt = Prompt(replace(self.alone, entry=path), present, frozenset({stretch.file}), name)
            self._lone[path] = Start(prompt, prompt.selection, NEW if present[NEW] else OLD)
        return self._lone[path]

    def _explained(self, stretch: Stretch, reason: str, has_readers: bool) -> str:
        if stretch in self.ledger.reasons:
            return self.ledger.reasons[stretch]
        if not has_readers and stretch.holder not in self._lone:
            return tr("No prompt reads this file, but a program or an agent may.")
        if stretch.file == MANIFEST:
            return tr("This setting made no difference in any case that was tried.")
        if stretch.kind in ("data", "setting"):
            return tr("No request that was tried holds this field, but the host may use it.")
        is_template = self.ledger.files[stretch.holder].sides[stretch.side].source
        if not is_template and (cause := self.ledger.left_out.get(stretch.file)):
            return tr("Every case that was tried leaves this file out: {reason}.", reason=cause.rstrip("."))
        return reason
