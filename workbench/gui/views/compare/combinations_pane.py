"""The list of cases that differ between two trees, and of the changed lines that none shows."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench import jobs
from workbench.diff.case_diff import CombinationDiff
from workbench.diff.outcome import DiffItem, TreeDiff, location_of
from workbench.diff.tree_diff import Comparison
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import column, styled
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr
from workbench.sweep.axes import unpinned

_JOB = "compare.combinations"


class CombinationsPane(QWidget):
    """Fills as the worker goes. Combinations that differ by the same amount share a colour."""

    picked = Signal(object)
    unrendered_picked = Signal()
    finished = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.found = TreeDiff()
        self.error: WorkbenchError | None = None
        self._basis: object = None
        self._shown: Comparison | None = None
        self.count = Label("", "muted")
        self.list = styled(EntryList(tr("Changed combinations")), surface="window")
        self._message = Label("", "muted", wrap=True)
        self._message.setContentsMargins(12, 10, 12, 10)
        self._message.setAlignment(Qt.AlignmentFlag.AlignTop)
        column(self, PaneHeader(tr("Changed combinations"), self.count), self.list, self._message)
        self._message.hide()
        self._repaint = timer(self, 250, self._fill)
        self.list.picked.connect(self._pick)

    @property
    def changed(self) -> list[CombinationDiff]:
        return [each for each in self.found if each.changed]

    @property
    def busy(self) -> bool:
        return self._model.lanes.background.busy(_JOB)

    def compare(self, old: Tree, new: Tree) -> None:
        selection = unpinned(self._model.project, self._model.selection)
        basis = old.key, new.key, replace(selection, entry=None, scenario=None, persona=None)
        if old.key == new.key:
            self._say(tr("Both sides show the same files. Pick a version to see which combinations have changed."))
        elif basis != self._basis:
            self._basis, self.found, self.error = basis, TreeDiff(), None
            self._repaint.start()
            lane = self._model.lanes.background
            asked = old, new, selection
            lane.stream(
                _JOB, jobs.list_changes, *asked, item=self._add, done=self._end, failed=self.show_error, owner=self
            )

    def stop(self) -> None:
        """Nobody is looking, and the worker is shared."""
        if self.busy:
            self._model.lanes.background.cancel(_JOB)
            self._basis = None

    def show_error(self, error: WorkbenchError) -> None:
        self._say(str(error))
        self.error = error
        self.finished.emit()

    def clear(self) -> None:
        """The list is about trees that are no longer the chosen ones."""
        self._say(tr("Comparing…"))

    def mark(self, shown: Comparison) -> None:
        """Select the combination that is on show."""
        self._shown = shown
        if not self.busy:
            self._fill()

    def _pick(self) -> None:
        if isinstance(subject := self.list.subject, CombinationDiff):
            self.picked.emit(subject)
        elif subject:
            self.unrendered_picked.emit()

    def _add(self, item: DiffItem) -> None:
        self.found.take(item)
        if not self._repaint.isActive():
            self._repaint.start()

    def _end(self) -> None:
        self._message.setText(tr("Every combination renders the same in both."))
        self._fill()
        self.finished.emit()

    def _say(self, reason: str) -> None:
        """Why there is no list."""
        self.stop()
        self._basis, self.found, self.error = None, TreeDiff(), None
        self._message.setText(reason)
        self._fill()

    def _fill(self) -> None:
        self._repaint.stop()
        busy = self.busy
        changed = self.changed
        colours: dict[str, int] = {}
        entries = [
            Entry(
                each.name.replace(" / ", " · "),
                detail=each.caveat,
                key=str(index),
                subject=each,
                figure=each.summary,
                swatch=colours.setdefault(each.summary, len(colours) + 1),
                tip=f"{each.label}\n{each.summary}",
            )
            for index, each in enumerate(changed)
        ]
        entries += [
            Entry(
                location_of(run),
                tr("not rendered"),
                sign="?",
                tone="warning",
                subject=run,
                key=f"?{index}",
                tip=run[0].reason,
            )
            for index, run in enumerate(self.found.account.unrendered_runs())
        ]
        # A further case is a combination with more values, so the last row that fits is the closest.
        shown = [str(index) for index, each in enumerate(changed) if self._shown and self._shown.shows(each)]
        self.list.show_entries(entries, shown[-1] if shown else "")
        self.list.setVisible(busy or bool(entries))
        self._message.setVisible(not busy and not entries)
        count = tr("{count} of {total}", count=len(changed), total=len(self.found)) if self.found else ""
        self.count.setText(count + "…" * busy)
