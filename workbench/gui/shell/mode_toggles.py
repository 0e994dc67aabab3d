"""The toggles of a folder's modes, and their shortcuts."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from workbench.gui.core.features import Command
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import MenuButton, add_item
from workbench.gui.widgets.labels import Label, caption, tooltip
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import row
from workbench.i18n import mark, tr
from workbench.model.choices import mode_value
from workbench.model.project import ANYTHING_ELSE, Mode, Project

SHORTCUTS = 9
_UNSET = "\0"  # no template's value can be mistaken for it
_STEPS = (
    ("next", 1, "Alt+{}", mark("{mode}: next value")),
    ("previous", -1, "Alt+Shift+{}", mark("{mode}: previous value")),
)


def mode_title(mode: Mode) -> str:
    return tr(mode.label) if mode.label else mode.name


def top_bar_modes(project: Project) -> tuple[Mode, ...]:
    """The host and its session have a bar of their own."""
    of_hosts = (project.entry_mode, "session") if project.host and project.stacks else ()
    return tuple(mode for mode in project.modes if mode.name not in of_hosts)


def value_title(value: str | None) -> str:
    if value is None:
        return tr("unset")
    return tr("anything else") if value == ANYTHING_ELSE else value


def offered_values(mode: Mode) -> list[str | None]:
    return [*mode.values, None] if mode.inferred else list(mode.values)


def fill_mode_menu(model: Model, mode: Mode, menu: QMenu) -> None:
    current = mode_value(model.project, model.selection, mode)
    for value in offered_values(mode):
        add_item(menu, value_title(value), partial(model.set_values, {mode.name: value}), checked=value == current)


class ModeControl(QWidget):
    """One mode: a button for each value or, where room is short, one menu."""

    def __init__(self, model: Model, mode: Mode, number: int) -> None:
        super().__init__()
        self._model, self.mode = model, mode
        title = mode_title(mode)
        self.label = Label(title, "muted")
        labels = {_UNSET if value is None else value: value_title(value) for value in offered_values(mode)}
        self.toggle = Segmented(title, labels)
        self.toggle.chosen.connect(self._choose)
        self.menu = MenuButton(title, partial(fill_mode_menu, model, mode))
        keys = model.commands.keys(f"mode.next.{number}")
        self.setToolTip(tooltip(tr("{name}. {keys} goes to the next value.", name=mode.name, keys=keys)))
        row(self, self.label, self.toggle, self.menu)
        self.set_compact(False)
        self.show_value()

    def set_compact(self, compact: bool) -> None:
        self.toggle.setHidden(compact)
        self.menu.setHidden(not compact)

    def offer_only(self, values: tuple[str, ...]) -> None:
        """Disable the buttons of the other values."""
        for value, button in self.toggle.buttons.items():
            button.setEnabled(value in values)

    def show_value(self) -> None:
        value = mode_value(self._model.project, self._model.selection, self.mode)
        self.toggle.set_value(_UNSET if value is None else value)
        self.menu.set_text(value_title(value))

    def _choose(self, value: str) -> None:
        self._model.set_values({self.mode.name: None if value == _UNSET else value})


def add_mode_commands(model: Model) -> None:
    """Alt+1 steps through the first mode's values, Alt+2 through the second's, and so on."""
    for number in range(1, SHORTCUTS + 1):
        for name, step, keys, title in _STEPS:
            run = partial(_step, number - 1, step)
            menu = "prompt" if step > 0 else ""
            model.commands.add(Command(f"mode.{name}.{number}", title, menu, keys.format(number), run, 100 + number))
    name_mode_commands(model)


def name_mode_commands(model: Model) -> None:
    modes = model.project.modes
    for number in range(1, SHORTCUTS + 1):
        for name, _, _, title in _STEPS:
            action = model.commands.action(f"mode.{name}.{number}")
            action.setVisible(number <= len(modes))
            if number <= len(modes):
                action.setText(caption(tr(title, mode=mode_title(modes[number - 1]))))


def _step(index: int, step: int, model: Model) -> None:
    mode = model.project.modes[index]
    values, current = offered_values(mode), mode_value(model.project, model.selection, mode)
    if values:
        position = values.index(current) + step if current in values else 0
        model.set_values({mode.name: values[position % len(values)]})
