"""The Tools tab: what is loaded at once, what is deferred, and what was dropped."""

import json

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import add_item, context_menu, on_context_menu
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.labels import Label, tooltip
from workbench.gui.widgets.styling import column, splitter, styled
from workbench.i18n import tr
from workbench.model.assembly import Tool
from workbench.why.answers import Question

_INDEX = Qt.ItemDataRole.UserRole


class ToolsPage(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._tools: tuple[Tool, ...] | None = None
        self.list = styled(QTreeWidget(), role="roomy")
        self.list.setObjectName("tools")
        self.list.setAccessibleName(tr("Tools"))
        self.list.setColumnCount(2)
        self.list.setHeaderHidden(True)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.detail = QPlainTextEdit(readOnly=True)
        self.detail.setAccessibleName(tr("The tool's description and schema"))
        self.detail.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self._split = splitter(self.list, self.detail, vertical=True)
        self.detail.hide()
        hint = tr("List them under tools in a file's header, or in workbench.yaml. Defer(Name) loads one on demand.")
        self._empty = EmptyState(tr("This prompt declares no tools"), hint)
        self._stale = Label(tr("Stale: these are the tools of the last text that rendered."), "error", wrap=True)
        self._stale.setMargin(8)
        column(self, self._stale, self._split, self._empty).setStretchFactor(self._split, 1)

        self.list.currentItemChanged.connect(self._describe)
        self.list.itemActivated.connect(self._open)
        on_context_menu(self.list, self._menu)
        model.assembly_changed.connect(self._refresh)
        theme.signals.changed.connect(self._restyle)
        self._refresh()

    def _restyle(self) -> None:
        self._tools = None
        self._refresh()

    def _refresh(self) -> None:
        good = self._model.good
        tools = (*good.tools, *good.dropped_tools)
        self._stale.setVisible(self._model.stale and bool(tools))
        if tools == self._tools:
            return
        self.list.clear()
        self._tools = tools
        self.detail.setFont(theme.mono_font())
        kept = range(len(good.tools))
        self._add_group(tr("Loaded at the start"), [index for index in kept if not tools[index].deferred])
        self._add_group(tr("Deferred: loaded on demand"), [index for index in kept if tools[index].deferred])
        self._add_group(tr("Dropped"), list(range(len(good.tools), len(tools))))
        self.list.expandAll()
        self._split.setVisible(bool(tools))
        self._empty.setHidden(bool(tools))

    def _add_group(self, title: str, indexes: list[int]) -> None:
        if not indexes or not self._tools:
            return
        group = QTreeWidgetItem(self.list, [f"{title} ({len(indexes)})"])
        group.setFirstColumnSpanned(True)
        font = self.list.font()
        font.setBold(True)
        group.setFont(0, font)
        for index in indexes:
            tool = self._tools[index]
            about = tool.reason or " ".join(tool.description.split())[:200] or self._model.project.label(tool.file)
            item = QTreeWidgetItem(group, [tool.name, about])
            item.setData(0, _INDEX, index)
            item.setForeground(1, theme.colour("muted"))
            item.setToolTip(1, tooltip("\n".join(filter(None, (tool.reason, tool.description, tool.file)))))
            if tool.reason:
                item.setForeground(0, theme.colour("muted"))

    def _current(self) -> Tool | None:
        item = self.list.currentItem()
        index = item.data(0, _INDEX) if item else None
        return self._tools[index] if self._tools and index is not None else None

    def _describe(self) -> None:
        tool = self._current()
        schema = json.dumps(tool.schema, ensure_ascii=False, indent=2, default=str) if tool and tool.schema else ""
        text = "\n\n".join(filter(None, (tool.description if tool else "", schema)))
        self.detail.setPlainText(text)
        self.detail.setVisible(bool(text))

    def _open(self) -> None:
        if (tool := self._current()) and tool.file:
            at = (self._model.tree().text(tool.file) or "").find(tool.name)
            self._model.reveal(tool.file, max(at, 0), at + len(tool.name) if at >= 0 else None)

    def _menu(self, point: QPoint) -> None:
        if tool := self._current():
            menu = context_menu(self)
            add_item(menu, tr("Go to source"), self._open, enabled=bool(tool.file))
            add_item(menu, tr("Why?"), lambda: self._model.show("why", Question(tool.name)))
            menu.popup(self.list.viewport().mapToGlobal(point))
