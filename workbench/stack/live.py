"""The jobs behind the live preview: one render, with the project only when it has changed, and its tokens."""

import os
from dataclasses import dataclass

from workbench.errors import OutsideError, WorkbenchError
from workbench.files.tree import Tree
from workbench.stack.assembly import Assembly
from workbench.stack.choices import effective
from workbench.stack.counting import Counts, count_assembly
from workbench.stack.project import Project
from workbench.stack.selection import Selection
from workbench.tokens import count_each


@dataclass(frozen=True)
class Frame:
    """`stamp` names the project. `project` is None if the caller holds that one, or if discovery failed."""

    assembly: Assembly
    selection: Selection
    project: Project | None = None
    stamp: str = ""


@dataclass(frozen=True)
class Tally:
    """`above` holds the tokens above each cache boundary."""

    counts: Counts
    tokenizer: str
    above: tuple[int, ...]


_latest: tuple[Project, str] | None = None


def render_frame(tree: Tree, chosen: Selection, known_stamp: str) -> Frame:
    from workbench.stack.assemble import assemble

    global _latest
    try:
        project = find_project(tree, chosen)
    except WorkbenchError as error:
        outside = error.folder if isinstance(error, OutsideError) else ""
        return Frame(Assembly(error=error.finding, findings=(error.finding,), outside=outside), chosen)
    if _latest is None or (_latest[0] is not project and _latest[0] != project):
        _latest = project, os.urandom(8).hex()
    stamp = _latest[1]
    _latest = project, stamp
    selection = effective(project, chosen)
    return Frame(assemble(tree, selection), selection, None if stamp == known_stamp else project, stamp)


def find_project(tree: Tree, chosen: Selection) -> Project:
    from workbench.stack.discovery import discover

    return discover(tree, chosen)


def count_frame(assembly: Assembly, tokenizer: str) -> Tally:
    above = count_each([assembly.text[:offset] for offset in assembly.boundaries], tokenizer)
    return Tally(count_assembly(assembly, tokenizer), tokenizer, tuple(above))
