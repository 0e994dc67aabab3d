"""What the user can do about a problem: go to it, see it in a prompt, fix it or silence it."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QApplication, QMenu

from workbench.checks.fixes import Scope, moved_edits, scopes_of, silence_for, with_silence
from workbench.checks.report import Problem
from workbench.errors import WorkbenchError
from workbench.files.lines import line_at
from workbench.findings import Finding
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.services.checker import Checker
from workbench.gui.services.convert_dialog import offer_conversion
from workbench.gui.widgets.buttons import add_item
from workbench.i18n import tr
from workbench.sweep.cases import Case
from workbench.why.answers import FIELDS

_MOST_CASES = 40
_CONVERTIBLE = ("encoding", "not-text")


def fix_label(finding: Finding) -> str:
    """Empty if there is no fix."""
    return finding.fix.label if finding.fix else tr("Save as UTF-8…") if finding.rule in _CONVERTIBLE else ""


def apply_fix(model: Model, finding: Finding) -> None:
    """The edit is left unsaved and shown in the editor, where it can be undone."""
    if finding.fix is None:
        if finding.rule in _CONVERTIBLE:
            offer_conversion(model, finding.file)
        return
    edits = moved_edits(finding.fix, model.service(Checker).report.texts, model.tree())
    if not edits:
        model.notify(tr("This text has changed since it was checked. Try again in a moment."))
        return
    try:
        if any(edit.file in model.project.locked and not model.documents.open(edit.file).unlocked for edit in edits):
            model.reveal_finding(finding)
            model.notify(Notice(tr("{file} is locked. Unlock it in the editor first.", file=finding.file), "warning"))
            return
        first = min(edits, key=lambda edit: edit.start)
        model.documents.apply(edits)
    except WorkbenchError as error:
        model.report(error)
        return
    model.reveal(first.file, first.start, first.start + len(first.text))
    model.notify(tr("Fixed in {file}. Undo takes it back.", file=model.project.label(first.file)))


def silence(model: Model, finding: Finding, scope: Scope) -> None:
    item = silence_for(finding, scope, model.tree())
    if model.edit_manifest(lambda text: with_silence(text, item)):
        model.notify(tr("Silenced under lint in workbench.yaml."))


def preview_case(model: Model, case: Case) -> None:
    """Switch the window to a prompt in which a problem occurs."""
    wanted = case.selection
    model.select(replace(model.chosen, **{name: getattr(wanted, name) for name in ("values", *FIELDS)}))


def fill_silence_menu(menu: QMenu, model: Model, finding: Finding) -> None:
    titles = {
        "line": tr("Silence on this line"),
        "file": tr("Silence in this file"),
        "rule": tr("Silence {rule} everywhere", rule=finding.rule),
    }
    for scope in scopes_of(finding):
        add_item(menu, titles[scope], partial(silence, model, finding, scope))


def fill_case_menu(menu: QMenu, model: Model, problem: Problem) -> None:
    cases = model.service(Checker).report.cases_of(problem)
    for case in cases[:_MOST_CASES]:
        add_item(menu, case.title, partial(preview_case, model, case))
    if len(cases) > _MOST_CASES:
        menu.addAction(tr("and {count} more", count=f"{len(cases) - _MOST_CASES:,}")).setEnabled(False)


def fill_problem_menu(menu: QMenu, model: Model, problem: Problem) -> None:
    finding = problem.finding
    add_item(menu, tr("Go to source"), partial(model.reveal_finding, finding), enabled=bool(finding.file))
    if label := fix_label(finding):
        add_item(menu, label, partial(apply_fix, model, finding))
    if model.service(Checker).report.extent(problem):
        fill_case_menu(menu.addMenu(tr("Preview where it occurs")), model, problem)
    menu.addSeparator()
    fill_silence_menu(menu, model, finding)
    menu.addSeparator()
    add_item(menu, tr("Copy"), lambda: QApplication.clipboard().setText(f"{finding} [{finding.rule}]"))


def fix_at_cursor(model: Model) -> None:
    file, offset = model.cursor
    line = line_at(model.tree().text(file) or "", offset) if file else 0
    fixable = [finding for finding in model.findings.listed(file) if finding.line == line and finding.fix]
    if fixable:
        apply_fix(model, min(fixable, key=lambda finding: max(finding.start - offset, offset - finding.end, 0)))
    else:
        model.notify(tr("No problem on this line has a fix."))
