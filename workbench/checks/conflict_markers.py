"""What a merge left in a file."""

import re
from collections.abc import Iterator

from workbench.checks.places import Hit
from workbench.files.prose import without_fences
from workbench.i18n import tr

_MARKER = re.compile(r"^(?:(?P<opens><{7})|>{7})(?: (?P<label>.*))?$", re.MULTILINE)
# Coding agents are taught to write their edits between the same marks.
_EDIT_FORMAT = re.compile(r"(?!HEAD\b|\w+_HEAD\b)[A-Z]{3,}\b[A-Z ]*|search|replace|original|updated")
_ABOUT_CONFLICTS = re.compile(r"conflict|冲突|衝突", re.IGNORECASE)


def conflict_markers(text: str) -> Iterator[Hit]:
    """One hit for each conflict, or for a marker that is left of one. A text about conflicts may show some as code."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    inside = False
    for marker in _MARKER.finditer(without_fences(text) if _ABOUT_CONFLICTS.search(text) else text):
        label = (marker["label"] or "").strip()
        if label and not _EDIT_FORMAT.fullmatch(label) and (marker["opens"] or not inside):
            message = tr("This is a git conflict marker, left from a merge. The model reads it, and both sides.")
            yield Hit("conflict-marker", *marker.span(), message, tr("Keep the text you want, and delete the markers."))
        inside = bool(marker["opens"])
