"""The column of a form's cards, kept in step with the persona while making as few widgets as it can."""

import time
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from workbench.findings import Finding
from workbench.gui.views.personas.card import CardWidget
from workbench.gui.views.personas.form_link import Editing
from workbench.gui.widgets.styling import column
from workbench.gui.widgets.timers import timer
from workbench.personas import card_edits

_FIRST_ROWS = 24
_SLICE_SECONDS = 0.03
_PAUSE_MS = 300


class Deck(QWidget):
    """The first screenful is made at once. The rest follows a few cards at a time, whenever the user pauses.

    `made` carries each new card or row, and `dealt` follows each pass.
    """

    made = Signal(object)
    dealt = Signal()

    def __init__(self, editing: Editing, apply: Callable[[Finding], object]) -> None:
        super().__init__()
        self._editing, self._apply = editing, apply
        self.cards: list[CardWidget] = []
        self._folding_all = False
        self._box = column(self, gap=10)
        self._more = timer(self, 0, self._go_on)
        self._more.start(0)
        editing.written.connect(self._give_way)

    @property
    def complete(self) -> bool:
        return not self._more.isActive()

    def refresh(self, at_least: int = 0) -> None:
        """Bring the cards up to date, and make all up to the one numbered `at_least`."""
        wanted = self._editing.persona.cards
        places = card_edits.reused([widget.shown for widget in self.cards], wanted)
        for index in set(range(len(self.cards))).difference(places):
            self.cards[index].hide()
            self._box.removeWidget(self.cards[index])
            self.cards[index].deleteLater()
        self.cards[:] = [self._new_card() if place is None else self.cards[place] for place in places]
        for index in range(len(self.cards)):
            self._show(index)
        self._extend(
            lambda: len(self.cards) <= at_least or sum(len(card.rows) + 2 for card in self.cards) < _FIRST_ROWS,
            _PAUSE_MS,
        )

    def fold_all(self, folded: bool) -> None:
        """A card with subsections stays open, so that every heading is in view."""
        self._folding_all = folded
        for card in self.cards:
            with QSignalBlocker(card):
                card.set_folded(folded and not self._has_subsections(card.index))
        self._hide_subsections()

    def unfold_above(self, index: int) -> None:
        """Bring a card into view that lies in a folded section."""
        for card in self.cards[:index]:
            if card.folded and index in self._editing.persona.family(card.index):
                card.set_folded(False)

    def _has_subsections(self, index: int) -> bool:
        return len(self._editing.persona.family(index)) > 1

    def _hide_subsections(self) -> None:
        persona = self._editing.persona
        inside = {index for card in self.cards if card.folded for index in persona.family(card.index)[1:]}
        for card in self.cards:
            if card.isHidden() != (card.index in inside):
                card.setHidden(card.index in inside)

    def hurry(self) -> None:
        """The user is on the way to the cards that are still missing."""
        if not self.complete:
            self._more.start(0)

    def _give_way(self) -> None:
        if not self.complete:
            self._more.start(_PAUSE_MS)

    def _go_on(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        self._extend(lambda: time.monotonic() < deadline, 0)

    def _extend(self, go_on: Callable[[], bool], pause: int) -> None:
        self._more.stop()
        while len(self.cards) < len(self._editing.persona.cards):
            if not go_on():
                self._more.start(pause)
                break
            self.cards.append(self._new_card())
            self._show(len(self.cards) - 1)
            self.cards[-1].set_folded(self._folding_all and not self._has_subsections(len(self.cards) - 1))
        self._hide_subsections()
        self.dealt.emit()

    def _new_card(self) -> CardWidget:
        widget = CardWidget(self._editing, self._apply, self)
        widget.row_made.connect(self.made)
        widget.fold_changed.connect(self._hide_subsections)
        self.made.emit(widget)
        return widget

    def _show(self, index: int) -> None:
        persona, widget = self._editing.persona, self.cards[index]
        card = persona.cards[index]
        widget.show_card(index, card, min(3, max(0, card.level - card_edits.section_level(persona))))
        if self._box.indexOf(widget) != index:
            self._box.removeWidget(widget)
            self._box.insertWidget(index, widget)
            # Showing lays the whole form out, so a new card is filled first.
            widget.show()
