"""The strip over the first start's example: what this is, where to go from here, and the three jobs."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from workbench.deferred import Deferred
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Handler, LinkButton, add_item
from workbench.i18n import mark, tr
from workbench.start_folder import is_first_example

_DISMISSED = "welcome_dismissed"
_MOST_LINKS = 2  # more wouldn't leave the sentence its one line
_JOBS = (
    (
        "personas",
        mark("Edit a persona"),
        mark("Pick a persona and change a line of it. The prompt beside it follows each key."),
    ),
    (
        "matrix",
        mark("Preview the combinations"),
        mark("Each cell is the prompt of one combination of modes. Click one to read it."),
    ),
    (
        "compare",
        mark("Compare versions"),
        mark("Every save keeps a version. Pick one to see what has changed since, and restore what you want back."),
    ),
)

# Only this strip needs the hosts in the window's own process, so their links wait for the first preview.
_usual_folders = Deferred("workbench.hosts.registry.usual_folders")


class WelcomeStrip(Banner):
    def __init__(self, model: Model) -> None:
        super().__init__(closable=True)
        self.setObjectName("welcome")
        self._model = model
        self.dismissed.connect(partial(model.settings.set, _DISMISSED, True))
        if is_first_example(model.folder) and not model.settings.get(_DISMISSED, False):
            self._greet()
            model.started.connect(self._add_usual_folders)

    def _add_usual_folders(self) -> None:
        if not self.isHidden():
            self._greet()

    def _greet(self) -> None:
        model = self._model
        actions: list[tuple[str, Handler]] = [
            (tr("Show me the three main jobs"), partial(self._lead, 0)),
            (tr("Open my folder…"), lambda: model.commands.action("folder.open").trigger()),
        ]
        usual: list[tuple[str, Handler]] = [
            (tr("Open {folder}", folder=title), partial(model.open_requested.emit, folder))
            for title, folder in (_usual_folders() if model.ready else ())
        ]
        actions += (
            usual if len(usual) <= _MOST_LINKS else [(tr("Open an agent's folder…"), partial(self._offer, usual))]
        )
        self.show_message(tr("This is an example, and your own copy of it: change whatever you like."), "info", actions)

    def _offer(self, actions: list[tuple[str, Handler]]) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for title, handler in actions:
            add_item(menu, title, handler)
        link = self.findChildren(LinkButton)[-1]
        menu.popup(link.mapToGlobal(link.rect().bottomLeft()))

    def _lead(self, step: int) -> None:
        view, title, advice = _JOBS[step]
        self._model.show(view)
        actions: list[tuple[str, Handler]] = [(tr("Done"), self._greet)]
        if step + 1 < len(_JOBS):
            actions = [(tr("Next: {job}", job=tr(_JOBS[step + 1][1])), partial(self._lead, step + 1))]
        if step:
            actions.append((tr("Back"), partial(self._lead, step - 1)))
        actions.append((tr("Guide"), self._model.commands.action("help.guide").trigger))
        words = {"number": step + 1, "count": len(_JOBS), "job": tr(title), "advice": tr(advice)}
        self.show_message(tr("{number} of {count} · {job}. {advice}", **words), "info", actions)
