"""Readings as a version keeps them. It lacks the code that they were worked out from."""

from typing import Any

from workbench.errors import UsageError
from workbench.files.entry_names import file_of
from workbench.hosts.registry import dialect_named
from workbench.i18n import tr
from workbench.model.project import Evidence
from workbench.project.detection.reading import Reading


def to_record(reading: Reading | None) -> dict[str, Any] | None:
    """Without the evidence, which quotes code."""
    if reading is None:
        return None
    dialect, evidence, folder = reading
    guessed = all(each.is_guess for each in evidence)
    return {"dialect": dialect.name, "options": dialect.options(), "folder": folder, "guessed": guessed}


def from_record(entry: str, record: dict[str, Any] | None) -> Reading | None:
    if record is None:
        return None
    try:
        dialect = dialect_named(record["dialect"]).with_options(record["options"])
    except UsageError:  # a later release wrote it
        return None
    evidence = Evidence(tr("It was read so when this version was kept."), file_of(entry), 1, "", record["guessed"])
    return Reading(dialect, (evidence,), record["folder"])
