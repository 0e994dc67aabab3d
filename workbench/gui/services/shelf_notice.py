"""Telling whoever edits a file that its host doesn't load it, and where the copy is that it does load."""

from collections.abc import Callable
from functools import partial

from workbench.gui.core.window_model import Model
from workbench.gui.widgets.banner import Banner
from workbench.i18n import tr
from workbench.model.listings import Shelf


def show_shelf(banner: Banner, model: Model, shelf: Shelf, path: str, open_file: Callable[[str], object]) -> None:
    live = shelf.live_copy(path)
    link = [(tr("Open the live copy"), partial(open_file, live))] if live and model.tree().exists(live) else []
    banner.show_message(shelf.reason, "warning", link)
