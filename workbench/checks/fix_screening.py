"""Withholding a fix that would break its template, or trade its finding for another."""

from collections.abc import Collection
from dataclasses import replace

from workbench.checks import comments
from workbench.checks.unknown_slots import unknown_slots
from workbench.checks.volatile_prefix import keeps_changing
from workbench.findings import Finding, apply_edits
from workbench.model.project import Project
from workbench.templating.source import Source


def screened(finding: Finding, source: Source, project: Project, known: Collection[str]) -> Finding:
    """`known` are the names that have a value or a declaration."""
    if finding.fix is None:
        return finding
    text = apply_edits(source.text, finding.fix.edits)
    # Under the file's own name, this text would push the real one out of the caches.
    after = Source(f"fixed/{source.path}", source.file.edited(text), source.dialect)
    if after.error or _faults(after, known) - _faults(source, known) or _statements(after) != _statements(source):
        return replace(finding, fix=None)
    for name in set(after.outline.inputs) - set(source.outline.inputs):
        needs_value = source.dialect.strict_undefined or "." in name
        if (needs_value and name.partition(".")[0] not in known and not _is_read(name, source)) or (
            finding.rule != "unknown-slot" and keeps_changing(name, project)
        ):
            return replace(finding, fix=None)
    return finding


def _faults(source: Source, known: Collection[str]) -> set[object]:
    found = (*source.findings, *comments.swallowed_text(source), *unknown_slots([source], known))
    calls = (use.name for use in source.outline.uses if use.how == "call" and use.name not in known)
    return {*(finding.message for finding in found), *(call.name for call in source.skeleton.unknown), *calls}


def _statements(source: Source) -> int:
    return sum(piece.kind == "block" for piece in source.pieces)


def _is_read(name: str, source: Source) -> bool:
    """Whether the template already needs the value that this name is a part of."""
    return any(use.path[0] == name.partition(".")[0] and len(use.path) > 1 for use in source.outline.uses)
