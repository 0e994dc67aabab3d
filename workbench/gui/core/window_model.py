"""The window's one observable state. Views read it and make their requests through it; they never call each other."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree, Tree
from workbench.findings import Finding
from workbench.gui import theme
from workbench.gui.core.command_actions import Commands
from workbench.gui.core.documents import Documents
from workbench.gui.core.features import all_features
from workbench.gui.core.lanes import Lanes
from workbench.gui.core.navigation import Highlight, Notice, RevealRequest
from workbench.gui.core.preview_schedule import PreviewSchedule
from workbench.gui.core.published_findings import PublishedFindings
from workbench.gui.widgets.timers import timer
from workbench.model import choices
from workbench.model.assembly import Assembly
from workbench.model.frames import Frame, TokenTally
from workbench.model.layer_colours import colour_index, colour_indexes
from workbench.model.project import MANIFEST, NEW_MANIFEST, Project
from workbench.model.selection import Selection
from workbench.settings import Settings, remember_selection, remembered_selection
from workbench.templating.dialects import Dialect
from workbench.templating.include_names import Names
from workbench.tokens import DEFAULT_TOKENIZER, TOKENIZERS
from workbench.worker.client import Worker

if TYPE_CHECKING:
    from workbench.model.token_counts import Counts


S = TypeVar("S")


class Model(QObject):
    """State, each part with its signal, and the requests that views make of each other."""

    tree_changed = Signal()  # `tree()` or `disk`, at every key: do nothing slow in it
    selection_changed = Signal()
    project_changed = Signal()
    rendered = Signal()  # `assembly`, for the preview alone
    assembly_changed = Signal()  # the same for all other widgets, once the preview is painted
    counts_changed = Signal()
    cursor_changed = Signal()
    highlight_changed = Signal()
    settled = Signal()  # a render is in and typing has paused: start heavy work from here
    started = Signal()  # once, after the first preview
    acting = Signal()  # before a command, a new selection or closing: finish what the user did before
    closing = Signal()  # before the workers end
    reveal_requested = Signal(object)  # a RevealRequest, for the editor
    show_requested = Signal(str, object)
    open_requested = Signal(object)  # a folder or file, which may replace the window
    reopen_requested = Signal()
    palette_requested = Signal(str)  # with the text to start from
    layer_requested = Signal(str)
    badge_changed = Signal(str, str)
    notified = Signal(object)

    def __init__(self, folder: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.folder = folder
        self.settings = Settings.for_user()  # this and `state` are saved soon after each `set`
        self.state = Settings.for_workspace(folder)
        self.lanes = Lanes(Worker(jobs.load_engine), self)
        self.commands = Commands(self, all_features().commands)
        self.allowed = tuple(Path(path) for path in self.state.texts("allowed"))
        self.documents = Documents(folder, self.allowed, self)
        self.findings = PublishedFindings(self)  # the model publishes those of the latest render as `render`

        tokenizer = self.settings.get("tokenizer", DEFAULT_TOKENIZER)
        tokenizer = tokenizer if tokenizer in TOKENIZERS else DEFAULT_TOKENIZER
        self.chosen = replace(remembered_selection(self.state), tokenizer=tokenizer)  # the user's own part
        self.selection = self.chosen  # what jobs are given: what is rendered, without the preview's assumptions
        self.project = Project(Dialect(), "plain", Names())
        self.assembly = Assembly()  # the latest render, which may hold an error
        self.good, self.good_selection = self.assembly, self.chosen  # the last render without one
        self.counted = self.assembly  # the render whose tokens are in `tally`
        self.tally: TokenTally | None = None
        self.ready = False
        self.cursor = ("", 0)  # the editor's file and offset
        self.highlight = Highlight()  # what the preview lights up
        self.selected_output = ""  # what is selected in the preview
        self.current_layer = ""  # the id of the layer tree's current row
        self.badges: dict[str, str] = {}

        self._tree: Tree | None = None
        self._services: dict[object, Any] = {}
        self._colours: dict[str, int] = {}
        self._started = False
        self._schedule = PreviewSchedule(self.lanes, self)
        self._schedule.arrived.connect(self._take)
        self._schedule.discovered.connect(self._adopt)
        self._schedule.followed.connect(self._follow_preview)
        self._schedule.counted.connect(self._take_tally)
        self._schedule.settled.connect(self.settled)
        self._store = timer(self, 1000, self.save_settings)
        self.settings.on_change = self.state.on_change = self._store.start
        self.lanes.unhandled.connect(self.report)
        self.documents.edited.connect(self.refresh)
        self.documents.disk_changed.connect(self.refresh)
        self.documents.saved.connect(self.refresh)
        self._schedule.render(self.tree(), self.chosen)

    # Reading

    @property
    def window(self) -> QWidget | None:
        """The parent for dialogs."""
        parent = self.parent()
        return parent if isinstance(parent, QWidget) else None

    @property
    def disk(self) -> DiskTree:
        return self.documents.disk

    def tree(self) -> Tree:
        """The disk plus unsaved edits."""
        if self._tree is None:
            edits = self.documents.edits()
            self._tree = OverlayTree(self.disk, edits) if edits else self.disk
        return self._tree

    @property
    def stale(self) -> bool:
        return self.assembly.error is not None

    @property
    def counts(self) -> "Counts | None":
        return self.tally.counts if self.tally else None

    @property
    def rendering(self) -> bool:
        """Whether `rendered` or `assembly_changed` is still to come."""
        return self._schedule.rendering

    @property
    def behind(self) -> bool:
        """Whether the documents are ahead of `assembly`. A key moves the cursor before it announces its edit."""
        tree = self.tree()
        return self.lanes.preview.busy() or self.documents.edits() != (
            tree.edits if isinstance(tree, OverlayTree) else {}
        )

    @property
    def busy(self) -> bool:
        """Whether a render, a job, or a signal that follows a render is still to come."""
        return self.lanes.busy() or self._schedule.busy

    def service(self, kind: Callable[["Model"], S]) -> S:
        """The window's one instance of a class, made on first use."""
        if kind not in self._services:
            self._services[kind] = kind(self)
        return cast("S", self._services[kind])

    def is_locked(self, path: str) -> bool:
        document = self.documents.get(path)
        return path in self.project.locked and not (document and document.unlocked)

    def colour_of(self, name: str) -> QColor:
        """The colour of a file or a layer, the same in every view."""
        return theme.layer_colour(colour_index(self._colours, name))

    # Changing

    def select(self, chosen: Selection) -> None:
        """Replace the user's choices, as in `model.select(replace(model.chosen, persona=path))`."""
        if chosen.key == self.chosen.key:
            return
        self.acting.emit()
        self.chosen = chosen
        self.selection = (choices.effective(self.project, chosen) if self.ready else chosen).without_assumptions()
        self._schedule.render(self.tree(), self.chosen)
        remember_selection(self.state, chosen)
        self.settings.set("tokenizer", chosen.tokenizer)
        self.selection_changed.emit()

    def stop_assuming(self) -> None:
        self.select(self.chosen.without_assumptions())

    def set_values(self, values: Mapping[str, Any]) -> None:
        """Set modes or slots. None leaves a name unset."""
        chosen = self.chosen
        for name, value in values.items():
            chosen = choices.with_mode(self.project, chosen, name, value)
        self.select(chosen)

    def set_cursor(self, file: str, offset: int, end: int | None = None) -> None:
        """The editor reports its cursor or selection, in code points, and the preview lights up its output."""
        if (file, offset) != self.cursor:
            self.cursor = (file, offset)
            self.cursor_changed.emit()
        self.light_up(Highlight(file, offset, offset if end is None else end))

    def light_up(self, highlight: Highlight) -> None:
        if highlight != self.highlight:
            self.highlight = highlight
            self.highlight_changed.emit()

    def edit_manifest(self, change: Callable[[str], str]) -> bool:
        """Pass the manifest's text through `change` as one step that can be undone, creating the file if need be.

        The edit is saved unless the manifest already had unsaved text. An error is reported, and gives False.
        """
        try:
            document = self.documents.open(MANIFEST)
            had_edits = document.dirty
            document.set_text(change(document.text if document.text.strip() else NEW_MANIFEST))
            if not had_edits:
                self.documents.save(MANIFEST)
        except WorkbenchError as error:
            self.report(error)
            return False
        return True

    def allow(self, folder: Path) -> None:
        """Let the workspace read another folder, from now on."""
        self.allowed = (*self.allowed, folder)
        self.state.set("allowed", [str(path) for path in self.allowed])
        self.documents.allow(folder)
        self.refresh()

    def refresh(self) -> None:
        """Render again from the documents as they are now."""
        self._tree = None
        self._schedule.render(self.tree(), self.chosen)
        self.tree_changed.emit()

    # Requests

    def reveal(
        self,
        file: str,
        offset: int | None = None,
        end: int | None = None,
        *,
        line: int = 0,
        focus: bool = True,
        show: bool = True,
    ) -> None:
        """Show a file in Compose's editor, at an offset or a line. Without `show`, the view in front stays."""
        if show:
            self.show("compose")
        self.reveal_requested.emit(RevealRequest(file, offset, end, line, focus, show))

    def reveal_finding(self, finding: Finding, *, select: bool = True) -> None:
        if finding.end > finding.start:
            self.reveal(finding.file, finding.start, finding.end if select else None)
        elif finding.file:
            self.reveal(finding.file, line=finding.line)

    def show(self, id: str, request: object = None) -> None:
        """Bring up the view or tab with this id, and pass any request to its `handle_request`."""
        self.show_requested.emit(id, request)

    def choose_layer(self, id: str) -> None:
        """Make a layer the tree's current row, once any render on its way is in. Its file isn't opened."""
        self.layer_requested.emit(id)

    def set_badge(self, id: str, text: str) -> None:
        """Show a count after a tab's title, built yet or not."""
        if text != self.badges.get(id, ""):
            self.badges[id] = text
            self.badge_changed.emit(id, text)

    def notify(self, notice: str | Notice) -> None:
        self.notified.emit(Notice(notice) if isinstance(notice, str) else notice)

    def report(self, error: WorkbenchError) -> None:
        self.notify(Notice(str(error), "error"))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a `WorkbenchError` to the user, and go on after the block."""
        try:
            yield
        except WorkbenchError as error:
            self.report(error)

    def save_settings(self) -> None:
        self._store.stop()
        with self.reporting():
            self.settings.save()
            self.state.save()

    def close(self) -> None:
        self.acting.emit()
        self.closing.emit()
        self.documents.close()
        self.lanes.close()
        self.save_settings()
        self.settings.on_change = self.state.on_change = None
        self._schedule.stop()

    # What the schedule brings

    def _take(self, frame: Frame) -> None:
        self.ready = True
        self.assembly = frame.assembly
        if frame.assembly.error is None:
            self.good, self.good_selection = frame.assembly, frame.selection.without_assumptions()
        if frame.project is not None:
            project = (
                choices.with_last_good_inputs(self.project, frame.project, frame.assembly.error)
                if self.good.layers
                else frame.project
            )
            # A stamp that names no project has the worker send the next one whole.
            self._schedule.stamp = frame.stamp if project is frame.project else "patched"
            if project != self.project or project is frame.project:
                self._adopt(project)
        self.rendered.emit()

    def _adopt(self, project: Project) -> None:
        self.project = project
        self._colours = colour_indexes(project)
        before, self.selection = self.selection, choices.effective(project, self.chosen).without_assumptions()
        self.project_changed.emit()
        if self.selection != before:
            self.selection_changed.emit()

    def _follow_preview(self) -> None:
        assembly = self.assembly
        self.assembly_changed.emit()
        found = () if assembly.assumed else (*assembly.findings, *filter(None, [assembly.error]))
        self.findings.publish("render", (*self.project.findings, *found))
        if not self._started:
            self._started = True
            self.started.emit()

    def _take_tally(self, assembly: Assembly, tally: "TokenTally") -> None:
        self.counted, self.tally = assembly, tally
        self.counts_changed.emit()
