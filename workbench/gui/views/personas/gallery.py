"""The list of the folder's personas, skills and rules, with its search box."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from workbench import jobs
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.tiles import TileList, tile
from workbench.gui.widgets.buttons import LinkButton, context_menu, on_context_menu
from workbench.gui.widgets.item_list import Entry
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import language, mark, tr
from workbench.personas.placement import in_use
from workbench.personas.summaries import Summary, listed

_GROUPS = {"persona": mark("Personas"), "skill": mark("Skills"), "rule": mark("Rules")}


class Gallery(QWidget):
    """`chosen(path)` comes from the user only. `fill_menu(menu, path)` builds an entry's context menu."""

    chosen = Signal(str)

    def __init__(self, model: Model, fill_menu: Callable[[QMenu, str], object]) -> None:
        super().__init__()
        styled(self, surface="window")
        self._model, self._fill_menu = model, fill_menu
        self.summaries: dict[str, Summary] = {}
        self._current = ""
        self.search = text_field(tr("Search personas"), hint=tr("Search"), clearable=True)
        self.list = TileList(tr("Personas"))
        self.nothing = Label(tr("Nothing matches. Try fewer words."), "muted", wrap=True)
        self.nothing.setContentsMargins(12, 6, 12, 6)
        self.nothing.hide()
        new = LinkButton(tr("+ New"), partial(model.commands.trigger, "persona.new"))
        box = column(self, PaneHeader(tr("Personas"), new), self.nothing, self.list)
        box.insertLayout(1, row(None, self.search, margins=(8, 8, 8, 8)))
        self.setMinimumWidth(170)
        self.setFocusProxy(self.list)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list, context=Qt.ShortcutContext.WidgetShortcut)
        delete.activated.connect(partial(model.commands.trigger, "persona.delete"))
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._enter_list)
        self.list.picked.connect(self._choose)
        on_context_menu(self.list, self._open_menu)
        self._query = LiveQuery(model, self, self._reload, model.project_changed, model.settled, on_show=self._fill)
        model.assembly_changed.connect(self._fill)
        model.documents.state_changed.connect(self._fill)
        self._named = False

    @property
    def items(self) -> dict[str, Entry]:
        """The entries that are listed now, by path."""
        return {entry.key: entry for entry in self.list.entries if entry.key}

    def name_of(self, path: str) -> str:
        return self.summaries[path].name if path in self.summaries else self._model.project.label(path)

    def set_current(self, path: str) -> None:
        self._current = path
        self.list.choose(path)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self._enter_list()
        elif event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        else:
            super().keyPressEvent(event)

    def _reload(self) -> None:
        model, kinds = self._model, listed(self._model.project)
        if kinds.keys() != self.summaries.keys():
            # File names stand in until the worker has read the files.
            self.summaries = {
                p: self.summaries.get(p) or Summary(p, k, model.project.label(p)) for p, k in kinds.items()
            }
            self._fill()
        # The first time, names and faces don't wait for the vocabulary.
        tokenizer = model.selection.tokenizer if self._named else None
        self._query.run(jobs.summarize_personas, model.tree(), kinds, language(), tokenizer, done=self._take)

    def _take(self, found: list[Summary]) -> None:
        self.summaries = {summary.path: summary for summary in found}
        self._fill()
        if not self._named:
            self._named = True
            self._query.refresh()

    def _fill(self) -> None:
        if not self.isVisible():
            return
        model, entries = self._model, list[Entry]()
        used, unsaved = in_use(model.project, model.good), model.documents.edits()
        shown = [summary for summary in self.summaries.values() if summary.matches(self.search.text())]
        for kind, group in groupby(shown, key=lambda summary: summary.kind):
            if kind != "persona" or entries:
                entries.append(Entry(tr(_GROUPS[kind]), heading=True))
            for summary in group:
                states = (
                    tr("in use") if summary.path in used else "",
                    tr("unsaved") if summary.path in unsaved else "",
                )
                entries.append(tile(summary, " · ".join(filter(None, states))))
        self.list.show_entries(entries, self._current)
        self.nothing.setVisible(bool(self.summaries) and not shown)

    def _choose(self, path: str) -> None:
        self._current = path
        self.chosen.emit(path)

    def _enter_list(self) -> None:
        if items := self.items:
            self.set_current(self._current if self._current in items else next(iter(items)))
            self.chosen.emit(self._current)
            self.list.setFocus()

    def _open_menu(self, point: QPoint) -> None:
        item = self.list.itemAt(point) or self.list.currentItem()
        if item and (path := self.list.entries[self.list.row(item)].key):
            menu = context_menu(self)
            self._fill_menu(menu, path)
            menu.popup(self.list.viewport().mapToGlobal(point))
