"""The file that a name under the cursor leads to."""

import posixpath
import re
from typing import NamedTuple

from workbench.editing.completion import INCLUDING
from workbench.editing.line_lexer import FileLanguage, State, open_tag
from workbench.files.tree import Tree
from workbench.model.project import Project
from workbench.templating.dialects import Dialect

_QUOTED = re.compile(r""""([^"]+)"|'([^']+)'""")
_PATH = re.compile(r"[\w./@+-]+")


class Link(NamedTuple):
    """`start:end` is in the line. Where the file doesn't exist, `path` is where an include would look first."""

    start: int
    end: int
    path: str
    exists: bool = True


def link_at(
    line: str, column: int, state: State, language: FileLanguage, path: str, project: Project, tree: Tree
) -> Link | None:
    """An include's target, anywhere in its tag; or else a path written in the manifest or in prose."""
    if language.dialect and (link := _include_at(line, column, state, language.dialect, project, tree)):
        return link
    word = next((found for found in _PATH.finditer(line) if found.start() <= column <= found.end()), None)
    name = word[0].rstrip(".") if word else ""
    if word and "." in name:
        for target in map(posixpath.normpath, (posixpath.join(posixpath.dirname(path), name), name)):
            if not target.startswith(("..", "/")) and tree.exists(target):
                return Link(word.start(), word.start() + len(name), target)
    return None


def _include_at(line: str, column: int, state: State, dialect: Dialect, project: Project, tree: Tree) -> Link | None:
    kind, start = open_tag(line[:column], state, dialect)
    if kind != "block" or not re.match(re.escape(dialect.block_start_string) + INCLUDING, line[start:]):
        return None
    end = line.find(dialect.block_end_string, column)
    strings = list(_QUOTED.finditer(line, start, end if end >= 0 else len(line)))
    string = next((found for found in strings if column <= found.end()), strings[-1] if strings else None)
    if string is None:
        return None
    name, span = string[0][1:-1], (string.start() + 1, string.end() - 1)
    if target := project.names.resolve(name, tree):
        return Link(*span, target)
    computed = re.search(r"[~+]", _QUOTED.sub("", line[start + 3 : strings[-1].end() + 3]).partition("+%")[0])
    places = [] if computed else project.names.candidates(name)
    return Link(*span, places[0], False) if places else None
