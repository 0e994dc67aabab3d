"""A row of the command table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.i18n import mark

if TYPE_CHECKING:
    from workbench.gui.core.window_model import Model

MENUS = {
    "file": mark("&File"),
    "edit": mark("&Edit"),
    "view": mark("&View"),
    "prompt": mark("&Prompt"),
    "tools": mark("&Tools"),
    "help": mark("&Help"),
}


@dataclass(frozen=True)
class Command:
    """`title` is `mark`ed. `menu` is a key of `MENUS`, or empty for the palette alone.

    A menu is sorted by `order`, with a line between hundreds. `shortcut` is in Qt's portable spelling, with `|`
    between alternatives. The command calls `run(model)`, or else what a widget gave to `model.commands.bind`.
    The view or tab named by `show` is shown first, and so built, which is when a widget binds its commands.
    """

    id: str
    title: str
    menu: str = ""
    shortcut: str = ""
    run: Callable[["Model"], object] | None = None
    order: int = 500
    show: str = ""
    checkable: bool = False
