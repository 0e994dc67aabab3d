"""The bar above every view: the folder, its modes and pickers, and the way into the palette."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QMenu, QSizePolicy, QWidget

from workbench.gui import theme
from workbench.gui.core.features import BarItem
from workbench.gui.core.window_model import Model
from workbench.gui.shell import mode_toggles, pickers
from workbench.gui.shell.entry_picker import EntryPicker
from workbench.gui.widgets.buttons import Button, MenuButton
from workbench.gui.widgets.labels import ElidedLabel, caption, tooltip
from workbench.gui.widgets.styling import clear, row, styled, tab_after
from workbench.i18n import tr, trn
from workbench.model.choices import mode_value
from workbench.model.project import Mode

MOST_TOGGLES = 6
MOST_BUTTONS = 8


class TopBar(QWidget):
    """When room is short it gives up words first, then turns toggles into menus, then gathers modes in one menu."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._all_modes: tuple[Mode, ...] = ()
        self._modes: tuple[Mode, ...] = ()  # those that have their toggle here
        self._entry = ""
        self.controls: list[mode_toggles.ModeControl] = []
        styled(self, role="header", surface="window")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        mode_toggles.add_mode_commands(model)

        self.name = ElidedLabel(model.folder.name or str(model.folder), "title")
        self.name.setToolTip(tooltip(str(model.folder)))
        self.name.setMaximumWidth(190)
        self.more = MenuButton(tr("More modes"), self._fill_more)
        self.entry = EntryPicker(model)
        self.scenario = pickers.Picker(
            model, tr("Scenario"), pickers.scenario_options, ("scenario.save", "values.reset")
        )
        self.persona = pickers.Picker(model, tr("Persona"), pickers.persona_options)
        self.pickers = (self.entry, self.scenario, self.persona)
        self.go = styled(Button("", model.commands.action("palette").trigger), tone="muted")
        self.go.setAccessibleName(tr("Go to file or command"))
        self.go.setToolTip(tr("Go to file or command"))

        self._toggles = row(None, gap=12)
        parts = self.name, self.entry, self._toggles, self.more, self.scenario, self.persona, None, self.go
        self._box = row(self, *parts, margins=(14, 7, 12, 8), gap=10)
        self._box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._box.insertSpacing(1, 8)
        self.more.hide()
        self._last_stop: QWidget = self.go

        model.commands.bind("samples", self._toggle_samples)
        model.commands.bind("entry.choose", self.entry.open_list)
        model.project_changed.connect(self._rebuild)
        model.selection_changed.connect(self._show_selection)
        model.assembly_changed.connect(self._show_entry)
        theme.signals.changed.connect(self._fit_later)

    def add_item(self, item: BarItem) -> None:
        widget = item.create(self._model)
        self._box.addWidget(widget)
        self._last_stop = tab_after(self._last_stop, widget)
        self._fit_later()

    def sizeHint(self) -> QSize:
        return QSize(0, max(super().sizeHint().height(), self.fontMetrics().height() + 29))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _rebuild(self) -> None:
        if (modes := self._model.project.modes) != self._all_modes:
            self._all_modes, self._modes = modes, mode_toggles.top_bar_modes(self._model.project)
            mode_toggles.name_mode_commands(self._model)
            clear(self._toggles)
            shown = ((modes.index(mode) + 1, mode) for mode in self._modes[:MOST_TOGGLES])
            self.controls = [mode_toggles.ModeControl(self._model, mode, number) for number, mode in shown]
            for control in self.controls:
                self._toggles.addWidget(control)
            self._order_tabs()
        self._show_selection()
        self._fit()

    def _order_tabs(self) -> None:
        chain: list[QWidget] = [self.entry]
        for control in self.controls:
            chain += [*control.toggle.buttons.values(), control.menu]
        chain += [self.more, self.scenario, self.persona, self.go]
        for first, second in pairwise(chain):
            QWidget.setTabOrder(first, second)

    def _show_selection(self) -> None:
        for control in self.controls:
            control.show_value()
        self._model.commands.action("samples").setChecked(self._model.chosen.samples)
        changed = [picker.refresh() for picker in self.pickers]
        if any(changed):
            self._fit()

    def _show_entry(self) -> None:
        before, self._entry = self._entry, self._model.assembly.entry
        if self._entry != before and self.entry.refresh():
            self._fit()

    def _toggle_samples(self) -> None:
        self._model.select(replace(self._model.chosen, samples=not self._model.chosen.samples))

    def _fit_later(self) -> None:
        QTimer.singleShot(0, self, self._fit)

    def _fit(self) -> None:
        self.go.setIcon(theme.icon("search"))
        self.go.set_text(f"{tr('Go to file or command')}   {self._model.commands.keys('palette')}")
        for picker in self.pickers:
            picker.set_compact(False)
        for control in self.controls:
            control.set_compact(len(control.toggle.buttons) > MOST_BUTTONS)
        self._keep(len(self.controls))
        for shrink in self._ways_to_shrink():
            for control in self.controls:
                control.updateGeometry()
            self._toggles.invalidate()
            self._box.invalidate()
            if self._box.sizeHint().width() <= self.width():
                break
            shrink()

    def _ways_to_shrink(self) -> Iterator[Callable[[], object]]:
        yield partial(self.go.set_text, self._model.commands.keys("palette"))
        for picker in reversed(self.pickers):
            yield partial(picker.set_compact, True)
        yield partial(self.go.set_text, "")
        for control in reversed(self.controls):
            yield partial(control.set_compact, True)
        for count in reversed(range(len(self.controls))):
            yield partial(self._keep, count)

    def _keep(self, count: int) -> None:
        for index, control in enumerate(self.controls):
            control.setVisible(index < count)
        self.more.setVisible(count < len(self._modes))
        self.more.set_text(trn("{n} more mode", "{n} more modes", len(self._modes) - count))

    def _fill_more(self, menu: QMenu) -> None:
        model = self._model
        for mode in self._modes[sum(not control.isHidden() for control in self.controls) :]:
            value = mode_toggles.value_title(mode_value(model.project, model.selection, mode))
            submenu = menu.addMenu(caption(tr("{name}: {value}", name=mode_toggles.mode_title(mode), value=value)))
            mode_toggles.fill_mode_menu(model, mode, submenu)
