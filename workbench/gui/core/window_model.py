"""The window's one observable state. Views read it and make their requests through it; they never call each other."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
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
from workbench.model import choices
from workbench.model.assembly import Assembly
from workbench.model.frames import Frame, TokenTally
from workbench.model.layer_colours import colour_index, colour_indexes
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.settings import Settings, remember_selection, remembered_selection
from workbench.templating.dialects import Dialect
from workbench.templating.include_names import Names
from workbench.tokens import DEFAULT_TOKENIZER, TOKENIZERS
from workbench.worker.client import Worker

if TYPE_CHECKING:
    from workbench.model.token_counts import Counts

FOLLOW_MS = 60
SETTLE_MS = 300
_AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1


class Model(QObject):
    """State, each with its signal:

    `tree()`, `disk`     `tree_changed`, at every key: do nothing slow in it
    `selection`          `selection_changed`. It is what is rendered, so pass it to jobs; `chosen` is the user's part
    `project`            `project_changed`. Empty until `ready`
    `assembly`           the latest render, which may hold an `error`. `rendered` is for the preview alone;
                         `assembly_changed` follows once that is painted, and is what other widgets use
    `good`               the last assembly without an error, made from `good_selection`; `stale` if not the latest
    `counts`             `counts_changed`: the tokens of the assembly `counted`, or None before the first count
    `findings()`         `findings_changed`
    `cursor`             `cursor_changed`: the editor's `(file, offset)`
    `highlight`          `highlight_changed`: what the preview lights up

    `settled` comes when a render is in and typing has paused: start heavy background work from it.
    `started` comes once, after the first preview. `closing` comes before the workers end.
    `settings` (per user) and `state` (per user and workspace) are saved soon after each `set`.
    """

    tree_changed = Signal()
    selection_changed = Signal()
    project_changed = Signal()
    rendered = Signal()
    assembly_changed = Signal()
    counts_changed = Signal()
    findings_changed = Signal()
    cursor_changed = Signal()
    highlight_changed = Signal()
    settled = Signal()
    started = Signal()
    closing = Signal()
    reveal_requested = Signal(object)  # a RevealRequest, for the editor
    show_requested = Signal(str, object)
    open_requested = Signal(object)  # a folder or file, which may replace the window
    layer_requested = Signal(str)
    badge_changed = Signal(str, str)
    notified = Signal(object)

    def __init__(self, folder: Path, parent: QObject | None = None, worker: Worker | None = None) -> None:
        super().__init__(parent)
        self.folder = folder
        self.settings = Settings.for_user()
        self.state = Settings.for_workspace(folder)
        self.lanes = Lanes(worker or Worker(jobs.warm_up), self)
        self.commands = Commands(self, all_features().commands)
        self.allowed = tuple(Path(path) for path in self.state.texts("allowed"))
        self.documents = Documents(folder, self.allowed, self)

        tokenizer = self.settings.get("tokenizer", DEFAULT_TOKENIZER)
        tokenizer = tokenizer if tokenizer in TOKENIZERS else DEFAULT_TOKENIZER
        self.chosen = replace(remembered_selection(self.state), tokenizer=tokenizer)
        self.selection = self.good_selection = self.chosen
        self.project = Project(Dialect(), "plain", Names())
        self.assembly = self.good = self.counted = Assembly()
        self.tally: TokenTally | None = None
        self.ready = False
        self.cursor = ("", 0)
        self.highlight = Highlight()
        self.current_layer = ""  # the id of the layer tree's current row
        self.badges: dict[str, str] = {}

        self._tree: Tree | None = None
        self._stamp = ""
        self._colours: dict[str, int] = {}
        self._findings: dict[str, tuple[Finding, ...]] = {}
        self._muted: set[tuple[object, ...]] = set()
        self._started = False
        self._follow = self._timer(FOLLOW_MS, self._follow_preview)
        self._settle = self._timer(SETTLE_MS, self._come_to_rest)
        self._store = self._timer(1000, self.save_settings)
        self.settings.on_change = self.state.on_change = self._store.start
        self.lanes.unhandled.connect(self.report)
        self.documents.edited.connect(self.refresh)
        self.documents.disk_changed.connect(self.refresh)
        self.documents.saved.connect(self.refresh)
        self._render()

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
        return self.lanes.preview.busy() or self._follow.isActive()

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
        return self.lanes.busy() or self._follow.isActive() or self._settle.isActive()

    def colour_of(self, name: str) -> QColor:
        """The colour of a file or a layer, the same in every view."""
        return theme.layer_colour(colour_index(self._colours, name))

    def findings(self, file: str | None = None) -> list[Finding]:
        """The findings of every source without repeats; only one file's, if it is given."""
        merged = {_identity(finding): finding for found in self._findings.values() for finding in found}
        return [f for key, f in merged.items() if key not in self._muted and file in (None, f.file)]

    # Changing

    def select(self, chosen: Selection) -> None:
        """Replace the user's choices, as in `model.select(replace(model.chosen, persona=path))`."""
        if chosen.key == self.chosen.key:
            return
        self.chosen = chosen
        self.selection = choices.effective(self.project, chosen) if self.ready else chosen
        self._render()
        remember_selection(self.state, chosen)
        self.settings.set("tokenizer", chosen.tokenizer)
        self.selection_changed.emit()

    def set_values(self, values: Mapping[str, Any]) -> None:
        """Set modes or slots. None leaves a name unset."""
        chosen = self.chosen
        for name, value in values.items():
            chosen = choices.with_mode(self.project, chosen, name, value)
        self.select(chosen)

    def publish(self, source: str, findings: Iterable[Finding]) -> None:
        """Replace one source's findings. The model publishes those of the latest render as `render`."""
        found = tuple(findings)
        if found != self._findings.get(source, ()):
            self._findings[source] = found
            self.findings_changed.emit()

    def mute(self, findings: Iterable[Finding]) -> None:
        """Replace the set of findings that are left out of `findings()`, whoever publishes them."""
        muted = set(map(_identity, findings))
        if muted != self._muted:
            self._muted = muted
            self.findings_changed.emit()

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
        from workbench.gui.shell.save_to_folder import edit_manifest

        try:
            edit_manifest(self.documents, change)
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
        self._render()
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
        self.reveal_requested.emit(RevealRequest(file, offset, end, line, focus))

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

    def save_settings(self) -> None:
        self._store.stop()
        try:
            self.settings.save()
            self.state.save()
        except WorkbenchError as error:
            self.report(error)

    def close(self) -> None:
        self.closing.emit()
        self.documents.close()
        self.lanes.close()
        self.save_settings()
        self.settings.on_change = self.state.on_change = None
        self._follow.stop()
        self._settle.stop()

    # Rendering

    def _timer(self, milliseconds: int, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(slot)
        return timer

    def _render(self) -> None:
        self._settle.stop()
        self.lanes.preview.run(
            "render", jobs.render_frame, self.tree(), self.chosen, self._stamp, done=self._take, failed=self._fail
        )

    def _take(self, frame: Frame) -> None:
        self.ready = True
        toggled = frame.selection != self.good_selection or not self._started
        self.assembly = frame.assembly
        if frame.assembly.error is None:
            self.good, self.good_selection = frame.assembly, frame.selection
        if frame.project is not None:
            project = (
                choices.with_last_good_inputs(self.project, frame.project, frame.assembly.error)
                if self.good.layers
                else frame.project
            )
            self._stamp = frame.stamp if project is frame.project else "steadied"
            if project != self.project or project is frame.project:
                self._adopt(project)
        self.rendered.emit()
        # The other widgets wait for the preview to be painted, and longer after a key.
        if not self._follow.isActive():
            self._follow.start(FOLLOW_MS)
        if toggled:
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), _AFTER_PAINTING)

    def customEvent(self, event: QEvent) -> None:
        if self._follow.isActive():
            self._follow.start(0)

    def _fail(self, error: WorkbenchError) -> None:
        self._take(Frame(Assembly(error=error.finding, findings=(error.finding,)), self.selection))
        if not self._stamp:
            # The toggles may lead away from a runaway, so they are needed even without a text.
            self.lanes.preview.run(
                "render", jobs.discover, self.tree(), self.chosen, done=self._adopt, failed=lambda _error: None
            )

    def _adopt(self, project: Project) -> None:
        self.project = project
        self._colours = colour_indexes(project)
        before, self.selection = self.selection, choices.effective(project, self.chosen)
        self.project_changed.emit()
        if self.selection != before:
            self.selection_changed.emit()

    def _follow_preview(self) -> None:
        assembly = self.assembly
        self._settle.start()
        self.assembly_changed.emit()
        self.publish("render", (*self.project.findings, *assembly.findings, *filter(None, [assembly.error])))
        if not self._started:
            self._started = True
            self.started.emit()
        if not self.lanes.background.busy("count"):
            self._count()

    def _count(self) -> None:
        """One count is in flight at most, and none is dropped, so the figures move while the user types."""
        if self.good is not self.counted:
            done = partial(self._take_tally, self.good)
            self.lanes.background.run("count", jobs.count_frame, self.good, self.good_selection.tokenizer, done=done)

    def _take_tally(self, assembly: Assembly, tally: "TokenTally") -> None:
        self.counted, self.tally = assembly, tally
        self.counts_changed.emit()
        if not self._follow.isActive():
            self._count()

    def _come_to_rest(self) -> None:
        if not self.lanes.preview.busy():
            self.settled.emit()


def _identity(finding: Finding) -> tuple[object, ...]:
    return finding.rule, finding.file, finding.line, finding.message
