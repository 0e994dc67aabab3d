"""The instruction stack as a tree."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem

from workbench.gui.core.features import all_features
from workbench.gui.core.navigation import Highlight
from workbench.gui.core.window_model import Model
from workbench.gui.views.compose.layer_drag import LayerDropLine
from workbench.gui.views.compose.layer_rows import DETAIL, KEY, LayerDelegate, RowItem
from workbench.gui.widgets.buttons import add_item, context_menu, on_context_menu
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr, trn
from workbench.model.assembly import Layer
from workbench.model.layer_outline import Row, outline, start_of_string
from workbench.why.answers import Question

_UNCOUNTED = ("boundary", "built_in")
_OFFSET = Layer._fields.index("offset")  # `conditions` follows it


class LayerTree(QTreeWidget):
    """Selecting a row opens its file and lights up its output; Enter goes on into the editor."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._basis: object = None
        self._selection = model.good_selection
        self._wanted = ""
        self._outline: tuple[Row, ...] = ()
        self.rows: dict[str, tuple[Row, RowItem]] = {}
        self._items: list[RowItem] = []
        self._expanded: dict[str, bool] = {}
        self._tokens: dict[str, int] = {}
        self.setObjectName("layers")
        self.setAccessibleName(tr("Layers"))
        styled(self, surface="window")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        self.setMouseTracking(True)
        self.setExpandsOnDoubleClick(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(LayerDelegate(model, self))
        LayerDropLine(model, self)

        self.currentItemChanged.connect(self._go)
        self.itemClicked.connect(self._clicked)
        self.itemDoubleClicked.connect(self._enter)
        self.itemExpanded.connect(self._note_expansion)
        self.itemCollapsed.connect(self._note_expansion)
        on_context_menu(self, self._open_menu)
        model.rendered.connect(self._follow_toggle)
        model.assembly_changed.connect(self._refresh)
        model.assembly_changed.connect(self._take_wanted)
        model.layer_requested.connect(self._want)
        model.counts_changed.connect(self._count)
        model.cursor_changed.connect(self._follow_editor)

    # Showing

    def _follow_toggle(self) -> None:
        """After a toggle the tree is part of the answer, and is painted with the preview."""
        if self._selection != self._model.good_selection and self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        model, good = self._model, self._model.good
        self._selection = model.good_selection
        # Typing prose moves the layers' offsets, and nothing else that the rows show.
        layers = [layer[:_OFFSET] + layer[_OFFSET + 2 :] for layer in good.layers]
        basis = layers, model.project, model.stale, good.tools, good.reads, good.caps
        if basis == self._basis:
            return
        self._basis = basis
        rows = outline(model.project, good)
        if rows != self._outline:
            self._outline = rows
            current, scroll = self._current_row(), self.verticalScrollBar().value()
            with QSignalBlocker(self):
                self.selectionModel().clear()
                # With a layout pending, Qt doesn't work out what to repaint for each change.
                self.scheduleDelayedItemsLayout()
                self.rows, folds = {}, list[RowItem]()
                self._show_rows(self.invisibleRootItem(), self._items, rows, 0, folds)
                for item in folds:
                    item.setExpanded(self._expanded.get(item.row.key, item.row.starts_open))
                self._write_details()
                if current and current.key in self.rows:
                    self._select(self.rows[current.key][1])
            self._publish_current()
            self._follow_editor()
            self.executeDelayedItemsLayout()
            self.verticalScrollBar().setValue(scroll)
        self.viewport().update()

    def _show_rows(
        self, parent: QTreeWidgetItem, items: list[RowItem], rows: Sequence[Row], depth: int, folds: list[RowItem]
    ) -> None:
        """Items are reused, since a toggle seldom changes the tree's shape."""
        while len(items) > len(rows):
            parent.removeChild(items.pop())
        items += [RowItem(parent, depth) for _ in rows[len(items) :]]
        names = [row.label.rpartition("/")[2] for row in rows]
        uses = Counter(names)
        for item, row, name in zip(items, rows, names, strict=True):
            item.show_row(row, twin=uses[name] > 1)
            self.rows[row.key] = row, item
            if row.children or item.items:
                folds.append(item)
                self._show_rows(item, item.items, row.children, depth + 1, folds)

    def _count(self) -> None:
        if counts := self._model.counts:
            self._tokens = {layer.id: n for layer, n in zip(self._model.counted.layers, counts.layers, strict=True)}
            self._write_details()

    def _write_details(self) -> None:
        for key, (row, item) in self.rows.items():
            parts, tokens = list(row.tags), self._tokens.get(key)
            if row.included and row.tools:
                parts.append(trn("{n} tool", "{n} tools", row.tools))
            if row.included and tokens is not None and row.kind not in _UNCOUNTED and (tokens or not row.tools):
                parts.append(f"{tokens:,}")
            if (detail := " · ".join(parts)) != item.detail:
                item.detail = detail
                item.setData(0, DETAIL, detail)

    def _note_expansion(self, item: QTreeWidgetItem) -> None:
        self._expanded[item.data(0, KEY)] = item.isExpanded()

    def _select(self, item: QTreeWidgetItem) -> None:
        """Without scrolling, which would also open the folds above it."""
        self.setAutoScroll(False)
        self.setCurrentItem(item)
        self.setAutoScroll(True)
        self._publish_current()

    def _publish_current(self) -> None:
        row = self._current_row()
        self._model.current_layer = row.key if row and row.kind not in ("fold", "unused") else ""

    def _want(self, id: str) -> None:
        self._wanted = id
        self._take_wanted()

    def _take_wanted(self) -> None:
        if self._wanted and not self._model.rendering:
            if self._wanted in self.rows:
                with QSignalBlocker(self):
                    self.setCurrentItem(self.rows[self._wanted][1])
                self._publish_current()
            self._wanted = ""

    def _follow_editor(self) -> None:
        file, current = self._model.cursor[0], self._current_row()
        if not file or (current and (file == current.file or self.hasFocus())):
            return
        if current and not current.file and (layer := self._layer(current)) and layer.origin == file:
            return
        if found := [pair for pair in self.rows.values() if pair[0].file == file]:
            with QSignalBlocker(self):
                self._select(max(found, key=lambda pair: pair[0].included)[1])

    # Acting

    def _current_row(self) -> Row | None:
        item = self.currentItem()
        return self.rows[item.data(0, KEY)][0] if item else None

    def _layer(self, row: Row) -> Layer | None:
        return next((layer for layer in self._model.good.layers if layer.id == row.key), None)

    def _open(self, row: Row, *, focus: bool) -> None:
        layer = self._layer(row)
        start = start_of_string(self._model.good, layer) if layer else None
        is_unplaced = layer and layer.key and layer.origin and start is None
        if row.file and self._model.tree().exists(row.file) and not is_unplaced:
            self._model.reveal(row.file, start, focus=focus)
        elif layer and layer.origin:
            self._model.reveal(layer.origin, layer.offset, focus=focus)
        if layer:
            self._model.light_up(Highlight(layer=layer.id))

    def _go(self) -> None:
        self._publish_current()
        if row := self._current_row():
            self._open(row, focus=False)

    def _clicked(self, item: QTreeWidgetItem) -> None:
        if self.rows[item.data(0, KEY)][0].kind == "fold":
            item.setExpanded(not item.isExpanded())
        self._go()

    def _enter(self) -> None:
        if row := self._current_row():
            self._open(row, focus=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if item and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._clicked(item)
            self._enter()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        item = self.itemAt(point)
        on_chevron = (
            isinstance(item, RowItem) and item.items and item.chevron_area(self.visualItemRect(item)).contains(point)
        )
        if item and on_chevron and event.button() == Qt.MouseButton.LeftButton:
            item.setExpanded(not item.isExpanded())
        else:
            super().mousePressEvent(event)

    def _open_menu(self, point: QPoint) -> None:
        item = self.itemAt(point)
        menu = self.menu_for(self.rows[item.data(0, KEY)][0] if item else None)
        menu.popup(self.viewport().mapToGlobal(point))

    def menu_for(self, row: Row | None) -> QMenu:
        model, menu = self._model, context_menu(self)
        layer = self._layer(row) if row else None
        if row and row.kind != "fold":
            if not layer:
                add_item(menu, tr("Why is it out?"), lambda: model.show("why", Question(row.file)))
            if row.file:
                add_item(menu, tr("Open"), lambda: self._open(row, focus=True))
            if layer and layer.origin:
                add_item(menu, tr("Go to what brings it in"), lambda: model.reveal(layer.origin, layer.offset))
        for actions in all_features().layer_actions:
            menu.addSeparator()
            for action in actions(model, layer):
                add_item(menu, action.title, action.run, enabled=action.enabled)
        menu.addSeparator()
        add_item(menu, tr("Expand all"), lambda: self._expand_all(True))
        add_item(menu, tr("Collapse all"), lambda: self._expand_all(False))
        return menu

    def _expand_all(self, expanded: bool) -> None:
        for _, item in self.rows.values():
            item.setExpanded(expanded)
