"""Saving the matrix that the window shows as HTML, CSV or JSON."""

from functools import partial
from pathlib import Path

from workbench import jobs
from workbench.errors import UsageError
from workbench.gui.core.window_model import Model
from workbench.gui.services.export_dialog import Deliver, ask_to_export
from workbench.gui.views.matrix.live_matrix import LiveMatrix
from workbench.i18n import tr
from workbench.matrix.arrangement import Grid


def choose_export(model: Model, format: str = "html") -> None:
    make, filters = partial(_make, model, format), f"{format.upper()} (*.{format})"
    ask_to_export(model, tr("Export the matrix"), f"-matrix.{format}", make, filters)


def _make(model: Model, format: str, path: Path, deliver: Deliver) -> None:
    live = model.service(LiveMatrix)
    matrix = live.matrix
    if matrix is None or not all(matrix.cells):
        model.report(UsageError(tr("The matrix isn't complete."), tr("Let it finish, then export it.")))
        return

    def write(text: str) -> None:
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        deliver("\ufeff" + text if format == "csv" else text)

    grid = Grid.of(matrix.axes, live.setup.columns)
    arguments = format, model.folder.name, live.tree, matrix, grid, live.coverage
    model.lanes.background.run(("matrix-export", path), jobs.export_matrix, *arguments, done=write)
