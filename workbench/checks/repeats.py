"""Passages that one prompt repeats, and copies of a block that have drifted apart between files."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from workbench.checks.places import Hit, excerpt, in_file, in_output
from workbench.files.lines import line_at
from workbench.files.prose import weight, without_fences
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Message
from workbench.templating.spans import span_at

_LEAST_PASSAGE = 60
_LEAST_BLOCK = 100
_LEAST_SIMILARITY = 92
_MOST_BLOCKS = 3000

_LINE = re.compile(r"^[ \t>*+-]*(?:\d+[.)、] *)?(?P<words>[^\s#<|][^\n]*)", re.MULTILINE)
_PARAGRAPH = re.compile(r"^[ \t]*\S[^\n]*(?:\n[ \t]*\S[^\n]*)*", re.MULTILINE)
_WORD = re.compile(r"[A-Za-z0-9_'’]+|\S")


def repeated_passages(message: Message, tree: Tree) -> Iterator[Finding]:
    """Only written text counts: a loop or a macro repeats its own lines on purpose, and values are the user's."""
    previous_end = -1
    for first, start, end in _repeated_lines(message.text):
        earlier, later = span_at(message.spans, first), span_at(message.spans, start)
        if not earlier or not later or earlier.kind != "text" or later.kind != "text":
            continue
        origin = earlier.source_offset(first)
        if later.end < end or (earlier.layer, origin) == (later.layer, later.source_offset(start)):
            continue
        continues = previous_end >= 0 and weight(message.text[previous_end:start].strip()) < _LEAST_PASSAGE
        previous_end = end
        if not continues:
            place = f"{earlier.file}:{line_at(tree.text(earlier.file) or '', origin)}"
            text = tr(
                "“{text}” is already in this prompt, from {place}.", text=excerpt(message.text[start:end]), place=place
            )
            hit = Hit("repeated-passage", start, end, text, tr("Keep one, unless you repeat it for emphasis."))
            yield in_output(hit, message.spans, tree)


@lru_cache(maxsize=64)
def _repeated_lines(text: str) -> tuple[tuple[int, int, int], ...]:
    """The offset of each line's first occurrence, then the start and end of its repetition."""
    seen: dict[str, int] = {}
    repeats = []
    for line in _LINE.finditer(without_fences(text)):
        if words := _passage(line["words"]):
            first = seen.setdefault(words, line.start("words"))
            if first != line.start("words"):
                repeats.append((first, line.start("words"), line.start("words") + len(line["words"].rstrip())))
    return tuple(repeats)


@lru_cache(maxsize=8192)
def _passage(line: str) -> str:
    """Its words, if they are enough to count. The combinations of a prompt share most of their lines."""
    words = " ".join(line.casefold().split())
    return words if weight(words) >= _LEAST_PASSAGE else ""


class _Block(NamedTuple):
    file: str
    start: int
    end: int


def drifted_copies(prose: Mapping[str, str], texts: Mapping[str, str]) -> Iterator[Finding]:
    """`prose` is each file's text with its tags blanked out. The rarer of two wordings is the one reported."""
    copies: dict[str, list[_Block]] = {}
    for path, text in prose.items():
        for start, end in _blocks(text):
            copies.setdefault(" ".join(text[start:end].split()), []).append(_Block(path, start, end))
    order = {wording: index for index, wording in enumerate(copies)}
    reported = set()
    for pair in _similar(tuple(copies)[:_MOST_BLOCKS]):
        usual, odd = sorted(pair, key=lambda wording: (-len(copies[wording]), order[wording]))
        model, block = copies[usual][0], copies[odd][0]
        if odd in reported or {copy.file for copy in copies[usual]} & {copy.file for copy in copies[odd]}:
            continue
        changes = _changes(usual, odd)
        if all(_named_by(theirs, model.file) or _named_by(ours, block.file) for theirs, ours in changes):
            continue
        reported.add(odd)
        theirs, ours = (excerpt(words, 40) for words in changes[0])
        place = f"{model.file}:{line_at(texts[model.file], model.start)}"
        if theirs and ours:
            message = tr(
                "This block is a copy of {place}, but says “{ours}” for “{theirs}”.",
                place=place,
                ours=ours,
                theirs=theirs,
            )
        elif ours:
            message = tr("This block is a copy of {place}, but adds “{ours}”.", place=place, ours=ours)
        else:
            message = tr("This block is a copy of {place}, but lacks “{theirs}”.", place=place, theirs=theirs)
        remedy = tr("If they should agree, make them the same, or include one fragment in both.")
        yield in_file(Hit("drifted-copy", block.start, block.end, message, remedy), block.file, texts[block.file])


@lru_cache(maxsize=1024)
def _blocks(text: str) -> tuple[tuple[int, int], ...]:
    return tuple(
        block.span() for block in _PARAGRAPH.finditer(text) if _LEAST_BLOCK <= weight(block[0].strip()) <= 8000
    )


@lru_cache(maxsize=2)
def _similar(wordings: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    ordered = sorted(wordings, key=len)
    pairs = []
    for index, wording in enumerate(ordered):
        # A much longer text can't be similar enough.
        stop = bisect_right(ordered, len(wording) * (200 - _LEAST_SIMILARITY) / _LEAST_SIMILARITY, key=len)
        near = process.extract(wording, ordered[index + 1 : stop], scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY)
        pairs += [(wording, other) for other, _, _ in near]
    return tuple(pairs)


def _changes(one: str, other: str) -> list[tuple[str, str]]:
    """The stretches of words in which two texts differ. Punctuation alone is no difference."""
    old, new = list(_WORD.finditer(one)), list(_WORD.finditer(other))
    same = Indel.opcodes([word[0] for word in old], [word[0] for word in new]).as_matching_blocks()
    changes, left, right = [], 0, 0
    for block in same:
        theirs = one[old[left].start() : old[block.a - 1].end()] if block.a > left else ""
        ours = other[new[right].start() : new[block.b - 1].end()] if block.b > right else ""
        if re.search(r"[^\W_]", theirs + ours):
            changes.append((theirs, ours))
        left, right = block.a + block.size, block.b + block.size
    return changes


def _named_by(words: str, path: str) -> bool:
    """`plan/loop.md` says "plan" where `ask/loop.md` says "ask", and both are right."""
    return len(words) > 2 and " " not in words and words.casefold()[:5] in path.casefold()
