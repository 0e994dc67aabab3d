"""Per-user settings, and what is remembered about each workspace."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

from workbench.errors import FileError
from workbench.files.home import home, workspace_home
from workbench.files.records import load_record, save_record
from workbench.model.selection import FromFile, OwnDialect, Selection

FORMAT = 1
RECENT_FOLDERS = 10

T = TypeVar("T")


class Settings:
    """JSON values by key. A file that can't be read gives the defaults, sets `error`, and is never overwritten."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.error: FileError | None = None
        self.on_change: Callable[[], object] | None = None
        self._changed: dict[str, Any] = {}
        self._values = self._load()

    @classmethod
    def for_user(cls) -> "Settings":
        return cls(home() / "settings.json")

    @classmethod
    def for_workspace(cls, folder: Path) -> "Settings":
        return cls(workspace_home(folder) / "state.json")

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def get(self, key: str, default: T) -> T:
        """The stored value if it has the default's type, and otherwise the default."""
        value = self._values.get(key)
        return value if type(value) is type(default) else default

    def text(self, key: str) -> str | None:
        value = self._values.get(key)
        return value if isinstance(value, str) else None

    def texts(self, key: str) -> list[str]:
        return [item for item in self.get(key, list[Any]()) if isinstance(item, str)]

    def set(self, key: str, value: Any) -> None:
        if key not in self._values or self._values[key] != value or isinstance(value, list | dict):
            self._values[key] = self._changed[key] = value
            if self.on_change:
                self.on_change()

    def save(self) -> None:
        """Write the changed keys, keeping what another window has written meanwhile. Raises `FileError`."""
        if self._changed:
            stored = self._load()
            if self.error is None:
                self._values = {**stored, **self._changed}
                save_record(self.path, FORMAT, self._values)
                self._changed = {}

    def adopt(self, other: "Settings", without: Collection[str] = ()) -> None:
        """Take and save the other's values where this has none. Raises `FileError`."""
        for key, value in other._values.items():
            own = self._values.get(key)
            if key not in without and isinstance(value, dict) and isinstance(own, dict):
                self.set(key, value | own)
            elif key not in without and own in (None, "", []):
                self.set(key, value)
        self.save()

    def reload(self) -> None:
        self._values = {**self._load(), **self._changed}

    def _load(self) -> dict[str, Any]:
        try:
            record, self.error = load_record(self.path, FORMAT), None
        except FileError as error:
            record, self.error = None, error
        return record or {}


def recent_folders(settings: Settings) -> list[Path]:
    """The folders that still exist, newest first."""
    return [Path(folder) for folder in settings.texts("recent") if Path(folder).is_dir()]


def remember_folder(settings: Settings, folder: Path) -> None:
    others = [other for other in settings.texts("recent") if other != str(folder)]
    settings.set("recent", [str(folder), *others][:RECENT_FOLDERS])


def remember_selection(state: Settings, selection: Selection) -> None:
    values = selection.values
    state.set("values", {name: value for name, value in values.items() if not isinstance(value, FromFile)})
    state.set("value_files", {name: value.path for name, value in values.items() if isinstance(value, FromFile)})
    state.set("without", sorted(selection.without))
    state.set("jinja", dict(selection.jinja))
    state.set("own_dialects", {entry: own._asdict() for entry, own in selection.own_dialects.items()})
    for name in ("entry", "scenario", "persona", "dialect", "samples"):
        state.set(name, getattr(selection, name))


def remembered_selection(state: Settings) -> Selection:
    files = {name: FromFile(str(path)) for name, path in state.get("value_files", dict[str, Any]()).items()}
    return Selection(
        entry=state.text("entry"),
        values={**state.get("values", dict[str, Any]()), **files},
        scenario=state.text("scenario"),
        persona=state.text("persona"),
        without=frozenset(state.texts("without")),
        dialect=state.text("dialect"),
        jinja=state.get("jinja", dict[str, Any]()),
        own_dialects={
            entry: OwnDialect(own["name"], own["options"])
            for entry, own in state.get("own_dialects", dict[str, Any]()).items()
            if isinstance(own, dict) and isinstance(own.get("name"), str) and isinstance(own.get("options"), dict)
        },
        samples=state.get("samples", True),
    )
