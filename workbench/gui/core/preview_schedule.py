"""When the window renders, and when its other work follows a render."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.gui.core.lanes import Lanes
from workbench.gui.core.ready_frames import ReadyFrames
from workbench.gui.widgets.timers import timer
from workbench.model.assembly import Assembly
from workbench.model.frames import Frame, TokenTally
from workbench.model.project import Project
from workbench.model.selection import Selection

FOLLOW_MS = 60
SETTLE_MS = 300
_AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1


class PreviewSchedule(QObject):
    """The preview comes first, then the other widgets and the token count, and heavy work once typing has paused."""

    arrived = Signal(object)  # a Frame
    discovered = Signal(object)  # a Project, where the first render ran away
    followed = Signal()
    counted = Signal(object, object)  # an Assembly and its TokenTally
    settled = Signal()

    def __init__(self, lanes: Lanes, parent: QObject) -> None:
        super().__init__(parent)
        self._lanes = lanes
        self.stamp = ""  # names the project that the window holds, so that the worker needn't send it again
        self._project: Project | None = None  # the latest that came with a frame
        self._ready = ReadyFrames()
        self._asked: tuple[Tree, Selection] | None = None
        self._good: Frame | None = None
        self._counted: Assembly | None = None
        self._follow = timer(self, FOLLOW_MS, self._follow_preview)
        self._settle = timer(self, SETTLE_MS, self._come_to_rest)

    @property
    def rendering(self) -> bool:
        """Whether `arrived` or `followed` is still to come."""
        return self._lanes.preview.busy() or self._follow.isActive()

    @property
    def busy(self) -> bool:
        return self.rendering or self._settle.isActive()

    def render(self, tree: Tree, chosen: Selection) -> None:
        self._settle.stop()
        self._lanes.background.cancel("neighbour")
        self._asked = tree, chosen
        done, failed = partial(self._keep, tree, chosen), partial(self._fail, tree, chosen)
        if frame := self._ready.known(tree, chosen) or self._ready.derived(tree, chosen):
            self._lanes.preview.answer(
                "render", frame if frame.stamp != self.stamp else replace(frame, project=None), done
            )
        else:
            self._lanes.preview.run("render", jobs.render_frame, tree, chosen, self.stamp, done=done, failed=failed)

    def stop(self) -> None:
        self._follow.stop()
        self._settle.stop()

    def _keep(self, tree: Tree, chosen: Selection, frame: Frame) -> None:
        self._project = frame.project or self._project
        if frame.assembly.error is None:
            self._ready.keep(tree, chosen, replace(frame, project=self._project))
        self._take(frame)

    def _take(self, frame: Frame) -> None:
        toggled = self._good is None or frame.selection != self._good.selection
        if frame.assembly.error is None:
            self._good = frame
        self.arrived.emit(frame)
        # The other widgets wait for the preview to be painted, and longer after a key.
        if not self._follow.isActive():
            self._follow.start(FOLLOW_MS)
        if toggled:
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), _AFTER_PAINTING)

    def customEvent(self, event: QEvent) -> None:
        if self._follow.isActive():
            self._follow.start(0)

    def _fail(self, tree: Tree, chosen: Selection, error: WorkbenchError) -> None:
        self._take(Frame(Assembly(error=error.finding, findings=(error.finding,)), chosen))
        if not self.stamp:
            # The toggles may lead away from a runaway, so they are needed even without a text.
            self._lanes.preview.run("render", jobs.discover, tree, chosen, done=self._adopt, failed=lambda _error: None)

    def _adopt(self, project: Project) -> None:
        self.discovered.emit(project)
        self._settle.start()

    def _follow_preview(self) -> None:
        self._settle.start()
        self.followed.emit()
        if not self._lanes.background.busy("count"):
            self._count()

    def _count(self) -> None:
        """One count is in flight at most, and none is dropped, so the figures move while the user types."""
        if (good := self._good) and good.assembly is not self._counted:
            done = partial(self._take_tally, good.assembly)
            self._lanes.background.run("count", jobs.count_frame, good.assembly, good.selection.tokenizer, done=done)

    def _take_tally(self, assembly: Assembly, tally: TokenTally) -> None:
        self._counted = assembly
        self.counted.emit(assembly, tally)
        if not self._follow.isActive():
            self._count()

    def _come_to_rest(self) -> None:
        if not self._lanes.preview.busy():
            self.settled.emit()
            if self._asked:
                self._prepare(*self._asked, list(self._ready.missing_neighbours(*self._asked)))

    def _prepare(self, tree: Tree, chosen: Selection, neighbours: list[Selection]) -> None:
        """One at a time, so that a key has little to cancel."""

        def done(frame: Frame | None) -> None:
            if frame:
                self._ready.keep_neighbour(tree, chosen, neighbours[0], frame)
            self._prepare(tree, chosen, neighbours[1:])

        if neighbours:
            arguments = tree, chosen, neighbours[0]
            self._lanes.background.run("neighbour", jobs.neighbour_frame, *arguments, done=done, failed=lambda _: None)
