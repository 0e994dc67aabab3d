"""Choosing one path, or ticking several, in a list that can be searched."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.editing.host_choices import PathChoice
from workbench.gui.widgets.item_list import Entry
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.search_popup import SearchPopup
from workbench.i18n import tr


class PathPopup(SearchPopup):
    """`choices(query)` gives the rows, `chosen()` those with a tick, and `choose(path)` takes a click or Enter."""

    def __init__(
        self,
        below: QWidget,
        about: str,
        choices: Callable[[str], Sequence[PathChoice]],
        chosen: Callable[[], Sequence[str]],
        choose: Callable[[str], object],
        *,
        several: bool = False,
    ) -> None:
        super().__init__(
            below, tr("Search by name or folder"), below.accessibleName(), Label(about, "muted", wrap=True)
        )
        self._choices, self._chosen, self._choose, self._several = choices, chosen, choose, several
        self.search()
        self.place(below)
        self.field.setFocus(Qt.FocusReason.PopupFocusReason)

    def search(self) -> None:
        self._found = self._choices(self.field.text())
        self._show(self._found[0].path if self._found else "")
        self.list.scrollToTop()

    def accept(self) -> None:
        if path := self.list.key:
            self._choose(path)
            if self._several:
                self._show(path)
            else:
                self.close()

    def _show(self, current: str) -> None:
        chosen = self._chosen()
        rows = [
            Entry(path, detail=detail, icon="check" if path in chosen else "", tone="accent", sign=" ", key=path)
            for path, detail in self._found
        ]
        self.show_rows(rows, current)
