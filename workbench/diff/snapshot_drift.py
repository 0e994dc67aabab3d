"""What has drifted from a frozen snapshot, as a diff."""

from workbench.assembly.freezing import drift
from workbench.diff.sections import Section, status_of
from workbench.diff.text_diff import diff_texts
from workbench.files.tree import Tree
from workbench.model.selection import Selection


def drift_sections(tree: Tree, selection: Selection) -> tuple[Section, ...]:
    """One section for each frozen layer that the files would now render otherwise."""
    return tuple(
        Section(
            diff_texts(each.frozen, each.current), each.name, status=status_of(bool(each.frozen), bool(each.current))
        )
        for each in drift(tree, selection)
    )
