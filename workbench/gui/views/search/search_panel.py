"""The Search tab: finding and replacing across the folder, unsaved edits included."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem, QWidget

from workbench import jobs
from workbench.editing.text_search import MOST_HITS, Hit
from workbench.errors import WorkbenchError
from workbench.findings import TextEdit
from workbench.gui import theme
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.source_view import visible_source
from workbench.gui.services.layout import Layout
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import ask
from workbench.gui.widgets.item_list import Index
from workbench.gui.widgets.labels import Label, tooltip
from workbench.gui.widgets.query_fields import QueryFields
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr, trn

_PLACE = Qt.ItemDataRole.UserRole
_PAUSE_MS = 200


class SearchPanel(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.hits: dict[str, list[Hit]] = {}
        self._fresh = True  # the next batch replaces the results
        self._query = LiveQuery(model, self, self._search, model.settled)
        self.fields = QueryFields(tr("Search the folder"))
        self.replace_button = Button(tr("Replace all"), self._confirm)
        self.summary = Label("", "muted", wrap=True)
        self.results = styled(QTreeWidget(), surface="window")
        self.results.setAccessibleName(tr("Search results"))
        self.results.setHeaderHidden(True)
        self.results.setUniformRowHeights(True)
        self.results.setIndentation(12)
        self.results.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.results.setItemDelegate(_HitPainter(self))
        replacing = row(None, self.fields.replacement, self.replace_button, gap=4)
        top = column(None, self.fields, replacing, self.summary, margins=(10, 8, 10, 6), gap=5)
        column(self, self.results).insertLayout(0, top)
        self.setFocusProxy(self.fields.field)
        self._pause = timer(self, _PAUSE_MS, self._query.refresh)
        self.fields.changed.connect(self._search_soon)
        self.fields.field.returnPressed.connect(self._enter_results)
        self.results.currentItemChanged.connect(lambda item: self._reveal(item, focus=False))
        self.results.itemClicked.connect(lambda item: self._reveal(item, focus=False))
        self.results.itemActivated.connect(lambda item: self._reveal(item, focus=True))
        model.tree_changed.connect(self._outdate)
        model.service(Layout).changed.connect(self._search_soon)
        model.commands.bind("edit.search", self._begin)
        self._finish()

    def hit_at(self, index: Index) -> Hit | None:
        return self.hits[index.data(_PLACE)][index.row()] if index.parent().isValid() else None

    @property
    def _skips_tags(self) -> bool:
        return self._model.service(Layout).current == "prompt"

    def _begin(self) -> None:
        view = visible_source(self._model)
        self.fields.begin(view.editor.selected_text() if view else "")

    def _outdate(self) -> None:
        self._fresh = True
        self._query.cancel()
        self.replace_button.setEnabled(False)

    def _search_soon(self) -> None:
        self._outdate()
        self._pause.start()

    def _search(self) -> None:
        model, query = self._model, self.fields.query()
        if query.text:
            first = tuple(model.project.files)
            asked = model.tree(), query, first, model.project if self._skips_tags else None
            self._query.stream(jobs.search_tree, *asked, item=self._take, done=self._finish, failed=self._fail)
        else:
            self._take([])
            self._finish()

    def _take(self, batch: list[tuple[str, list[Hit]]]) -> None:
        """The old results stay until the first new ones come, so the list doesn't flicker."""
        top = self.results.verticalScrollBar().value()
        if self._fresh:
            self._fresh = False
            self.results.clear()
            self.hits = {}
        for path, hits in batch:
            self.hits[path] = hits
            group = QTreeWidgetItem(self.results, [f"{self._model.project.label(path)}  ({len(hits):,})"])
            group.setToolTip(0, tooltip(path))
            group.setIcon(0, theme.icon("file"))
            for hit in hits:
                QTreeWidgetItem(group, [f"{hit.line}: {hit.before}{hit.text}{hit.after}"]).setData(0, _PLACE, path)
            group.setExpanded(True)
        self.results.doItemsLayout()
        self.results.verticalScrollBar().setValue(top)
        self._say(tr("Searching…"))

    def _finish(self) -> None:
        count = sum(map(len, self.hits.values()))
        self.replace_button.setEnabled(0 < count < MOST_HITS)
        if count >= MOST_HITS:
            self._say(tr("Only the first {count} matches are shown. Narrow the search.", count=f"{count:,}"))
        elif count:
            self._say(self._extent(self.hits))
        elif self.fields.field.text() and self._skips_tags:
            self._say(tr("No matches. Ignored files aren't searched, nor are tags while only the prompt is shown."))
        elif self.fields.field.text():
            self._say(tr("No matches. Ignored files aren't searched."))
        else:
            self._say(tr("Type to search every file, unsaved edits included."))

    def _fail(self, error: WorkbenchError) -> None:
        self._take([])
        self._say(str(error), "error")

    def _say(self, text: str, tone: str = "muted") -> None:
        self.summary.setText(text)
        self.summary.set_tone(tone)

    def _extent(self, hits: dict[str, list[Hit]]) -> str:
        matches = trn("{n} match", "{n} matches", sum(map(len, hits.values())))
        return trn("{matches} in {n} file", "{matches} in {n} files", len(hits), matches=matches)

    def _enter_results(self) -> None:
        if (group := self.results.topLevelItem(0)) and (first := group.child(0)):
            self.results.setCurrentItem(first)
            self.results.setFocus()

    def _reveal(self, item: QTreeWidgetItem | None, *, focus: bool) -> None:
        if item and (hit := self.hit_at(self.results.indexFromItem(item))):
            self._model.reveal(item.data(0, _PLACE), hit.match.start, hit.match.end, focus=focus)

    def _confirm(self) -> None:
        model, tree = self._model, self._model.tree()
        free = {path: hits for path, hits in self.hits.items() if not model.is_locked(path)}
        texts = {path: tree.text(path) for path in free}
        question = tr("Replace {extent}? The files stay unsaved, and each can be undone.", extent=self._extent(free))
        if locked := sorted(self.hits.keys() - free.keys()):
            question += "\n\n" + tr("Locked files stay as they are: {files}", files=", ".join(locked[:5]))

        def replace() -> None:
            with model.reporting():
                if any(model.documents.open(path).text != text for path, text in texts.items()):
                    raise WorkbenchError(
                        tr("The file has just changed again."), tr("Look at it once more, then choose.")
                    )
                model.documents.apply(TextEdit(path, *hit.match) for path, hits in free.items() for hit in hits)

        ask(self, tr("Replace all"), question, [(tr("Replace"), replace)] if free else [])


class _HitPainter(QStyledItemDelegate):
    """Draws a line number, then the line with its match marked."""

    def __init__(self, panel: SearchPanel) -> None:
        super().__init__(panel)
        self._panel = panel

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.parent().isValid():
            option.text = " "

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if hit := self._panel.hit_at(index):
            area = option.rect.adjusted(2, 0, 0, 0)
            for text, ink in ((f"{hit.line}  ", "muted"), (hit.before, "text"), (hit.text, ""), (hit.after, "text")):
                width = option.fontMetrics.horizontalAdvance(text)
                if not ink:
                    painter.fillRect(area.x(), area.y() + 1, width, area.height() - 2, theme.colour("match_bg"))
                painter.setPen(theme.colour(ink or "text"))
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
                area.setLeft(area.left() + width)
