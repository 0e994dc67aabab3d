"""The list of the folder's personas, skills and rules, with its search box."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QWidget

from workbench import jobs
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.tiles import MARKS, SUMMARY, TileDelegate, marks
from workbench.gui.widgets.buttons import LinkButton, context_menu
from workbench.gui.widgets.labels import Label, tooltip
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.tabbed_pane import PaneHeader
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
        self._asked: object = None
        self._filling = False
        self.search = QLineEdit()
        self.search.setPlaceholderText(tr("Search"))
        self.search.setAccessibleName(tr("Search personas"))
        self.search.setClearButtonEnabled(True)
        self.list = styled(QListWidget(), surface="window")
        self.list.setAccessibleName(tr("Personas"))
        self.list.setItemDelegate(TileDelegate(self.list))
        self.list.setMouseTracking(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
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
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemClicked.connect(self._choose)
        self.list.customContextMenuRequested.connect(self._open_menu)
        model.project_changed.connect(self._reload)
        model.settled.connect(self._reload)
        model.assembly_changed.connect(self._mark)
        model.documents.state_changed.connect(self._mark)

    @property
    def items(self) -> dict[str, QListWidgetItem]:
        """The entries that are listed now, by path."""
        items = (self.list.item(index) for index in range(self.list.count()))
        return {item.data(SUMMARY).path: item for item in items if item.data(SUMMARY)}

    def name_of(self, path: str) -> str:
        return self.summaries[path].name if path in self.summaries else self._model.project.label(path)

    def set_current(self, path: str) -> None:
        self._current, self._filling = path, True
        if item := self.items.get(path):
            self.list.setCurrentItem(item)
        else:
            self.list.setCurrentRow(-1)
        self._filling = False

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()
        self._mark()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self._enter_list()
        elif event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        else:
            super().keyPressEvent(event)

    def _reload(self) -> None:
        model = self._model
        kinds, tokenizer = listed(model.project), model.selection.tokenizer
        if not self.isVisible() or self._asked == (model.tree(), kinds, tokenizer):
            return
        self._asked = (model.tree(), kinds, tokenizer)
        if kinds.keys() != self.summaries.keys():
            # File names stand in until the worker has read the files.
            self._take([self.summaries.get(p) or Summary(p, kind, model.project.label(p)) for p, kind in kinds.items()])
        read = partial(
            model.lanes.background.run, "persona gallery", jobs.summarize_personas, model.tree(), kinds, language()
        )
        count = partial(read, tokenizer, done=self._take, owner=self)

        def name_then_count(found: list[Summary]) -> None:
            self._take(found)
            count()

        if any(summary.tokens is not None for summary in self.summaries.values()):
            count()
        else:
            # Names and faces needn't wait for the vocabulary.
            read(None, done=name_then_count, owner=self)

    def _take(self, found: list[Summary]) -> None:
        if found != list(self.summaries.values()):
            self.summaries = {summary.path: summary for summary in found}
            self._fill()

    def _fill(self) -> None:
        shown = [summary for summary in self.summaries.values() if summary.matches(self.search.text())]
        self._filling = True
        if list(self.items) != [summary.path for summary in shown]:
            self.list.clear()
            kind = "persona"
            for summary in shown:
                if summary.kind != kind:
                    kind = summary.kind
                    title = QListWidgetItem(tr(_GROUPS[kind]), self.list)
                    title.setFlags(Qt.ItemFlag.NoItemFlags)
                QListWidgetItem(self.list).setData(SUMMARY, summary)
            self.set_current(self._current)
        for path, item in self.items.items():
            summary = self.summaries[path]
            item.setData(SUMMARY, summary)
            item.setText(summary.name)
            item.setToolTip(tooltip("\n".join(filter(None, (summary.name, summary.description, path)))))
        self._filling = False
        self.nothing.setVisible(bool(self.summaries) and not shown)
        self._mark()

    def _mark(self) -> None:
        if self.isVisible():
            model = self._model
            used, unsaved = in_use(model.project, model.good), model.documents.edits()
            for path, item in self.items.items():
                state = marks(path in used, path in unsaved)
                item.setData(MARKS, state)
                item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{self.summaries[path].description} {state}")

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and not self._filling and (summary := item.data(SUMMARY)):
            self._current = summary.path
            self.chosen.emit(summary.path)

    def _enter_list(self) -> None:
        if items := self.items:
            self.set_current(self._current if self._current in items else next(iter(items)))
            self.chosen.emit(self._current)
            self.list.setFocus()

    def _open_menu(self, point: QPoint) -> None:
        item = self.list.itemAt(point) or self.list.currentItem()
        if item and (summary := item.data(SUMMARY)):
            menu = context_menu(self)
            self._fill_menu(menu, summary.path)
            menu.popup(self.list.viewport().mapToGlobal(point))
