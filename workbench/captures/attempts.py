"""Trying one draft: render it, read its blanks out of the capture, render again with those, and measure the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from math import inf, log1p
from typing import Any

from workbench.captures.blanks import MARK, Blank, filled, mark, marked, time_of, value_of
from workbench.captures.capture import Capture
from workbench.captures.distance import distance
from workbench.captures.evidence import EntryEvidence
from workbench.captures.host_pieces import hosted_pairs, pieces_of
from workbench.captures.pairing import Pair, pairs_of
from workbench.captures.read_back import read_back
from workbench.captures.swallowed_lines import has_added_lines, one_line_slots
from workbench.files.tree import Tree
from workbench.model.assembly import Assembly
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.sweep.runaways import assemble_case

# A fit costs 1 for each character that differs. The other prices make the plainest explanation the cheapest:
# the folder's own text before a value, and a value before a difference.
_ANY_DIFFERENCE = 15
_VALUE_CHAR = 0.1
_KNOWN_VALUE_CHAR = 0.8  # more, where the folder has that text itself
_WRAPPER_CHAR = 0.3
_TOOL = 2


@dataclass(frozen=True)
class Attempt:
    draft: Selection
    selection: Selection  # the draft with its blanks filled
    assembly: Assembly
    pairs: tuple[Pair, ...] = ()
    apart: float = inf  # the characters that differ
    cost: float = inf  # compares drafts of one entry
    merit: float = -inf  # compares entries: how much of the capture the folder's own text explains
    own: int = 0  # the captured characters that are the folder's own text, less those that differ
    reworded: int = 0  # the characters of a host's wrappers that the capture lacks
    hidden: int = 0  # the characters of values that the folder has itself


class Attempts:
    """For one entry. `renders` counts the work so far."""

    def __init__(self, tree: Tree, project: Project, capture: Capture, evidence: EntryEvidence, hosted: bool) -> None:
        self.tree, self.project, self.capture, self.evidence, self.hosted = tree, project, capture, evidence, hosted
        self.renders = 0
        self._takes_message = project.slot("message") is not None
        self._short = one_line_slots(project)
        self._long = [slot.name for slot in project.slots if slot.type == "multiline"]
        self._costs: dict[int, float] = {}
        self._known: dict[str, int] = {}

    def attempt(self, draft: Selection) -> Attempt:
        selection, blanks = marked(draft)
        return self._complete(draft, selection, blanks, self._render(selection))

    def cheaper(self, draft: Selection, cost: float) -> Attempt | None:
        """The attempt, if it costs less. Most changes leave the text as it was, and then one render tells."""
        selection, blanks = marked(draft)
        assembly = self._render(selection)
        texts = tuple(message.text for message in assembly.messages)
        key = hash((texts, tuple(blanks), self.tools_apart(assembly), repr(draft.values.get("message"))))
        if self._costs.get(key, -inf) >= cost:
            return None
        attempt = self._complete(draft, selection, blanks, assembly)
        self._costs[key] = attempt.cost
        return attempt if attempt.cost < cost else None

    def _complete(self, draft: Selection, selection: Selection, blanks: list[Blank], assembly: Assembly) -> Attempt:
        texts: list[str] = []
        if blanks and not assembly.error:
            values, texts = self._values(selection, assembly, blanks)
            selection = filled(draft, values)
            assembly = self._render(selection)
        if assembly.error:
            return Attempt(draft, selection, assembly)
        if isinstance(said := draft.values.get("message"), str) and self.capture.shape and not self.hosted:
            texts.append(said)
        return self.measure(draft, selection, assembly, texts)

    def measure(self, draft: Selection, selection: Selection, assembly: Assembly, values: Sequence[str]) -> Attempt:
        hosted = list(hosted_pairs(assembly, self.capture)) if self.hosted else []
        pairs = [each.pair for each in hosted] if self.hosted else self.pairs(assembly)
        taken, dropped = sum(each.taken for each in hosted), sum(each.dropped for each in hosted)
        apart = sum(distance(pair.ours.text, pair.theirs) for pair in pairs)
        explained = sum(len(pair.theirs) for pair in pairs) - taken - apart
        hidden, given = sum(map(self._known_in, values)), sum(map(len, values))
        price = _ANY_DIFFERENCE * bool(apart) + _WRAPPER_CHAR * dropped + _TOOL * self.tools_apart(assembly)
        cost = price - explained + _VALUE_CHAR * given + _KNOWN_VALUE_CHAR * hidden
        # A piece that the host didn't send, such as its list of skills, only decides between equal fits.
        unsent = sum(len(each.pair.ours.text) for each in hosted if not each.pair.theirs)
        merit = explained + unsent - given - price - _VALUE_CHAR * (apart - unsent) - log1p(unsent)
        return Attempt(draft, selection, assembly, tuple(pairs), apart, cost, merit, explained - given, dropped, hidden)

    def pairs(self, assembly: Assembly) -> list[Pair]:
        if self.hosted:
            return [
                Pair(piece.ours, piece.turn.text if piece.turn else "") for piece in pieces_of(assembly, self.capture)
            ]
        elsewhere = self.evidence.elsewhere if self.capture.shape else None
        return pairs_of(assembly, self.capture, self._takes_message, elsewhere)

    def tools_apart(self, assembly: Assembly) -> int:
        if self.capture.tools is None or self.hosted:
            return 0
        return len({tool.name for tool in assembly.tools} ^ {tool.name for tool in self.capture.tools})

    def _render(self, selection: Selection) -> Assembly:
        self.renders += 1
        return assemble_case(self.tree, selection, brief=True)

    def _known_in(self, value: str) -> int:
        if value not in self._known:
            self._known[value] = self.evidence.known_in(value)
        return self._known[value]

    def _values(self, selection: Selection, assembly: Assembly, blanks: list[Blank]) -> tuple[list[Any], list[str]]:
        """The value of each blank, and the texts that they were read from."""
        times = [slot.name for slot in self.project.slots if slot.type == "datetime"]
        times = [name for name in times if name in selection.values]
        printed: dict[int, tuple[str, str]] = {}  # the mark that stands for a printed time → its slot and text
        numbers, read = count(len(blanks)), dict[int, str]()
        for pair in self.pairs(assembly):
            pattern = pair.ours.text
            for span in reversed([span for span in pair.ours.spans if span.slot in times] if times else []):
                printed[number := next(numbers)] = span.slot, pattern[span.start : span.end]
                pattern = pattern[: span.start] + mark(number) + pattern[span.end :]
            for number, blank in enumerate(blanks):
                if blank.spelling == "json":
                    pattern = pattern.replace(f'"{mark(number)}"', mark(number))
            if MARK.search(pattern):
                one_line = frozenset([*printed, *(n for n, blank in enumerate(blanks) if blank.is_one_line)])
                read = {**self._read(pattern, pair.theirs, one_line, selection), **read}
        values = [value_of(blank, read.get(number)) for number, blank in enumerate(blanks)]
        return self._with_times(values, blanks, selection, printed, read), list(read.values())

    def _read(self, pattern: str, text: str, one_line: frozenset[int], selection: Selection) -> dict[int, str]:
        """Again, if a value has swallowed lines that were added beside it."""
        read = read_back(pattern, text, one_line)
        short, long = ([selection.values.get(name) for name in names] for names in (self._short, self._long))
        swallowing = {
            number
            for number, value in read.items()
            if "\n" in value and mark(number) not in long
            if has_added_lines(pattern, number, value, mark(number) in short)
        }
        return read_back(pattern, text, one_line | swallowing) if swallowing else read

    @staticmethod
    def _with_times(
        values: list[Any],
        blanks: list[Blank],
        selection: Selection,
        printed: dict[int, tuple[str, str]],
        read: dict[int, str],
    ) -> list[Any]:
        unread = value_of(Blank("time"), None)
        names = [name for name, value in selection.values.items() if isinstance(value, str) and value == unread]
        places = [number for number, blank in enumerate(blanks) if blank.kind == "time"]
        for number, name in zip(places, names, strict=False):
            prints = [(sample, read[n]) for n, (slot, sample) in printed.items() if slot == name and n in read]
            # A host may pass text where the template prints the whole value.
            values[number] = time_of(prints) or next((text for _, text in prints if text), unread)
        return values
