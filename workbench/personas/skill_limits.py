"""The limits of the `SKILL.md` format."""

import re
import unicodedata
from pathlib import PurePosixPath

from workbench.errors import WorkbenchError
from workbench.files.headers import header_fields, read_header
from workbench.files.lines import line_at
from workbench.files.missed_headers import missed_header, with_header_found
from workbench.files.text_changes import change_between
from workbench.findings import Finding, Fix, TextEdit
from workbench.i18n import tr
from workbench.personas.header_edit import set_field

LIMITS = {"name": 64, "description": 1024, "compatibility": 500}
# As in the format's reference validator, the letters and digits of any script count.
_WORD = re.compile(r"[^\W_]+")


def is_skill(path: str) -> bool:
    return PurePosixPath(path).name.upper() == "SKILL.MD"


def skill_name(text: str) -> str:
    return _normal(_fields(text).get("name", ""))


def field_span(text: str, key: str) -> tuple[int, int]:
    """The line that sets a field, or nothing at the start."""
    header = read_header(text)
    written = re.search(rf"""^[ \t]*["']?{key}\b.*""", text[: header.end] if header else text, re.MULTILINE)
    return written.span() if written else (0, 0)


def skill_findings(path: str, text: str, folder: str = "") -> list[Finding]:
    """Nothing for a file with another name. `folder` is the name of its folder, where `path` doesn't tell."""
    if not is_skill(path):
        return []
    findings: list[Finding] = []
    if (file := PurePosixPath(path).name) != "SKILL.md":
        if not (_fields(text) or "skills" in PurePosixPath(path).parts):
            return []  # a page about some skill
        message = tr(
            "Hosts look for SKILL.md in capitals. Where file names have a case, they won't find {file}.", file=file
        )
        findings.append(Finding("skill-file", "warning", message, tr("Rename it to {name}.", name="SKILL.md"), path))
    if missed_header(text) and not _fields(text):
        # The fields may well be there. What keeps them from being read is a finding of its own.
        return findings

    def report(key: str, message: str, remedy: str, fix: Fix | None = None) -> None:
        start, end = field_span(text, key)
        findings.append(
            Finding(f"skill-{key}", "warning", message, remedy, path, line_at(text, start), start, end, fix)
        )

    fields, name, folder = _fields(text), skill_name(text), _normal(folder or PurePosixPath(path).parent.name)
    rename = _renaming(path, text, name, folder)
    if not name:
        report("name", tr("This skill has no name."), tr("Give it the name of its folder."), rename)
    elif not _is_name(name):
        remedy = tr("Use 1 to 64 lower-case letters, digits and single hyphens between them.")
        if folder and not _is_name(folder):
            remedy += " " + tr("Give its folder the same name.")
        report("name", tr("{name} isn't a valid name for a skill.", name=name), remedy, rename)
    elif folder and name != folder:
        message = tr("The skill is named {name}, but its folder is {folder}.", name=name, folder=folder)
        report("name", message, tr("Give both the same name."), rename)
    if not fields.get("description", "").strip():
        remedy = tr("Say what it does and when to use it: the model chooses skills by this.")
        report("description", tr("This skill has no description."), remedy)
    for key in ("description", "compatibility"):
        if (length := len(fields.get(key, "").strip())) > LIMITS[key]:
            message = tr("{key} has {n:,} characters; the limit is {limit:,}.", key=key, n=length, limit=LIMITS[key])
            report(key, message, tr("Move the detail into the body."))
    return findings


def _fields(text: str) -> dict[str, str]:
    """As their author wrote them, even where a host misses the header."""
    fields = header_fields(with_header_found(text) or text)
    return {key: "" if value is None else str(value) for key, value in fields.items()}


def _normal(name: str) -> str:
    return unicodedata.normalize("NFKC", name.strip())


def _tidied(name: str) -> str:
    return "-".join(_WORD.findall(name.lower()))


def _is_name(name: str) -> bool:
    return 0 < len(name) <= LIMITS["name"] and name == _tidied(name)


def _renaming(path: str, text: str, name: str, folder: str) -> Fix | None:
    """A name in another script than its folder's is the author's choice: there, the folder is what to rename."""
    proper = folder or _tidied(name)
    loses_letters = any(letter.isalnum() and not letter.isascii() and letter not in proper for letter in name.lower())
    if not _is_name(proper) or loses_letters:
        return None
    try:
        return rewriting(tr("Name it {name}", name=proper), path, text, set_field(text, ("name",), proper))
    except WorkbenchError:
        return None


def rewriting(label: str, path: str, old: str, new: str) -> Fix:
    """A fix that turns `old` into `new` by replacing only the stretch that differs."""
    start, old_end, new_end = change_between(old, new)
    return Fix(label, (TextEdit(path, start, old_end, new[start:new_end]),))
