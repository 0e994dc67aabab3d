"""The Slots panel: a control for each value that the prompt takes."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QScrollArea, QSizePolicy, QWidget

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.views.compose.slot_row import SlotRow
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import clear, column, row, show_all, styled, tab_after
from workbench.gui.widgets.tabbed_pane import PaneHeader
from workbench.i18n import tr, trn
from workbench.model.slot_states import SlotState, grouped, slot_states

FIRST_ROWS = 60


class SlotsPanel(QWidget):
    """Rows are built again only when the list of slots changes, so typing in one is never interrupted."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.rows: dict[str, SlotRow] = {}
        self._groups: dict[str, tuple[LinkButton, Label]] = {}
        self._open: set[str] = set()
        self._shape: object = None
        self._most = FIRST_ROWS
        self.follows: QWidget | None = None  # in the Tab order
        self.setObjectName("slots")
        styled(self, surface="window")
        self.summary = Label("", "muted")
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body = QWidget()
        body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._box = column(body, margins=(12, 5, 4, 5), gap=3)
        self._scroll.setWidget(body)
        column(self, PaneHeader(tr("Slots"), self.summary), self._scroll)
        model.assembly_changed.connect(self._refresh)
        theme.signals.changed.connect(self._refresh)

    def focus_first(self) -> None:
        """The first slot with a sample value, or else the first slot."""
        states = self._states()
        for state in sorted(states, key=lambda state: state.origin != "sample")[:1]:
            self._focus(state.slot.name)

    def fill(self, name: str) -> None:
        """Put the cursor in a slot's field, or open the editor of a value that needs more room."""
        if (slot_row := self._focus(name)) and isinstance(slot_row.control, QPushButton):
            slot_row.control.click()

    def _focus(self, name: str) -> SlotRow | None:
        groups, group = list(grouped(self._states())), name.partition(".")[0]
        if group in groups[self._most :]:
            self._most = len(groups)
        self._open.add(group)
        self._refresh()
        if slot_row := self.rows.get(name):
            slot_row.control.setFocus(Qt.FocusReason.TabFocusReason)
            self._scroll.ensureWidgetVisible(slot_row)
        return slot_row

    def _states(self) -> list[SlotState]:
        model = self._model
        broken = model.assembly.error and (model.assembly.error.rule == "syntax" or not model.assembly.values)
        same_entry = model.assembly.entry in ("", model.good.entry)
        return slot_states(model.project, model.selection, model.good if broken and same_entry else model.assembly)

    def _refresh(self) -> None:
        states = self._states()
        groups = grouped(states)
        shape = [state.slot.name for state in states], frozenset(self._open), self._most, self._model.ready
        if shape != self._shape:
            self._shape = shape
            self._build(groups)
        for state in states:
            if slot_row := self.rows.get(state.slot.name):
                slot_row.show_state(state)
        for name, (button, label) in self._groups.items():
            button.setIcon(theme.icon("chevron-down" if name in self._open else "chevron-right"))
            label.setText(_describe(groups[name]))
        filled = tr("{filled} of {total} filled", filled=sum(state.filled for state in states), total=len(states))
        self.summary.setText(" · ".join(filter(None, (filled if states else "", _count_samples(states)))))

    def _build(self, groups: dict[str, list[SlotState]]) -> None:
        refocus = next((name for name, (button, _) in self._groups.items() if button.hasFocus()), "")
        clear(self._box)
        self.rows, self._groups = {}, {}
        for name, members in list(groups.items())[: self._most]:
            if len(members) > 1:
                self._add_group(name)
            for state in members if len(members) == 1 or name in self._open else ():
                self.rows[state.slot.name] = SlotRow(self._model, state, nested=len(members) > 1)
                self._box.addWidget(self.rows[state.slot.name])
        if len(groups) > self._most:
            self._box.addWidget(
                LinkButton(tr("Show all {count}", count=len(groups)), partial(self._show_all, len(groups)))
            )
        if not groups and self._model.ready:
            self._box.addWidget(Label(tr("This prompt takes no values."), "muted", wrap=True))
        self._box.addStretch(1)
        show_all(self._box)
        if self.follows:
            tab_after(self.follows, self)
        if refocus in self._groups:
            self._groups[refocus][0].setFocus()

    def _add_group(self, name: str) -> None:
        button, label = LinkButton(name, partial(self._toggle, name), "plain"), Label("", "muted")
        self._groups[name] = button, label
        self._box.addLayout(row(None, button, None, label, margins=(0, 2, 28, 2)))

    def _toggle(self, name: str) -> None:
        self._open ^= {name}
        self._refresh()

    def _show_all(self, count: int) -> None:
        self._most = count
        self._refresh()


def _count_samples(states: list[SlotState]) -> str:
    samples = sum(state.origin == "sample" for state in states)
    return trn("{n} sample", "{n} samples", samples) if samples else ""


def _describe(states: list[SlotState]) -> str:
    if all(state.control == "switch" for state in states):
        return tr("{on} of {total} on", on=sum(state.is_on for state in states), total=len(states))
    return _count_samples(states) or trn("{n} value", "{n} values", len(states))
