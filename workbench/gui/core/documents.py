"""All open files of a workspace, kept in step with the disk. Every write to the workspace goes through here."""

import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QFile, QObject, Signal

from workbench.editing.workspace_paths import free_entry, moved_path, typed_path, within
from workbench.errors import FileError, MissingFileError, WorkbenchError
from workbench.files.decoding import TextFile
from workbench.files.disk import DiskTree
from workbench.files.links import move_with_links
from workbench.files.saving import write_atomically, write_error
from workbench.files.tree import check_size
from workbench.files.watching import EVERYTHING
from workbench.files.write_plan import Write, carry_out, check_folder
from workbench.findings import TextEdit, apply_edits
from workbench.gui.core.document import Document
from workbench.history.drafts import aside_place, set_aside
from workbench.i18n import tr


class Documents(QObject):
    """A Document stays valid once it is opened, whether or not a tab shows it.

    `disk_changed` and `saved` carry a frozenset of paths; a path in `disk_changed` may be a folder or `EVERYTHING`.
    `changed_outside` says that another program changed or deleted an open file: a clean document has followed it,
    and an edited one has its `conflict` set. `state_changed` follows `dirty`, `exists`, `conflict` and `base`.
    `save_failed` and `save_conflicted` are answered by the editor's service, so callers of `save` show nothing.
    """

    edited = Signal(str)
    disk_changed = Signal(object)
    saved = Signal(object)
    changed_outside = Signal(str)
    state_changed = Signal(str)
    renamed = Signal(str, str)
    removed = Signal(str)
    save_failed = Signal(str, object)
    save_conflicted = Signal(str)
    closed = Signal()

    def __init__(self, folder: Path, allowed: Iterable[Path] = (), parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.disk = DiskTree(folder, allowed)
        self.folder = self.disk.root
        self.opened_at = time.time()
        self._open: dict[str, Document] = {}

    def __iter__(self) -> Iterator[Document]:
        return iter(list(self._open.values()))

    def get(self, path: str) -> Document | None:
        """The document, if it is open already."""
        return self._open.get(path)

    def open(self, path: str) -> Document:
        """A file that isn't on disk opens empty. Raises `WorkbenchError` for one that can't be read."""
        if path not in self._open:
            document = self._open[path] = Document(path, self._read_now(path), self)
            document.edited.connect(lambda: self.edited.emit(document.path))
            document.state_changed.connect(lambda: self.state_changed.emit(document.path))
        return self._open[path]

    def edits(self) -> dict[str, str]:
        """Path → unsaved text."""
        return {path: document.text for path, document in self._open.items() if document.dirty}

    def apply(self, edits: Iterable[TextEdit]) -> None:
        """One undo step a file, unsaved. If a file can't be opened, this raises and nothing is changed."""
        changes: dict[Document, list[tuple[int, int, str]]] = defaultdict(list)
        for edit in edits:
            changes[self.open(edit.file)].append((edit.start, edit.end, edit.text))
        for document, own in changes.items():
            document.replace_all(own)

    def revert(self, path: str) -> None:
        """Go back to the text on disk. It can be undone."""
        document = self.open(path)
        if document.conflict:
            document.rebase(document.conflict)
        document.set_text(document.base.text)

    def allow(self, folder: Path) -> None:
        """Let includes and links lead into one more folder."""
        self.disk = DiskTree(self.folder, (*self.disk.allowed, folder))
        self.refresh()

    def refresh(self, paths: Iterable[str] = (EVERYTHING,)) -> None:
        """These files or folders have changed on disk."""
        changed = frozenset(paths)
        self.disk = DiskTree(self.folder, self.disk.allowed)
        # A link can give a changed file another name, so every open file is looked at.
        followed = {document.path for document in self if self._follow(document)}
        self.disk_changed.emit(changed | followed)

    def recheck(self) -> None:
        """Look for changes to the open files that no event has told of."""
        if changed := [document.path for document in self if self._follow(document)]:
            self.refresh(changed)

    def save(self, path: str) -> bool:
        """Whether the text is now on disk. If not, the text and the old file are both whole."""
        return self._save_each([path])

    def save_all(self) -> bool:
        return self._save_each(list(self.edits()))

    def convert(self, path: str, old: bytes, file: TextFile) -> None:
        """Replace the bytes `old`, which are set aside, with another reading of them. Raises `FileError`."""
        now = DiskTree(self.folder, self.disk.allowed)
        if now.exists(path):
            if now.read_bytes(path) != old:
                raise FileError(tr("Another program has changed this file."), tr("Cancel, and try again."), file=path)
            write_atomically(aside_place(self.folder, path), old)
        self._write(path, file)
        if document := self.get(path):
            document.base = file
            document.set_text(file.text)
            document.rebase(file)
        self.refresh([path])
        self.saved.emit(frozenset({path}))

    def create(self, path: str, text: str = "", like: TextFile | None = None) -> Document:
        """Write a new file, with the encoding and line ends of `like`. Raises `FileError`."""
        path = typed_path(path)
        free_entry(self.disk, path)
        self._check_unedited(path)
        self._write(path, (like or TextFile("")).edited(text))
        self.refresh([path])
        return self.open(path)

    def create_folder(self, path: str) -> None:
        """Raises `FileError`."""
        target = free_entry(self.disk, typed_path(path))
        check_folder(self.disk, path)
        try:
            target.mkdir(parents=True)
        except OSError as error:
            raise write_error(error, path) from error
        self.refresh([path])

    def rename(self, old: str, new: str, edits: Iterable[TextEdit] = ()) -> None:
        """Move a file or folder, with its unsaved text. Raises `FileError`.

        `edits` name files by their old paths. Those that they change are saved, unless they had unsaved edits.
        """
        new, edits = typed_path(new), list(edits)
        free_entry(self.disk, new, old)
        self._check_unedited(new)
        check_folder(self.disk, old)
        clean = sorted({edit.file for edit in edits if not self.open(edit.file).dirty})
        steps = []
        for path in clean:
            document = self.open(path)
            if self._follow(document, strict=True):
                cause, remedy = tr("The file has just changed again."), tr("Look at it once more, then choose.")
                raise FileError(cause, remedy, file=path)
            text = apply_edits(document.text, [edit for edit in edits if edit.file == path])
            steps.append(_saving(path, document.file.edited(text)))
        unwritten = old in self._open and not self._open[old].exists
        moving = [] if unwritten else move_with_links(self.disk, old, new)
        carry_out(self.disk, tr("Rename {file}", file=old), [*steps, *moving])
        self.apply(edits)
        for path in clean:
            self._open[path].rebase(self._open[path].file)
        for document in self:
            if within(document.path, old):
                before, document.path = document.path, moved_path(document.path, old, new)
                if self._open.pop(document.path, None):
                    self.removed.emit(document.path)
                self._open[document.path] = self._open.pop(before)
                self.renamed.emit(before, document.path)
        if not self.get(new):
            self.renamed.emit(old, new)
        written = frozenset(moved_path(path, old, new) for path in clean)
        self.refresh([old, new, *written])
        if written:
            self.saved.emit(written)

    def trash(self, path: str) -> Path | None:
        """Delete a file or folder. Raises `FileError`.

        Returns None if it went to the system's trash, or else the place in the per-user folder that now holds it.
        Unsaved text in it is set aside there in any case.
        """
        source, kept = self.disk.entry(path), None
        doomed = [document for document in self if within(document.path, path)]
        for document in doomed:
            if document.dirty:
                kept = set_aside(self.folder, document.path, document.text)
        if os.path.lexists(source):
            kept = None if move_to_trash(source) else self._move_aside(path, source)
        for document in doomed:
            del self._open[document.path]
            self.removed.emit(document.path)
        if path not in [document.path for document in doomed]:
            self.removed.emit(path)
        self.refresh([path])
        return kept

    def close(self) -> None:
        """The window is closing: drafts are written and watching ends. Nothing is asked."""
        self.closed.emit()

    def _move_aside(self, path: str, source: Path) -> Path:
        place = aside_place(self.folder, path)
        try:
            shutil.move(source, place)
        except OSError as error:
            raise write_error(error, path) from error
        return place

    def _save_each(self, paths: list[str]) -> bool:
        written, complete = set(), True
        for path in paths:
            try:
                document = self.open(path)
                self._follow(document, strict=True)
                if document.conflict:
                    complete = False
                    self.save_conflicted.emit(path)
                    continue
                file = document.file
                if file != document.base or not document.exists:
                    self._write(path, file)
                    document.rebase(file)
                    written.add(path)
            except WorkbenchError as error:
                complete = False
                self.save_failed.emit(path, error)
        if written:
            self.refresh(written)
            self.saved.emit(frozenset(written))
        return complete

    def _write(self, path: str, file: TextFile) -> None:
        carry_out(self.disk, tr("Save {file}", file=path), [_saving(path, file)])

    def _check_unedited(self, place: str) -> None:
        if any(within(path, place) for path in self.edits()):
            raise FileError(tr("This name is taken."), tr("Choose another name."), file=place)

    def _read_now(self, path: str) -> TextFile | None:
        try:
            return DiskTree(self.folder, self.disk.allowed).read(path)
        except MissingFileError:
            return None

    def _follow(self, document: Document, *, strict: bool = False) -> bool:
        """Bring a document up to date with its file, and say whether that had changed."""
        try:
            file = self._read_now(document.path)
        except WorkbenchError:
            # What can't be read can't be compared, so it must not be overwritten.
            if strict:
                raise
            return False
        if file == ((document.conflict or document.base) if document.exists else None):
            return False
        if file is None:
            document.exists, document.conflict = False, None
            document.state_changed.emit()
        elif file.text in (document.base.text, document.text):
            document.rebase(file)
        elif document.dirty:
            document.exists, document.conflict = True, file
            document.state_changed.emit()
        else:
            document.base = file
            document.set_text(file.text)
            document.rebase(file)
        self.changed_outside.emit(document.path)
        return True


def _saving(path: str, file: TextFile) -> Write:
    data = file.to_bytes(path)
    check_size(path, len(data))
    return Write(path, data)


def move_to_trash(path: Path) -> bool:
    """False where the system has no trash for this place."""
    return bool(QFile(str(path)).moveToTrash())
