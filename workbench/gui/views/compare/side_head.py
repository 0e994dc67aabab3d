"""The heading of one side of a comparison: its tree, its combination and its size."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from workbench.diff.render_diff import Size
from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.tree_picker import ElidedMenuButton, TreePicker
from workbench.gui.widgets.buttons import add_item
from workbench.gui.widgets.labels import ElidedLabel, tooltip
from workbench.gui.widgets.styling import column, row
from workbench.i18n import tr, trn
from workbench.model import choices
from workbench.model.persona_names import persona_names
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.tokens import signed

_LISTED = 60
_MARGINS = 26


class SideHead(QWidget):
    """`selected` carries this side's own Selection, or None to follow the top bar again."""

    selected = Signal(object)

    def __init__(self, model: Model, tree_name: str, combination_name: str) -> None:
        super().__init__()
        self._project, self._selection, self._entry = model.project, model.selection, ""
        self._own = False
        self.tree = TreePicker(model, tree_name, flat=True)
        self.tree.setStyleSheet("QPushButton { font-weight: 600; }")
        self.combination = ElidedMenuButton(combination_name, self._fill, flat=True)
        self.tokens = ElidedLabel("", "muted")
        self.tokens.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.tokens.setIndent(6)
        self._rows = row(None, self.tree, None, gap=4), row(None, gap=4)
        self._placed = 0
        column(self, *self._rows, None, margins=(6, 5, 8, 5))
        self._place(2)
        self.combination.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        """What doesn't fit beside the tree's title goes below it, so that no title shrinks to nothing."""
        room = self.width() - self.tree.sizeHint().width() - _MARGINS
        room -= 0 if self.combination.isHidden() else self.combination.sizeHint().width()
        self._place(0 if room < 0 else 1 if room < self.tokens.sizeHint().width() else 2)

    def _place(self, beside: int) -> None:
        if beside != self._placed:
            self._placed = beside
            for box in self._rows:
                box.removeWidget(self.combination)
                box.removeWidget(self.tokens)
            for index, widget in enumerate((self.combination, self.tokens)):
                box = self._rows[index >= beside]
                box.insertWidget(box.count() - (index < beside), widget, 100 * (widget is self.tokens))

    def show_selection(self, project: Project, selection: Selection, entry: str, own: bool) -> None:
        self._project, self._selection, self._entry, self._own = project, selection, entry, own
        modes = choices.describe(project, selection)
        # The usual entry goes without saying, unless there is nothing else to say.
        telling = entry and not project.entry_mode and (not modes or project.entries[:1] != (entry,))
        parts = (
            project.label(entry) if telling else "",
            modes,
            selection.scenario,
            selection.persona and project.label(selection.persona),
        )
        self.combination.set_title(" · ".join(filter(None, parts)) or tr("default"))

    def show_size(self, size: Size, tokenizer: str, change: int = 0) -> None:
        text = trn("{n} token", "{n} tokens", size.tokens)
        if size.more_tokens:
            text = tr("{tokens} + {more:,} in messages", tokens=text, more=size.more_tokens)
        if change:
            text += f" ({signed(change)})"
        self.tokens.setText(tr("fails") if size.error else text)
        self.tokens.setToolTip(tooltip(f"{self.tokens.text()} · {tokenizer}"))

    def _fill(self, menu: QMenu) -> None:
        project, selection = self._project, self._selection
        add_item(menu, tr("Follow the top bar"), lambda: self.selected.emit(None), checked=not self._own)
        for mode in project.modes:
            menu.addSeparator()
            add_item(menu, tr(mode.label) or mode.name, str, enabled=False)
            values = ((value, value) for value in mode.values)
            chosen = choices.mode_value(project, selection, mode)
            self._add(menu, values, chosen, partial(choices.with_mode, project, selection, mode.name))
        menu.addSeparator()
        if project.scenarios:
            scenarios = [(tr("No scenario"), None), *((each.name, each.name) for each in project.scenarios)]
            choose = partial(choices.with_scenario, project, selection)
            self._add(menu.addMenu(tr("Scenario")), scenarios, selection.scenario, choose)
        if project.personas and project.persona_slot:
            personas = [(tr("default"), None), *((name, path) for path, name in persona_names(project).items())]
            self._add(
                menu.addMenu(tr("Persona")), personas, selection.persona, lambda path: replace(selection, persona=path)
            )
        if len(project.entries) > 1 and not project.entry_mode:
            entries = ((project.label(path), path) for path in project.entries[:_LISTED])
            self._add(menu.addMenu(tr("Entry")), entries, self._entry, lambda path: replace(selection, entry=path))

    def _add(
        self,
        menu: QMenu,
        items: Iterable[tuple[str, str | None]],
        current: str | None,
        choose: Callable[[str | None], Selection],
    ) -> None:
        def pick(value: str | None) -> None:
            self.selected.emit(choose(value))

        for title, value in items:
            add_item(menu, title, partial(pick, value), checked=value == current)
