"""Freezing, saving, loading and releasing a snapshot, and the sign that one is in use."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench import jobs
from workbench.diff.sections import Section
from workbench.errors import WorkbenchError
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.services.export_dialog import export_text
from workbench.gui.widgets.buttons import Button, LinkButton
from workbench.gui.widgets.dialogs import FormDialog, choose_file
from workbench.gui.widgets.labels import Label, tooltip
from workbench.gui.widgets.styling import row, styled
from workbench.i18n import tr, trn


def freeze(model: Model) -> None:
    selection = replace(model.selection, snapshot=None)
    model.lanes.background.run("snapshot", jobs.freeze, model.tree(), selection, done=partial(_use, model))


def choose_snapshot(model: Model) -> None:
    def load(path: Path) -> None:
        model.lanes.background.run("snapshot", jobs.read_snapshot, path, done=partial(_use, model))

    choose_file(model.window, tr("Load a snapshot"), model.folder, load, _filters())


def _use(model: Model, snapshot: str) -> None:
    model.select(replace(model.chosen, snapshot=snapshot))
    model.notify(tr("Frozen layers now keep their text, whatever the files and modes say."))


def _filters() -> str:
    return f"{tr('Snapshots')} (*.json);;{tr('All files')} (*)"


class SnapshotSign(QWidget):
    """Stands in the status bar while a snapshot is in use, and counts the layers that have drifted from it."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._snapshot: str | None = None
        styled(self, banner="warning")
        self._lock = Label()
        self.drift = LinkButton("", self._show_drift)
        self.setToolTip(tooltip(tr("Frozen layers now keep their text, whatever the files and modes say.")))
        links = LinkButton(tr("Save…"), self._choose_path), LinkButton(tr("Release"), self._release)
        row(self, self._lock, Label(tr("Snapshot in use"), "title"), self.drift, *links, margins=(8, 0, 4, 0), gap=6)
        self._commands = {
            "snapshot.save": self._choose_path,
            "snapshot.drift": self._show_drift,
            "snapshot.release": self._release,
        }
        for id, handler in self._commands.items():
            model.commands.bind(id, handler)
        model.selection_changed.connect(self._refresh)
        model.settled.connect(self._measure)
        theme.signals.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        snapshot = self._model.selection.snapshot
        if snapshot != self._snapshot:
            self._snapshot = snapshot
            self._model.lanes.background.cancel(("drift", False))
            self.drift.hide()
        for id in self._commands:
            self._model.commands.action(id).setEnabled(snapshot is not None)
        self._lock.setPixmap(theme.icon("lock", "warning").pixmap(14))
        if self.parent() or snapshot is None:
            self.setVisible(snapshot is not None)

    def _measure(self, *, show: bool = False) -> None:
        model = self._model
        if model.selection.snapshot is not None:
            done, failed = partial(self._take, show), model.report if show else self._fail
            lane, asked = model.lanes.background, (model.tree(), model.selection)
            lane.run(("drift", show), jobs.drift_sections, *asked, done=done, failed=failed, owner=self)

    def _take(self, show: bool, sections: Sequence[Section]) -> None:
        count = len(sections)
        self.drift.set_text(trn("{n} layer has drifted", "{n} layers have drifted", count) if count else tr("No drift"))
        self.drift.show()
        if show:
            _drift_dialog(self._model, sections).open()

    def _fail(self, _error: WorkbenchError) -> None:
        self.drift.set_text(tr("The files no longer render"))
        self.drift.show()

    def _show_drift(self) -> None:
        self._measure(show=True)

    def _release(self) -> None:
        self._model.select(replace(self._model.chosen, snapshot=None))
        self._model.notify(tr("The prompt follows the files again."))

    def _choose_path(self) -> None:
        export_text(self._model, tr("Save the snapshot"), ".snapshot.json", self._snapshot or "", _filters())


def _drift_dialog(model: Model, sections: Sequence[Section]) -> FormDialog:
    from workbench.gui.panes.diff.side_by_side import SideBySide

    dialog = FormDialog(model.window, tr("Drift since the snapshot"))
    if not sections:
        dialog.body.addWidget(Label(tr("Nothing has drifted: the files still give the snapshot's text."), wrap=True))
        return dialog
    diff = SideBySide()
    diff.compare("", "", tr("In the snapshot"), tr("From the files now"))
    diff.canvas.set_sections(sections)
    dialog.body.addWidget(diff, 1)
    # As an action it isn't the default button: Enter must not discard a snapshot that may be unsaved.
    dialog.buttons.addButton(Button(tr("Freeze afresh"), dialog.accept), dialog.buttons.ButtonRole.ActionRole)
    dialog.accepted.connect(partial(freeze, model))
    dialog.resize(960, 560)
    diff.setFocus()
    return dialog
