"""Draws an explanation: the verdict, the button that brings the subject in, and the chain of steps."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import Button, LinkButton
from workbench.gui.widgets.labels import Label, tooltip
from workbench.gui.widgets.styling import clear, column, row, styled
from workbench.i18n import tr
from workbench.shortening import shortened
from workbench.why.answers import Explanation, Step

_TONES = {True: "success", False: "error", None: "muted"}
_LONGEST_BUTTON = 60
_LONGEST_NAME = 32


def _prose(text: str = "", tone: str = "") -> Label:
    label = Label(text, tone, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    # A long path has nowhere to wrap, and must not widen the pane.
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    label.setWordWrap(True)
    return label


class AnswerView(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        styled(self, surface="base")
        self._model = model
        self.explanation: Explanation | None = None
        self.verdict, self.reason = _prose("", "title"), _prose()
        self.switch = Button("", self._switch, primary=True)
        self.assume = Button("", self._assume)
        self._steps = QGridLayout()
        self._steps.setColumnStretch(1, 1)
        self._steps.setVerticalSpacing(1)
        box = column(self, self.verdict, self.reason, margins=(12, 4, 12, 8), gap=4)
        box.addLayout(row(None, self.switch, self.assume, None))
        box.addLayout(self._steps)
        box.addStretch(1)
        model.selection_changed.connect(self._offer_assumption)

    def show_message(self, title: str, text: str) -> None:
        self.explanation = None
        self.verdict.setText(title)
        self.reason.setText(text)
        self.switch.hide()
        self.assume.hide()
        clear(self._steps)

    def show_answer(self, answer: Explanation) -> None:
        if answer == self.explanation:
            return
        self.explanation, label = answer, self._model.project.label
        name = f"{label(answer.file)}:{answer.line}" if answer.line else label(answer.name)
        self.verdict.setText(answer.verdict(name))
        is_settled = answer.included or answer.way or self._model.project.shelf(answer.file)
        missed = "" if is_settled else tr("None of the values tried bring it in.")
        self.reason.setText(f"{answer.reason} {missed}".strip())
        self.switch.setVisible(answer.way is not None)
        if answer.way:
            text = tr("Switch to {values}", values=answer.way.label)
            self.switch.set_text(shortened(text, _LONGEST_BUTTON))
            self.switch.setToolTip(tooltip(text))
        self._offer_assumption()
        clear(self._steps)
        for number, step in enumerate(answer.steps):
            self._add_step(number, step)

    def _is_assuming(self) -> bool:
        way = self.explanation.assumption if self.explanation else None
        return way is not None and way.selection.assumed <= self._model.chosen.assumed

    def _offer_assumption(self) -> None:
        way = self.explanation.assumption if self.explanation else None
        self.assume.setVisible(way is not None)
        if way:
            self.assume.set_text(tr("Stop assuming") if self._is_assuming() else tr("Show it anyway"))
            self.assume.setToolTip(tooltip(way.proviso))

    def _assume(self) -> None:
        model = self._model
        if self._is_assuming():
            model.stop_assuming()
        elif self.explanation and self.explanation.assumption:
            model.select(self.explanation.assumption.applied(model.project, model.chosen))

    def _add_step(self, number: int, step: Step) -> None:
        symbol = Label(step.symbol, _TONES[step.passed])
        outcome = {True: tr("holds"), False: tr("doesn't hold"), None: tr("not reached")}[step.passed]
        symbol.setAccessibleName(tr("comes from") if step.kind == "origin" else outcome)
        text = f"{step.text}  ({step.detail})" if step.detail else step.text
        self._steps.addWidget(symbol, 2 * number, 0, Qt.AlignmentFlag.AlignTop)
        self._steps.addWidget(_prose(text, "muted" if step.passed is None else ""), 2 * number, 1)
        if step.file:
            place = f"{shortened(step.file.rpartition('/')[2], _LONGEST_NAME)}:{step.line}"
            link = LinkButton(place, partial(self._model.reveal, step.file, line=step.line))
            link.setFont(theme.small_font())
            link.setToolTip(tooltip(f"{step.file}:{step.line}"))
            # Beside the text, a narrow pane would leave room for neither.
            self._steps.addWidget(link, 2 * number + 1, 1, Qt.AlignmentFlag.AlignLeft)

    def _switch(self) -> None:
        model = self._model
        if self.explanation and self.explanation.way:
            model.select(self.explanation.way.applied(model.project, model.chosen))
