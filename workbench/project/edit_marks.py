"""What discovery takes from a file: an unsaved edit that leaves this mark alone needs no new survey."""

from collections.abc import Hashable

from workbench.files.tree import Tree
from workbench.hosts.file_kinds import prose_kind
from workbench.hosts.file_places import voice_of
from workbench.hosts.plain import has_jinja
from workbench.hosts.registry import STACK_HOST_NAMES, stack_host_named
from workbench.hosts.survey import outlined
from workbench.model.project import Project
from workbench.project.string_entries import (
    holds_strings,
)

_saved_marks: dict[Hashable, Hashable] = {}


def mark_of(tree: Tree, path: str, project: Project) -> Hashable:
    """All that discovery takes from a file. Of its prose, that is only how it opens."""
    text, known = tree.text(path), project.files.get(path)
    if holds_strings(project, path):
        return tree.exists(path)
    if text is None or path.endswith(".json") or (known and known.kind == "data" and project.stacks):
        return tree.exists(path), text
    if known and known.template:
        source = outlined(tree, path, project.dialect_of(path))
        return source and source.skeleton, voice_of(text)
    kind = prose_kind(path, text)
    of_hosts = tuple(stack_host_named(name).mark(path, text) for name in STACK_HOST_NAMES if name in project.hosts)
    has_tags = kind is None and not (known and project.host and project.stacks) and has_jinja(text, project.dialect)
    return kind, has_tags and text, known and voice_of(text), of_hosts


def saved_mark_of(tree: Tree, path: str, project: Project) -> Hashable:
    key = tree.key, path, project.dialect_of(path)
    if key not in _saved_marks:
        if len(_saved_marks) > 1000:
            _saved_marks.clear()
        _saved_marks[key] = mark_of(tree, path, project)
    return _saved_marks[key]
