"""The stretches of source that differ between two trees and could reach a model. A diff accounts for each."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from rapidfuzz.distance import Indel

from workbench.diff.file_parts import YAML_ENDINGS, FileParts, Part, parts_of_file
from workbench.diff.stretches import ChangedFile, Stretch, words_of
from workbench.diff.string_parts import changed_strings, is_read_by_string
from workbench.diff.text_diff import NEW, OLD, Row, diff_texts
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.files.yaml.loading import load_data
from workbench.model.project import MANIFEST, KeyPath, Project
from workbench.templating.scan import STRING

# These keys of the manifest say how prompts are tested and edited, not what is sent.
_UNSENT_KEYS = ("format", "checks", "lint", "trials", "locked", "prompts")
_TEXT_KEYS = {"text", "description", "default", "schema", "marker", "wrap"}
_FRAMING = re.compile(r"\W*(end\w+|raw|block|macro|import|from)\b")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")


def changed_files(trees: Sequence[Tree], projects: Sequence[Project], paths: Iterable[str]) -> list[ChangedFile]:
    files = []
    for path in paths:
        if is_read_by_string(path, trees, projects):
            for entry, sides, readers in changed_strings(path, trees, projects):
                files.append(ChangedFile(path, sides, tuple(_stretches(path, sides)), entry, readers))
                for stretch in files[-1].stretches:
                    stretch.entry = entry
            continue
        sides = parts_of_file(trees[OLD], projects[OLD], path), parts_of_file(trees[NEW], projects[NEW], path)
        files.append(ChangedFile(path, sides, () if _same_data(path, sides) else tuple(_stretches(path, sides))))
    _mark_moved(files, projects)
    return files


def _same_data(path: str, sides: Sequence[FileParts]) -> bool:
    if not path.lower().endswith(YAML_ENDINGS) or any(side.source for side in sides):
        return False
    try:
        loaded: list[Any] = [load_data(side.text, path) if side.text.strip() else {} for side in sides]
    except WorkbenchError:
        return False
    if path == MANIFEST and all(isinstance(data, dict) for data in loaded):
        loaded = [{key: value for key, value in data.items() if key not in _UNSENT_KEYS} for data in loaded]
    return repr(loaded[OLD]) == repr(loaded[NEW])


class _Uncommented:
    """A file without its comments, but with all its lines. Commenting prose out thus removes it."""

    def __init__(self, file: FileParts) -> None:
        self.file = file
        self.part_starts = [part.start for part in file.parts]
        edges = [0]
        for part in file.parts:
            if part.kind == "comment":
                for match in re.compile(r"[^\n]+").finditer(file.text, part.start, part.end):
                    edges += match.span()
        edges.append(len(file.text))
        kept = list(zip(edges[::2], edges[1::2], strict=True))
        self.text = "".join(file.text[start:end] for start, end in kept)
        self._origins = [start for start, _ in kept]
        self._starts = list(accumulate((end - start for start, end in kept), initial=0))[:-1]
        self.lines = file.text.split("\n")
        self._guards: dict[Part, tuple[int, ...]] = {}

    def guards(self, part: Part) -> tuple[int, ...]:
        if (source := self.file.source) and part not in self._guards:
            arms = sorted(source.outline.arms.values())
            inside = (arm for arm in arms if source.tag(arm.site).end <= part.start < source.tag(arm.end).start)
            self._guards[part] = tuple(arm.site for arm in inside)
        return self._guards.get(part, ())

    def offset(self, position: int) -> int:
        index = bisect_right(self._starts, position) - 1
        return self._origins[index] + position - self._starts[index]

    def parts_in(self, start: int, end: int) -> Iterator[Part]:
        index = max(0, bisect_right(self.part_starts, start) - 1)
        while index < len(self.file.parts) and (part := self.file.parts[index]).start < end:
            if part.end > start and part.kind != "comment":
                yield part
            index += 1


def _stretches(path: str, sides: tuple[FileParts, FileParts]) -> Iterator[Stretch]:
    bare = _Uncommented(sides[OLD]), _Uncommented(sides[NEW])
    diff = diff_texts(bare[OLD].text, bare[NEW].text)
    values = [{(part.key, side.text[part.start : part.end]) for part in side.parts if part.key} for side in sides]
    for number, hunk in enumerate(diff.hunks):
        found: list[Stretch] = []
        for row in hunk.rows:
            for side in (NEW, OLD):
                if (index := row.lines[side]) >= 0:
                    line = diff.lines[side][index]
                    # A line that held a comment and nothing else leaves no change behind.
                    if line.strip() or line == bare[side].lines[index]:
                        found += _in_line(path, side, bare[side], row, number, diff.starts[side][index], line)
        for stretch in found:
            part = stretch.part
            if (part.key, sides[stretch.side].text[part.start : part.end]) in values[1 - stretch.side]:
                stretch.kind = "filler"  # the data was only laid out anew here
        _pair_tags(found)
        for stretch in found:
            if stretch.is_inside_tag and not stretch.twin:
                other = 1 - stretch.side
                at = stretch.row[other] - 1 if stretch.row[other] else (hunk.old, hunk.new)[other].start
                stretch.twin = _shorter_twin(stretch, sides, bare[other], diff.starts[other][at : at + 2])
        telling = any(stretch.kind not in ("filler", "blank") for stretch in found)
        for stretch in found:
            if stretch.kind == "filler" and not telling:
                stretch.kind = "tag" if stretch.part.kind == "tag" else "setting"
                stretch.moved = stretch.part.kind == "tag" and not stretch.twin
            if stretch.kind != "blank" or not telling:
                yield stretch


def _in_line(path: str, side: int, bare: _Uncommented, row: Row, hunk: int, at: int, line: str) -> Iterator[Stretch]:
    file, lines = bare.file, (row.lines[OLD] + 1, row.lines[NEW] + 1)
    whole = -1 in row.lines or not any(row.marks)
    marks = ((0, len(line) or 1),) if whole else row.marks[side]
    changed: dict[Part, tuple[int, int]] = {}
    for low, high in marks:
        start, end = bare.offset(at + low), bare.offset(at + high - 1) + 1
        for part in bare.parts_in(start, end):
            changed[part] = changed.get(part, (max(start, part.start),))[0], min(end, part.end)
    line_start, line_end = bare.offset(at), bare.offset(at + len(line))
    if marks and not changed and line.strip() and not file.source:
        # Punctuation or indentation of data, which belongs to the key that follows.
        key = next((part.key for part in bare.parts_in(line_start, len(file.text))), ())
        changed[Part("key", line_start, line_end, key=key)] = line_start, line_end
    for part, (start, end) in changed.items():
        stretch = Stretch(side, path, lines[side], start, end, "filler", part, hunk, lines)
        text = file.text[start:end]
        if part.kind == "prose":
            stretch.kind = "prose" if text.strip() else "blank"
            if text.strip():
                stretch.start, stretch.end = end - len(text.lstrip()), start + len(text.rstrip())
                stretch.words = words_of(file.text[max(line_start, part.start) : min(line_end, part.end)])
        elif part.kind == "tag":
            _read_tag(stretch, file)
        elif path == MANIFEST and _is_unsent(part.key):
            continue
        elif part.kind == "value":
            _read_value(stretch, text)
        stretch.guards = bare.guards(part)
        yield stretch


def _read_tag(stretch: Stretch, file: FileParts) -> None:
    part, source = stretch.part, file.source
    assert source is not None
    outline = source.outline
    if part.site in outline.arms:
        stretch.kind, stretch.is_loop = "arm", outline.arms[part.site].kind == "for"
    elif part.site in outline.prints:
        stretch.kind = "print"
    elif not _FRAMING.match(file.text, part.start, part.end):
        stretch.kind = "tag"
    if stretch.kind in ("print", "tag") and not any(tag.site == part.site for tag in outline.includes):
        # A string with a space or in another script is text for the model; a single word is more often a name.
        strings = (match for match in STRING.finditer(file.text, part.start, part.end) if _is_text(match[0][1:-1]))
        pieces = (file.text[max(each.start(), stretch.start) : min(each.end(), stretch.end)] for each in strings)
        stretch.words = max((words_of(_unescaped(piece)) for piece in pieces), key=len, default="")
    stretch.names = tuple(dict.fromkeys(use.name for use in outline.uses if use.site == part.site))
    stretch.is_inside_tag = part.start < stretch.start and stretch.end < part.end
    stretch.start, stretch.end = part.start, part.end


def _is_text(string: str) -> bool:
    return "%" not in string and "{" not in string and (" " in string.strip() or not string.isascii())


def _read_value(stretch: Stretch, text: str) -> None:
    key, words = stretch.part.key, words_of(_unescaped(text))
    if not words or (key[-1:], words) == (("type",), "function"):  # the wrapper of a tool in OpenAI's form
        return
    steers = re.fullmatch(r"true|false|null|\d+", words) or (stretch.file == MANIFEST and _TEXT_KEYS.isdisjoint(key))
    stretch.kind, stretch.words = ("setting", "") if steers else ("data", words)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else " ", text)


def _is_unsent(key: KeyPath) -> bool:
    return bool(key) and (
        key[0] in _UNSENT_KEYS or (key[0], *key[2:3]) in (("slots", "description"), ("slots", "choices"))
    )


def _pair_tags(stretches: Sequence[Stretch]) -> None:
    """Within a hunk, a tag became the one of its kind that stands in its row or has one of its inputs."""
    tags = [stretch for stretch in stretches if stretch.part.kind == "tag"]
    olds = [stretch for stretch in tags if stretch.side == OLD]
    for new in (stretch for stretch in tags if stretch.side == NEW):
        alike = (old for old in olds if old.kind == new.kind and not old.twin)
        if old := next((old for old in alike if old.row == new.row or set(old.names) & set(new.names)), None):
            old.twin, new.twin = new, old


def _shorter_twin(stretch: Stretch, sides: Sequence[FileParts], other: _Uncommented, line: list[int]) -> Stretch | None:
    """Words that were put into a tag mark nothing on the other side. There it is the likest tag of the `line`."""
    own = sides[stretch.side].text[stretch.start : stretch.end]
    tags = [part for part in other.parts_in(other.offset(line[0]), other.offset(line[-1])) if part.kind == "tag"]
    part = max(
        tags, key=lambda tag: Indel.normalized_similarity(own, other.file.text[tag.start : tag.end]), default=None
    )
    if part is None:
        return None
    return replace(stretch, side=1 - stretch.side, start=part.start, end=part.end, part=part)


def _mark_moved(files: Sequence[ChangedFile], projects: Sequence[Project]) -> None:
    tags = [
        (stretch, _spelling(file.sides[stretch.side].text[stretch.start : stretch.end]), file)
        for file in files
        for stretch in file.stretches
        if stretch.part.kind == "tag"
    ]
    counts = Counter((stretch.side, spelling) for stretch, spelling, _ in tags)
    one_sided = {file.path for file in files if not all(side.text for side in file.sides)}
    for stretch, spelling, file in tags:
        source, names = file.sides[stretch.side].source, projects[stretch.side].names
        includes = (tag for tag in (source.outline.includes if source else ()) if tag.site == stretch.part.site)
        # The lines of a file that came or went are accounted for by themselves.
        of_new_file = any(
            path.endswith(name) or names.name_of(path) == name
            for tag in includes
            for name in tag.names
            for path in one_sided
        )
        stretch.moved = stretch.moved or of_new_file or counts[1 - stretch.side, spelling] > 0


def _spelling(tag: str) -> str:
    """A tag without the spaces and kinds of quotes that make no difference."""
    return re.sub(rf"({STRING.pattern})|\s+", lambda match: repr(match[1][1:-1]) if match[1] else "", tag)
