"""One file as a form: its header, a card for each heading, and the locked layers that follow it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QLayout, QWidget

from workbench import jobs
from workbench.findings import Finding
from workbench.gui.core.navigation import Highlight
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.deck import Deck
from workbench.gui.views.personas.form_area import FormArea
from workbench.gui.views.personas.form_drag import DropLine
from workbench.gui.views.personas.form_link import Editing
from workbench.gui.views.personas.header_card import HeaderCard
from workbench.gui.views.personas.listing_card import ListingCard
from workbench.gui.views.personas.locked_note import LockedLayers
from workbench.gui.views.personas.text_box import TextBox
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.personas import card_edits
from workbench.personas.experts import listing_of


class PersonaForm(FormArea):
    """Raises `WorkbenchError` for a file that can't be read. `counted` carries the tokens of the whole body."""

    counted = Signal(int)
    editing: Editing

    def __init__(self, model: Model, path: str) -> None:
        super().__init__()
        self._model = model
        self.editing = Editing(model.documents.open(path), self)
        self._deck = Deck(self.editing, self._apply)
        self.cards = self._deck.cards
        self._stops: list[QWidget] = []
        self._counts: list[int] = []
        self._findings: list[Finding] = []
        # The cards are made once the form has its place in the window: moving them there would style each again.
        self._stale = True
        self.sheet = styled(QWidget(), surface="base")
        self.header = HeaderCard(model, self.editing, self._apply)
        self.listing = ListingCard(model, listing) if (listing := listing_of(model.tree(), path)) else None
        self.add_section = LinkButton(tr("+ Add section"), self._add_section)
        self._locked = LockedLayers(model, self.editing.document)
        parts = self.header, self._deck, row(None, self.add_section, None), self._locked, None
        box = column(self.sheet, *parts, margins=(14, 12, 14, 24), gap=10)
        if self.listing:
            box.insertWidget(0, self.listing)
            # An expert's header is part of the plugin's details.
            self.header.hide()
            self.listing.toggled.connect(self._show_notes)
        self._line = DropLine(self, self.sheet, self.cards)
        self.show_sheet()
        self._deck.made.connect(self._line.watch)
        self._deck.dealt.connect(self._show_notes)
        self.verticalScrollBar().valueChanged.connect(self._deck.hurry)
        self._follow = timer(self, 20, self._follow_cursor)
        self.editing.reshaped.connect(self._refresh)
        self.editing.changed.connect(self._notice)
        self.editing.written.connect(self._light_up)
        self.editing.written.connect(self._follow.start)
        model.settled.connect(self._inspect)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focus_moved)
        self.header.refresh()

    @property
    def complete(self) -> bool:
        """A long file's cards are made a few at a time, so that the window stays alive."""
        return self._deck.complete

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._refresh()
        self._inspect()

    # Showing

    def _notice(self) -> None:
        self._stale = True
        if self.isVisible():
            self._refresh()

    def _refresh(self, focus: tuple[int, int] | None = None) -> None:
        self._stale = False
        if focus and self._focused() != focus:
            # A box that is hidden with the focus in it would hand the focus to some other part of the window.
            self.setFocus()
        self.header.refresh()
        self._deck.refresh(focus[0] if focus else 0)
        if focus:
            self._deck.unfold_above(focus[0])
            self.cards[focus[0]].focus(focus[1])
            self._follow.start()

    def order_tabs(self) -> None:
        """Qt's own order is that in which the widgets were made."""
        self._stops = []
        self._mend_tabs()

    def _mend_tabs(self) -> None:
        """Linking two stops takes Qt a walk through all of them, so only the stretch that has changed is linked."""
        stops = [self, *(_tab_stops(self.listing) if self.listing else ()), *_tab_stops(self.header)]
        for card in self.cards:
            stops += [card.title, *(own.box for own in card.rows), card.add_item, card.add_text]
            stops += _tab_stops(card.hints)
        stops += [self.add_section, *_tab_stops(self._locked)]
        old, self._stops = self._stops, stops
        start = _shared(old, stops)
        end = len(stops) - _shared(old[start:][::-1], stops[start:][::-1])
        for one, other in pairwise(stops[max(start - 1, 0) : end]):
            QWidget.setTabOrder(one, other)

    def _show_notes(self) -> None:
        persona = self.editing.persona
        places = [(persona.card_at(f.start) if f.end > f.start else None, f) for f in self._findings]
        self.header.hints.show_findings([finding for card, finding in places if card is None])
        if self.listing:
            self.header.setVisible(
                self.listing.is_open or any(card is None and f.severity != "hint" for card, f in places)
            )
        for widget in self.cards:
            widget.hints.show_findings([finding for card, finding in places if card == widget.index])
        if len(self._counts) == len(persona.cards):
            for widget, count in zip(self.cards, self._counts, strict=False):
                widget.show_tokens(count)
        self._mend_tabs()

    # Following the focus

    def _focused(self) -> tuple[int, int] | None:
        focused = QApplication.focusWidget()
        card = next((card for card in self.cards if focused and card.isAncestorOf(focused)), None)
        return (card.index, next((own.index for own in card.rows if own.box is focused), -1)) if card else None

    def _focus_moved(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is None or new.window() is not self.window() or new is self:
            return
        if old is not None and self.isAncestorOf(old):
            QTimer.singleShot(0, self, lambda: self.editing.settle(self._focused()))
        self._light_up()
        if self.isAncestorOf(new):
            self._follow.start()

    def _light_up(self) -> None:
        place = self._focused()
        for card in self.cards:
            card.set_active(place is not None and card.index == place[0])
        if place and place[0] < len(self.editing.persona.cards):
            self._model.light_up(Highlight(self.path, *self.editing.persona.span(place[0])))

    def _follow_cursor(self) -> None:
        focused = QApplication.focusWidget()
        if focused is not None and self.sheet.isAncestorOf(focused):
            spot = focused.cursorRect().center() if isinstance(focused, TextBox) else focused.rect().center()
            self.ensureVisible(0, focused.mapTo(self.sheet, spot).y(), 0, 48)

    def go_to(self, offset: int) -> None:
        if place := self.editing.persona.row_at(max(0, offset - 1)):
            self._refresh(place)
        elif not self.header.isAncestorOf(QApplication.focusWidget() or self):
            if self.listing:
                self.listing.set_open(True)
            self.setFocus()
            self.ensureWidgetVisible(self.header)

    # Acting

    def fold_all(self, folded: bool) -> None:
        self._deck.fold_all(folded)

    def start_typing(self) -> None:
        """In a new file: at its description, or else in its text."""
        if self.header.isVisible() and ("description",) in self.header.fields.controls:
            self.header.fields.focus(("description",))
        else:
            self._refresh((0, 0))

    def _add_section(self) -> None:
        persona, index = card_edits.add_card(self.editing.persona, len(self.editing.persona.cards), "")
        self.editing.rearrange(persona, (index, -1))

    def _inspect(self) -> None:
        if self.isVisible():
            model, persona = self._model, self.editing.persona
            texts = [persona.body.strip(), *(card.text.strip() for card in persona.cards)]
            key, tokenizer = ("persona tokens", id(self)), model.selection.tokenizer
            self._review("persona hints", self._take_findings)
            model.lanes.background.run(key, jobs.count_each, texts, tokenizer, done=self._take_counts, owner=self)

    def _review(self, key: str, done: Callable[[list[Finding]], object]) -> None:
        model = self._model
        arguments = model.tree(), model.selection, self.path, model.folder.name
        # A folder that can't be discovered is reported by the preview.
        model.lanes.background.run(
            (key, id(self)), jobs.review_persona, *arguments, done=done, failed=lambda _: None, owner=self
        )

    def _take_counts(self, counts: list[int]) -> None:
        self._counts = counts[1:]
        self._show_notes()
        self.counted.emit(counts[0])

    def _take_findings(self, findings: list[Finding]) -> None:
        self._findings = findings
        self._show_notes()

    def _apply(self, wanted: Finding) -> None:
        """The text may have changed since the hint was made, so its fix is worked out afresh."""
        self._review("persona fix", partial(self._fix, wanted, self._model.tree()))

    def _fix(self, wanted: Finding, tree: object, findings: list[Finding]) -> None:
        if tree is not self._model.tree():
            self._apply(wanted)
            return
        alike = [f for f in findings if f.rule == wanted.rule and f.fix]
        found = next((f for f in alike if f.message == wanted.message), alike[0] if alike else None)
        if found is None or found.fix is None:
            return
        edit = found.fix.edits[0]
        self._take_findings([finding for finding in findings if finding is not found])
        if edit.file == MANIFEST:
            self._model.edit_manifest(lambda text: text[: edit.start] + edit.text + text[edit.end :])
            return
        with self._model.reporting():
            self._model.documents.apply(found.fix.edits)
        self.go_to(edit.start + len(edit.text.rstrip("\n# ")))


def _shared(one: Sequence[QWidget], other: Sequence[QWidget]) -> int:
    """How many stops both begin with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (mine, theirs) in pairs if mine is not theirs), min(len(one), len(other)))


def _tab_stops(holder: QWidget | QLayout) -> Iterator[QWidget]:
    layout = holder.layout()
    for item in filter(None, map(layout.itemAt, range(layout.count())) if layout else ()):
        widget = item.widget()
        if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        elif inner := widget.layout() if widget else item.layout():
            yield from _tab_stops(inner)
