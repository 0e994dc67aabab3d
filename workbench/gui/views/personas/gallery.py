"""The list of the folder's personas, skills and rules, in groups that fold, with its search box."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from workbench import jobs
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.tiles import TileList, group_heading, tile
from workbench.gui.widgets.buttons import LinkButton, context_menu, on_context_menu
from workbench.gui.widgets.item_list import Entry
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import language, tr
from workbench.model.project import Project
from workbench.personas.gallery_groups import Group, groups_of, told_apart
from workbench.personas.placement import in_use
from workbench.personas.summaries import Summary, unread

_BATCH = 150  # files of folded groups that one job reads


class Gallery(QWidget):
    """`chosen(path)` comes from the user only. `fill_menu(menu, path)` builds an entry's context menu.

    Groups that start folded can hold thousands of files, which are read only once they are opened or searched.
    """

    chosen = Signal(str)

    def __init__(self, model: Model, fill_menu: Callable[[QMenu, str], object]) -> None:
        super().__init__()
        styled(self, surface="window")
        self._model, self._fill_menu = model, fill_menu
        self.summaries: dict[str, Summary] = {}
        self._groups: list[Group] = []
        self._grouped_for: Project | None = None
        self._shelved: dict[str, str] = {}
        self._read: set[str] = set()
        self._toggled: set[str] = set()  # the groups that aren't as they started
        self._current = ""
        self._on_heading = ""  # the key of the heading that the keyboard has reached
        self.search = text_field(tr("Search personas"), hint=tr("Search"), clearable=True)
        self.list = TileList(tr("Personas"))
        self.nothing = Label(tr("Nothing matches. Try fewer words."), "muted", wrap=True)
        self.nothing.setContentsMargins(12, 6, 12, 6)
        self.nothing.hide()
        self.new = LinkButton(tr("+ New"), partial(model.commands.trigger, "persona.new"))
        box = column(self, PaneHeader(tr("Personas"), self.new), self.nothing, self.list)
        box.insertLayout(1, row(None, self.search, margins=(8, 8, 8, 8)))
        self.setMinimumWidth(170)
        self.setFocusProxy(self.list)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list, context=Qt.ShortcutContext.WidgetShortcut)
        delete.activated.connect(self._delete)
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._enter_list)
        self.list.picked.connect(self._choose)
        self.list.toggled.connect(self._toggle)
        on_context_menu(self.list, self._open_menu)
        self._query = LiveQuery(model, self, self._reload, model.project_changed, model.settled, on_show=self._fill)
        self._shelves = LiveQuery(model, self, self._list_shelves, model.project_changed, model.documents.disk_changed)
        model.assembly_changed.connect(self._fill)
        model.documents.state_changed.connect(self._fill)
        self._named = False

    @property
    def items(self) -> dict[str, Entry]:
        """The entries that are listed now, by path."""
        return {entry.key: entry for entry in self.list.entries if entry.subject}

    def name_of(self, path: str) -> str:
        return self.summaries[path].name if path in self.summaries else self._model.project.label(path)

    def set_current(self, path: str) -> None:
        self._current, self._on_heading = path, ""
        holders = [group for group in self._groups if path in group.kinds]
        if holders and not self._is_open(holders[0]):
            self._toggle(holders[0].title)
        self.list.choose(path)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self._enter_list()
        elif event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        else:
            super().keyPressEvent(event)

    # Reading

    def _list_shelves(self) -> None:
        if shelves := self._model.project.shelves:
            self._shelves.run(jobs.shelved_files, self._model.tree(), shelves, done=self._take_shelved)

    def _take_shelved(self, shelved: dict[str, str]) -> None:
        if shelved != self._shelved:
            self._shelved = shelved
            self._regroup()

    def _regroup(self) -> None:
        project, known = self._model.project, self.summaries
        self._groups = groups_of(project, self._shelved)
        kinds = {path: kind for group in self._groups for path, kind in group.kinds.items()}
        self.summaries = {path: known.get(path) or unread(project, path, kind) for path, kind in kinds.items()}
        self._read &= kinds.keys()
        self._fill()

    def _reload(self) -> None:
        model = self._model
        if model.project is not self._grouped_for:
            self._grouped_for = model.project
            self._regroup()
        kinds = {p: k for g in self._groups for p, k in g.kinds.items() if not g.folded or p == self._current}
        # The first time, names and faces don't wait for the vocabulary.
        tokenizer = model.selection.tokenizer if self._named else None
        asked = model.tree(), kinds, language(), tokenizer, model.project.listings
        self._query.run(jobs.summarize_personas, *asked, done=self._take_counted)

    def _take_counted(self, found: list[Summary]) -> None:
        self._take(found)
        if not self._named:
            self._named = True
            self._query.refresh()

    def _read_folded(self) -> None:
        model = self._model
        wanted = (group.kinds.items() for group in self._groups if group.folded and self._is_open(group))
        if kinds := dict(islice((pair for pairs in wanted for pair in pairs if pair[0] not in self._read), _BATCH)):
            asked = model.tree(), kinds, language(), None, model.project.listings
            model.lanes.background.run((self, "folded"), jobs.summarize_personas, *asked, done=self._take, owner=self)

    def _take(self, found: list[Summary]) -> None:
        self.summaries.update({summary.path: summary for summary in found if summary.path in self.summaries})
        self._read.update(summary.path for summary in found)
        self._fill()

    # Showing

    def _is_open(self, group: Group) -> bool:
        return bool(self.search.text().strip()) or group.folded == (group.title in self._toggled)

    def _toggle(self, title: str) -> None:
        self._toggled ^= {title}
        self._fill()

    def _fill(self) -> None:
        if not self.isVisible():
            return
        model, query, entries = self._model, self.search.text(), list[Entry]()
        used, unsaved = in_use(model.project, model.good), model.documents.edits()
        shown = {
            group.title: [each for path in group.kinds if (each := self.summaries[path]).matches(query)]
            for group in self._groups
            if self._is_open(group)
        }
        apart = told_apart(summary for summaries in shown.values() for summary in summaries)
        for group in self._groups:
            summaries = shown.get(group.title)
            if summaries != [] and (len(self._groups) > 1 or group.folded or group.title != tr("Personas")):
                entries.append(group_heading(group.title, len(summaries or group.kinds), summaries is not None))
            for summary in summaries or ():
                path = summary.path
                states = tr("in use") if path in used else "", tr("unsaved") if path in unsaved else ""
                entries.append(tile(summary, " · ".join(filter(None, states)), apart.get(path, "")))
        self.list.show_entries(entries, self._on_heading or self._current)
        self.nothing.setVisible(bool(self.summaries) and not entries)
        self._read_folded()

    def _choose(self, key: str) -> None:
        self._on_heading = "" if key in self.summaries else key
        if not self._on_heading:
            self._current = key
            self.chosen.emit(key)

    def _delete(self) -> None:
        if not self._on_heading:
            self._model.commands.trigger("persona.delete")

    def _enter_list(self) -> None:
        if items := self.items:
            self.set_current(self._current if self._current in items else next(iter(items)))
            self.chosen.emit(self._current)
            self.list.setFocus()

    def _open_menu(self, point: QPoint) -> None:
        item = self.list.itemAt(point) or self.list.currentItem()
        if item and (summary := self.list.entries[self.list.row(item)].subject):
            menu = context_menu(self)
            self._fill_menu(menu, summary.path)
            menu.popup(self.list.viewport().mapToGlobal(point))
