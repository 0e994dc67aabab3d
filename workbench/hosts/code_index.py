"""What each file of a folder's code says about prompts. It is worked out once, and remembered between runs."""

import os
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from workbench.containers.strings import fault_in
from workbench.errors import WorkbenchError
from workbench.files.disk import DiskTree
from workbench.files.home import workspace_home
from workbench.files.records import load_record, save_record
from workbench.files.tree import Tree
from workbench.hosts.code_scan import bytes_of
from workbench.hosts.string_evidence import Candidate, candidates_in, is_data_set
from workbench.worker.progress import counting

_FORMAT = 2
_RECORD = "code-index.json"
_FEWEST_STORED = 100  # files; fewer are read again in less time than their record takes
_MOST_REMEMBERED = 60_000
# A file this young may change again without a change to its time.
_SETTLED_NS = 2 * 10**9


class Facts(NamedTuple):
    digest: str  # of the file's bytes
    sends: tuple[str, ...] = ()  # the names that it passes as a system message
    uses: tuple[str, ...] = ()  # the names of prompts, and of their modules and files, that it mentions
    constants: tuple[str, ...] = ()  # its long texts with names in capitals
    strings: tuple[Candidate, ...] | None = None  # None until it is parsed
    gap: Literal["", "large", "many", "broken"] = ""  # why prompts of it may be missing from `strings`


_by_digest: dict[tuple[str, str], Facts] = {}
_by_stamp: dict[Path, dict[str, tuple[str, Facts]]] = {}


def index_code(tree: Tree, paths: list[str]) -> dict[str, Facts]:
    """Only files with a sign of a prompt are parsed, and those that define what other code sends to a model."""
    root = tree.root if isinstance(tree, DiskTree) and len(paths) >= _FEWEST_STORED else None
    known = _known(root) if root else {}
    stamps: dict[str, str] = {}
    index: dict[str, Facts] = {}
    for path in counting(paths):
        stamp = stamps[path] = _stamp(root, path) if root else ""
        index[path] = known[path][1] if stamp and path in known and known[path][0] == stamp else _read(tree, path)

    sent = {name for facts in index.values() for name in facts.sends}
    for path, facts in index.items():
        if facts.strings is None and not sent.isdisjoint(facts.constants):
            index[path] = _by_digest[path, facts.digest] = _parsed(tree, path, facts)

    if root and (now := {path: (stamps[path], facts) for path, facts in index.items()}) != known:
        _by_stamp[root] = now
        _store(root, now)
    return index


def _stamp(root: Path, path: str) -> str:
    """Empty where it can't vouch for the file."""
    try:
        status = os.stat(os.path.join(root, path))
    except OSError:
        return ""
    is_settled = time.time_ns() - status.st_mtime_ns > _SETTLED_NS
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" if is_settled else ""


def _read(tree: Tree, path: str) -> Facts:
    from workbench.hosts import prompt_signs  # a folder without code does without its many patterns

    data = bytes_of(tree, path)
    digest = f"{len(data)} {zlib.crc32(data)}"
    if (path, digest) not in _by_digest:
        if len(_by_digest) > _MOST_REMEMBERED:
            _by_digest.clear()
        signs = prompt_signs.signs_in(path, data)
        facts = Facts(digest, signs.sends, signs.uses, signs.constants, gap="large" if signs.is_too_large else "")
        _by_digest[path, digest] = _parsed(tree, path, facts) if signs.may_hold_prompts else facts
    return _by_digest[path, digest]


def _parsed(tree: Tree, path: str, facts: Facts) -> Facts:
    strings = candidates_in(tree, path)
    if is_data_set(strings):
        return facts._replace(strings=(), gap="many")
    return facts._replace(strings=strings, gap="broken" if fault_in(tree, path) else "")


def _known(root: Path) -> dict[str, tuple[str, Facts]]:
    if root not in _by_stamp:
        _by_stamp[root] = _load(root)
        _by_digest.update({(path, facts.digest): facts for path, (_, facts) in _by_stamp[root].items()})
    return _by_stamp[root]


def _load(root: Path) -> dict[str, tuple[str, Facts]]:
    """The record only saves time, so a damaged one counts as none."""
    with suppress(WorkbenchError, AttributeError, KeyError, TypeError, ValueError):
        record = load_record(workspace_home(root) / _RECORD, _FORMAT)
        if record and record["rules"] == _rules():
            return {path: (row[0], _facts_from(*row[1:])) for path, row in record["files"].items()}
    return {}


def _facts_from(digest: str, sends: str, uses: str, constants: str, strings: Iterable[Any] | None, gap: Any) -> Facts:
    candidates = None if strings is None else tuple(map(Candidate.from_row, strings))
    return Facts(digest, tuple(sends.split()), tuple(uses.split()), tuple(constants.split()), candidates, gap)


def _store(root: Path, known: Mapping[str, tuple[str, Facts]]) -> None:
    files = {
        path: (
            stamp,
            facts.digest,
            *map(" ".join, (facts.sends, facts.uses, facts.constants)),
            facts.strings,
            facts.gap,
        )
        for path, (stamp, facts) in known.items()
    }
    with suppress(WorkbenchError):
        save_record(workspace_home(root) / _RECORD, _FORMAT, {"rules": _rules(), "files": files}, indent=None)


@cache
def _rules() -> int:
    """Changes with the modules that work the facts out, so that no release trusts another's record."""
    package = Path(__file__).parents[1]
    modules = sorted([*package.glob("hosts/*.py"), *package.glob("containers/**/*.py")])
    return zlib.crc32(b"".join(module.read_bytes() for module in modules))
