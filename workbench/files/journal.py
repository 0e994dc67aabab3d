"""What the per-user folder holds of write plans: those under way, and the files that the last ones replaced."""

import base64
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from workbench.errors import FileError, WorkbenchError
from workbench.files.changes import Change, Content
from workbench.files.home import home, workspace_home
from workbench.files.records import load_record, save_record
from workbench.files.saving import TEMPORARY_SUFFIX
from workbench.files.secrets import is_secret
from workbench.i18n import tr

FORMAT = 1
PLANS_KEPT = 100

_WAIT_SECONDS = 10


@dataclass(frozen=True)
class Interrupted:
    """A plan whose process was killed when some of its files were changed, and others weren't."""

    root: Path
    title: str
    changes: tuple[Change, ...]
    record: Path

    @property
    def summary(self) -> str:
        waiting = list(dict.fromkeys(change.name for change in self.changes if change.is_pending()))
        names = ", ".join(waiting[:4]) + (", …" if len(waiting) > 4 else "")
        return tr("“{title}” was interrupted before it got to {files}.", title=self.title, files=names)

    def finish(self) -> list[str]:
        """Returns the files that it changed. One that was edited meanwhile is left. Raises `FileError`."""
        changed = []
        for change in self.changes:
            if change.is_pending():
                change.apply(self.root)
                changed.append(change.name)
        self.record.unlink(missing_ok=True)
        return list(dict.fromkeys(changed))

    def undo(self) -> list[str]:
        """As `finish`, the other way."""
        changed = []
        for change in reversed(self.changes):
            if change.is_done():
                changed.append(change.name)
            change.revert()
        self.record.unlink(missing_ok=True)
        return sorted(set(changed))


@contextmanager
def journal(root: Path, title: str, changes: Sequence[Change]) -> Iterator[None]:
    """Record the changes for as long as the block runs. A per-user folder that can't be written stops no save."""
    record = _records(root) / f"{os.urandom(16).hex()}.json"
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError, FileError):
            stack.enter_context(_turn(root, _WAIT_SECONDS))
            listed = [_change_json(change) for change in changes if change.moves_to or not _is_private(change)]
            folders = sorted({str(change.place.parent) for change in changes})
            save_record(record, FORMAT, {"title": title, "changes": listed, "folders": folders})
        with suppress(OSError):
            keep_replaced(changes)
        try:
            yield
        except WorkbenchError:
            _forget(record)
            raise
        _forget(record)


def interrupted(root: Path) -> list[Interrupted]:
    """Also clears away the temporary files of killed plans. Raises `FileError` for a record that can't be read."""
    records = _records(root)
    if not any(records.glob("*.json")):
        return []
    found = []
    # A lock that is held belongs to a plan that is still running.
    with suppress(OSError, NotImplementedError), _turn(root, 0):
        for record in sorted(records.glob("*.json"), key=os.path.getmtime):
            plan, folders = _read(root, record)
            for folder in (*folders, records):
                for stray in folder.glob(f".*{TEMPORARY_SUFFIX}"):
                    _forget(stray)
            if not any(map(Change.is_done, plan.changes)):
                plan.undo()  # it may have made folders
            elif any(map(Change.is_pending, plan.changes)):
                found.append(plan)
            else:
                _forget(record)
    return found


def keep_replaced(changes: Sequence[Change]) -> None:
    """Copy what these changes overwrite or delete, private files apart. Raises `OSError`."""
    doomed = [change for change in changes if change.before and change.before.data and not _is_private(change)]
    if not doomed:
        return
    shelf = home() / "replaced"
    shelf.mkdir(0o700, parents=True, exist_ok=True)
    place = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-", dir=shelf))
    base = os.path.commonpath([change.place.parent for change in doomed])
    for change in doomed:
        copy = place / change.place.relative_to(base)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(change.before.data if change.before else b"")
    for old in sorted(shelf.iterdir())[:-PLANS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def _records(root: Path) -> Path:
    return workspace_home(root) / "writing"


@contextmanager
def _turn(root: Path, seconds: float) -> Iterator[None]:
    from filelock import FileLock

    _records(root).mkdir(parents=True, exist_ok=True)
    with FileLock(_records(root) / "lock", timeout=seconds):
        yield


def _forget(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


def _is_private(change: Change) -> bool:
    return is_secret(change.name) or is_secret(change.place.name)


def _change_json(change: Change) -> dict[str, Any]:
    def content(each: Content | None) -> dict[str, Any] | None:
        return {"data": base64.b64encode(each.data).decode(), "link": each.link, "mode": each.mode} if each else None

    return {**vars(change), "before": content(change.before), "after": content(change.after)}


def _read(root: Path, record: Path) -> tuple[Interrupted, list[Path]]:
    def content(each: dict[str, Any] | None) -> Content | None:
        return Content(base64.b64decode(each["data"]), each["link"], each["mode"]) if each else None

    fields = load_record(record, FORMAT) or {}
    try:
        changes = tuple(
            Change(
                each["name"],
                Path(each["place"]),
                content(each["before"]),
                content(each["after"]),
                Path(each["moves_to"]) if each["moves_to"] else None,
                tuple(map(Path, each["new_folders"])),
            )
            for each in fields["changes"]
        )
        return Interrupted(root, fields["title"], changes, record), list(map(Path, fields["folders"]))
    except (KeyError, TypeError, ValueError):
        remedy = tr("Restore it from a backup, or move it away.")
        raise FileError(tr("This file is damaged."), remedy, file=str(record)) from None
