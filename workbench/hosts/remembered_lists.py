"""Keeping a stack's list of skills from one key to the next, as a folder may have a thousand."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar, cast

from workbench.files.headers import body_start, header_fields
from workbench.files.tree import OverlayTree, Tree
from workbench.hosts.stack import Stack
from workbench.i18n import language

Settings = TypeVar("Settings")
Result = TypeVar("Result")

_KEPT = 16


class _Kept(NamedTuple):
    result: Any
    stack: Stack  # with nothing but the list in it
    files: frozenset[str]  # the real names of all that it read or looked for
    edits: dict[str, str | None]


_kept: dict[Hashable, _Kept] = {}


def remembered(stack: Stack, build: Callable[[Stack, Settings], Result], settings: Settings) -> Result:
    """As `build(stack, settings)`, which may use `cwd`, `open_files`, and only the header of a described file."""
    files, tree = stack.files, stack.files.tree
    saved = tree.base if isinstance(tree, OverlayTree) else tree
    key = build, repr(settings), saved.key, files.portable, files.root, stack.cwd, stack.open_files, language()
    kept = _kept.pop(key, None)
    if kept is None or kept.edits != _telling_edits(tree, kept.files):
        own = replace(stack, files=replace(files, reads={}, withheld={}), caps=[], findings=[])
        result = build(own, settings)
        read = frozenset(map(tree.real_name, own.files.reads))
        kept = _Kept(result, own, read, _telling_edits(tree, read))
    _kept[key] = kept
    if len(_kept) > _KEPT:
        del _kept[next(iter(_kept))]
    _add(kept.stack, stack)
    return cast(Result, kept.result)


def _telling_edits(tree: Tree, read: frozenset[str]) -> dict[str, str | None]:
    """The unsaved edits that can change the list: to what it has read, and those that make or delete a file."""
    if not isinstance(tree, OverlayTree):
        return {}
    return {
        path: text and (text[: body_start(text)] if _is_described(text) else text)
        for path, text in tree.edits.items()
        if text is None or not tree.base.exists(path) or tree.real_name(path) in read
    }


def _is_described(text: str) -> bool:
    description = header_fields(text).get("description")
    return isinstance(description, str) and bool(description.strip())


def _add(part: Stack, stack: Stack) -> None:
    for node in part.system.children.values():
        stack.system.children[len(stack.system.children)] = node
    stack.sent.update({node: sent for node, sent in part.sent.items() if node is not part.system})
    stack.caps += part.caps
    stack.findings += part.findings
    stack.files.reads.update(part.files.reads)
    stack.files.withheld.update(part.files.withheld)
