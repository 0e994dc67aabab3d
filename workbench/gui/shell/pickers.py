"""The top bar's menus for the entry, the scenario and the persona."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import MenuButton, add_item
from workbench.gui.widgets.labels import tooltip
from workbench.i18n import tr
from workbench.model import choices
from workbench.model.persona_names import persona_names
from workbench.model.project import Project
from workbench.model.selection import Selection

MENU_ROWS = 25


class Option(NamedTuple):
    title: str
    current: bool
    change: Callable[[Project, Selection, Any], Selection]
    value: str | None
    also: str = ""  # searched as well as the title

    def choose(self, model: Model) -> None:
        model.select(self.change(model.project, model.chosen, self.value))


def current_entry(model: Model) -> str:
    return model.selection.entry or model.assembly.entry or next(iter(model.project.entries), "")


def offered_entries(model: Model) -> list[str]:
    return list(dict.fromkeys((*model.project.entries, current_entry(model))))


def entry_options(model: Model) -> list[Option]:
    project, current = model.project, current_entry(model)
    if set(project.entries) <= set(project.entry_of.values()):
        return []
    return [Option(project.label(p), p == current, choices.with_picked_entry, p) for p in offered_entries(model)]


def scenario_options(model: Model) -> list[Option]:
    project, current = model.project, model.selection.scenario
    names = [None, *(scenario.name for scenario in project.scenarios)]
    return [Option(n or tr("none"), n == current, choices.with_scenario, n) for n in names]


def persona_options(model: Model) -> list[Option]:
    project = model.project
    if not project.personas or (current_entry(model) in project.stacks and not project.persona_slot):
        return []
    scenario = choices.scenario_of(project, model.selection)
    fallback = (scenario and scenario.persona) or project.default_persona
    current = model.selection.persona
    if current is None and model.selection.values.get(project.persona_slot) is None:
        current = fallback
    options = [Option(tr("none"), not current, choices.with_persona, "" if fallback else None)]
    names = persona_names(project)
    if current and current not in names:
        names[current] = project.label(current)
    stems = Counter(PurePosixPath(path).stem for path in names)
    for path, name in names.items():
        stem, listing = PurePosixPath(path).stem, project.listings.get(path)
        title = stem if name == project.label(path) and stems[stem] == 1 else name
        also = " ".join((*listing.all_names, stem)) if listing else ""
        options.append(Option(title, path == current, choices.with_persona, path, also))
    return options


def reset_values(model: Model) -> None:
    before = model.chosen
    model.select(replace(before, values={}, persona=None, without=frozenset()))
    if model.chosen != before:
        model.notify(Notice(tr("Your values were reset."), actions=((tr("Undo"), partial(model.select, before)),)))


class Picker(MenuButton):
    """Shows the current option, and is hidden while there are none. `commands` end its menu."""

    def __init__(
        self, model: Model, title: str, options: Callable[[Model], list[Option]], commands: tuple[str, ...] = ()
    ) -> None:
        super().__init__(title, self._fill)
        self._model, self.title, self.options, self._commands = model, title, options, commands
        self._current = ""
        self._compact = False
        self.hide()

    def refresh(self) -> bool:
        """Returns whether its size may have changed."""
        options = self.options(self._model)
        current = next((option.title for option in options if option.current), "")
        changed = current != self._current or self.isHidden() == bool(options)
        self._current = current
        self.setVisible(bool(options))
        self.set_compact(self._compact)
        return changed

    def set_compact(self, compact: bool) -> None:
        self._compact = compact
        short = self.fitted(self._current, 18 if compact else 30)
        if compact:
            self.set_text(self.title if short == tr("none") else short)
        else:
            self.set_text(tr("{name}: {value}", name=self.title, value=short))
        self.setToolTip(tooltip(tr("{name}: {value}", name=self.title, value=self._current)))

    def fitted(self, title: str, letters: int) -> str:
        metrics = self.fontMetrics()
        return metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, metrics.averageCharWidth() * letters)

    def _fill(self, menu: QMenu) -> None:
        model, options = self._model, self.options(self._model)
        for index, option in enumerate(options):
            if index < MENU_ROWS or option.current:
                add_item(menu, option.title, partial(option.choose, model), checked=option.current)
        if len(options) > MENU_ROWS:
            add_item(menu, tr("Search all {count}…", count=len(options)), self._search)
        menu.addSeparator()
        menu.addActions([model.commands.action(id) for id in self._commands])

    def _search(self) -> None:
        self._model.palette_requested.emit(f">{self.title} ")
