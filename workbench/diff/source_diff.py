"""Differences between source files."""

from collections.abc import Iterable

from workbench.diff.sections import Note, Origin, Section, status_of
from workbench.diff.text_diff import NEW, OLD, TextDiff, diff_texts
from workbench.errors import MissingFileError, WorkbenchError
from workbench.files.decoding import TextFile
from workbench.files.tree import Tree
from workbench.findings import TextEdit
from workbench.i18n import tr


def compare_files(old: Tree, new: Tree, paths: Iterable[str]) -> tuple[Section, ...]:
    """A section for each path that differs, if only in encoding or line ends."""
    sections = (
        compare_file(old, path, new, path) for path in sorted(paths) if content_of(old, path) != content_of(new, path)
    )
    return tuple(section for section in sections if section.differs)


def compare_file(old: Tree, old_path: str, new: Tree, new_path: str) -> Section:
    (before, old_fault), (after, new_fault) = _read(old, old_path), _read(new, new_path)
    title = new_path if old_path == new_path else f"{old_path} → {new_path}"
    if old_fault or new_fault:
        return Section(diff_texts("", ""), title, path=new_path, remark=new_fault or old_fault)
    diff = diff_texts(before.text if before else "", after.text if after else "")
    notes = _notes(diff, new_path) if before and after else ()
    status = status_of(before is not None, after is not None)
    return Section(diff, title, notes, new_path, status, _remark(before, after) if before and after else "")


def _notes(diff: TextDiff, path: str) -> tuple[Note, ...]:
    notes = []
    for hunk in diff.hunks:
        line = max(0, min(hunk.new.start, len(diff.lines[NEW]) - 1))
        place = Origin(path, line + 1, diff.starts[NEW][line])
        label = tr("line {number}", number=(hunk.new.start if hunk.new else hunk.rows[0].lines[OLD]) + 1)
        notes.append(Note(label, place, place, (TextEdit(path, *diff.undo(hunk)),)))
    return tuple(notes)


def _remark(before: TextFile, after: TextFile) -> str:
    pairs = ((before.encoding_name, after.encoding_name), (before.ending_name, after.ending_name))
    remark = ", ".join(f"{old} → {new}" for old, new in pairs if old != new)
    return remark or (tr("line ends differ") if before.text == after.text and before != after else "")


def _read(tree: Tree, path: str) -> tuple[TextFile | None, str]:
    try:
        return tree.read(path), ""
    except MissingFileError:
        return None, ""
    except WorkbenchError as error:
        return None, error.cause


def fault_of(tree: Tree, path: str) -> str:
    """Why a file that exists can't be read."""
    return _read(tree, path)[1]


def content_of(tree: Tree, path: str) -> bytes | str:
    """Equal in two trees only if the file is."""
    try:
        return tree.read_bytes(path)
    except WorkbenchError as error:
        return tree.text(path) or error.rule
