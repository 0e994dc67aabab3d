"""Adding a skill or plugin from a folder, after showing what it would inject."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox

from workbench import jobs
from workbench.editing.workspace_paths import typed_path
from workbench.errors import FileError, WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.views.plugins.effects_report import InjectionReport
from workbench.gui.views.plugins.remove import note_added
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.dialogs import FormDialog, choose_folder
from workbench.gui.widgets.labels import ElidedLabel, Label, caption
from workbench.gui.widgets.styling import row
from workbench.i18n import tr, trn
from workbench.plugins.destinations import Placement, whole
from workbench.plugins.effects import Injection, Offer
from workbench.plugins.installation import install, taken_targets

_JOB = "injection"


def choose_package(model: Model) -> None:
    start = Path(model.settings.get("package_folder", str(model.folder.parent)))
    choose_folder(model.window, tr("Choose the folder of a skill or plugin"), start, partial(_examine, model))


def _examine(model: Model, folder: Path) -> None:
    model.settings.set("package_folder", str(folder.parent))
    model.notify(tr("Reading {folder}…", folder=folder.name))
    model.lanes.background.run(
        "package",
        jobs.examine_package,
        model.tree(),
        model.selection,
        folder,
        done=lambda offer: AddDialog(model, offer).open(),
    )


class AddDialog(FormDialog):
    """Add waits for the preview of the present destination, and a stray Enter never presses it."""

    def __init__(self, model: Model, offer: Offer) -> None:
        super().__init__(model.window, tr("What would this inject?"), self._add, tr("Add"))
        self._model, self._offer = model, offer
        self._offered = {", ".join(placement.targets): placement for placement in offer.placements}
        self._placement: Placement | None = None
        self._taken: tuple[str, ...] = ()
        self._previewed = False
        self.destination = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.destination.setAccessibleName(tr("Copy to"))
        self.destination.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.destination.setCompleter(None)  # type: ignore[arg-type]
        self.destination.addItems(list(self._offered))
        self.verdict = Banner()
        self.report = InjectionReport(offer)
        self.replace = QCheckBox()

        source = ElidedLabel(str(offer.package.source), "muted")
        head = row(None, Label(offer.package.name, "title"), source, Label(tr("Copy to")), self.destination)
        head.setStretch(1, 1)
        head.setStretch(3, 1)
        self.body.addLayout(head)
        self.body.addWidget(self.verdict)
        self.body.addWidget(self.report, 1)
        self.body.addWidget(self.replace)
        self.resize(1060, 620)
        self.destination.editTextChanged.connect(self._preview)
        self.replace.toggled.connect(self._allow_adding)
        self.finished.connect(lambda: model.lanes.background.cancel(_JOB))
        self._preview()
        self.report.list.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _preview(self) -> None:
        model, package, typed = self._model, self._offer.package, self.destination.currentText()
        model.lanes.background.cancel(_JOB)
        self._previewed, self._placement, self._taken = False, None, ()
        try:
            placement = self._offered.get(typed) or whole(typed_path(typed))
            self._taken = taken_targets(model.disk, package, placement)
        except WorkbenchError as error:
            self._fail(error)
        else:
            self._placement = placement
            self.verdict.show_message(tr("Rendering every combination with and without it…"))
            asked = model.tree(), model.selection, package, placement
            model.lanes.background.stream(
                _JOB, jobs.preview_package, *asked, item=self._take, failed=self._fail, owner=self
            )
        self.report.show_result(None, self._placement.files(package) if self._placement else {})
        self.replace.setChecked(False)
        taken = ", ".join(self._taken[:3]) + (", …" if len(self._taken) > 3 else "")
        self.replace.setText(caption(tr("Replace {path}, and move what is there now to the trash", path=taken)))
        self.replace.setVisible(bool(self._taken))
        self._allow_adding()

    def _fail(self, error: WorkbenchError) -> None:
        self.verdict.show_message(str(error), "error")

    def _take(self, injection: Injection | None) -> None:
        if injection is None or self._placement is None:
            return
        files = self._placement.files(self._offer.package)
        findings = self._offer.findings(files, injection)
        parts = [injection.verdict]
        if findings:
            parts.append(trn("Read the {n} finding first.", "Read the {n} findings first.", len(findings)))
        if len(files) < len(self._offer.contents):
            parts.append(
                tr("Only {count} of its {total} files go there.", count=len(files), total=len(self._offer.contents))
            )
        parts.append(tr("Nothing is copied until you press Add."))
        kind = "warning" if findings or not injection.effects else "info"
        self.verdict.show_message(" ".join(parts), "error" if injection.error else kind)
        self.report.show_result(injection, files)
        self._previewed = True
        self._allow_adding()

    def _allow_adding(self) -> None:
        if self.ok:
            self.ok.setEnabled(self._previewed and (not self._taken or self.replace.isChecked()))

    def _add(self) -> None:
        model, package, placement = self._model, self._offer.package, self._placement
        if placement is None:
            return
        if taken_targets(model.disk, package, placement) != self._taken:
            self._preview()
            raise FileError(
                tr("What is at the destination has just changed."), tr("Look at it once more, then choose.")
            )
        for target in self._taken:
            model.documents.trash(target)

        def arrived(_: None) -> None:
            note_added(model, placement.targets)
            model.documents.refresh(placement.targets)
            where = ", ".join(placement.targets)
            model.notify(tr("Added {name} at {path}.", name=package.name, path=where))

        model.lanes.io.run(("install", placement), install, model.disk, package, placement, done=arrived)
