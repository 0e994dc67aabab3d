"""What a folder's literal text says about a capture: which entries it may come from, and which passages it holds."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from workbench.captures.capture import Capture
from workbench.captures.distance import phrases
from workbench.errors import WorkbenchError
from workbench.files.entry_names import file_of, is_container
from workbench.files.tree import Tree
from workbench.model.project import MANIFEST, Project
from workbench.project.template_source import source_of
from workbench.templating.contained.contained_source import ContainedSource
from workbench.templating.scan import STRING
from workbench.templating.source import Source

_SHORTEST = 6  # bytes in a literal; a shorter one is found by chance
_UNESCAPED = re.compile(r"\\.|([^\\]+)", re.DOTALL)
_LEAST_SHARE = 0.25
_MOST_SEARCHED = 1_000_000  # characters of a long conversation


class Literal(NamedTuple):
    """One line of a file's prose, or the part of it between two tags."""

    text: str
    file: str
    offset: int


class Evidence:
    def __init__(self, tree: Tree, project: Project, capture: Capture) -> None:
        self._tree, self._project, self._capture = tree, project, capture
        turns = [turn for turn in capture.turns if turn.role != "assistant"]
        self._text = "\n".join(turn.text for turn in turns)[:_MOST_SEARCHED]
        self._literals: dict[str, list[Literal]] = {}
        self._found: dict[str, list[Literal]] = {}

    def files_of(self, entry: str) -> list[str]:
        names = (self._project.read_by(entry) | {entry}) - {MANIFEST}
        # The rest of a string's container is no evidence for that string.
        return sorted(name for name in names if file_of(entry) == entry or not is_container(name) or name == entry)

    def literals(self, name: str) -> list[Literal]:
        if name not in self._literals:
            self._literals[name] = list(self._read(name))
        return self._literals[name]

    def found(self, name: str) -> list[Literal]:
        if name not in self._found:
            self._found[name] = [literal for literal in self.literals(name) if literal.text in self._text]
        return self._found[name]

    def of(self, entry: str) -> "EntryEvidence":
        return EntryEvidence(self, self.files_of(entry), self._capture)

    def _read(self, name: str) -> Iterator[Literal]:
        path = file_of(name)
        known = self._project.files.get(path)
        text, stretches, contained = "", [(0, 0)], None
        with suppress(WorkbenchError):
            if path != name or (known and known.template):
                source = source_of(self._tree, self._project, name)
                contained = source if isinstance(source, ContainedSource) else None
                source = contained.decoded if contained else source
                text, stretches = source.text, list(_printed(source))
            elif not self._tree.is_private(path):
                text = self._tree.text(path) or ""
                stretches = [(0, len(text))]
        for start, end in stretches:
            for line in text[start:end].split("\n"):
                if len((words := line.strip()).encode(errors="replace")) >= _SHORTEST:
                    at = start + line.index(words)
                    yield Literal(words, *(contained.place(at, at)[:2] if contained else (path, at)))
                start += len(line) + 1


def _printed(source: Source) -> Iterator[tuple[int, int]]:
    """The prose, and the quoted text that tags print, as far as it is spelled as it is sent."""
    for kind, start, end in source.pieces:
        if kind == "text":
            yield start, end
        for quoted in STRING.finditer(source.text, start, end) if kind == "variable" else ():
            plain = _UNESCAPED.finditer(source.text, quoted.start() + 1, quoted.end() - 1)
            yield from (run.span(1) for run in plain if run[1])


class EntryEvidence:
    def __init__(self, evidence: Evidence, files: list[str], capture: Capture) -> None:
        self._evidence, self._capture, self.files = evidence, capture, files
        self.found = [literal for file in files for literal in evidence.found(file)]
        self.weight = sum(map(len, {literal.text for literal in self.found}))

    @cached_property
    def system_weight(self) -> int:
        system = self._capture.system.text
        return sum(len(text) for text in {literal.text for literal in self.found} if text in system)

    @cached_property
    def size(self) -> int:
        return sum(len(literal.text) for file in self.files for literal in self._evidence.literals(file))

    def weight_of(self, file: str) -> int:
        return sum(len(literal.text) for literal in self._evidence.found(file))

    @cached_property
    def elsewhere(self) -> str | None:
        """The message that holds the prompt, if the system prompt doesn't."""
        texts = {literal.text for literal in self.found}
        system, turns = self._capture.system.text, self._capture.turns
        others = [block for turn in turns if turn.role != "assistant" for block in turn.blocks][:40]
        weights = {text: sum(len(part) for part in texts if part in text) for text in (system, *others)}
        best = max(weights, key=weights.__getitem__)
        return best if weights[system] < _LEAST_SHARE * min(len(system), weights[best]) or not system else None

    def known_in(self, value: str) -> int:
        """How many characters of a value the folder has itself. Such a value probably hides a passage."""
        if len(value) < _SHORTEST:
            return 0
        return sum(len(phrase[2]) for phrase in phrases(value) if phrase in self._phrases)

    @cached_property
    def _phrases(self) -> set[tuple[str, str, str]]:
        literals = (literal for file in self.files for literal in self._evidence.literals(file))
        return {phrase for literal in literals for phrase in phrases(literal.text)}
