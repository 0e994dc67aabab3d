"""The files as a host sees them: ignored ones too, in their real bytes, and outside the folder only with consent."""

import posixpath
from dataclasses import dataclass, field
from pathlib import Path

from workbench.errors import FileError
from workbench.files.decoding import TextFile
from workbench.files.globs import is_outside
from workbench.files.personal_folders import personal_folder, place_of
from workbench.files.tree import Tree
from workbench.templating.traced_text import concat, escaped, from_origin, verbatim
from workbench.templating.tracer import Node

ANYWHERE = "<root>"  # the folder's path in a portable render


@dataclass
class StackFiles:
    """A `portable` render is the same wherever the folder lies, so it sees nothing outside."""

    tree: Tree
    portable: bool = False
    root: str = ""  # the path that the host prints for the folder, if that isn't where it lies
    reads: dict[str, None] = field(default_factory=dict)  # all that was read or looked for
    withheld: dict[str, str] = field(default_factory=dict)  # what exists outside → the folder to allow

    def exists(self, path: str) -> bool:
        if not self._may_look(path, posixpath.dirname(path)):
            return False
        self.reads[path] = None
        return self.tree.exists(path)

    def below(self, folder: str) -> tuple[str, ...]:
        """The files in a folder and its subfolders, sorted."""
        if not self._may_look(folder, folder):
            return ()
        if (around := self.tree.surroundings) and not self.portable:
            self.withheld.update(around.links_leading_out(folder))
        return self.tree.paths_below(folder)

    def read(self, path: str) -> TextFile:
        """As the editor shows it. Raises `WorkbenchError`."""
        self.reads[path] = None
        return self.tree.read(path)

    def read_bytes(self, path: str) -> bytes:
        self.reads[path] = None
        return self.tree.read_bytes(path)

    def text(self, path: str, node: Node | None = None) -> str:
        """As a program that expects UTF-8 reads it: with its BOM and line ends, and U+FFFD for other bytes."""
        try:
            file = self.read(path)
        except FileError as error:
            if error.rule != "not-text":
                raise
            return from_origin(self.read_bytes(path).decode(errors="replace"), "escape", path, 0, "", node)
        if file.encoding != "utf-8":
            return _misread(file, self.read_bytes(path).decode(errors="replace"), path, node)
        mark = from_origin("\ufeff" if file.bom else "", "escape", path, 0, "", node)
        return concat([mark, verbatim(file, path, 0, len(file.text), True, "", node)])

    def absolute(self, path: str) -> str:
        """As the host prints it."""
        around = self.tree.surroundings
        if around and not self.portable and (not self.root or is_outside(path)):
            return str(around.absolute(path))
        root = (self.root or ANYWHERE).rstrip("/")
        return root if path == "." else f"{root}/{path}"

    def home(self, path: str) -> str:
        """The tree's name for a path in the user's home folder."""
        top, _, inner = path.partition("/")
        if top == personal_name(self.tree):
            return inner or "."
        place, around = place_of(top) / inner, self.tree.surroundings
        return around.path_of(place) if around else place.as_posix()

    @property
    def has_project(self) -> bool:
        """False in a host's folder of the user's own files, which go with every project and are none themselves."""
        return not personal_name(self.tree)

    def label(self, path: str) -> str:
        if is_outside(path) and Path(path).is_relative_to(Path.home()):
            return f"~/{Path(path).relative_to(Path.home()).as_posix()}"
        return path

    def ancestors(self, folder: str) -> list[str]:
        """From the top of the disk down to `folder`, which lies in the workspace."""
        parts = [] if folder == "." else folder.split("/")
        around = self.tree.surroundings
        above = around.folders_above() if around else []
        return [*reversed(above), ".", *("/".join(parts[: depth + 1]) for depth in range(len(parts)))]

    def git_root(self, folder: str) -> str | None:
        """The nearest repository's top at or above `folder`. A tree that lies nowhere is a repository."""
        around = self.tree.surroundings
        if around is None or not self.has_project:
            return "."
        return next((each for each in reversed(self.ancestors(folder)) if around.holds(f"{each}/.git")), None)

    def chain(self, folder: str) -> list[str]:
        """From the git root down to `folder`; without git, that folder alone."""
        folders = self.ancestors(folder)
        return folders[folders.index(self.git_root(folder) or folder) :]

    def _may_look(self, path: str, folder: str) -> bool:
        if not is_outside(path):
            return True
        around = self.tree.surroundings
        if around is None or self.portable:
            return False
        if around.permits(path):
            return True
        if around.holds(path):
            self.withheld[path] = str(around.absolute(folder))
        return False


def personal_name(tree: Tree) -> str:
    """Such as `.claude`, if the tree is that folder of the user's."""
    return personal_folder(around.root) if (around := tree.surroundings) else ""


def _misread(file: TextFile, seen: str, path: str, node: Node | None) -> str:
    """Each line is verbatim as far as it is ASCII. What the host makes of the rest stands for that rest."""
    from rapidfuzz.distance import Prefix

    lines, seen_lines = file.text.split("\n"), seen.split("\n")
    if len(lines) != len(seen_lines):
        return escaped(seen, path, 0, len(file.text), "", node)
    pieces, offset = [], 0
    for number, (line, seen_line) in enumerate(zip(lines, seen_lines, strict=True), 1):
        same = Prefix.similarity(line, seen_line)
        pieces.append(from_origin(line[:same], "text", path, offset, "", node))
        pieces.append(escaped(seen_line[same:], path, offset + same, offset + len(line), "", node))
        pieces.append(from_origin("\n" if number < len(lines) else "", "text", path, offset + len(line), "", node))
        offset += len(line) + 1
    return concat(pieces)
