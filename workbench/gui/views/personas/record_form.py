"""A YAML, JSON or TOML file as a form: a card of fields for each agent in it."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from workbench.containers.agent_records import AgentRecord, agents_in
from workbench.containers.encoding import literal_at
from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.field_controls import FieldList, Path
from workbench.gui.views.personas.form_area import FormArea
from workbench.gui.views.personas.form_link import Writer
from workbench.gui.views.personas.header_card import CARD_MARGINS
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.labels import ElidedLabel
from workbench.gui.widgets.styling import column, styled
from workbench.model import choices
from workbench.personas.header_edit import remove_field
from workbench.personas.record_edit import set_record_field


class RecordCard(QWidget):
    def __init__(self, model: Model, agent: AgentRecord) -> None:
        super().__init__()
        styled(self, role="card")
        self.agent = agent
        self.title = ElidedLabel("", "title")
        self.fields = FieldList(lambda: [tool.name for tool in model.good.tools])
        column(self, self.title, self.fields, margins=CARD_MARGINS, gap=6)

    def show_agent(self, agent: AgentRecord) -> None:
        self.agent = agent
        self.title.setText(agent.name)
        self.title.setVisible(bool(agent.keys and agent.name))
        self.fields.show_values(agent.fields)


class RecordForm(FormArea):
    """Stands where a `PersonaForm` would. The preview shows the text that is being edited."""

    counted = Signal(int)
    listing = None

    def __init__(self, model: Model, path: str) -> None:
        super().__init__()
        self._model = model
        self.editing = Writer(model.documents.open(path), self)
        self.cards: list[RecordCard] = []
        self._typing: tuple[object, str] = (None, "")
        self.banner = Banner()
        self.sheet = styled(QWidget(), surface="base")
        self._cards = column(None, gap=10)
        column(self.sheet, self.banner, self._cards, None, margins=(14, 12, 14, 24), gap=10)
        self.show_sheet()
        self.editing.changed.connect(self._refresh)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._preview_focused)
        self._refresh()

    def go_to(self, offset: int) -> None:
        found = literal_at(self.path, self.editing.document.text, offset, offset)
        for card in self.cards if found else ():
            for field in card.agent.fields:
                if found and card.agent.key_of(field) == found[0].key:
                    card.fields.focus((field,))

    def fold_all(self, folded: bool) -> None:
        for card in self.cards:
            card.fields.setHidden(folded and not card.title.isHidden())

    def _refresh(self) -> None:
        """While the source doesn't parse, the last good fields stay in sight."""
        self._typing = (None, "")
        try:
            agents = agents_in(self.path, self.editing.document.text)
        except WorkbenchError as error:
            self.banner.show_message(str(error), "warning")
            for card in self.cards:
                card.setEnabled(False)
            return
        self.banner.hide()
        while len(self.cards) > len(agents):
            self.cards.pop().deleteLater()
        for agent in agents[len(self.cards) :]:
            card = RecordCard(self._model, agent)
            card.fields.changed.connect(partial(self._set, card))
            card.fields.removed.connect(partial(self._remove, card))
            self._cards.addWidget(card)
            self.cards.append(card)
        for card, agent in zip(self.cards, agents, strict=True):
            card.setEnabled(True)
            card.show_agent(agent)

    def _set(self, card: RecordCard, path: Path, value: Any, box: object) -> None:
        # Each key is applied to the text as it was before the first, so quotes that were needed for a moment go.
        if box is None or self._typing[0] is not box:
            self._typing = (box, self.editing.document.text)
        try:
            self.editing.write(set_record_field(self._typing[1], (*card.agent.keys, *path), value, self.path), box)
        except WorkbenchError as error:
            self._model.report(error)
            box = None
        if box is None:
            self._refresh()

    def _remove(self, card: RecordCard, path: Path) -> None:
        with self._model.reporting():
            self.editing.write(remove_field(self.editing.document.text, (*card.agent.keys, *path), self.path))
        self._refresh()

    def _preview_focused(self, _old: QWidget | None, new: QWidget | None) -> None:
        model = self._model
        for card in self.cards if new else ():
            for field in card.agent.texts:
                if card.fields.controls.get((field,)) is new:
                    entry = f"{self.path}#{card.agent.key_of(field)}"
                    model.select(choices.with_picked_entry(model.project, model.chosen, entry))
