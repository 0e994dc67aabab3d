"""A workspace's file, or a string in one, as a template, for static questions about it."""

from workbench import limits
from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree
from workbench.model.project import Project
from workbench.project.entry_dialects import dialect_of
from workbench.templating.contained.contained_source import read_contained
from workbench.templating.source import Source, read_source


def source_of(tree: Tree, project: Project, path: str) -> Source:
    """Raises `FileError` or `LimitError` if the file can't be read. A syntax error is in `Source.error`."""
    with limits.timed(path):
        if split_entry(path)[1]:
            return read_contained(tree, path, dialect_of(tree, project, path))
        return read_source(path, tree.read(path), dialect_of(tree, project, path))
