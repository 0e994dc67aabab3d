"""The code and settings that a folder ships. They are searched and parsed, never run."""

import re
from collections.abc import Mapping
from functools import lru_cache

from workbench.errors import WorkbenchError
from workbench.files.entry_names import CONTAINER_ENDINGS
from workbench.files.tree import OverlayTree, Tree
from workbench.hosts.file_kinds import CODE_ENDINGS
from workbench.hosts.file_places import is_test, place_of
from workbench.model.project import MANIFEST

_ENDINGS = (*CODE_ENDINGS, *(f".{ending}" for ending in CONTAINER_ENDINGS))
# Made by a program, or someone else's.
_FOREIGN = re.compile(
    r"(^|/)(dist|vendor|vendored|third[_-]?party|_*generated_*|cassettes)/|[.-](min|bundle|lock|generated|d)\.\w+$"
)
_TOPICS = (b"prompt", b"template", b"jinja", b"nunjucks", b"instruction")


def saved(tree: Tree) -> Tree:
    """The tree without its unsaved edits. What is learnt from the whole of the code waits for a save."""
    return tree.base if isinstance(tree, OverlayTree) else tree


def shipped_code(tree: Tree) -> tuple[str, ...]:
    """Without tests, docs, the settings of tools and generated files."""
    return _shipped_among(tree.paths())


@lru_cache(maxsize=2)
def _shipped_among(paths: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        path
        for path in paths
        if path.endswith(_ENDINGS)
        and not (path.endswith(MANIFEST) or path.startswith(".") or is_test(path) or place_of(path) == "docs")
        and not _FOREIGN.search(path)
    )


def bytes_of(tree: Tree, path: str) -> bytes:
    """Nothing for a file that is private, or can't be read."""
    try:
        return b"" if tree.is_private(path) else tree.read_bytes(path)
    except WorkbenchError:
        return b""


def code_of(tree: Tree) -> Mapping[str, bytes]:
    """The shipped code that speaks of prompts or templates, as it is saved."""
    return _code_of(saved(tree))


@lru_cache(maxsize=2)
def _code_of(tree: Tree) -> dict[str, bytes]:
    files = ((path, bytes_of(tree, path)) for path in shipped_code(tree))
    return {path: data for path, data in files if any(map(data.lower().__contains__, _TOPICS))}
