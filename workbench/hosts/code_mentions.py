"""Which files a repository's code loads by name. The code is searched, never run."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from workbench.files.tree import Tree
from workbench.hosts.code_scan import bytes_of, shipped_code
from workbench.hosts.file_kinds import CODE_ENDINGS, PROSE_ENDINGS
from workbench.model.project import TEMPLATE_ENDINGS

_SETTINGS_ENDINGS = (".yaml", ".yml", ".toml")
# The nearest code is searched first, so a huge repository only loses its most distant mentions.
_MOST_FILES = 1000
_MOST_BYTES = 8_000_000
_MOST_REMEMBERED = 5000

_NAME = rb"[\w./\x80-\xff-]{3,200}"
# `folder / "Planner" / "main.j2"` is one path.
_QUOTED = re.compile(rb"""["'`}:](%s(?:["'](?:\s*/\s*["']%s["'])+|["'`]))""" % (_NAME, _NAME))
_JOINT = re.compile(rb"""["']\s*/\s*["']""")
_SETTING = re.compile(rb"""(?:[:=-] +["']?|//go:embed )(%s)["']?[ \t\r]*$""" % _NAME, re.MULTILINE)

_remembered: dict[tuple[int, int, bool], frozenset[str]] = {}


class Mentions(NamedTuple):
    by_name: frozenset[str] = frozenset()  # code spells the file's name, with its ending
    by_stem: frozenset[str] = frozenset()  # or without, which may be chance


def find_mentions(tree: Tree, files: Collection[str]) -> Mentions:
    """Those of `files` that the code outside tests names."""
    if not files:
        return Mentions()
    with_name: dict[str, list[str]] = {}
    for path in files:
        name = posixpath.basename(path)
        for spelling in {name, name.partition(".")[0]}:
            with_name.setdefault(spelling, []).append(path)
    by_name: set[str] = set()
    by_stem: set[str] = set()
    for code, strings in _strings_near(tree, files):
        for string in strings:
            name = string.rpartition("/")[2]
            if name not in with_name:
                continue
            if name.lower().endswith(TEMPLATE_ENDINGS + PROSE_ENDINGS):
                by_name.update(_meant(string, code, with_name[name]))
            else:
                by_stem.update(path for path in with_name[name] if f"/{string}." in f"/{path}")
    return Mentions(frozenset(by_name), frozenset(by_stem))


def _meant(string: str, code: str, namesakes: list[str]) -> list[str]:
    """The file beside the code; or else those whose paths end as the string does."""
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(code), string.lstrip("/")))
    if beside in namesakes:
        return [beside]
    ending = "/" + re.sub(r"^(\.*/)+", "", string)
    return [path for path in namesakes if f"/{path}".endswith(ending) or ending.endswith(f"/{path}")]


def _strings_near(tree: Tree, files: Collection[str]) -> Iterator[tuple[str, frozenset[str]]]:
    above = Counter(folder for path in files for folder in _folders_of(path))
    code = [path for path in shipped_code(tree) if path.endswith(CODE_ENDINGS + _SETTINGS_ENDINGS)]
    code.sort(key=lambda path: (-sum(folder in above for folder in _folders_of(path)), path.count("/")))
    left = _MOST_BYTES
    for path in code[:_MOST_FILES]:
        data = bytes_of(tree, path)
        yield path, _strings_in(data, path.endswith((*_SETTINGS_ENDINGS, ".go")))
        if (left := left - len(data)) < 0:
            return


def _folders_of(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def _strings_in(data: bytes, also_bare: bool) -> frozenset[str]:
    """Every save brings a new tree, with nearly all of its code as it was."""
    key = len(data), hash(data), also_bare
    if key not in _remembered:
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        quoted = (_JOINT.sub(b"/", found[:-1]) for found in set(_QUOTED.findall(data)))
        bare = _SETTING.findall(data) if also_bare else ()
        _remembered[key] = frozenset(found.decode(errors="replace") for found in (*quoted, *bare))
    return _remembered[key]
