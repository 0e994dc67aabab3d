"""The Compare view: two trees or two combinations side by side, as prompts, source files or tools."""

from collections.abc import Sequence
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from workbench.diff.case_diff import CombinationDiff
from workbench.diff.chapters import Chapter
from workbench.diff.review_formats import Review
from workbench.diff.sections import Section
from workbench.diff.text_diff import NEW, OLD
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.navigation import DISK, WORKING_COPY, CompareRequest
from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.canvas import DiffCanvas
from workbench.gui.panes.diff.overview import Overview
from workbench.gui.panes.diff.side_by_side import ChangeNavigator, column_heads
from workbench.gui.services.recorder import Recorder
from workbench.gui.views.compare.capture_input import source_in
from workbench.gui.views.compare.capture_page import CapturePage
from workbench.gui.views.compare.change_actions import ChangeActions
from workbench.gui.views.compare.combinations_pane import CombinationsPane
from workbench.gui.views.compare.compare_state import CompareState
from workbench.gui.views.compare.export_menu import fill_export_menu
from workbench.gui.views.compare.no_changes import NoChanges
from workbench.gui.views.compare.side_head import SideHead
from workbench.gui.views.compare.versions_pane import VersionsPane
from workbench.gui.widgets.buttons import Button, Handler, MenuButton
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import column, row, splitter, stacked, styled
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr

_STALE_MS = 100  # an answer that comes sooner replaces the old one without a flicker


