"""Names the heavy editing jobs for the worker, so that the window needn't import the engine to ask for them."""

from typing import TYPE_CHECKING

from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.stack.selection import Selection

if TYPE_CHECKING:
    from workbench.findings import TextEdit


def rename_job(tree: Tree, selection: Selection, old: str, new: str) -> "tuple[list[TextEdit], list[str]]":
    """The edits and the doubts of a `RenamePlan`."""
    from workbench.analysis.editing.renaming import plan_rename

    plan = plan_rename(tree, selection, old, new)
    return plan.edits, plan.doubts


def extract_job(tree: Tree, selection: Selection, path: str, span: tuple[int, int], to: str) -> "tuple[str, TextEdit]":
    """The text and the edit of an `Extraction`."""
    from workbench.analysis.editing.extracting import plan_extraction

    plan = plan_extraction(tree, selection, path, *span, to)
    return plan.text, plan.edit


def list_job(disk: DiskTree) -> tuple[str, ...]:
    """The files, and the empty folders with a `/` at their end, sorted."""
    from workbench.analysis.editing.folders import empty_folders

    return tuple(sorted((*disk.paths(), *empty_folders(disk))))
