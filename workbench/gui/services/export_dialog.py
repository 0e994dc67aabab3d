"""Asking where an export goes, and writing it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from workbench.files.write_plan import write_named_file
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.dialogs import choose_save_path
from workbench.i18n import tr

Deliver = Callable[[str], None]


def ask_to_export(
    model: Model, title: str, ending: str, make: Callable[[Path, Deliver], object], filters: str = ""
) -> None:
    """The suggested name is the workspace's, then `ending`. `make` hands the text over, at once or from a job."""
    suggested = Path(model.settings.get("export_folder", str(model.folder.parent))) / f"{model.folder.name}{ending}"
    dialog = choose_save_path(
        model.window, title, suggested, lambda path: make(path, partial(_write, model, path)), filters
    )
    dialog.setDefaultSuffix(suggested.suffix)


def export_text(model: Model, title: str, ending: str, text: str, filters: str = "") -> None:
    ask_to_export(model, title, ending, lambda _path, deliver: deliver(text), filters)


def _write(model: Model, path: Path, text: str) -> None:
    with model.reporting():
        # Half a surrogate pair is written as its escape.
        write_named_file(path, text.encode("utf-8", "backslashreplace"))
        model.settings.set("export_folder", str(path.parent))
        model.notify(tr("Exported to {file}.", file=path))
