"""One section of a persona: its heading, its tokens, its rows and its hints."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from workbench.findings import Finding
from workbench.gui import theme
from workbench.gui.views.personas.card_row import RowWidget
from workbench.gui.views.personas.form_link import Editing
from workbench.gui.views.personas.handles import Grip, Removable
from workbench.gui.views.personas.hints import Hints
from workbench.gui.views.personas.text_box import (
    TextBox,
    alt_direction,
    bracket_direction,
    holds,
    is_alt_delete,
    is_enter,
)
from workbench.gui.widgets.buttons import IconButton, LinkButton, add_item
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import column, row
from workbench.i18n import tr, trn
from workbench.personas import card_edits, row_edits
from workbench.personas.persona import Card, RowKind

_INDENT = 14


class CardWidget(QWidget):
    """It shows whichever card it is given: `shown`, which stands at `index`."""

    row_made = Signal(object)
    fold_changed = Signal()

    def __init__(self, editing: Editing, apply: Callable[[Finding], object], parent: QWidget) -> None:
        super().__init__(parent)
        self._editing, self.index = editing, 0
        self._indent = 0
        self._active = False
        self.folded = False
        self.shown: Card | None = None
        self.rows: list[RowWidget] = []
        top = Removable(tr("Remove this section"), self.remove, self)
        self.grip = Grip(self.fill_menu, top)
        self.title = TextBox(tr("Heading"), top)
        self.title.setStyleSheet("QTextEdit:!focus:!hover { border-color: transparent; }")
        self.title.setPlaceholderText(tr("Heading"))
        self.title.typed.connect(self._type)
        self.title.on_key, self.title.fill_menu = self._on_key, self.fill_menu
        self.opening = Label(tr("Opening text"), "muted")
        self.tokens = Label("", "muted")
        self.tokens.setFixedHeight(self.grip.height())
        self.fold = IconButton("chevron-down", tr("Fold or unfold"), lambda: self.set_folded(not self.folded))
        self.fold.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fold.setFixedSize(20, self.grip.height())
        self.hints = Hints(apply)
        self.add_item = LinkButton(tr("+ Add item"), partial(self._add_row, "item"))
        self.add_text = LinkButton(tr("+ Add text"), partial(self._add_row, "text"), "muted")
        line = row(top, margins=(0, 0, Removable.ROOM, 0), gap=4)
        for widget in (self.grip, self.title, self.opening, self.tokens, self.fold):
            stretches = widget in (self.title, self.opening)
            line.addWidget(widget, int(stretches), Qt.AlignmentFlag(0) if stretches else Qt.AlignmentFlag.AlignTop)
        self._rows = column(None, gap=4)
        adding = row(None, self.add_item, self.add_text, None, margins=(16, 0, 0, 0), gap=10)
        self._body = QWidget(self)
        column(self._body, self._rows, adding, gap=4)
        self._box = column(self, top, self._body, self.hints, gap=4)
        theme.signals.changed.connect(self._restyle)
        self._restyle()

    def show_card(self, index: int, card: Card, depth: int) -> None:
        self.index = index
        for widget in self.rows:
            widget.card = index
        if self.shown is None or self._indent != _INDENT * depth:
            self._indent = _INDENT * depth
            self._box.setContentsMargins(self._indent + 8, 6, 4, 7)
            self.update()
        typed = [self.title.value, *(widget.box.value for widget in self.rows)]
        if card == self.shown and typed == [card.title, *(own.value for own in card.rows)]:
            return
        self.shown = card
        self.title.set_value(card.title)
        self.title.setVisible(card.level > 0)
        self.grip.setVisible(card.level > 0)
        self.opening.setVisible(not card.level)
        while len(self.rows) > len(card.rows):
            gone = self.rows.pop()
            gone.hide()
            gone.deleteLater()
        while len(self.rows) < len(card.rows):
            self.rows.append(RowWidget(self._editing, index, len(self.rows), self._body))
            self._rows.addWidget(self.rows[-1])
            self.row_made.emit(self.rows[-1])
        labels = [f"{'' if own.number is None else own.marker} {own.name}".strip() for own in card.rows if own.name]
        width = min(120, max((self.fontMetrics().horizontalAdvance(label) + 6 for label in labels), default=0))
        for widget, own in zip(self.rows, card.rows, strict=True):
            widget.show_row(own, card.title, width)
            widget.show()

    def show_tokens(self, count: int) -> None:
        self.tokens.setText(trn("{n} token", "{n} tokens", count))

    def set_folded(self, folded: bool) -> None:
        if folded != self.folded:
            self.folded = folded
            if folded and self._body.isAncestorOf(self.window().focusWidget() or self):
                (self if self.title.isHidden() else self.title).setFocus()
            self._body.setHidden(folded)
            self._restyle()
            self.fold_changed.emit()

    def set_active(self, active: bool) -> None:
        if active != self._active:
            self._active = active
            self.update()

    def focus(self, index: int) -> None:
        """Put the cursor at the end of a row, or of the heading for -1."""
        box = self.rows[index].box if 0 <= index < len(self.rows) else self.title
        if box is not self.title or box.isHidden():
            self.set_folded(False)
        if box.isHidden():
            self.add_item.setFocus()
        elif not box.hasFocus():
            box.setFocus()
            box.place(len(box.value))

    def fill_menu(self, menu: QMenu) -> None:
        persona = self._editing.persona
        level = persona.cards[self.index].level
        for title, direction in ((tr("Move up") + "\tAlt+↑", -1), (tr("Move down") + "\tAlt+↓", 1)):
            possible = card_edits.step(persona, self.index, direction) is not None
            add_item(menu, title, partial(self._step, direction), enabled=possible)
        title = tr("Unfold") + "\tCtrl+]" if self.folded else tr("Fold") + "\tCtrl+["
        add_item(menu, title, partial(self.set_folded, not self.folded))
        add_item(menu, tr("Add a section below"), partial(self._add_card, persona.family(self.index).stop, level))
        add_item(menu, tr("Add a subsection"), partial(self._add_card, self.index + 1, level + 1), enabled=level < 6)
        add_item(menu, tr("Remove this section") + "\tAlt+Del", self.remove)

    def move_to(self, before: int) -> None:
        persona, index = card_edits.move_card(self._editing.persona, self.index, before)
        self._editing.rearrange(persona, (index, -1))

    def remove(self) -> None:
        self._editing.rearrange(card_edits.remove_card(self._editing.persona, self.index), (max(self.index - 1, 0), -1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.tint(theme.colour("accent"), 0.6) if self._active else theme.colour("border"))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(self._indent + 0.5, 0.5, -0.5, -0.5), 8, 8)

    def _restyle(self) -> None:
        font = self.font()
        font.setWeight(QFont.Weight.DemiBold)
        self.title.setFont(font)
        self.tokens.setFont(theme.small_font())
        self.fold.setIcon(theme.icon("chevron-right" if self.folded else "chevron-down"))

    def _type(self, title: str) -> None:
        self._editing.type(card_edits.set_title(self._editing.persona, self.index, title), self.title)

    def _step(self, direction: int) -> None:
        if (before := card_edits.step(self._editing.persona, self.index, direction)) is not None:
            self.move_to(before)

    def _add_row(self, kind: RowKind) -> None:
        persona = self._editing.persona
        own = persona.cards[self.index].rows
        # An item joins the card's list, even where prose follows that.
        after_list = max((n + 1 for n, other in enumerate(own) if other.kind == kind == "item"), default=len(own))
        self._editing.rearrange(row_edits.add_row(persona, self.index, after_list, kind=kind), (self.index, after_list))

    def _add_card(self, before: int, level: int) -> None:
        persona, index = card_edits.add_card(self._editing.persona, before, "", level)
        self._editing.rearrange(persona, (index, -1))

    def _on_key(self, event: QKeyEvent) -> bool:
        if direction := alt_direction(event):
            self._step(direction)
        elif direction := bracket_direction(event):
            self.set_folded(direction < 0)
        elif is_alt_delete(event):
            self.remove()
        elif is_enter(event):
            if self.rows:
                self.focus(0)
            else:
                self._add_row("item" if holds(event) else "text")
        else:
            return False
        return True
