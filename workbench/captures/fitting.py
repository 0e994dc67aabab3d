"""The best fit in one tree: rank the entries by their literal text, then search the likeliest."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from math import inf

from workbench.captures.attempts import Attempts
from workbench.captures.capture import Capture
from workbench.captures.conclusion import conclude
from workbench.captures.evidence import EntryEvidence, Evidence
from workbench.captures.outcome import Match
from workbench.captures.search import MOST_RENDERS, Search, is_clean
from workbench.errors import failure
from workbench.files.entry_names import stack_entry
from workbench.files.tree import Tree
from workbench.hosts.registry import STACK_HOST_NAMES
from workbench.model.choices import with_entry
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover

_MOST_ENTRIES = 12
_FEW_ENTRIES = 4  # of many, that are searched even if none of their text is found
_USUAL_RENDERS = 600
_LEAST_WEIGHT = 20  # characters
_LITTLE_WEIGHT = 40
_NEAR = 0.6  # of the best entry's evidence


class Fitting:
    """Its steps yield the share of the work that is done. `search` holds the best fit, if any entry has one."""

    def __init__(self, tree: Tree, capture: Capture, given: Selection, most_renders: int = MOST_RENDERS) -> None:
        """Raises `WorkbenchError` if the folder can't be read."""
        self._tree, self._capture, self._given, self._most_renders = tree, capture, given, most_renders
        self._project = project = discover(tree, given)
        if error := next((finding for finding in project.findings if finding.severity == "error"), None):
            raise failure(error)
        self._evidence = Evidence(tree, project, capture)
        self.search: Search | None = None

    @property
    def merit(self) -> float:
        return self.search.best.merit if self.search else -inf

    def concluded(self) -> Generator[float, None, Match]:
        """What the steps have found."""
        match = Match()
        for result in conclude(self.search) if self.search else ():
            match = result or match
            yield 1
        return match

    def steps(self, hint: Selection | None = None) -> Iterator[float]:
        """`hint` is a draft that fitted another version of the files."""
        ranked: dict[str, EntryEvidence] = {}
        for entry in _entries(self._project, self._given):
            ranked[entry] = self._evidence.of(entry)
            yield 0
        entries = self._likeliest(ranked)
        for number, entry in enumerate(entries):
            if not self._is_settled(entry, ranked[entry]):
                yield from ((number + share) / len(entries) for share in self._try(entry, ranked[entry], hint))
        if any(entry in self._project.stacks and ranked[entry].weight for entry in entries):
            # A folder with an AGENTS.md doesn't say which hosts read it. The capture's wrappers do.
            for entry in map(stack_entry, STACK_HOST_NAMES):
                best = self.search and self.search.best
                is_open = best and (best.apart or best.reworded) and not (self._given.entry or self._given.host)
                if is_open and entry not in ranked:
                    project = discover(self._tree, replace(self._given, entry=entry))
                    evidence = Evidence(self._tree, project, self._capture).of(entry)
                    if entry in project.stacks and evidence.weight:
                        yield from (1 for _ in self._try(entry, evidence, hint))

    def _try(self, entry: str, evidence: EntryEvidence, hint: Selection | None) -> Iterator[float]:
        given = self._given if self._given.entry else with_entry(self._project, self._given, entry)
        project = discover(self._tree, given)
        attempts = Attempts(self._tree, project, self._capture, evidence, entry in project.stacks)
        search = Search(attempts, given, self._most_renders)
        for _ in search.steps([hint] if hint and hint.entry == given.entry else []):
            yield min(0.9, attempts.renders / _USUAL_RENDERS)
        if self.search is None or search.best.merit > self.search.best.merit or self.search.best.cost == inf:
            self.search = search

    def _is_settled(self, entry: str, evidence: EntryEvidence) -> bool:
        """Whether the best fit so far leaves this entry nothing more to explain."""
        if self.search is None or not is_clean(self.search.best) or self.search.best.merit <= 0:
            return False
        attempts = self.search.attempts
        if attempts.hosted:
            # What was put down to the host may be the wrappers or files of another stack.
            return entry not in self._project.stacks and evidence.weight <= attempts.evidence.weight
        is_whole = len(self.search.best.pairs) == len(self._capture.turns)
        return evidence.weight < attempts.evidence.weight or is_whole or entry not in self._project.stacks

    def _likeliest(self, ranked: dict[str, EntryEvidence]) -> list[str]:
        """Of two entries that hold the same captured text, the one that holds less besides comes first."""
        project = self._project
        if not any(evidence.weight for evidence in ranked.values()):
            # The text may come from data alone, or from tags, as a chat template's does.
            return list(ranked) if len(ranked) <= _MOST_ENTRIES else list(ranked)[:_FEW_ENTRIES]
        # A prompt that was sent as a user's message is looked for only if none explains the system prompt.
        weights = {entry: each.system_weight for entry, each in ranked.items() if each.weight and not each.elsewhere}
        if max(weights.values(), default=0) < _LEAST_WEIGHT:
            weights = {entry: evidence.weight for entry, evidence in ranked.items()}
        most = max(weights.values())
        near = [entry for entry, weight in weights.items() if weight >= most * _NEAR]
        near.sort(key=lambda entry: (-ranked[entry].weight, entry not in project.prompts, ranked[entry].size))
        if most < _LITTLE_WEIGHT and len(ranked) <= _MOST_ENTRIES:
            near += ranked  # a few words in common rule out none of a few entries
        stacks = [entry for entry in ranked if entry in project.stacks and ranked[entry].weight]
        return list(dict.fromkeys([*near[:_MOST_ENTRIES], *stacks[:_MOST_ENTRIES]]))


def _entries(project: Project, given: Selection) -> tuple[str, ...]:
    picked = project.entry_of.get(str(given.values.get(project.entry_mode)))
    return (named,) if (named := given.entry or picked) else project.entries
