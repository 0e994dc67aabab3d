"""How a package plugs into the window: it has a module `feature.py` that defines `FEATURE`.

Every `feature.py` is imported before the first preview, so it holds light data only. Titles are `mark`ed, and
factories are `Deferred`, so that their modules are imported when they are first called.

A factory takes the model. A view or tab that is a `RequestHandler` gets the requests of
`Model.show`. `Model.set_badge` puts a count after a tab's title.
"""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from workbench.deferred import Deferred
from workbench.i18n import mark

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from workbench.gui.core.window_model import Model
    from workbench.model.assembly import Layer


MENUS = {
    "file": mark("&File"),
    "edit": mark("&Edit"),
    "view": mark("&View"),
    "prompt": mark("&Prompt"),
    "checks": mark("&Checks"),
    "compare": mark("C&ompare"),
    "trials": mark("&Trials"),
    "help": mark("&Help"),
}

# On macOS, Qt's Ctrl is the Command key and its Meta is Control. The system keeps these keys for itself.
_ON_MACOS = {
    "Ctrl+Tab": "Meta+Tab",
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
    "Ctrl+H": "",
    "Ctrl+Space": "Alt+Esc",
}


class Command(NamedTuple):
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

    def keys_on(self, platform: str) -> list[str]:
        """The shortcuts that reach the window on a `sys.platform`, the one to show first."""
        keys = [each for each in self.shortcut.split("|") if each]
        if platform == "darwin":
            return [own for each in keys if (own := _ON_MACOS.get(each, each))]
        return keys


Factory = Callable[["Model"], "QWidget"]


@runtime_checkable
class RequestHandler(Protocol):
    def handle_request(self, request: Any) -> None:
        """Take one of the requests of `navigation.py`."""


class View(NamedTuple):
    """A page of the left rail, built when it is first shown. `icon` names a file of `resources/icons`."""

    id: str
    title: str
    icon: str
    create: Factory
    order: int = 100


class Tab(NamedTuple):
    """A tab of a pane, or a page of Preferences, built when it is first shown.

    With `when`, the tab is offered only while that holds; it is asked again after each render.
    A page of Preferences applies each change at once.
    """

    id: str
    title: str
    create: Factory
    order: int = 100
    when: Callable[["Model"], bool] | None = None
    lines: int = 0  # how high it wants its pane to be when it is brought up


class BarItem(NamedTuple):
    """A widget of the status bar or of the top bar's right end, built after the first preview."""

    create: Factory
    order: int = 100
    right: bool = False


class MenuItem(NamedTuple):
    """A row of a context menu. `title` is already translated."""

    title: str
    run: Callable[[], object]
    enabled: bool = True


@dataclass(frozen=True)
class Feature:
    views: tuple[View, ...] = ()
    side_tabs: tuple[Tab, ...] = ()  # beside Layers
    bottom_tabs: tuple[Tab, ...] = ()  # under the editor
    preview_tabs: tuple[Tab, ...] = ()  # beside Prompt
    preference_pages: tuple[Tab, ...] = ()
    status_items: tuple[BarItem, ...] = ()
    top_items: tuple[BarItem, ...] = ()
    # The rows of the layer tree's context menu for a layer, or for its empty space (None).
    layer_actions: tuple[Callable[["Model", "Layer | None"], Iterable[MenuItem]], ...] = ()
    services: tuple[Deferred, ...] = ()  # classes that `Model.service` makes after the first preview
    commands: tuple[Command, ...] = ()


@cache
def all_features() -> Feature:
    """Every package's `FEATURE` merged into one, each part in its order."""
    root = Path(__file__).parents[1]
    paths = sorted([*root.glob("*/feature.py"), *root.glob("*/*/feature.py")], key=lambda path: path.parent.name)
    packages = (".".join(path.parent.relative_to(root).parts) for path in paths)
    features = [importlib.import_module(f"workbench.gui.{package}.feature").FEATURE for package in packages]
    merged: dict[str, Any] = {}
    for part in fields(Feature):
        items = [item for feature in features for item in getattr(feature, part.name)]
        merged[part.name] = tuple(
            sorted(items, key=lambda item: item.order if isinstance(item, Command | View | Tab | BarItem) else 0)
        )
    return Feature(**merged)
