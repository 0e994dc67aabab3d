"""Finding skills as hosts do, and tracing their names and descriptions to the headers."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from workbench.errors import WorkbenchError
from workbench.files.decoding import TextFile, from_raw_text
from workbench.files.headers import entries_in, read_header
from workbench.hosts.stack import wrapper
from workbench.hosts.stack_files import StackFiles
from workbench.templating.traced_text import Part, concat, escaped, from_origin, parts_of, traced
from workbench.templating.tracer import Node


@dataclass(frozen=True)
class Skill:
    path: str
    root: str  # the folder of skills that it was found in
    source: str  # empty if it can't be read
    fields: Mapping[str, Any]
    is_broken: bool = False  # its header isn't valid YAML

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def name(self) -> str:
        return self.field("name") or posixpath.basename(self.folder)

    def field(self, key: str) -> str:
        value = self.fields.get(key)
        return str(value).strip() if isinstance(value, str | int | float) else ""

    def traced(self, key: str, node: Node, value: str | None = None) -> str:
        """A field's text. `value` is what the host makes of it, if that differs: the words are found in the header."""
        return traced_field(self.source, self.path, key, self.field(key) if value is None else value, node)


def find_skills(files: StackFiles, root: str, depth: int = 1) -> list[Skill]:
    """Each SKILL.md from one to `depth` folders below `root`, sorted by path."""
    paths = (path for path in files.below(root) if path.endswith("/SKILL.md"))
    return [read_skill(files, path, root) for path in paths if 1 <= path[len(root) + 1 :].count("/") <= depth]


def read_skill(files: StackFiles, path: str, root: str) -> Skill:
    try:
        file = files.read(path)
        # A host takes any file for UTF-8.
        seen = file if file.encoding == "utf-8" else from_raw_text(files.read_bytes(path).decode(errors="replace"))
    except WorkbenchError:
        file = seen = TextFile("")
    source, header = file.text, read_header(seen.text)
    return Skill(path, root, source, header.fields if header else {}, bool(header and header.problem))


def traced_field(source: str, path: str, key: str, value: str, node: Node) -> str:
    """What the header spells as it is sent is `text`; what it folds, quotes or escapes is an `escape`."""
    return traced(value, [part._replace(owner=node) for part in _field_parts(source, path, key, value)])


@lru_cache(maxsize=4096)
def _field_parts(source: str, path: str, key: str, value: str) -> tuple[Part, ...]:
    """A folder may list a thousand skills, at each key."""
    return parts_of(_field_text(source, path, key, value)) if value else ()


def _field_text(source: str, path: str, key: str, value: str) -> str:
    header = read_header(source)
    entries = entries_in(source[header.start : header.end]) if header else ()
    found = next(((each.end(), end) for each, end in entries if each[1] == key), None)
    if header is None or found is None:
        return wrapper(value)
    position, end = header.start + found[0], header.start + found[1]
    if (whole := source.find(value, position, end)) >= 0:
        return from_origin(value, "text", path, whole)
    runs: list[tuple[str, str, int]] = []  # text, kind and offset
    for piece in re.findall(r"\w+|\W", value):
        at = source.find(piece, position, end if piece.strip() else position + 1)
        if at == position and runs and runs[-1][1] == "text":
            runs[-1] = runs[-1][0] + piece, "text", runs[-1][2]
        else:
            runs.append((piece, "text", at) if at >= 0 else (piece, "escape", position))
        position = at + len(piece) if at >= 0 else position
    ends = [*(offset for _, _, offset in runs[1:]), position]
    return concat(
        from_origin(text, kind, path, start) if kind == "text" else escaped(text, path, start, end)
        for (text, kind, start), end in zip(runs, ends, strict=False)
    )


def largest_fitting(most: int, fits: Callable[[int], bool]) -> int:
    """The largest number up to `most` that fits, or 0. All below a fitting one must fit too."""
    return bisect_left(range(1, most + 1), True, key=lambda number: not fits(number))
