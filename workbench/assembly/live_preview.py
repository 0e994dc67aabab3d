"""The jobs behind the live preview: one render, with the project only when it has changed, and its tokens."""

import os

from workbench.assembly.assemble import assemble
from workbench.errors import OutsideError, WorkbenchError
from workbench.files.decoding import decode
from workbench.files.tree import Tree
from workbench.model.assembly import Assembly
from workbench.model.choices import effective
from workbench.model.frames import Frame, TokenTally
from workbench.model.project import ManifestSource, Project
from workbench.model.selection import Selection
from workbench.model.token_counts import count_assembly
from workbench.project.discovery import discover
from workbench.project.manifest.effective import manifest_from
from workbench.tokens import count_each

_latest: tuple[Project, str] | None = None


def render_frame(tree: Tree, chosen: Selection, known_stamp: str) -> Frame:
    global _latest
    try:
        project = discover(tree, chosen)
    except WorkbenchError as error:
        outside = error.folder if isinstance(error, OutsideError) else ""
        return Frame(Assembly(error=error.finding, findings=(error.finding,), outside=outside), chosen)
    if _latest is None or (_latest[0] is not project and _latest[0] != project):
        _latest = project, os.urandom(8).hex()
    stamp = _latest[1]
    _latest = project, stamp
    selection = effective(project, chosen)
    return Frame(assemble(tree, selection), selection, None if stamp == known_stamp else project, stamp)


def count_frame(assembly: Assembly, tokenizer: str) -> TokenTally:
    above = count_each([assembly.text[:offset] for offset in assembly.boundaries], tokenizer)
    return TokenTally(count_assembly(assembly, tokenizer), tokenizer, tuple(above))


def load_engine() -> None:
    """Importing this module is most of it. What only some folders need, such as pydantic, waits for them."""
    decode(b"")


def load_manifest_model() -> None:
    manifest_from(ManifestSource("format: 1"))
