"""The Export menu of the Compare view."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QMenu

from workbench import jobs
from workbench.diff.review_formats import Review, as_html, as_markdown, as_unified
from workbench.files.tree import Tree
from workbench.gui.core.window_model import Model
from workbench.gui.services.export_dialog import ask_to_export
from workbench.gui.widgets.buttons import add_item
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
        write, ending = (as_html, "-changes.html") if html else (as_unified, "-changes.diff")
        ask_to_export(model, tr("Export"), ending, lambda _path, deliver: make(write, deliver))

    differs = bool(shown.chapters)
    add_item(menu, tr("This comparison as HTML…"), lambda: save(this, html=True), enabled=differs)
    add_item(menu, tr("This comparison as a unified diff…"), lambda: save(this, html=False), enabled=differs)
    add_item(menu, tr("Copy as a unified diff"), lambda: this(as_unified, copy), enabled=differs)
    menu.addSeparator()
    add_item(menu, tr("Every combination as HTML…"), lambda: save(everything, html=True))
    add_item(menu, tr("Copy every combination as Markdown"), lambda: everything(as_markdown, copy))
