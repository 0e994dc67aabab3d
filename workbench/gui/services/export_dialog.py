"""Asking where an export goes, and writing it."""

from collections.abc import Callable
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.files.saving import write_atomically
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.dialogs import choose_save_path
from workbench.i18n import tr


def export_text(model: Model, title: str, ending: str, text_for: Callable[[Path], str], filters: str) -> None:
    """The suggested name is the workspace's, then `ending`."""

    def write(path: Path) -> None:
        try:
            write_atomically(path, text_for(path).encode("utf-8", "backslashreplace"))
        except WorkbenchError as error:
            model.report(error)
        else:
            model.settings.set("export_folder", str(path.parent))
            model.notify(tr("Exported to {file}.", file=path))

    folder = Path(model.settings.get("export_folder", str(Path.home())))
    choose_save_path(model.window, title, folder / f"{model.folder.name}-{ending}", write, filters)
