"""Frozen snapshots as files, and what has drifted from one as a diff. These run in a worker."""

from pathlib import Path

from workbench.assembly import snapshots
from workbench.assembly.assemble import drift
from workbench.diff.sections import Section, status_of
from workbench.diff.text_diff import diff_texts
from workbench.errors import FileError
from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.model.selection import Selection


def read_snapshot(path: Path) -> str:
    """The text for `Selection.snapshot`. Raises `WorkbenchError` for a file that is no sound snapshot."""
    real = path.resolve()
    try:
        text = DiskTree(real.parent).read(real.name).text
    except FileError as error:
        error.file = path.name
        raise
    snapshots.load(text, path.name)
    return text


def drift_sections(tree: Tree, selection: Selection) -> tuple[Section, ...]:
    """One section for each frozen layer that the files would now render otherwise."""
    return tuple(
        Section(
            diff_texts(each.frozen, each.current), each.name, status=status_of(bool(each.frozen), bool(each.current))
        )
        for each in drift(tree, selection)
    )
