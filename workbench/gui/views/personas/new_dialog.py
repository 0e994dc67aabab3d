"""The dialog that makes a persona, skill or rule from a starter, where the folder's host looks for it."""

from collections.abc import Callable

from workbench.editing.workspace_paths import free_entry
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.avatar import first_picture
from workbench.gui.views.personas.tiles import TileList, tile
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import text_area
from workbench.gui.widgets.labels import ElidedLabel, Label
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import row
from workbench.gui.widgets.text_fields import text_field
from workbench.hosts.homes import Home, NewItem
from workbench.i18n import LANGUAGES, language, mark, tr
from workbench.personas.creation import create, homes_of
from workbench.personas.starters import Starter, starters
from workbench.personas.summaries import Summary
from workbench.personas.wording_advice import is_chinese

_KINDS = {"persona": mark("Persona"), "skill": mark("Skill"), "rule": mark("Rule")}


class NewDialog(FormDialog):
    def __init__(self, model: Model, made: Callable[[str], object]) -> None:
        super().__init__(model.window, tr("New persona, skill or rule"), self._create, tr("Create"))
        self._model, self._made = model, made
        self._homes = {home.path: home for home in homes_of(model.disk, model.project)}
        self._starters: list[Starter] = []
        self._language_chosen = False
        titles = {path: tr(home.title or _KINDS[home.kind]) for path, home in self._homes.items()}
        self.kind = Segmented(tr("What to make"), titles)
        self.kind.set_value(next(iter(titles)))
        self.name = text_field(tr("Name"))
        self.identifier, self._identifier_label = text_field(tr("Identifier")), Label(tr("Identifier"))
        self.identifier.setToolTip(tr("Names its file or folder: lower-case letters, digits and hyphens."))
        self.language = Segmented(tr("Language of the persona"), LANGUAGES)
        self.list = TileList(tr("Starters"))
        self.list.setFixedWidth(310)
        self.text = text_area(tr("Text of the starter"))
        self.text.setReadOnly(True)
        self.place = ElidedLabel("", "muted")
        self.body.addLayout(row(None, self.kind, None, self.language))
        self.body.addLayout(row(None, Label(tr("Name")), self.name, self._identifier_label, self.identifier))
        self.body.addLayout(row(None, self.list, self.text), 1)
        self.body.addWidget(self.place)
        self.kind.chosen.connect(lambda: self._list(self.language.value() or language()))
        self.language.chosen.connect(self._choose_language)
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self.accept)
        self.name.textChanged.connect(self._follow_name)
        self.identifier.textChanged.connect(self._describe)
        self._list(language())
        self.resize(800, 560)
        self.name.setFocus()

    @property
    def _home(self) -> Home:
        return self._homes[self.kind.value() or ""]

    @property
    def _starter(self) -> Starter:
        return self._starters[max(0, self.list.currentRow())]

    @property
    def _item(self) -> NewItem:
        identifier = self.identifier.text().strip() if self._home.plain_name else ""
        return self._starter.item(self.name.text().strip() or self._starter.name, identifier, self._home.plain_name)

    def _choose_language(self, name: str) -> None:
        self._language_chosen = True
        self._list(name)

    def _follow_name(self) -> None:
        if not self._language_chosen and is_chinese(self.name.text()):
            self._list("zh_CN")
        self._describe()

    def _list(self, name: str) -> None:
        current = max(0, self.list.currentRow())
        self.list.setCurrentRow(-1)
        self._starters = starters(name, self._home.kind)
        self.language.set_value(name)
        summaries = (Summary("", "persona", each.name, each.description, each.emoji) for each in self._starters)
        self.list.show_entries([tile(summary) for summary in summaries])
        self.list.setCurrentRow(min(current, len(self._starters) - 1))

    def _describe(self) -> None:
        home, item = self._home, self._item
        identifier = home.identifier(self._model.disk, item)
        for widget in (self.identifier, self._identifier_label):
            widget.setVisible(home.plain_name and "{name}" in home.path)
        self.name.setPlaceholderText(self._starter.name)
        self.identifier.setPlaceholderText(identifier)
        self.text.setPlainText(item.body.strip())
        self.place.setText(tr("Saved as {file}", file=home.path.replace("{name}", identifier)))

    def _create(self) -> None:
        self._made(make(self._model, self._home, self._item))


def make(model: Model, home: Home, item: NewItem) -> str:
    """Returns the file to edit. Raises `WorkbenchError`."""
    # Another program may have changed the host's lists since the folder was last read.
    model.documents.refresh([])
    files = home.files(model.disk, item)
    free_entry(model.disk, files.path)
    model.documents.refresh(create(model.disk, files, first_picture(item.name) if files.picture else b""))
    return files.path
