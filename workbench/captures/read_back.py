"""Reading values out of a captured text. A render's literal text anchors them, even where some of it differs."""

import re
from collections import Counter
from collections.abc import Container, Iterator

from workbench.captures.blanks import MARK
from workbench.diff.alignment import Gap, gaps

_LEAST_ANCHOR = 12  # characters in a run of shared lines; a shorter run may lie inside a value
_MOST_RETRIES = 300
_PIECES = (
    re.compile(rf"{MARK.pattern}|(?:(?!{MARK.pattern}).)+\n?|\n"),  # the literal parts of lines
    re.compile(rf"{MARK.pattern}| ?(?:(?!{MARK.pattern})[a-zA-Z0-9])+ ?|.|\n"),  # then words
)
_LONGEST_BY_WORDS = 4_000


def read_back(pattern: str, text: str, one_line: Container[int]) -> dict[int, str]:
    """What stands in `text` for each mark of `pattern`. Where its places disagree, most of them decide."""
    if not MARK.search(pattern):
        return {}
    reader = _Reader(pattern, one_line)
    if (exact := reader.exactly(pattern, text)) is not None:
        return exact
    ours, theirs = pattern.splitlines(keepends=True), text.splitlines(keepends=True)
    votes: dict[int, Counter[str]] = {}
    for x, x_end, y, y_end in _anchored_gaps(ours, theirs):
        for number, value in reader.roughly("".join(ours[x:x_end]), "".join(theirs[y:y_end])):
            votes.setdefault(number, Counter())[value] += 2 if value else 1
    return {number: counts.most_common(1)[0][0] for number, counts in votes.items()}


def _anchored_gaps(ours: list[str], theirs: list[str]) -> list[Gap]:
    merged: list[Gap] = []
    for gap in gaps(ours, theirs):
        if merged and sum(len(line.strip()) for line in ours[merged[-1][1] : gap[0]]) < _LEAST_ANCHOR:
            merged[-1] = merged[-1][0], gap[1], merged[-1][2], gap[3]
        else:
            merged.append(gap)
    return merged


class _Reader:
    def __init__(self, pattern: str, one_line: Container[int]) -> None:
        self._one_line = one_line
        self._line_starters = {int(number) for number in re.findall(rf"(?m)^{MARK.pattern}(?=.)", pattern)}

    def exactly(self, pattern: str, text: str) -> dict[int, str] | None:
        """Each value is as short as it can be, and the same in all its places."""
        parts = MARK.split(pattern)
        literals, numbers = parts[::2], list(map(int, parts[1::2]))
        if not (text.startswith(literals[0]) and text.endswith(literals[-1]) and _in_order(literals, text)):
            return None
        places: dict[int, int] = {}
        first = [places.setdefault(number, index) for index, number in enumerate(numbers)]
        values: list[str] = []
        starts, retries = [len(literals[0])], 0
        pending = [self._ends(text, starts[0], numbers[0], literals[1], len(numbers) == 1)]
        while pending and retries < _MOST_RETRIES:
            index = len(pending) - 1
            del values[index:], starts[index + 1 :]
            if (end := next(pending[-1], None)) is None:
                pending.pop()
                retries += 1
                continue
            values.append(text[starts[index] : end])
            if len(values) == len(numbers):
                return dict(zip(numbers, values, strict=True))
            index += 1
            starts.append(start := end + len(literals[index]))
            after, last = literals[index + 1], index + 1 == len(numbers)
            if first[index] < index:
                known = values[first[index]]
                fits = text[start:] == known + after if last else text.startswith(known + after, start)
                pending.append(iter([start + len(known)] if fits else []))
            else:
                pending.append(self._ends(text, start, numbers[index], after, last))
        return None

    def _ends(self, text: str, start: int, number: int, after: str, last: bool) -> Iterator[int]:
        """Where a value may end. It doesn't run on past the rest of its own line: what follows that is added text."""
        rest, line_break, _ = after.partition("\n")
        stop = "\n" if number in self._one_line else rest + line_break if rest and line_break else ""
        limit = text.find(stop, start) if stop else -1
        limit = len(text) if limit < 0 else limit
        end = len(text) - len(after) if last else text.find(after, start)
        while start <= end <= limit:
            yield end
            end = -1 if last else text.find(after, end + 1)

    def roughly(self, pattern: str, text: str) -> Iterator[tuple[int, str]]:
        """Split both at the longest literal that they share, until each stretch fits or shares nothing."""
        pending = [(pattern, text)]
        while pending:
            pattern, text = pending.pop()
            if not (first := MARK.search(pattern)):
                continue
            if (exact := self.exactly(pattern, text)) is not None:
                yield from exact.items()
            elif shared := _shared_literal(pattern, text):
                ours, theirs, size = shared
                pending += [(pattern[ours + size :], text[theirs + size :]), (pattern[:ours], text[:theirs])]
            else:
                number, *others = map(int, MARK.findall(pattern))
                if number in self._one_line:
                    text = text.split("\n")[-1 if number in self._line_starters and first.end() == len(pattern) else 0]
                yield number, text
                yield from ((other, "") for other in others)


def _in_order(literals: list[str], text: str) -> bool:
    position = 0
    for literal in literals:
        if (position := text.find(literal, position)) < 0:
            return False
        position += len(literal)
    return True


def _shared_literal(pattern: str, text: str) -> tuple[int, int, int] | None:
    """Its start in each, and its length. Of a literal that is repeated, like places are paired."""
    for pieces in _PIECES if len(text) <= _LONGEST_BY_WORDS else _PIECES[:1]:
        literals = dict.fromkeys(found[0] for found in pieces.finditer(pattern) if not found[1])
        for literal in sorted(literals, key=len, reverse=True):
            if literal in text:
                ours = [found.start() for found in pieces.finditer(pattern) if found[0] == literal]
                theirs = [found.start() for found in re.finditer(re.escape(literal), text)]
                index = (min(len(ours), len(theirs)) - 1) // 2
                # A literal that ends the pattern belongs at the end of the text, after any value that holds it too.
                if len(ours) == 1 and pattern.endswith(literal) and literal.isspace():
                    return ours[0], theirs[-1], len(literal)
                return ours[index], theirs[index], len(literal)
    return None
