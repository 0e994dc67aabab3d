"""Compare with a captured request as its right side, and the folder's best fit as its left."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QMenu, QProgressBar, QWidget

from workbench import jobs, limits
from workbench.captures import summary
from workbench.captures.outcome import Match
from workbench.diff.sections import Origin, Section
from workbench.diff.text_diff import NEW
from workbench.files.lines import line_at
from workbench.gui import theme
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.overview import Overview
from workbench.gui.panes.diff.side_by_side import ChangeNavigator, column_heads
from workbench.gui.panes.diff.traced_canvas import TracedCanvas
from workbench.gui.panes.diff.tree_picker import ElidedMenuButton, TreePicker
from workbench.gui.services.recorder import Recorder
from workbench.gui.views.compare.capture_input import source_in
from workbench.gui.views.compare.capture_scenario import ScenarioDialog
from workbench.gui.views.compare.capture_state import CaptureState
from workbench.gui.views.compare.fit_pane import FitPane
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Button, Handler, IconButton, add_item
from workbench.gui.widgets.dialogs import choose_file
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.labels import ElidedLabel, Label
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import column, row, splitter, stacked, styled
from workbench.i18n import tr
from workbench.model.project import Project
from workbench.model.span_owners import owner_of
from workbench.templating.spans import Span


class CapturePage(QWidget):
    closed = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.state: CaptureState = CaptureState(
            model, LiveQuery(model, self, lambda: self.state.refresh(), model.settled)
        )
        self._shown: Sequence[Section] = ()
        self.side = FitPane(model)
        self.kind = Segmented(tr("What to compare"), {"rendered": tr("Rendered"), "tools": tr("Tools")})
        self.kind.set_value("rendered")
        self.canvas = TracedCanvas(self._colour_of, self._describe)
        self.canvas.offers, self.canvas.folding = self._offers, False
        self.tree = TreePicker(model, tr("Left version"), flat=True)
        self.title = ElidedMenuButton(tr("Capture"), self._fill_menu, flat=True)
        self.verdict, self.empty = Banner(), EmptyState()
        self.progress = QProgressBar(maximum=100, textVisible=False)
        self.progress.setAccessibleName(tr("Matching…"))
        self._working, self._doing = styled(QWidget(), role="header"), Label("", "muted")
        self._use = Button(tr("Use these values"), self._use_values, primary=True)
        self._save = Button(tr("Save as a scenario…"), self._ask_scenario)
        self._navigator = ChangeNavigator(self.canvas)
        self._lay_out()
        self.state.changed.connect(self._show)
        self.state.progressed.connect(self.progress.setValue)
        self.kind.chosen.connect(self._show)
        self.tree.chosen.connect(self.state.set_rev)
        self.side.request_picked.connect(self.state.choose)
        self.side.source_picked.connect(self._go_to)
        self.canvas.span_chosen.connect(self._open)
        self._show()

    def _lay_out(self) -> None:
        bar, sheet, left, right = styled(QWidget(), role="header"), QWidget(), QWidget(), QWidget()
        close = IconButton("close", tr("Close the capture"), self._close)
        row(bar, self.kind, None, self._navigator, self._use, self._save, close, margins=(12, 6, 12, 7))
        for head, button, words in ((left, self.tree, tr("best fit")), (right, self.title, "")):
            button.setStyleSheet("QPushButton { font-weight: 600; }")
            row(head, button, ElidedLabel(words, "muted"), None, margins=(6, 5, 8, 5), gap=4)
        self._heads = column_heads(left, right)
        cancel = Button(tr("Cancel"), self.state.cancel)
        row(self._working, self._doing, self.progress, cancel, margins=(12, 4, 12, 5)).setStretch(1, 1)
        row(sheet, self.canvas, Overview(self.canvas), gap=0)
        self._pages, main = stacked(self.empty, sheet), styled(QWidget(), surface="base")
        column(main, bar, self.verdict, self._heads, self._pages, self._working).setStretch(3, 1)
        self.side.setMinimumWidth(220)
        panes = splitter(self.side, main)
        panes.setStretchFactor(1, 1)
        panes.setSizes([290, 900])
        row(self, panes)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that Paste reaches it while it is empty

    def paste(self) -> None:
        if source := source_in(QApplication.clipboard().mimeData()):
            self.state.read(source)
        else:
            self._model.notify(tr("The clipboard holds no text."))

    def ask_file(self) -> None:
        choose_file(self.window(), tr("Open a captured request"), self._model.folder.parent, self.state.read)

    def _close(self) -> None:
        self.state.forget()
        self.closed.emit()

    def _ways_in(self) -> list[tuple[str, Handler]]:
        return [(tr("Paste"), self.paste), (tr("Open a file…"), self.ask_file)]

    def _fill_menu(self, menu: QMenu) -> None:
        for title, handler in (*self._ways_in(), (tr("Close the capture"), self._close)):
            add_item(menu, title, handler)

    def _show(self) -> None:
        state, match = self.state, self.state.match
        fitted = match if match and match.entry else None
        self.side.setVisible(bool(state.captures))
        self.side.show_requests(state.captures, state.index)
        self.side.show_match(fitted)
        self.tree.set_rev(state.rev, self._model.service(Recorder).versions)
        named = state.name or (state.capture.shape if state.capture else "")
        self.title.set_title(" · ".join(filter(None, (tr("Capture"), named))))
        self._heads.setVisible(bool(state.captures))
        self._working.setVisible(state.busy)
        self._doing.setText(tr("Looking through older versions…") if match and not match.fits else tr("Matching…"))
        if match is None:
            self.progress.setValue(0)
        for widget in (self._use, self._save, self.kind, self._navigator):
            widget.setEnabled(fitted is not None)
        self._show_verdict(match)
        sections = () if fitted is None else fitted.tool_sections if self.kind.value() == "tools" else fitted.messages
        if sections != self._shown:
            is_again, self._shown = bool(self._shown) and self.sender() is state, sections
            self.canvas.set_sections(sections, keep_place=is_again)
            if not is_again:
                self.canvas.go_to(0)
        self._pages.setCurrentIndex(bool(sections))
        if not sections:
            self._explain()

    def _show_verdict(self, match: Match | None) -> None:
        if match is None or not (match.entry or match.version):
            self.verdict.hide()
            return
        actions: list[tuple[str, Handler]] = []
        if match.version:
            actions.append((tr("Compare with that version"), partial(self._pick_version, match.version)))
        if any(match.tools) and self.kind.value() != "tools":
            actions.append((tr("Show the tools"), self.kind.buttons["tools"].click))
        words = (summary.verdict(match), summary.version_note(match), *summary.notes(match))
        kind = "info" if match.fits and not (any(match.tools) or match.doubtful) else "warning"
        self.verdict.show_message(" ".join(filter(None, words)), kind, actions)

    def _pick_version(self, rev: str) -> None:
        with self._model.reporting():
            self.tree.choose(rev)

    def _explain(self) -> None:
        state, match = self.state, self.state.match
        if state.error:
            self.empty.set_content(tr("This can't be matched"), str(state.error), self._ways_in())
        elif match and match.entry:
            is_known = state.capture and state.capture.tools is not None
            self.empty.set_content(
                tr("Neither side has tools") if is_known else tr("The capture doesn't list its tools")
            )
        elif match:
            self.empty.set_content(summary.verdict(match), tr("It may come from another folder."), self._ways_in())
        elif state.busy:
            self.empty.set_content(tr("Matching…"))
        elif state.cancelled and state.captures:
            self.empty.set_content(tr("Cancelled"), "", [(tr("Match again"), state.restart)])
        else:
            text = tr(
                "Paste or drop a request that was really sent, or a log that holds one, of up to {size} MB, to see "
                "which files and values made it.\nHeaders and keys are dropped, and nothing is stored.",
                size=limits.CAPTURE_BYTES // 1024**2,
            )
            self.empty.set_content(tr("Match a captured request"), text, self._ways_in())

    def _colour_of(self, span: Span) -> QColor | None:
        if span.kind == "host":
            return theme.colour("faint")
        layers = self.state.match.layers if self.state.match else ()
        return None if span.kind in ("join", "message") else self._model.colour_of(owner_of(span, layers).key)

    def _describe(self, span: Span, position: int) -> str:
        if span.kind == "host":
            return tr("The host's own text")
        line = line_at(self.state.tree.text(span.file) or "", span.source_offset(position)) if span.file else 0
        return Origin(span.file, line, 0, span.slot).describe() if span.file else ""

    def _go_to(self, section: int, offset: int) -> None:
        self.kind.buttons["rendered"].click()
        self.canvas.show_place(section, NEW, offset)

    def _offers(self, index: int, hunk: int) -> list[tuple[str, Handler]]:
        section = self.canvas.sections[index]
        place = section.note(hunk).target
        return [(tr("Open"), partial(self._open, place.file, place.offset))] if place else []

    def _open(self, file: str, offset: int) -> None:
        """An older version's offsets don't hold in today's file, but its line is near."""
        then, now = self.state.tree.text(file), self._model.tree().text(file)
        if now is None:
            self._model.notify(tr("{file} isn't in the working copy.", file=file))
        elif then == now:
            self._model.reveal(file, min(offset, len(now)))
        else:
            self._model.reveal(file, line=line_at(then or "", offset))

    def _use_values(self) -> None:
        if match := self.state.match:
            chosen = self._model.chosen
            self._model.select(
                replace(match.selection, host=chosen.host, samples=chosen.samples or match.selection.samples)
            )
            self._model.show("compose")

    def _ask_scenario(self) -> None:
        if match := self.state.match:
            model, selection = self._model, match.selection

            def ask(project: Project) -> None:
                ScenarioDialog(model, project, selection).open()

            model.lanes.background.run((self, "save"), jobs.discover, model.tree(), selection, done=ask, owner=self)
