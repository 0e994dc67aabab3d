"""The Problems tab."""

import re
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from workbench.checks.places import excerpt
from workbench.checks.report import Problem
from workbench.files.lines import line_at
from workbench.gui.core.window_model import Model
from workbench.gui.services import problem_actions
from workbench.gui.services.checker import Checker
from workbench.gui.views.problems.add_check import add_check
from workbench.gui.views.problems.problem_list import ProblemList
from workbench.gui.widgets.buttons import LinkButton, MenuButton, add_item, context_menu, on_context_menu
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.labels import ElidedLabel, tooltip
from workbench.gui.widgets.styling import column, row, stacked, styled
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.model.choices import with_entry
from workbench.model.project import MANIFEST

_ROWS_WITHOUT_FILTER = 4


class ProblemsPanel(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model, self._checker = model, model.service(Checker)
        styled(self, surface="base")
        self.list = ProblemList(model)
        self.empty = EmptyState()
        self.progress = ElidedLabel("", "muted")
        self.filter = text_field(tr("Filter problems"), hint=tr("Filter"), clearable=True)
        self.filter.setMaximumWidth(130)
        self._stop = LinkButton(tr("Stop"), self._checker.stop)
        self._silenced = LinkButton("", self._show_silences, "muted")
        self._unfolded = False
        self.folded = LinkButton("", self._toggle_folded, "muted")
        self.left_out = styled(MenuButton("", self._fill_left_out, flat=True), tone="warning")
        self._pages = stacked(self.list, self.empty)
        self.header_tools = QWidget(self)  # the pane is too low for a row of its own
        add = LinkButton(tr("Add check…"), lambda: add_check(model))
        row(self.header_tools, self.progress, self._stop, self.left_out, self.folded, self._silenced, self.filter, add)
        column(self, self._pages)
        self.setFocusProxy(self.list)

        on_context_menu(self.list, self._open_menu)
        self.list.chosen.connect(self._act)
        self.filter.textChanged.connect(self._refresh)
        self._checker.changed.connect(self._refresh)
        self._checker.progressed.connect(self._refresh_bar)
        model.commands.bind("problems.show", self._focus)
        model.commands.bind("problems.next", lambda: self._step(1))
        model.commands.bind("problems.previous", lambda: self._step(-1))
        model.commands.bind("problems.fix", self._fix)
        self._refresh()

    def _refresh(self) -> None:
        report, words = self._checker.report, self.filter.text().casefold().split()
        listed = (*report.problems, *(report.folded if self._unfolded else ()))
        shown = [problem for problem in listed if all(word in self._haystack(problem) for word in words)]
        self.list.show_problems(report, shown)
        if listed:
            self.empty.set_content(tr("No problem matches"), tr("Change or clear the filter."))
        elif self._checker.stopped:
            self.empty.set_content(tr("Not checked"), tr("The checks start again at your next edit."))
        elif self._checker.checked:
            scope = [report.scope(), report.sampled and tr("{count} with sample values", count=len(report.sampled))]
            lines = " · ".join(part for part in scope if part), tr("Add a check for what must always hold.")
            self.empty.set_content(report.all_clear(), "\n".join(lines))
        else:
            self.empty.set_content("", tr("Checking…"))
        self._pages.setCurrentWidget(self.list if shown else self.empty)
        self.filter.setVisible(bool(words) or len(listed) > _ROWS_WITHOUT_FILTER)
        self._refresh_bar()

    def _haystack(self, problem: Problem) -> str:
        return f"{problem.finding} {problem.finding.rule} {problem.finding.severity}".casefold()

    def _refresh_bar(self) -> None:
        report, progress = self._checker.report, self._checker.progress
        if progress:
            self.progress.setText(tr("Checking… {percent}%", percent=100 * progress.done // progress.total))
        self.progress.setVisible(progress is not None)
        self._stop.setVisible(progress is not None)
        self._silenced.set_text(tr("{count} silenced", count=len(report.silenced)))
        self._silenced.setVisible(bool(report.silenced))
        self.folded.set_text(tr("Fold") if self._unfolded else tr("{count} folded", count=len(report.folded)))
        self.folded.setToolTip(tooltip(report.folded_summary()))
        self.folded.setVisible(bool(report.folded))
        self.left_out.set_text(tr("{count} not checked", count=len(report.left_out)))
        self.left_out.setToolTip(tooltip("\n".join(report.left_out_lines())))
        self.left_out.setVisible(bool(report.left_out))

    def _toggle_folded(self) -> None:
        self._unfolded = not self._unfolded
        self._refresh()
        if self._unfolded and (first := next(iter(self._checker.report.folded), None)) in self.list.problems:
            self.list.setCurrentRow(self.list.problems.index(first))

    def _fill_left_out(self, menu: QMenu) -> None:
        """Previewing a prompt shows its slots, where it can be given what it lacks."""
        model = self._model
        for entry, error in self._checker.report.left_out.items():
            preview = partial(model.select, with_entry(model.project, model.chosen, entry))
            add_item(menu, f"{model.project.label(entry)}: {excerpt(error.message, 90)}", preview)

    def _act(self, problem: Problem, link: str, where: QPoint) -> None:
        finding = problem.finding
        if link == "fix":
            problem_actions.apply_fix(self._model, finding)
        elif link in ("silence", "cases"):
            menu = context_menu(self)
            if link == "silence":
                problem_actions.fill_silence_menu(menu, self._model, finding)
            else:
                problem_actions.fill_case_menu(menu, self._model, problem)
            menu.popup(where)
        elif finding.file and self._model.tree().exists(finding.file):
            self._model.reveal_finding(finding)
            if link == "peek":
                self.list.setFocus()

    def _open_menu(self, point: QPoint) -> None:
        if problem := self.list.current:
            menu = context_menu(self)
            problem_actions.fill_problem_menu(menu, self._model, problem)
            menu.popup(self.list.viewport().mapToGlobal(point))

    def _focus(self) -> None:
        if self.list.problems and not self.list.current:
            self.list.setCurrentRow(0)
        self.list.setFocus()

    def _step(self, step: int) -> None:
        if problems := self.list.problems:
            here = self.list.currentIndex().row() if self.list.current else min(0, -step)
            self.list.setCurrentRow((here + step) % len(problems))
            self._act(problems[(here + step) % len(problems)], "open", QPoint())

    def _fix(self) -> None:
        if self.list.hasFocus() and self.list.current and problem_actions.fix_label(self.list.current.finding):
            problem_actions.apply_fix(self._model, self.list.current.finding)
        else:
            problem_actions.fix_at_cursor(self._model)

    def _show_silences(self) -> None:
        text = self._model.tree().text(MANIFEST) or ""
        key = re.search(r"^lint\b", text, re.MULTILINE)
        self._model.reveal(MANIFEST, line=line_at(text, key.start()) if key else 0)
