"""Saving the matrix that the window shows as HTML, CSV or JSON."""

from functools import partial
from pathlib import Path

from workbench import jobs
from workbench.errors import UsageError
from workbench.files.saving import write_atomically
from workbench.gui.core.window_model import Model
from workbench.gui.views.matrix.live_matrix import LiveMatrix
from workbench.gui.widgets.dialogs import choose_save_path
from workbench.i18n import tr
from workbench.matrix.arrangement import Grid


def choose_export(model: Model, format: str = "html") -> None:
    suggested = model.folder.parent / f"{model.folder.name}-matrix.{format}"
    filters = f"{format.upper()} (*.{format})"
    dialog = choose_save_path(model.window, tr("Export the matrix"), suggested, partial(export, model, format), filters)
    dialog.setDefaultSuffix(format)


def export(model: Model, format: str, path: Path) -> None:
    live = LiveMatrix.of(model)
    matrix = live.matrix
    if matrix is None or not all(matrix.cells):
        model.report(UsageError(tr("The matrix isn't complete."), tr("Let it finish, then export it.")))
        return

    def write(text: str) -> None:
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        data = text.encode("utf-8-sig" if format == "csv" else "utf-8", "backslashreplace")
        saved = tr("Exported the matrix to {path}.", path=path)
        model.lanes.io.run(("matrix-export", path), write_atomically, path, data, done=lambda _: model.notify(saved))

    grid = Grid.of(matrix.axes, live.setup.columns)
    arguments = format, model.folder.name, live.tree, matrix, grid, live.coverage
    model.lanes.background.run(("matrix-export", path), jobs.export_matrix, *arguments, done=write)
