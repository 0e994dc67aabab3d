"""Whether Compose shows the source, the prompt or both."""

from PySide6.QtCore import QObject, Signal

from workbench.gui.core.window_model import Model
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.segmented import Segmented
from workbench.i18n import mark, tr
from workbench.start_folder import is_first_example

LAYOUTS = {"source": mark("Source"), "both": mark("Both"), "prompt": mark("Prompt")}
_KEY = "compose.layout"


class Layout(QObject):
    changed = Signal(str)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        # A newcomer's first screen is the prompt, and not its templates.
        stored = model.settings.get(_KEY, "prompt" if is_first_example(model.folder) else "")
        self.current = stored if stored in LAYOUTS else "both"
        self._set(self.current)

    def choose(self, name: str) -> None:
        """The user's choice, which is remembered."""
        self._model.settings.set(_KEY, name)
        self._model.show("compose")
        self._set(name)

    def need(self, name: str) -> None:
        """Show "source" or "prompt" beside the other. The next window starts with the user's choice again."""
        if self.current != name:
            self._set("both")

    def _set(self, name: str) -> None:
        before, self.current = self.current, name
        for each in LAYOUTS:
            self._model.commands.action(f"layout.{each}").setChecked(each == name)
        if name != before:
            self.changed.emit(name)


class LayoutSwitch(Segmented):
    def __init__(self, model: Model) -> None:
        super().__init__(tr("Layout"), {name: tr(title) for name, title in LAYOUTS.items()})
        layout = model.service(Layout)
        for name, button in self.buttons.items():
            id = f"layout.{name}"
            button.setToolTip(tooltip(f"{model.commands.action(id).text()}  {model.commands.keys(id)}"))
        self.set_value(layout.current)
        self.chosen.connect(layout.choose)
        layout.changed.connect(self.set_value)


def choose_layout(name: str, model: Model) -> None:
    model.service(Layout).choose(name)
