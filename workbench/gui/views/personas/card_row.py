"""One row of a card: a list item, a field, prose or code."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from workbench.gui import theme
from workbench.gui.views.personas.form_link import Editing
from workbench.gui.views.personas.handles import Grip, Removable
from workbench.gui.views.personas.text_box import (
    TextBox,
    alt_direction,
    bracket_direction,
    holds,
    is_alt_delete,
    is_enter,
)
from workbench.gui.widgets.buttons import add_item
from workbench.gui.widgets.dialogs import ask_text
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import row
from workbench.i18n import tr
from workbench.personas import row_edits
from workbench.personas.persona import Row
from workbench.personas.persona_parser import parse

_INDENT = 26


class RowWidget(Removable):
    """It stays at its place, `card` and `index`, and shows whichever row is there."""

    def __init__(self, editing: Editing, card: int, index: int, parent: QWidget) -> None:
        super().__init__(tr("Remove"), self.remove, parent)
        self._editing, self.card, self.index = editing, card, index
        self._code = False
        self.grip = Grip(self.fill_menu, self)
        self._label: Label | None = None
        self.box = TextBox(parent=self)
        self.box.typed.connect(self._type)
        self.box.on_key, self.box.on_paste, self.box.fill_menu = self._on_key, self._paste, self.fill_menu
        self._layout = row(self, gap=4)
        for widget in (self.grip, self.box):
            self._layout.addWidget(widget, int(widget is self.box), Qt.AlignmentFlag.AlignTop)

    @property
    def _row(self) -> Row:
        return self._editing.persona.cards[self.card].rows[self.index]

    def show_row(self, shown: Row, title: str, label_width: int) -> None:
        number = "" if shown.number is None else shown.marker.strip()
        label = f"{number} {shown.name}".strip()
        if label and self._label is None:
            self._label = Label("", "muted", wrap=True)
            self._label.setMinimumHeight(self.grip.height())
            self._layout.insertWidget(1, self._label, 0, Qt.AlignmentFlag.AlignTop)
        if self._label:
            self._label.setText(label)
            self._label.setVisible(bool(label))
            self._label.setFixedWidth(label_width if shown.name else self.fontMetrics().horizontalAdvance(number) + 2)
        self._layout.setContentsMargins(_INDENT * min(shown.depth, 6), 0, self.ROOM, 0)
        if self._code != (shown.kind == "code"):
            self._code = shown.kind == "code"
            self.box.setFont(theme.mono_font() if self._code else QApplication.font())
        self.box.setAccessibleName(shown.name or f"{title} {self.index + 1}".strip())
        self.box.set_value(shown.value)

    def fill_menu(self, menu: QMenu) -> None:
        persona = self._editing.persona
        for title, direction in ((tr("Move up") + "\tAlt+↑", -1), (tr("Move down") + "\tAlt+↓", 1)):
            possible = row_edits.step(persona, self.card, self.index, direction) is not None
            add_item(menu, title, partial(self._step, direction), enabled=possible)
        for title, direction in ((tr("Indent") + "\tCtrl+]", 1), (tr("Outdent") + "\tCtrl+[", -1)):
            possible = row_edits.shift_row(persona, self.card, self.index, direction) is not None
            add_item(menu, title, partial(self._shift, direction), enabled=possible)
        add_item(menu, tr("Add an item below"), self._add_below)
        if self._row.kind == "item":
            add_item(menu, tr("Rename the label…") if self._row.name else tr("Give it a label…"), self._ask_label)
        if self._row.name:
            add_item(menu, tr("Remove the label"), partial(self._set_label, ""))
        add_item(menu, tr("Remove") + "\tAlt+Del", self.remove)

    def move_to(self, card: int, before: int) -> None:
        persona, index = row_edits.move_row(self._editing.persona, self.card, self.index, card, before)
        self._editing.rearrange(persona, (card, index))

    def remove(self) -> None:
        persona = row_edits.remove_row(self._editing.persona, self.card, self.index)
        left = len(persona.cards[self.card].rows)
        self._editing.rearrange(persona, (self.card, min(max(self.index - 1, 0), left - 1)))

    def _type(self, value: str) -> None:
        self._editing.type(row_edits.set_row(self._editing.persona, self.card, self.index, value), self.box)

    def _paste(self, start: int, end: int, text: str) -> bool:
        pasted = row_edits.paste_items(self._editing.persona, self.card, self.index, start, end, text)
        if pasted:
            # Headings among the pasted lines become cards.
            self._editing.rearrange(parse(pasted[0].text), (self.card, pasted[1]))
        return pasted is not None

    def _step(self, direction: int) -> None:
        if place := row_edits.step(self._editing.persona, self.card, self.index, direction):
            self.move_to(*place)

    def _shift(self, direction: int) -> None:
        if shifted := row_edits.shift_row(self._editing.persona, self.card, self.index, direction):
            self._editing.rearrange(shifted, (self.card, self.index))

    def _add_below(self) -> None:
        added = row_edits.add_row(self._editing.persona, self.card, self.index + 1)
        self._editing.rearrange(added, (self.card, self.index + 1))

    def _ask_label(self) -> None:
        ask_text(self, tr("Label"), tr("Label"), self._set_label, self._row.name)

    def _set_label(self, name: str) -> None:
        labelled = row_edits.set_label(self._editing.persona, self.card, self.index, name)
        self._editing.rearrange(labelled, (self.card, self.index))

    def _on_key(self, event: QKeyEvent) -> bool:
        empty = not self.box.value and not self._row.name
        childless = len(self._editing.persona.cards[self.card].family(self.index)) == 1
        if direction := alt_direction(event):
            self._step(direction)
        elif direction := bracket_direction(event):
            self._shift(direction)
        elif is_alt_delete(event) or (event.key() == Qt.Key.Key_Backspace and empty and childless):
            # A key that is held down to clear the box mustn't go on to eat the row above.
            if not event.isAutoRepeat():
                self.remove()
        elif is_enter(event) and holds(event) and self._row.kind == "item":
            self._enter()
        else:
            return False
        return True

    def _enter(self) -> None:
        if self.box.offset == 0 and self.box.value:
            self._editing.rearrange(
                row_edits.add_row(self._editing.persona, self.card, self.index), (self.card, self.index)
            )
        elif self.box.value or self._row.name:
            split = row_edits.split_row(self._editing.persona, self.card, self.index, self.box.offset)
            self._editing.rearrange(split, (self.card, self.index + 1))
            if isinstance(following := QApplication.focusWidget(), TextBox):
                following.place(0)
