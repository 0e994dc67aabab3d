"""The frames that the window can show without waiting for its worker."""

import os
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import islice

from workbench.files.tree import OverlayTree, Tree
from workbench.model.choices import with_mode
from workbench.model.frames import Frame
from workbench.model.selection import Selection

_MOST_KEPT = 12
_MOST_PREPARED = 8


class ReadyFrames:
    """Those of one tree: the selections that were shown, and those that are one toggle away. Each has its project."""

    def __init__(self) -> None:
        self._tree: Tree | None = None
        self._frames: dict[Hashable, Frame] = {}

    def keep(self, tree: Tree, chosen: Selection, frame: Frame) -> None:
        if not self._is_of(tree):
            self._tree, self._frames = tree, {}
        self._frames.pop(key := chosen.key, None)
        self._frames[key] = frame
        if len(self._frames) > _MOST_KEPT:
            del self._frames[next(iter(self._frames))]

    def keep_neighbour(self, tree: Tree, chosen: Selection, neighbour: Selection, frame: Frame) -> None:
        """`frame` comes from another worker, and lacks a project if it has that of `chosen`."""
        if shown := self.known(tree, chosen):
            own = (frame.project, os.urandom(8).hex()) if frame.project else (shown.project, shown.stamp)
            self.keep(tree, chosen, shown)  # so that it isn't the one to make room
            self.keep(tree, neighbour, Frame(frame.assembly, frame.selection, *own))

    def known(self, tree: Tree, chosen: Selection) -> Frame | None:
        return self._frames.get(chosen.key) if self._is_of(tree) else None

    def derived(self, tree: Tree, chosen: Selection) -> Frame | None:
        """The frame of a tree that differs by some words of one file."""
        frame, before = self._frames.get(chosen.key), self._tree
        if frame is None or not isinstance(tree, OverlayTree) or before is None:
            return None
        base, edits = (before.base, before.edits) if isinstance(before, OverlayTree) else (before, {})
        changed = [path for path in {*edits, *tree.edits} if edits.get(path) != tree.edits.get(path)]
        if base.key != tree.base.key or len(changed) != 1:
            return None
        # The first edit of a file is rendered: the worker may have read it at another moment than the window did.
        old, new = edits.get(changed[0]), tree.edits.get(changed[0])
        if old is None or new is None:
            return None
        from workbench.assembly.prose_edit import after_prose_edit  # the first preview comes sooner without it

        assembly = after_prose_edit(frame.assembly, changed[0], old, new)
        return replace(frame, assembly=assembly) if assembly else None

    def missing_neighbours(self, tree: Tree, chosen: Selection) -> Iterator[Selection]:
        """What one click on a mode would choose."""
        frame = self.known(tree, chosen)
        if frame and (project := frame.project):
            toggled = (with_mode(project, chosen, mode.name, value) for mode in project.modes for value in mode.values)
            yield from (each for each in islice(toggled, _MOST_PREPARED) if each.key not in self._frames)

    def _is_of(self, tree: Tree) -> bool:
        """Comparing the edits is quicker than hashing them for `key`."""
        if isinstance(tree, OverlayTree) and isinstance(self._tree, OverlayTree):
            return tree.base.key == self._tree.base.key and tree.edits == self._tree.edits
        return type(tree) is type(self._tree) and self._tree is not None and tree.key == self._tree.key
