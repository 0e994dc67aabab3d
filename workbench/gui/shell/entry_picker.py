"""Choosing the entry from a list that can be searched, and that shows each one's tokens."""

import posixpath
from collections.abc import Iterator

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QWidget

from workbench import jobs
from workbench.editing.entry_search import group_entries
from workbench.errors import WorkbenchError
from workbench.files.entry_names import split_entry
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.window_model import Model
from workbench.gui.services import prompt_marks
from workbench.gui.shell import pickers
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.search_popup import SearchPopup
from workbench.gui.widgets.styling import row
from workbench.i18n import tr, trn
from workbench.model import choices

_BATCH = 16  # entries counted by one job, so that other work slips in between


class EntryPicker(pickers.Picker):
    """Looks like the other pickers, but opens an `EntryPopup` in place of a menu."""

    def __init__(self, model: Model) -> None:
        super().__init__(model, tr("Entry"), pickers.entry_options)
        self.use_popup(self.open_list)

    def fitted(self, title: str, letters: int) -> str:
        """A string's name has two parts. Cutting across both leaves neither readable, so its key stays."""
        key = split_entry(title)[1]
        if not key:
            return super().fitted(title, letters)
        whole = super().fitted(title, letters * 3 // 2)
        return title if whole == title else super().fitted(key, letters * 3 // 2)

    def open_list(self) -> None:
        if self._model.project.entries:
            EntryPopup(self._model, self).show()


class EntryPopup(SearchPopup):
    def __init__(self, model: Model, below: QWidget) -> None:
        footer = row(None)
        super().__init__(below, tr("Search entries"), tr("Entries"), footer)
        self._model = model
        self._tokens: dict[str, int | None] = {}
        self._summary = Label("", "muted")
        self.mark = LinkButton("", self._toggle_mark)
        footer.addLayout(row(None, self._summary, None, self.mark))

        self._counting = LiveQuery(model, self, self._count, self.list.verticalScrollBar().valueChanged)
        self.mark.installEventFilter(self)
        self.list.currentRowChanged.connect(self._show_mark)
        model.project_changed.connect(self._show_project)
        self._show(pickers.current_entry(model))
        self.place(below)
        self.list.scrollToItem(self.list.currentItem(), EntryList.ScrollHint.PositionAtCenter)
        self.field.setFocus()

    def enter(self, focused: QObject) -> None:
        if focused is self.mark:
            self._toggle_mark()
        else:
            self.accept()

    def _rows(self) -> Iterator[Entry]:
        model, current = self._model, pickers.current_entry(self._model)
        for group in group_entries(model.project, pickers.offered_entries(model), self.field.text()):
            place = group.place.removesuffix("#") or f"{model.folder.name}/"
            title = tr("Likely main prompts") if group.are_contenders else place
            yield Entry(title, "" if group.are_prompts else tr("not prompts"), heading=True, dim=not group.are_prompts)
            for path in group.paths:
                file, key = split_entry(path)
                name = model.project.label(path) if path in model.project.stacks else path.removeprefix(group.place)
                yield Entry(
                    key or posixpath.basename(file) if group.are_contenders else name,
                    self._figure(path),
                    detail=file if group.are_contenders else "",
                    icon="check" if path == current else "",
                    tone="accent",
                    sign=" ",
                    dim=not group.are_prompts,
                    key=path,
                    tip=path,
                )

    def _figure(self, path: str) -> str:
        if path not in self._tokens:
            return ""
        count = self._tokens[path]
        return tr("doesn't render") if count is None else trn("{n} token", "{n} tokens", count)

    def _show(self, key: str) -> None:
        """With the row of `key` as the current one, or else the first."""
        rows, project = list(self._rows()), self._model.project
        keys = [entry.key for entry in rows if entry.key]
        self.show_rows(rows, key if key in keys else next(iter(keys), ""))
        self._summary.setText(trn("{n} prompt", "{n} prompts", len(project.prompts)))
        self._show_mark()
        self._counting.refresh()

    def search(self) -> None:
        self._show("")
        self.list.scrollToTop()

    def _show_project(self) -> None:
        self._show(self._path)
        self.list.scrollToItem(self.list.currentItem())

    @property
    def _path(self) -> str:
        return self.list.entries[self.list.currentRow()].key if self.list.currentRow() >= 0 else ""

    def _show_mark(self) -> None:
        self.mark.set_text(prompt_marks.title(self._model, self._path))
        self.mark.setVisible(prompt_marks.can_toggle(self._model, self._path))

    def _toggle_mark(self) -> None:
        prompt_marks.toggle(self._model, self._path)

    def _count(self) -> None:
        """The rows in view come first."""
        top, rows = max(0, self.list.indexAt(QPoint(1, 1)).row()), self.list.entries
        paths = [entry.key for entry in (*rows[top:], *rows[:top]) if entry.key and entry.key not in self._tokens]
        if batch := tuple(paths[:_BATCH]):
            model = self._model
            self._counting.run(
                jobs.count_entries, model.tree(), model.chosen, batch, done=self._take, failed=self._fail
            )

    def _take(self, tokens: dict[str, int | None]) -> None:
        self._tokens |= tokens
        self._show(self._path)

    def _fail(self, error: WorkbenchError) -> None:
        self._summary.setText(error.cause)

    def accept(self) -> None:
        if path := self._path:
            self.close()
            self._model.select(choices.with_picked_entry(self._model.project, self._model.chosen, path))
