"""The banner that offers what would make a folder open better: consent, another root, other settings."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Handler
from workbench.gui.widgets.dialogs import ask, tell
from workbench.i18n import tr
from workbench.model.choices import with_advice

FOLDER_LINKS = 3


class OfferBanner(Banner):
    """Shows the most pressing offer that the user hasn't dismissed. Consent is asked for again in each window."""

    def __init__(self, model: Model) -> None:
        super().__init__(closable=True)
        self.setObjectName("offers")
        self._model = model
        self._dismissed = set(model.state.texts("dismissed"))
        self._key = ""
        model.assembly_changed.connect(self._refresh)
        self.dismissed.connect(self._remember)

    def _refresh(self) -> None:
        key, offer = next(((k, o) for k, o in self._offers() if k not in self._dismissed), ("", None))
        if key != self._key:
            self._key = key
            self.hide()
            if offer:
                self.show_message(offer.text, offer.kind, offer.actions)

    def _remember(self) -> None:
        self._dismissed.add(self._key)
        self._model.state.set("dismissed", sorted(key for key in self._dismissed if not key.startswith("outside")))
        self._refresh()

    def _offers(self) -> Iterator[tuple[str, Notice]]:
        model, project = self._model, self._model.project
        if 0 < project.root_above <= len(model.folder.parents):
            root = model.folder.parents[project.root_above - 1]
            text = tr("Includes here are relative to {folder}, which lies above this folder.", folder=root)
            yield "root", Notice(text, "warning", (self._opener(root.name or str(root), root),))
        if outside := model.assembly.outside:
            text = tr("This prompt wants to read files in {folder}, outside the workspace.", folder=outside)
            allow = (tr("Allow this folder"), partial(model.allow, Path(outside)))
            yield f"outside {outside}", Notice(text, "warning", (allow,))
        # A subfolder would lose the code that holds the prompt, and one question at a time is enough.
        is_in_code = any(prompt in project.string_labels for prompt in project.prompts[:1])
        if (folders := project.prompt_folders) and not (is_in_code or project.contenders):
            actions = [self._opener(folder, model.folder / folder) for folder in folders[:FOLDER_LINKS]]
            if len(folders) > FOLDER_LINKS or sum(map(len, folders)) > 70:
                actions[1:] = [(tr("All {count}…", count=len(folders)), self._list_folders)] * (len(folders) > 1)
            yield "folders", Notice(tr("This looks like a whole repository."), "info", tuple(actions))
        for advice in project.advice:
            names = [advice.dialect or "", *(f"{name}={value}" for name, value in advice.jinja.items())]
            words = ", ".join(filter(None, names))
            title = tr("Use {settings}", settings=words) if len(words) < 50 else tr("Use these settings")
            apply = (title, lambda advice=advice: model.select(with_advice(model.chosen, advice)))
            review = (tr("Settings…"), model.commands.action("dialect").trigger)
            yield f"advice {words}", Notice(advice.reason, "info", (apply, review))

    def _opener(self, name: str, folder: Path) -> tuple[str, Handler]:
        return tr("Open {folder}", folder=name), partial(self._model.open_requested.emit, folder)

    def _list_folders(self) -> None:
        self._model.palette_requested.emit(f">{tr('Prompt folder')} ")


def review_allowed(model: Model) -> None:
    title = tr("Allowed folders")
    if not model.allowed:
        tell(model.window, title, tr("This workspace reads nothing outside itself. You are asked before it does."))
        return
    text = "\n".join([tr("This workspace may also read:"), "", *map(str, model.allowed)])
    ask(model.window, title, text, [(tr("Withdraw consent"), partial(_withdraw, model))])


def _withdraw(model: Model) -> None:
    model.state.set("allowed", [])
    model.reopen_requested.emit()
