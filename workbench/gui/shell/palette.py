"""The palette: go to a file, run a command or choose a value by typing a few letters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from workbench.editing.name_ranking import rank
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.shell import mode_toggles, pickers
from workbench.gui.widgets.buttons import Handler
from workbench.gui.widgets.column_list import column_list
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.match_marks import MatchMarks
from workbench.gui.widgets.search_popup import moves_list
from workbench.gui.widgets.styling import column, styled
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.settings import recent_folders

ROWS = 60


@dataclass(frozen=True)
class Entry:
    """`also` is searched as well as the title: the English of a translated command."""

    title: str
    detail: str
    run: Handler
    also: str = ""


def open_palette(model: Model, text: str = "") -> None:
    Palette(model, text).show()


def open_commands(model: Model) -> None:
    open_palette(model, ">")


def _pair(name: str, value: object) -> str:
    return tr("{name}: {value}", name=name, value=value)


def _commands(model: Model) -> Iterator[Entry]:
    commands, project = model.commands, model.project
    for id, command in commands.table.items():
        action = commands.action(id)
        if action.isEnabled() and action.isVisible() and not id.startswith("palette"):
            yield Entry(action.text().replace("&&", "&"), commands.keys(id), action.trigger, command.title)
    for mode in project.modes:
        for value in mode_toggles.offered_values(mode):
            title = _pair(mode_toggles.mode_title(mode), mode_toggles.value_title(value))
            yield Entry(title, tr("mode"), partial(model.set_values, {mode.name: value}), mode.name)
    for name, options in (
        (tr("Entry"), pickers.entry_options),
        (tr("Scenario"), pickers.scenario_options),
        (tr("Persona"), pickers.persona_options),
    ):
        for option in options(model):
            yield Entry(_pair(name, option.title), "", partial(option.choose, model), option.also)
    for path in project.prompt_folders:
        yield Entry(_pair(tr("Prompt folder"), path), "", partial(model.open_requested.emit, model.folder / path))
    for folder in recent_folders(model.settings):
        if folder != model.folder:
            yield Entry(_pair(tr("Open recent"), folder), "", partial(model.open_requested.emit, folder))


class Palette(QWidget):
    """A leading `>` leaves files out. A trailing `:12` opens a file at that line."""

    def __init__(self, model: Model, text: str = "") -> None:
        super().__init__(model.window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        styled(self, role="popup")
        self._model = model
        self._commands = list(_commands(model))
        self._paths = list(dict.fromkeys((*model.good.files, *model.project.files)))
        self._shown: list[Entry] = []

        self.field = text_field(
            tr("Go to file or command"),
            text,
            hint=tr("Type a file, a command or a mode. Start with > to leave files out."),
        )
        self.list = styled(column_list(tr("Matches")), role="roomy")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._marks = MatchMarks(self.list)
        self._nothing = Label(tr("Nothing matches. Try fewer letters."), "muted")
        column(self, self.field, self._nothing, self.list, margins=(8, 8, 8, 8), gap=6)

        self.field.installEventFilter(self)
        self.field.textChanged.connect(self._filter)
        self.field.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self._filter()
        self.field.setFocus()
        if window := model.window:
            line = self.fontMetrics().height()
            self.resize(min(44 * line, window.width() - 40), min(26 * line, window.height() - 90))
            self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 70)))
        # Listing a large folder takes a while, so the files that aren't prompt files join late.
        model.lanes.io.run("palette", model.tree().paths, done=self._add_paths, failed=lambda _: None, owner=self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return moves_list(event, self.list)

    def _add_paths(self, paths: tuple[str, ...]) -> None:
        self._paths = list(dict.fromkeys((*self._paths, *paths)))
        if self.list.currentIndex().row() <= 0:
            self._filter()

    def _filter(self) -> None:
        query, line = self.field.text().strip(), 0
        paths = [] if query.startswith((">", "》")) else self._paths
        if paths and (place := re.fullmatch(r"(.+)[:：]([0-9]{1,9})", query)):
            query, line = place[1], int(place[2])
        self._marks.query = query = query.lstrip(">》")
        names = [*paths, *(" ".join(dict.fromkeys((entry.also, entry.title))) for entry in self._commands)]
        self._shown = [
            Entry(paths[index], tr("file"), partial(self._model.reveal, paths[index], line=line))
            if index < len(paths)
            else self._commands[index - len(paths)]
            for index in rank(query, names, ROWS if paths else len(names))
        ]
        self.list.clear()
        for entry in self._shown:
            item = QTreeWidgetItem(self.list, [entry.title, entry.detail])
            item.setForeground(1, theme.colour("muted"))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._nothing.setHidden(bool(self._shown))

    def _run(self) -> None:
        if self._shown:
            entry = self._shown[self.list.currentIndex().row()]
            self.close()
            entry.run()
