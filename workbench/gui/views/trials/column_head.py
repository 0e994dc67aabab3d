"""The head of a column of replies: which tree and persona it runs, and its totals."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from workbench.files.tree import Tree
from workbench.gui.core.navigation import DISK, WORKING_COPY
from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.tree_picker import ElidedMenuButton, TreePicker
from workbench.gui.services.recorder import Recorder
from workbench.gui.views.trials.reply_sheet import TONES
from workbench.gui.widgets.buttons import add_item
from workbench.gui.widgets.labels import ElidedLabel, Label
from workbench.gui.widgets.styling import column, row
from workbench.history.revisions import last_different, list_revisions
from workbench.i18n import tr
from workbench.model.persona_names import persona_names
from workbench.trials.results import Tally
from workbench.trials.run_plan import Side


class SideHead(QWidget):
    changed = Signal()

    def __init__(self, model: Model, name: str, persona_name: str, *trailing: QWidget) -> None:
        super().__init__()
        self._model = model
        self._tree: Tree | None = None
        self.persona: str | None = None
        self.picker = TreePicker(model, name, flat=True)
        self._personas = ElidedMenuButton(persona_name, self._fill_personas, flat=True)
        self._rate, self._cost = Label(), ElidedLabel("", "muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        pickers = row(None, self.picker, self._personas, None, *trailing, gap=2)
        totals = row(None, self._rate, self._cost, margins=(6, 0, 0, 0))
        totals.setStretch(1, 1)
        column(self, pickers, totals, margins=(6, 4, 8, 7))
        self.picker.chosen.connect(self._tree_chosen)
        model.project_changed.connect(self._show_persona)
        self._show_persona()

    def side(self) -> Side:
        """Raises `WorkbenchError` if the tree is gone."""
        if self._tree is None or self.picker.rev in (WORKING_COPY, DISK):
            self._tree = self.picker.tree()
        persona = self._model.project.label(self.persona) if self.persona else ""
        label = " · ".join(filter(None, (self.picker.title, persona)))
        return Side(label, self._tree, self._model.selection, self.persona)

    def set_side(self, rev: str, persona: str | None) -> None:
        self.picker.set_rev(
            rev, list_revisions(self._model.folder, self._model.allowed) if rev not in (WORKING_COPY, DISK) else ()
        )
        self.look_again()
        self._choose_persona(persona)

    def start_before_last_change(self) -> None:
        """Without unsaved edits the disk is the working copy again, and would be a baseline that tells nothing."""
        if self.picker.rev == DISK and not self._model.documents.edits():
            versions = self._model.service(Recorder).versions
            if len(versions) > 1 and (before := last_different(versions)):
                self.picker.set_rev(before.rev, versions)
                self.look_again()

    def look_again(self) -> None:
        """A branch or another folder may have moved on."""
        self._tree = None

    def show_tally(self, tally: Tally) -> None:
        self._rate.setText(tr("All trials: {rate}", rate=tally.rate))
        self._rate.set_tone(TONES.get(tally.status or "", "muted"))
        self._cost.setText(tally.cost)

    def _tree_chosen(self) -> None:
        self.look_again()
        self.changed.emit()

    def _fill_personas(self, menu: QMenu) -> None:
        project = self._model.project
        names = persona_names(project)
        for path in (None, *names):
            title = names[path] if path else tr("Each trial's own persona")
            add_item(menu, title, partial(self._choose_persona, path), checked=path == self.persona)

    def _choose_persona(self, path: str | None) -> None:
        self.persona = path
        self._show_persona()
        self.changed.emit()

    def _show_persona(self) -> None:
        project = self._model.project
        self._personas.set_title(project.label(self.persona) if self.persona else tr("Each trial's own persona"))
        self._personas.setHidden(not (project.personas or self.persona))
