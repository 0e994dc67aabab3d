"""The Export menu of the Compare view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu

from workbench import jobs
from workbench.diff.review_formats import Review, as_html, as_markdown, as_unified
from workbench.errors import WorkbenchError
from workbench.files.saving import write_atomically
from workbench.files.tree import Tree
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import add_item
from workbench.gui.widgets.dialogs import choose_save_path
from workbench.i18n import tr


def fill_export_menu(
    menu: QMenu, model: Model, shown: Review, trees: tuple[Tree, Tree], names: tuple[str, str]
) -> None:
    """`shown` is what the view shows now. `names` are those of the `trees`, whose combinations can all be exported."""

    def everything(write: Callable[[Review], str], done: Callable[[str], object]) -> None:
        model.notify(tr("Comparing every combination…"))
        model.lanes.background.run("compare.export", jobs.review_trees, write, trees, names, model.selection, done=done)

    def this(write: Callable[[Review], str], done: Callable[[str], object]) -> None:
        model.lanes.background.run("compare.export", jobs.write_review, write, shown, done=done)

    def copy(text: str) -> None:
        QApplication.clipboard().setText(text)
        model.notify(tr("Copied the comparison."))

    def save(make: Callable[[Callable[[Review], str], Callable[[str], object]], None], html: bool) -> None:
        def store(path: Path, text: str) -> None:
            try:
                write_atomically(path, text.encode("utf-8", "backslashreplace"))
            except WorkbenchError as error:
                model.report(error)
            else:
                model.notify(tr("Exported to {path}.", path=path))

        suggested = model.folder.parent / f"{model.folder.name}-changes.{'html' if html else 'diff'}"
        write = as_html if html else as_unified
        choose_save_path(model.window, tr("Export"), suggested, lambda path: make(write, partial(store, path)))

    differs = bool(shown.chapters)
    add_item(menu, tr("This comparison as HTML…"), lambda: save(this, html=True), enabled=differs)
    add_item(menu, tr("This comparison as a unified diff…"), lambda: save(this, html=False), enabled=differs)
    add_item(menu, tr("Copy as a unified diff"), lambda: this(as_unified, copy), enabled=differs)
    menu.addSeparator()
    add_item(menu, tr("Every combination as HTML…"), lambda: save(everything, html=True))
    add_item(menu, tr("Copy every combination as Markdown"), lambda: everything(as_markdown, copy))