class CompareView(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        signals = model.settled, model.selection_changed, model.service(Recorder).changed
        query = LiveQuery(model, self, lambda: self.state.refresh(), *signals, on_show=self._look_again)
        self.state: CompareState = CompareState(model, query)
        self.versions = VersionsPane(model)
        self.combinations = CombinationsPane(model)
        kinds = {
            "all": tr("All changes"),
            "rendered": tr("Rendered"),
            "source": tr("Source files"),
            "tools": tr("Tools"),
        }
        self.kind = Segmented(tr("What to compare"), kinds)
        self.kind.set_value("rendered")
        self.heads = (
            SideHead(model, tr("Left version"), tr("Left combination")),
            SideHead(model, tr("Right version"), tr("Right combination")),
        )
        self.canvas = DiffCanvas()
        self.canvas.offers = self._offers
        self.empty = NoChanges(self.state, self.combinations, self.heads, self._show_kind, self._show_combination)
        self._actions = ChangeActions(model, self.state, self.versions)
        self._restore = Button(tr("Restore version…"), self._restore_left)
        self.export = MenuButton(tr("Export"), self._fill_export)
        self._pages = QStackedWidget()
        self._stale = timer(self, _STALE_MS, self._show_waiting)
        self._revs = [side.rev for side in self.state.sides]
        self._lay_out()
        self._connect()

    def handle_request(self, request: CompareRequest) -> None:
        of_file = request.history_of or request.left.file or request.right.file
        self.kind.set_value("source" if of_file else "all" if request == CompareRequest() else "rendered")
        self.state.request(request)
        self._leave_capture()

    @cached_property
    def capture(self) -> CapturePage:
        page = CapturePage(self._model)
        page.closed.connect(self._leave_capture)
        self._sides.addWidget(page)
        return page

    def show_capture(self) -> None:
        self._sides.setCurrentWidget(self.capture)
        self.setFocusProxy(self.capture)
        self.setFocus()

    def _leave_capture(self) -> None:
        if self._sides.currentIndex():
            self._sides.setCurrentIndex(0)
            self.setFocusProxy(self.versions.list)
            self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.show_capture()
            self.capture.paste()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if source_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if source := source_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.show_capture()
            self.capture.state.read(source)

    def _look_again(self) -> None:
        self.versions.reload()
        self.state.forget_trees()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.combinations.stop()

    def _lay_out(self) -> None:
        side = styled(splitter(self.versions, self.combinations, vertical=True), surface="window")
        side.setSizes([400, 300])
        side.setMinimumWidth(220)
        bar = styled(QWidget(), role="header")
        swap = Button(tr("Swap sides"), self.state.swap)
        row(
            bar, self.kind, None, ChangeNavigator(self.canvas), swap, self._restore, self.export, margins=(12, 6, 12, 7)
        )
        sheet, main = QWidget(), styled(QWidget(), surface="base")
        row(sheet, self.canvas, Overview(self.canvas), gap=0)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(sheet)
        column(main, bar, column_heads(*self.heads), self._pages).setStretch(2, 1)
        panes = splitter(side, main)
        panes.setStretchFactor(1, 1)
        panes.setSizes([290, 900])
        self._sides = stacked(panes)
        row(self, self._sides)
        self.setFocusProxy(self.versions.list)
        self.setAcceptDrops(True)

    def _connect(self) -> None:
        model, state = self._model, self.state
        state.changed.connect(self._show_sides)
        state.arrived.connect(self._take_result)
        self.kind.chosen.connect(self._show_kind)
        self.versions.picked.connect(self._pick)
        self.versions.paired.connect(state.set_revs)
        self.versions.widened.connect(state.widen)
        self.versions.restore_requested.connect(self._actions.restore_rev)
        self.combinations.picked.connect(self._show_combination)
        self.combinations.unrendered_picked.connect(self._show_unrendered)
        self.combinations.finished.connect(self._list_finished)
        state.moved.connect(self._stale.start)
        self.heads[OLD].tree.chosen.connect(lambda rev: state.set_revs(left=rev))
        self.heads[NEW].tree.chosen.connect(lambda rev: state.set_revs(right=rev))
        for index, head in enumerate(self.heads):
            head.selected.connect(partial(state.set_selection, index))
        model.commands.bind("compare.next", partial(self._step, 1))
        model.commands.bind("compare.previous", partial(self._step, -1))
        model.commands.bind("compare.restore", self._restore_left)
        model.commands.bind("compare.folder", self.heads[OLD].tree.ask_folder)
        model.commands.bind("compare.capture", self.show_capture)
        self.versions.capture_requested.connect(self.show_capture)
        for head in self.heads:
            head.tree.more.append((tr("A captured request…"), self.show_capture))

    def _step(self, by: int) -> None:
        """The focus follows, so that the change can be selected, opened or restored from the keyboard."""
        canvas = self.capture.canvas if self._sides.currentIndex() else self.canvas
        if canvas.changes:
            canvas.step(by)
            canvas.setFocus()

    def _pick(self, rev: str) -> None:
        """A version from the list is compared with the right side, unless that is in the list too."""
        right = self.state.sides[NEW].rev
        listed = any(revision.rev == right for revision in self.versions.revisions)
        self.state.set_revs(rev, WORKING_COPY if listed else None)

    def _show_combination(self, combination: CombinationDiff) -> None:
        render = combination.render
        self.kind.set_value("tools" if render.tools_changed and not render.text_changed else "rendered")
        self.state.set_combination(combination)

    def _show_unrendered(self) -> None:
        self._show_kind("all")
        if self.canvas.changes:
            self.canvas.step(-1)

    def _show_waiting(self) -> None:
        """The headings name the new sides already, and the old result must not stand under them."""
        self.canvas.set_sections((), keep_place=False, mono=False)
        self.empty.set_content(tr("Comparing…"), "", ())
        self._pages.setCurrentIndex(0)
        self.export.setEnabled(False)
        for head in self.heads:
            head.tokens.setText("")
        if self._revs != [side.rev for side in self.state.sides]:
            self.combinations.clear()

    def _list_finished(self) -> None:
        if self.state.fresh:
            self._show_sections(keep_place=True)

    def _take_result(self) -> None:
        self._stale.stop()
        self._revs = [side.rev for side in self.state.sides]
        self._show_result()

    def _show_kind(self, kind: str) -> None:
        self.kind.set_value(kind)
        if self.state.fresh:
            self._show_result(keep_place=False)

    def _show_sides(self) -> None:
        left, right = self.state.sides
        for head, side in zip(self.heads, self.state.sides, strict=True):
            head.tree.set_rev(side.rev, self.versions.revisions)
        self.versions.show_state(left.rev, self.state.file)
        # In one file's history the list would count the changes of other files too.
        self.combinations.setVisible(not self.state.file)
        self._restore.set_text(tr("Restore this file") if self.state.file else tr("Restore version…"))
        self._restore.setVisible(left.rev not in (WORKING_COPY, DISK) and left.file == right.file)

    def _sections(self) -> Sequence[Section]:
        result = self.state.result
        if result is None:
            return ()
        if self.kind.value() == "all":
            return self.combinations.found.account.sections()
        kinds = {"source": result.files, "tools": result.render.tools}
        return kinds.get(self.kind.value() or "", result.render.messages)

    def _show_result(self, keep_place: bool = True) -> None:
        state, source = self.state, self.kind.value() in ("source", "all")
        self.export.setEnabled(state.result is not None)
        for index, head in enumerate(self.heads):
            head.combination.setVisible(not (source or state.error) and state.absent != index)
            head.tokens.setText(tr("lacks this combination") if state.absent == index and not source else "")
            if (result := state.result) and not (source or state.error) and state.absent != index:
                own, selection = state.sides[index].selection is not None, result.selections[index]
                head.show_selection(result.projects[index], selection, result.entries[index], own)
                render = result.render
                change = render.token_change if index == NEW and not render.old.error else 0
                head.show_size((render.old, render.new)[index], selection.tokenizer, change)
            head.arrange()
        if state.error:
            self.combinations.show_error(state.error)
        elif state.result:
            self.combinations.compare(*state.trees)
            self.combinations.mark(state.result)
        self._show_sections(keep_place and state.fresh)

    def _show_sections(self, keep_place: bool) -> None:
        self.canvas.set_sections(self._sections(), keep_place=keep_place, mono=self.kind.value() == "source")
        self._pages.setCurrentIndex(bool(self.canvas.changes))
        if not self.canvas.changes:
            self.empty.explain(self.kind.value() or "")

    def _offers(self, index: int, hunk: int) -> list[tuple[str, Handler]]:
        return self._actions.offers(self.canvas.sections[index], hunk, self.kind.value() == "source")

    def _restore_left(self) -> None:
        if self._restore.isVisible():
            self._actions.restore_rev(self.state.sides[OLD].rev)
        else:
            self._model.notify(tr("Pick the version to restore from the list first."))

    def _fill_export(self, menu: QMenu) -> None:
        left, right = (head.tree.title for head in self.heads)
        old, new = (
            f"{head.tree.title} ({head.combination.title})" if head.combination.isVisible() else head.tree.title
            for head in self.heads
        )
        sections = tuple(section for section in self._sections() if section.differs)
        shown = Review(old, new, (Chapter("", sections),) if sections else ())
        fill_export_menu(menu, self._model, shown, self.state.trees, (left, right))
