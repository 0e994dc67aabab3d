"""The limits of the `SKILL.md` format."""

import re
from pathlib import PurePosixPath
from typing import Any

from workbench.errors import WorkbenchError
from workbench.files.headers import read_header
from workbench.files.lines import line_at
from workbench.files.text_changes import change_between
from workbench.findings import Finding, Fix, TextEdit
from workbench.i18n import tr
from workbench.personas.header_edit import set_field

LIMITS = {"name": 64, "description": 1024, "compatibility": 500}
_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


def is_skill(path: str) -> bool:
    return PurePosixPath(path).name.upper() == "SKILL.MD"


def skill_findings(path: str, text: str, folder: str = "") -> list[Finding]:
    """Nothing for a file with another name. `folder` is the name of its folder, where `path` doesn't tell."""
    if not is_skill(path):
        return []
    header = read_header(text)
    fields = {key: "" if value is None else str(value) for key, value in header.fields.items()} if header else {}
    folder = folder or PurePosixPath(path).parent.name
    findings: list[Finding] = []

    def report(key: str, message: str, remedy: str, fix: Fix | None = None) -> None:
        written = re.search(rf"""^[ \t]*["']?{key}\b.*""", text[: header.end] if header else "", re.MULTILINE)
        start, end = written.span() if written else (0, 0)
        findings.append(
            Finding(f"skill-{key}", "warning", message, remedy, path, line_at(text, start), start, end, fix)
        )

    name = fields.get("name", "")
    proper = folder if _is_name(folder) else "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:64].strip("-")
    rename = _setting(path, text, "name", proper) if proper and proper != name else None
    if not name:
        report("name", tr("This skill has no name."), tr("Give it the name of its folder."), rename)
    elif not _is_name(name):
        remedy = tr("Use 1 to 64 lower-case letters, digits and single hyphens between them.")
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


def _is_name(name: str) -> bool:
    return len(name) <= LIMITS["name"] and bool(_NAME.fullmatch(name))


def _setting(path: str, text: str, key: str, value: Any) -> Fix | None:
    try:
        return rewriting(tr("Name it {name}", name=value), path, text, set_field(text, (key,), value))
    except WorkbenchError:
        return None


def rewriting(label: str, path: str, old: str, new: str) -> Fix:
    """A fix that turns `old` into `new` by replacing only the stretch that differs."""
    start, old_end, new_end = change_between(old, new)
    return Fix(label, (TextEdit(path, start, old_end, new[start:new_end]),))
