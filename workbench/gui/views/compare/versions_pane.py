"""The list of versions, or of git refs, beside the comparison."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QApplication, QWidget

from workbench.errors import OutsideError, WorkbenchError
from workbench.gui.core.navigation import DISK, WORKING_COPY, CompareRequest, CompareSide
from workbench.gui.core.window_model import Model
from workbench.gui.services.recorder import Recorder
from workbench.gui.views.compare.version_dialogs import ask_new_name
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Button, IconButton, add_item, context_menu, on_context_menu
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.tabbed_pane import FlatTabs, PaneHeader
from workbench.gui.widgets.text_fields import text_field
from workbench.history.purge import stored_private_files
from workbench.history.revisions import Revision, changed_since, git_revisions, when
from workbench.i18n import tr, trn

_LISTED = 1000


class VersionsPane(QWidget):
    """`picked(rev)` is for the left side; `paired(left, right)` names both. `file` narrows the list to its versions."""

    picked = Signal(str)
    paired = Signal(str, str)
    restore_requested = Signal(str)
    widened = Signal()
    capture_requested = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._recorder = model.service(Recorder)
        self._refs: list[Revision] = []
        self._lane = model.lanes.new_lane()  # a file's log walks the whole repository
        self._git_error: WorkbenchError | None = None
        self._reading = False
        self._current = self.file = ""
        self.tabs = FlatTabs(tr("Where versions come from"))
        self.tabs.addTab(tr("Versions"))
        self.tabs.addTab(tr("Git"))
        self.list = styled(EntryList(tr("Versions"), wrap=False), surface="window")
        self.search = text_field(tr("Find a version"), hint=tr("Find by name or file"), clearable=True)
        self._banner = Banner(narrow=True)
        self._empty = EmptyState()
        header = PaneHeader(self.tabs, IconButton("search", tr("Find a version"), self._toggle_search))
        box = column(self, header, self.search, self._banner, self.list, self._empty)
        box.addLayout(
            row(None, Button(tr("Match a captured request…"), self.capture_requested.emit), margins=(8, 4, 8, 8))
        )
        for body in (self.list, self._empty):
            box.setStretchFactor(body, 1)
        self.search.hide()
        self.tabs.currentChanged.connect(self._fill)
        self.search.textChanged.connect(self._fill)
        self.list.picked.connect(self._pick)
        on_context_menu(self.list, self._popup)

    @property
    def revisions(self) -> list[Revision]:
        return self._recorder.versions + self._refs

    def versions(self) -> list[Revision]:
        return [version for version in self._recorder.versions if not self.file or self.file in version.paths]

    def show_state(self, current: str, file: str) -> None:
        other_file, self._current, self.file = file != self.file, current, file
        if other_file:
            self._refs = [ref for ref in self._refs if ref.kind != "commit"]
            self._read_git()
        self._fill()

    def reload(self) -> None:
        self._recorder.reload()
        self._read_git()

    def _read_git(self) -> None:
        self._reading = True
        read = partial(git_revisions, self._model.folder, self.file, self._model.allowed)
        self._lane.run("compare.git", read, done=self._take, failed=self._fail, owner=self)

    def _allow(self, folder: str) -> None:
        self._model.allow(Path(folder))
        self._read_git()

    def _take(self, refs: list[Revision]) -> None:
        self._refs, self._git_error, self._reading = refs, None, False
        self._fill()

    def _fail(self, error: WorkbenchError) -> None:
        self._refs, self._git_error, self._reading = [], error, False
        self._fill()

    def _toggle_search(self) -> None:
        self.search.clear()
        self.search.setVisible(self.search.isHidden())
        self.search.setFocus()

    def _fill(self) -> None:
        git, words = self.tabs.currentIndex() == 1, self.search.text().casefold()
        shown = [ref for ref in self._refs if ref.kind == "commit" or not self.file] if git else self.versions()
        shown = [each for each in shown if words in " ".join((each.title, each.rev[:8], *each.paths)).casefold()]
        entries = [_entry(revision) for revision in shown[:_LISTED]]
        if not git and not words:
            edited = len(self._model.documents.edits())
            detail = trn("{n} unsaved file", "{n} unsaved files", edited) if edited else tr("all saved")
            entries.insert(
                0, Entry(tr("Working copy"), detail=detail, key=DISK, tip=tr("Compare unsaved edits with the disk"))
            )
        self.list.show_entries(entries, self._current)
        self.list.setVisible(bool(entries))
        self._empty.setVisible(not entries)
        if words and not entries:
            self._empty.set_content(tr("Nothing matches"), tr("Try part of a version's name or of a file's."))
        elif not entries and self._reading:
            self._empty.set_content(tr("Reading the git history…"), "")
        elif not entries and self._refs:
            self._empty.set_content(tr("No git history"), tr("This file hasn't been committed yet."))
        elif not entries and isinstance(outside := self._git_error, OutsideError):
            allow = tr("Allow that folder"), partial(self._allow, outside.folder)
            self._empty.set_content(tr("No git history"), outside.cause, [allow])
        elif not entries:
            advice = tr("Once this folder is committed to git, its branches, tags and commits appear here.")
            self._empty.set_content(tr("No git history"), str(self._git_error or advice))
        if self._recorder.error and not git:
            self._banner.show_message(str(self._recorder.error), "error")
        elif self.file:
            text = tr("History of {file}", file=self._model.project.label(self.file))
            self._banner.show_message(text, actions=[(tr("Show all files"), self.widened.emit)])
        else:
            self._banner.hide()

    def _pick(self, rev: str) -> None:
        if rev == DISK:
            self.paired.emit(DISK, WORKING_COPY)
        else:
            self.picked.emit(rev)

    def _show_changes(self, rev: str) -> None:
        def show(before: str | None) -> None:
            if before:
                self.paired.emit(before, rev)
            else:
                self._model.notify(tr("This repository holds no earlier commit to compare it with."))

        model = self._model
        model.lanes.io.run("compare.before", changed_since, model.folder, rev, model.allowed, done=show, owner=self)

    def _popup(self, point: QPoint) -> None:
        rev, menu = self.list.key, context_menu(self)
        revision = next((revision for revision in self.revisions if revision.rev == rev), None)
        if revision is None:
            add_item(menu, tr("Save version…"), lambda: self._model.commands.trigger("version.save"))
        else:
            add_item(menu, tr("Compare with the working copy"), lambda: self.paired.emit(rev, WORKING_COPY))
            if revision.kind == "branch" and rev != "HEAD":
                since = f"{revision.title}..."
                add_item(menu, tr("Show my changes since this branch"), lambda: self.paired.emit(since, WORKING_COPY))
            first = revision in self._recorder.versions[-1:]
            add_item(menu, tr("Show what it changed"), lambda: self._show_changes(rev), enabled=not first)
            pair = CompareRequest(CompareSide(rev))
            add_item(menu, tr("Try it beside the working copy"), lambda: self._model.show("trials", pair))
            menu.addSeparator()
            title = tr("Restore this file") if self.file else tr("Restore this version…")
            add_item(menu, title, lambda: self.restore_requested.emit(rev))
            if revision.kind == "version":
                add_item(menu, tr("Name this version…"), lambda: ask_new_name(self._model, revision))
                if stored_private_files(self._recorder.history):
                    add_item(menu, tr("Purge private files from all versions"), self._recorder.purge)
            add_item(menu, tr("Copy its id"), lambda: QApplication.clipboard().setText(rev))
        menu.popup(self.list.viewport().mapToGlobal(point))


def _entry(revision: Revision) -> Entry:
    detail = " · ".join(filter(None, (when(revision.time), revision.note)))
    tip = "\n".join((revision.title, f"{revision.time:%Y-%m-%d %H:%M:%S}", *revision.paths[:20]))
    return Entry(revision.title, detail=detail, key=revision.rev, bold=revision.named, tip=tip)
