"""JSON records in the per-user folder, each with the version number of its format."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.errors import FileError
from workbench.files.saving import write_atomically
from workbench.i18n import tr


def load_record(path: Path, version: int) -> dict[str, Any] | None:
    """The record, or None if there is none. A damaged or newer one is refused, and left as it is."""
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        raise FileError(tr("This file is damaged."), tr("Restore it from a backup, or move it away."), file=str(path))
    if (found := record["format"]) > version:
        cause = tr("This file has format {found}; this release reads up to {known}.", found=found, known=version)
        raise FileError(cause, tr("Update Prompt Workbench."), file=str(path), rule="newer-format")
    return record


def save_record(path: Path, version: int, record: Mapping[str, Any], *, indent: int | None = 1) -> None:
    """Without an `indent`, a large record is written several times as fast."""
    text = json.dumps({**record, "format": version}, ensure_ascii=False, indent=indent, default=str)
    # Half a surrogate pair becomes its JSON escape.
    write_atomically(path, text.encode("utf-8", "backslashreplace") + b"\n", make_folders=True)
