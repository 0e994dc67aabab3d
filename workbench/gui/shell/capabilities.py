"""The top bar's switches for capabilities."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import MenuButton, add_item
from workbench.gui.widgets.labels import tooltip
from workbench.i18n import tr
from workbench.model.choices import scenario_of


class CapabilitiesButton(MenuButton):
    """Shown only where the manifest has capabilities."""

    def __init__(self, model: Model) -> None:
        super().__init__(tr("Capabilities"), self._fill)
        self._model = model
        model.assembly_changed.connect(self._refresh)
        self._refresh()

    def _off(self) -> list[str]:
        """The scenario and a snapshot switch capabilities off too."""
        model = self._model
        rendered = model.good.values.get("capabilities")
        held = rendered if isinstance(rendered, dict) and model.selection.snapshot else {}
        scenario = scenario_of(model.project, model.selection)
        chosen = model.selection.without | (scenario.without if scenario else frozenset())
        return [name for name in model.project.capabilities if not held.get(name, name not in chosen)]

    def _refresh(self) -> None:
        total, off = len(self._model.project.capabilities), self._off()
        self.set_text(tr("Capabilities {on}/{total}", on=total - len(off), total=total))
        about = tr("Switching a capability off removes its text and its tools together.")
        self.setToolTip(tooltip(tr("Off: {names}", names=", ".join(off)) if off else about))
        # Until the top bar has taken it in, showing it would open a window of its own.
        if self.parent() or not total:
            self.setVisible(total > 0)

    def _fill(self, menu: QMenu) -> None:
        model, off = self._model, self._off()
        scenario, frozen = scenario_of(model.project, model.selection), model.selection.snapshot is not None
        for name in model.project.capabilities:
            held = scenario is not None and name in scenario.without
            title = tr("{name} (off in this scenario)", name=name) if held else name
            switch = partial(self._set, model.chosen.without ^ {name})
            add_item(menu, title, switch, checked=name not in off, enabled=not (held or frozen))
        menu.addSeparator()
        if frozen:
            add_item(
                menu, tr("Release the snapshot to change these"), partial(model.commands.trigger, "snapshot.release")
            )
        else:
            add_item(menu, tr("Switch all on"), partial(self._set, frozenset()), enabled=bool(model.selection.without))

    def _set(self, without: frozenset[str]) -> None:
        self._model.select(replace(self._model.chosen, without=without))
