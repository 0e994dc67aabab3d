"""A workspace's file as a template, for static questions about it."""

from workbench import limits
from workbench.files.tree import Tree
from workbench.model.project import Project
from workbench.templating.source import Source, read_source


def source_of(tree: Tree, project: Project, path: str) -> Source:
    """Raises `FileError` or `LimitError` if the file can't be read. A syntax error is in `Source.error`."""
    with limits.timed(path):
        return read_source(path, tree.read(path), project.dialect_of(path))
