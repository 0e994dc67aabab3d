"""What a fix, a silence or a new check changes in a file."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from workbench.checks.lint_settings import line_text
from workbench.errors import UsageError, WorkbenchError
from workbench.files.text_changes import change_between
from workbench.files.tree import Tree
from workbench.files.yaml import yaml_edit
from workbench.findings import Finding, Fix, TextEdit
from workbench.i18n import mark, tr
from workbench.model.project import ANYTHING_ELSE, Project
from workbench.model.selection import Selection
from workbench.model.user_input import check_pattern, whole_number

Scope = Literal["line", "file", "rule"]

EXPECTATIONS = {
    "contains": mark("contains the text"),
    "lacks": mark("lacks the text"),
    "matches": mark("matches the regular expression"),
    "includes": mark("includes the file, slot or layer"),
    "excludes": mark("leaves out the file, slot or layer"),
    "has_tool": mark("offers the tool"),
    "lacks_tool": mark("doesn't offer the tool"),
    "max_tokens": mark("has at most this many tokens"),
}
_ANCHOR_LENGTH = 60


def moved_edits(fix: Fix, checked: Mapping[str, str], tree: Tree) -> list[TextEdit] | None:
    """The fix's edits in the files as they are now, or None if their text has changed since it was `checked`."""
    edits = []
    for edit in fix.edits:
        now = tree.text(edit.file)
        if now is None:
            return None
        before = checked.get(edit.file, now)
        change = change_between(before, now)
        if before != now and edit.start <= change.old_end and change.start <= edit.end:
            return None
        edits.append(replace(edit, start=change.moved(edit.start), end=change.moved(edit.end)))
    return edits


def scopes_of(finding: Finding) -> tuple[Scope, ...]:
    if finding.severity == "error":
        return ()
    return (
        ("line", "file", "rule") if finding.file and finding.line else ("file", "rule") if finding.file else ("rule",)
    )


def silence_for(finding: Finding, scope: Scope, tree: Tree) -> str | dict[str, Any]:
    """An item for `lint.ignore`. A line is known by its text, which stays when lines above it come and go."""
    if scope == "rule":
        return finding.rule
    silence: dict[str, Any] = {"rule": finding.rule, "file": finding.file}
    if scope == "line":
        anchor = line_text(finding, tree).strip()[:_ANCHOR_LENGTH].strip()
        # A secret must not be copied into the manifest.
        quotable = (
            anchor.isprintable() and finding.rule != "secret" and (tree.text(finding.file) or "").count(anchor) == 1
        )
        silence |= {"text": anchor} if anchor and quotable else {"line": finding.line}
    return silence


def with_silence(manifest: str, silence: str | Mapping[str, Any]) -> str:
    return yaml_edit.append(manifest, ("lint", "ignore"), silence)


def with_check(manifest: str, check: Mapping[str, Any]) -> str:
    return yaml_edit.append(manifest, ("checks",), check)


def new_check(
    name: str, key: str, value: str, when: str = "", scenario: str = "", whole_request: bool = False
) -> dict[str, Any]:
    """An item for `checks`, from what was typed. Raises `UsageError`."""
    if not value.strip():
        raise UsageError(tr("The check has nothing to look for."), tr("Fill in its second field."))
    expected: str | int = value if key in ("contains", "lacks", "matches") else value.strip()
    if key == "max_tokens":
        if (number := whole_number(value)) is None:
            raise UsageError(tr("{value} isn't a number of tokens.", value=value), tr("Type a whole number."))
        expected = number
    elif key == "matches":
        check_pattern(value)
    if when.strip():
        _check_expression(when)
    conditions = {"when": when.strip(), "scenario": scenario, "in": "request" * whole_request}
    name = name.strip() or f"{tr(EXPECTATIONS[key])} {value.strip()}"
    return {"name": name, **{label: text for label, text in conditions.items() if text}, key: expected}


def _check_expression(text: str) -> None:
    # The window imports this module, and needs Jinja for nothing else.
    from workbench.project.expressions import parse_expression

    try:
        parse_expression(text)
    except WorkbenchError as error:
        raise UsageError(error.cause, error.remedy) from None


def modes_expression(project: Project, selection: Selection, values: Mapping[str, Any]) -> str:
    """A `when` that holds in the combination with these values, and in no other."""
    tests = []
    for mode in project.modes:
        value = selection.values.get(mode.name, values.get(mode.name))
        if value == ANYTHING_ELSE:
            tests.append(f"{mode.name} not in {[other for other in mode.values if other != value]!r}")
        elif str(value).lower() in ("true", "false") or re.fullmatch(r"-?[\d.]+", str(value)):
            # A toggle's value is text, but the manifest may have listed a number or a switch.
            tests.append(f"{mode.name} | lower == {str(value).lower()!r}")
        elif value is not None:
            tests.append(f"{mode.name} == {value!r}")
    return " and ".join(tests)
