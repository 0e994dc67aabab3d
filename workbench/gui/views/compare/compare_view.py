"""The Compare view: two trees or two combinations side by side, as prompts, source files or tools."""

from collections.abc import Sequence
from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from workbench.diff.case_diff import CombinationDiff
from workbench.diff.chapters import Chapter
from workbench.diff.review_formats import Review
from workbench.diff.sections import Origin, Section
from workbench.diff.text_diff import NEW, OLD
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.navigation import DISK, WORKING_COPY, CompareRequest
from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.canvas import DiffCanvas
from workbench.gui.panes.diff.overview import Overview
from workbench.gui.panes.diff.side_by_side import ChangeNavigator, column_heads
from workbench.gui.panes.diff.tree_picker import title_of, tree_of
from workbench.gui.services.recorder import Recorder
from workbench.gui.views.compare.capture_input import source_in
from workbench.gui.views.compare.capture_page import CapturePage
from workbench.gui.views.compare.combinations_pane import CombinationsPane
from workbench.gui.views.compare.compare_state import CompareState
from workbench.gui.views.compare.export_menu import fill_export_menu
from workbench.gui.views.compare.rollback import Rollback, restore_change
from workbench.gui.views.compare.side_head import SideHead
from workbench.gui.views.compare.versions_pane import VersionsPane
from workbench.gui.widgets.buttons import Button, Handler, MenuButton
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import column, row, splitter, stacked, styled
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr, trn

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
        self.empty = EmptyState(tr("Comparing…"))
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
        self.versions.restore_requested.connect(self._restore_rev)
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
        self._explain()

    def _explain(self) -> None:
        """Say why there is nothing to see, and where there is something."""
        state, kind = self.state, self.kind.value()
        if state.error:
            sources = [(tr("Source files"), lambda: self._show_kind("source"))] * (kind != "source")
            self.empty.set_content(tr("These can't be compared"), str(state.error), sources if state.result else ())
        if state.error or state.result is None or self.canvas.changes:
            return
        found = self.combinations
        if kind == "all" and found.error:
            self.empty.set_content(tr("These can't be compared"), str(found.error), ())
            return
        render, files = state.result.render, [section for section in state.result.files if section.differs]
        elsewhere: list[tuple[str, Handler]] = []
        if kind != "rendered" and render.text_changed:
            elsewhere.append((tr("Show the rendered changes"), lambda: self._show_kind("rendered")))
        if kind != "tools" and render.tools_changed and render.tools:
            elsewhere.append((tr("Show the tools"), lambda: self._show_kind("tools")))
        if kind == "rendered" and not render.changed and (changed := self.combinations.changed):
            elsewhere.append(
                (
                    tr("Show {name}", name=changed[0].label.replace(" / ", " · ")),
                    partial(self._show_combination, changed[0]),
                )
            )
        if kind != "all" and found.found.account.sections():
            elsewhere.append((tr("Show all changes"), lambda: self._show_kind("all")))
        if kind != "source" and files:
            title = trn("Show {n} changed file", "Show {n} changed files", len(files))
            elsewhere.append((title, lambda: self._show_kind("source")))
        if kind != "source" and (error := render.old.error or render.new.error):
            name = self.heads[OLD if render.old.error else NEW].tree.title
            self.empty.set_content(tr("“{name}” doesn't render", name=name), str(error), elsewhere)
        elif kind == "all" and (found.busy or found.found.changed):
            failing = next(filter(None, (each.render.new.error or each.render.old.error for each in found.changed)), "")
            title = tr("Comparing…") if found.busy else tr("Some changes can't be shown here")
            self.empty.set_content(title, str(failing), elsewhere)
        elif elsewhere:
            titles = {
                "all": tr("No prompt changes"),
                "source": tr("The source files are the same"),
                "tools": tr("The tools are the same"),
            }
            if state.file:
                titles["source"] = tr("This file is the same on both sides")
            self.empty.set_content(titles.get(kind or "", tr("This prompt is the same on both sides")), "", elsewhere)
        else:
            advice = tr("A version is kept at every save. Edit a file, or pick another version or combination above.")
            folder = (tr("Compare with another folder…"), self.heads[OLD].tree.ask_folder)
            self.empty.set_content(tr("No differences"), advice, [folder])

    def _offers(self, index: int, hunk: int) -> list[tuple[str, Handler]]:
        section, (left, right) = self.canvas.sections[index], self.state.sides
        note, offers = section.note(hunk), list[tuple[str, Handler]]()
        place = note.target if hunk >= 0 else Origin(section.path, 0, 0) if section.path else None
        if place and self._model.tree().exists(place.file):
            offers.append((tr("Open"), partial(self._open, place)))
        if note.undo and self._is_current(note.undo[0].file):
            title = tr("Restore this change") if left.file == right.file else tr("Take the left text")
            offers.append((title, partial(self._restore_change, section, hunk)))
        if hunk < 0 and self.kind.value() == "source" and left.rev != WORKING_COPY and left.file == right.file:
            title = tr("Delete this file") if section.status == "added" else tr("Restore this file")
            offers.append((title, partial(self._restore_rev, left.rev, section.path)))
        return offers

    def _is_current(self, path: str) -> bool:
        """Offsets into the right side's file hold only while the workspace's file has the same text."""
        right, current = self.state.trees[NEW], self._model.tree()
        return right.key == current.key or right.text(path) == current.text(path)

    def _open(self, place: Origin) -> None:
        if place.line and place.offset >= 0 and self._is_current(place.file):
            self._model.reveal(place.file, place.offset)
        else:
            self._model.reveal(place.file, line=place.line)

    def _restore_change(self, section: Section, hunk: int) -> None:
        edits = section.note(hunk).undo
        if self.state.fresh and self._is_current(edits[0].file):
            self.state.hold()
            restore_change(self._model, edits)
            self.state.refresh()

    def _restore_left(self) -> None:
        if self._restore.isVisible():
            self._restore_rev(self.state.sides[OLD].rev)
        else:
            self._model.notify(tr("Pick the version to restore from the list first."))

    def _restore_rev(self, rev: str, path: str = "") -> None:
        files = tuple(filter(None, [path or self.state.file]))
        self.state.hold()
        with self._model.reporting():
            Rollback(self._model, tree_of(self._model, rev), title_of(rev, self.versions.revisions), files).start()

    def _fill_export(self, menu: QMenu) -> None:
        left, right = (head.tree.title for head in self.heads)
        old, new = (
            f"{head.tree.title} ({head.combination.title})" if head.combination.isVisible() else head.tree.title
            for head in self.heads
        )
        sections = tuple(section for section in self._sections() if section.differs)
        shown = Review(old, new, (Chapter("", sections),) if sections else ())
        fill_export_menu(menu, self._model, shown, self.state.trees, (left, right))
