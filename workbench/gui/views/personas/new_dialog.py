"""The dialog that makes a persona from a starter."""

from collections.abc import Callable

from workbench.files.headers import body_start
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.tiles import TileList, tile
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import text_area
from workbench.gui.widgets.labels import ElidedLabel, Label
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import row
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import LANGUAGES, language, tr
from workbench.personas.starters import Starter, new_path, starters
from workbench.personas.summaries import Summary
from workbench.personas.wording_advice import is_chinese


class NewPersonaDialog(FormDialog):
    def __init__(self, model: Model, made: Callable[[str], object]) -> None:
        super().__init__(model.window, tr("New persona"), self._create, tr("Create"))
        self._model, self._made = model, made
        self._starters: list[Starter] = []
        self._language_chosen = False
        self.name = text_field(tr("Name"))
        self.language = Segmented(tr("Language of the persona"), LANGUAGES)
        self.list = TileList(tr("Starters"))
        self.list.setFixedWidth(310)
        self.text = text_area(tr("Text of the starter"))
        self.text.setReadOnly(True)
        self.place = ElidedLabel("", "muted")
        self.body.addLayout(row(None, Label(tr("Name")), self.name, self.language))
        self.body.addLayout(row(None, self.list, self.text), 1)
        self.body.addWidget(self.place)
        self.language.chosen.connect(self._choose_language)
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self.accept)
        self.name.textChanged.connect(self._follow_name)
        self._list(language())
        self.resize(800, 540)
        self.name.setFocus()

    @property
    def _starter(self) -> Starter:
        return self._starters[max(0, self.list.currentRow())]

    @property
    def _name(self) -> str:
        return self.name.text().strip() or self._starter.name

    def _choose_language(self, name: str) -> None:
        self._language_chosen = True
        self._list(name)

    def _follow_name(self) -> None:
        if not self._language_chosen and is_chinese(self.name.text()):
            self._list("zh_CN")
        self._describe()

    def _list(self, name: str) -> None:
        current, self._starters = max(0, self.list.currentRow()), starters(name)
        self.language.set_value(name)
        summaries = (Summary("", "persona", each.name, each.description, each.emoji) for each in self._starters)
        self.list.show_entries([tile(summary) for summary in summaries])
        self.list.setCurrentRow(-1)
        self.list.setCurrentRow(current)

    def _describe(self) -> None:
        text = self._starter.named(self._name)
        self.name.setPlaceholderText(self._starter.name)
        self.text.setPlainText(text[body_start(text) :].strip())
        self.place.setText(tr("Saved as {file}", file=new_path(self._model.tree(), self._model.project, self._name)))

    def _create(self) -> None:
        model = self._model
        path = new_path(model.tree(), model.project, self._name)
        self._made(model.documents.create(path, self._starter.named(self._name)).path)
