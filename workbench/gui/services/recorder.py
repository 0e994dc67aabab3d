"""The service that keeps a version at first opening, at each save, and when files change outside."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.files.entry_names import split_entry
from workbench.files.journal import Interrupted, interrupted
from workbench.gui.core.navigation import CompareRequest, CompareSide, Notice
from workbench.gui.core.window_model import Model
from workbench.history.purge import private_files_warning, purge, untold_private_files
from workbench.history.reattach import Orphan, orphans, reattach
from workbench.history.record_version import left_out, record
from workbench.history.repository import History
from workbench.history.revisions import Revision, last_different, saved_revisions
from workbench.history.version import Kind, Version
from workbench.i18n import tr, trn
from workbench.settings import remembered_selection

_LIKELY = 0.5


def _without_dialects(history: History) -> Version | None:
    latest = history.latest()
    return None if latest is None or history.has_dialects(latest) else latest


class Recorder(QObject):
    """Writes happen in order on a thread of their own. `versions` is newest first; `error` is why it can't be read."""

    changed = Signal()
    reattached = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.versions: list[Revision] = []
        self.error: WorkbenchError | None = None
        self._model = model
        self._lane = model.lanes.new_lane()
        self._touched: set[str] = set()
        self._from_outside = False
        self._reported = ""
        documents = model.documents
        documents.saved.connect(self._saved)
        documents.disk_changed.connect(self._disk_changed)
        documents.changed_outside.connect(self._changed_outside)
        documents.renamed.connect(self._moved)
        documents.removed.connect(self._moved)
        model.settled.connect(self._settled)
        model.closing.connect(self._closing)
        self._keep("outside", self._opened)

    @property
    def history(self) -> History:
        return History(self._model.folder, self._model.allowed)

    def known_files(self) -> set[str]:
        """With the strings that are prompts, as `path#key`."""
        project, shown = self._model.project, self._model.good
        strings = [entry for entry in project.entries if split_entry(entry)[1]]
        strings += [f"{layer.file}#{layer.key}" for layer in shown.layers if layer.key]
        # A module that only hands a constant on has no string to name, and mustn't be restored whole.
        read = (path for path in project.reach(*project.read_strings) if path in project.files)
        strings += [f"{path}#*" for path in read if project.files[path].kind == "data"]
        return {*project.files, *project.unlisted, *shown.files, *strings}

    def run(
        self,
        job: Callable[[], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        """Do something to the history, after all that was asked before it."""
        self._lane.run(object(), job, done=done, failed=failed)
        self.reload()

    def reload(self) -> None:
        """Another window or the command line may have added versions."""
        self._lane.run("list", saved_revisions, self._model.folder, done=self._listed, failed=self._unreadable)

    def save_named(self, name: str) -> None:
        history, known = self.history, self.known_files()

        def save() -> dict[str, str]:
            record(history, known, "manual", name=name, always=True)
            return left_out(history, known)

        def saved(left: dict[str, str]) -> None:
            text = tr("Saved the version “{name}”.", name=name)
            reasons = [tr("{path} is left out. {reason}", path=path, reason=reason) for path, reason in left.items()]
            self._model.notify(Notice(" ".join([text, *reasons]), "warning" if left else "info"))

        self.run(save, saved)

    def rename(self, rev: str, name: str) -> None:
        self.run(partial(self.history.rename, rev, name))

    def reattach(self, orphan: Orphan) -> None:
        self._model.save_settings()
        self.run(partial(reattach, self.history, orphan.folder, self.known_files()), self._take_reattached)

    def purge(self) -> None:
        def done(paths: tuple[str, ...]) -> None:
            text = tr("No version holds {files} any more.", files=", ".join(paths))
            self._model.notify(text if paths else tr("No version holds a private file."))

        self.run(partial(purge, self.history), done)

    def _take_reattached(self, _version: Version | None) -> None:
        model = self._model
        model.state.reload()
        model.select(replace(remembered_selection(model.state), tokenizer=model.chosen.tokenizer))
        model.notify(tr("The earlier versions are back, in Compare."))
        self.reattached.emit()
        self._look_for_private_files()

    def _look_for_private_files(self) -> None:
        def offer(paths: tuple[str, ...]) -> None:
            if paths:
                self._model.notify(Notice(private_files_warning(paths), "warning", ((tr("Purge them"), self.purge),)))

        self._lane.run("private", untold_private_files, self.history, done=offer, failed=self._failed)

    def _offer_to_settle(self, plans: list[Interrupted]) -> None:
        def settle(way: Callable[[], list[str]]) -> None:
            self.run(way, self._model.documents.refresh)

        for plan in plans:
            actions = (tr("Finish it"), partial(settle, plan.finish)), (tr("Undo it"), partial(settle, plan.undo))
            self._model.notify(Notice(plan.summary, "warning", actions))

    def _keep(self, kind: Kind, done: Callable[[Version | None], object] | None = None) -> None:
        model, known = self._model, self.known_files()

        def write(found: tuple[str, ...] = ()) -> None:
            self.run(partial(record, self.history, known.union(found), kind), done, self._failed)

        # The window's project is the disk's, unless it is still to come, or edits or settings make it another.
        if kind != "saved" and (
            not model.ready or model.documents.edits() or model.chosen.dialect or model.chosen.jinja
        ):
            model.lanes.background.run(
                object(), jobs.prompt_files, model.disk, done=write, failed=lambda _error: write()
            )
        else:
            write()

    def _opened(self, version: Version | None) -> None:
        if version and version.kind == "opened":
            self._lane.run("orphans", orphans, self._model.folder, done=self._offer_history, failed=self._failed)
        elif version:
            count = len(version.paths)
            text = trn(
                "{n} file has changed since you were last here.",
                "{n} files have changed since you were last here.",
                count,
            )
            self._model.notify(Notice(text, actions=((tr("See what changed"), self._show_last_change),)))
        # The newest notice is in front, and these matter most.
        self._look_for_private_files()
        self._lane.run("interrupted", interrupted, self._model.folder, done=self._offer_to_settle)

    def _show_last_change(self) -> None:
        if before := last_different(self.versions):
            self._model.show("compare", CompareRequest(CompareSide(before.rev)))

    def _offer_history(self, found: list[Orphan]) -> None:
        if found and found[0].likeness >= _LIKELY:
            text = tr("This folder seems to have moved from {folder}.", folder=found[0].folder)
            self._model.notify(Notice(text, actions=((tr("Reattach its history"), lambda: self.reattach(found[0])),)))

    def _saved(self, paths: frozenset[str]) -> None:
        self._touched -= paths
        self._keep("saved")

    def _moved(self, *_paths: str) -> None:
        self._keep("saved")

    def _disk_changed(self, paths: frozenset[str]) -> None:
        self._touched |= paths

    def _changed_outside(self, _path: str) -> None:
        self._from_outside = True

    def _settled(self) -> None:
        """By now the project has caught up with the disk, and a burst of changes makes one version."""
        if self._touched:
            self._keep(self._take_kind())

    def _take_kind(self) -> Kind:
        # A file that the window created is open, and no other program has touched it.
        own = not self._from_outside and all(map(self._model.documents.get, self._touched))
        self._touched, self._from_outside = set(), False
        return "saved" if own else "outside"

    def _closing(self) -> None:
        if (self._touched or self._lane.busy()) and self._model.folder.is_dir():
            with contextlib.suppress(WorkbenchError):  # the next opening records it instead
                record(self.history, self.known_files(), self._take_kind())

    def _listed(self, versions: list[Revision]) -> None:
        if versions != self.versions or self.error:
            self.versions, self.error = versions, None
            self.changed.emit()
            self._lane.run("undetected", _without_dialects, self.history, done=self._detect_for, failed=self._failed)

    def _detect_for(self, version: Version | None) -> None:
        if version is None:
            return
        found: list[tuple[str, Any]] = []

        def keep(*_error: WorkbenchError) -> None:
            self._lane.run(object(), self.history.keep_dialects, version, dict(found), failed=self._failed)

        lane, disk = self._model.lanes.background, self._model.disk
        lane.stream("recorder.dialects", jobs.detected_dialects, disk, item=found.append, done=keep, failed=keep)

    def _unreadable(self, error: WorkbenchError) -> None:
        self.error = error
        self.changed.emit()

    def _failed(self, error: WorkbenchError) -> None:
        if self._model.folder.is_dir() and str(error) != self._reported:
            self._reported = str(error)
            self._model.notify(Notice(tr("Versions aren't being kept. {error}", error=error), "warning"))
