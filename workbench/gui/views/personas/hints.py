"""Findings shown inside a card, each with its remedy as a link."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.findings import Finding
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.labels import Label, tooltip
from workbench.gui.widgets.styling import clear, column, row


class Hints(QWidget):
    def __init__(self, apply: Callable[[Finding], object]) -> None:
        super().__init__()
        self._apply = apply
        self._shown: list[object] = []
        self._box = column(self, margins=(2, 2, 0, 0), gap=4)
        self.hide()

    def show_findings(self, findings: Sequence[Finding]) -> None:
        wanted: list[object] = [(finding.message, finding.fix and finding.fix.label) for finding in findings]
        if wanted == self._shown:
            return
        self._shown = wanted
        clear(self._box)
        for finding in findings:
            words = Label(finding.message if finding.fix else f"{finding.message} {finding.remedy}", wrap=True)
            words.setToolTip(tooltip(finding.remedy))
            words.setMinimumWidth(60)
            line = row(None, gap=6)
            line.addWidget(Label("▲", "warning"), 0, Qt.AlignmentFlag.AlignTop)
            line.addWidget(words, 1)
            if finding.fix:
                link = LinkButton(finding.fix.label, partial(self._apply, finding))
                line.addWidget(link, 0, Qt.AlignmentFlag.AlignTop)
            self._box.addLayout(line)
        self.setVisible(bool(findings))
