"""Taking the prompt out of the window, exactly as it was rendered."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from workbench.errors import WorkbenchError
from workbench.files.saving import write_atomically
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.preview_pane import PreviewPane
from workbench.gui.widgets.dialogs import choose_save_path
from workbench.i18n import tr, trn
from workbench.model.choices import describe


def _with_prompt(model: Model, use: Callable[[str], object]) -> None:
    """Waits for a render that is on its way, and refuses a stale text."""
    if model.lanes.preview.busy():
        model.rendered.connect(partial(_with_prompt, model, use), Qt.ConnectionType.SingleShotConnection)
    elif model.stale:
        model.notify(tr("The prompt doesn't render, so there is no current text. Mend the error first."))
    else:
        use(model.assembly.text)


def copy_prompt(model: Model) -> None:
    def copy(text: str) -> None:
        QApplication.clipboard().setText(text)
        model.notify(trn("Copied {n} character.", "Copied {n} characters.", len(text)))

    _with_prompt(model, copy)


def export_prompt(model: Model) -> None:
    words = "".join(c if c.isalnum() else " " for c in describe(model.project, model.selection)).split()
    folder = Path(model.settings.get("export_folder", str(Path.home())))
    suggested = folder / f"{'-'.join([model.folder.name, *words])[:100]}.md"

    def ask(text: str) -> None:
        choose_save_path(model.window, tr("Export the system prompt"), suggested, partial(_write, model, text))

    _with_prompt(model, ask)


def _write(model: Model, text: str, path: Path) -> None:
    try:
        write_atomically(path, text.encode("utf-8", "backslashreplace"))
    except WorkbenchError as error:
        model.report(error)
    else:
        model.settings.set("export_folder", str(path.parent))
        model.notify(tr("Exported to {file}.", file=path))


def find_in_prompt(model: Model) -> None:
    for pane in model.window.findChildren(PreviewPane) if model.window else ():
        if pane.isVisible():
            pane.handle_find()
