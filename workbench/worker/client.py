"""The parent's side of the worker: start it, hand it jobs, explain its death."""

import contextlib
import mmap
import pickle
import subprocess
import weakref
from collections.abc import Callable, Generator, Iterator
from typing import IO, Any, ParamSpec, TypeVar, cast

from workbench import limits
from workbench.errors import LimitError, Overrun, WorkbenchError
from workbench.i18n import language, tr
from workbench.worker.launch import next_child
from workbench.worker.progress import Delivered, JobProgress, read_count

P = ParamSpec("P")
T = TypeVar("T")

_KEPT_OVERRUNS = 32


class WorkerKilledError(WorkbenchError):
    """The job was cut short by `Worker.kill`."""


class _Process:
    def __init__(self, preload: tuple[str, ...]) -> None:
        self.killed = False
        self.fatal_case = ""
        child = next_child(preload)
        self.child, self.note = child.process, child.note
        self.shared = mmap.mmap(self.note.fileno(), limits.SHARED_BYTES, access=mmap.ACCESS_READ)
        self.requests = cast("IO[bytes]", self.child.stdin)
        self.replies = cast("IO[bytes]", self.child.stdout)
        self.close = weakref.finalize(self, child.end)

    def exchange(self, request: object) -> tuple[str, Any]:
        data = pickle.dumps(request, pickle.HIGHEST_PROTOCOL)
        try:
            self.requests.write(data)
            self.requests.flush()
            kind, value = pickle.load(self.replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise self._cause_of_death() from None
        except BaseException:
            # A reply may be half read, so the pipe can't be used again.
            self.close()
            raise
        if kind == "error":
            raise value
        return kind, value

    def items(self, request: object) -> Iterator[Any]:
        kind, item = self.exchange(request)
        while kind == "item":
            yield item
            kind, item = self.exchange(("next",))

    def _cause_of_death(self) -> WorkbenchError:
        if self.killed:
            return WorkerKilledError(tr("The work was stopped."))
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.child.wait(1)
        status = self.child.poll()
        self.note.seek(0)
        note = self.note.read(limits.NOTE_BYTES)
        file, self.fatal_case = (note[at:].partition(b"\0")[0].decode("utf-8", "replace") for at in (0, limits.CASE_AT))
        self.close()
        if status == limits.TIMED_OUT and file:
            return LimitError(
                tr("Rendering took longer than the limit of {seconds:g} s.", seconds=limits.RENDER_SECONDS),
                tr("Look for a loop, a pattern or a calculation that runs away."),
                file=file.strip("?"),
            )
        return LimitError(
            tr("The worker process ended unexpectedly (status {status}).", status=status),
            tr("Look for a template that needs too much memory, then try again."),
            file=file.strip("?"),
        )


class Worker:
    """Runs module-level functions in a child process, which is replaced whenever it has died.

    Arguments, results and errors are pickled. One thread runs jobs; any thread may call `kill`.
    A job that dies in one case of a sweep is run again, and then finds that case failed: see `sweep/runaways.py`.
    `preload` are members of `workbench.jobs` that the child runs while it waits for its first job.
    """

    def __init__(self, *preload: Callable[[], object]) -> None:
        self._preload = tuple(map(str, preload))
        self._process: _Process | None = None
        self.overruns: tuple[Overrun, ...] = ()

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.child.pid if process and process.child.poll() is None else None

    @property
    def progress(self) -> JobProgress | None:
        """How far the running job has come, if it is `counting`. Any thread may ask."""
        process = self._process
        return read_count(process.shared) if process else None

    def start(self) -> None:
        """Start the child ahead of its first job."""
        self._running()

    def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        while True:
            with self._surviving_a_case() as process:
                return cast("T", process.exchange(self._request("run", job, args, kwargs))[1])

    def stream(self, job: Callable[P, Iterator[T]], *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        """Run a generator, one item for each that is asked for. To cancel it, stop asking.

        `run` may be called between two items; once a second `stream` has begun, the first must be left alone.
        """
        delivered = Delivered()
        while True:
            with self._surviving_a_case() as process:
                yield from delivered.rest_of(process.items(self._request("stream", job, args, kwargs)))
                return

    def _request(self, kind: str, *call: object) -> tuple[object, ...]:
        return kind, language(), limits.RENDER_SECONDS, self.overruns, *call

    @contextlib.contextmanager
    def _surviving_a_case(self) -> Iterator[_Process]:
        process = self._running()
        try:
            yield process
        except LimitError as error:
            if process.fatal_case in ("", *(overrun.case for overrun in self.overruns)):
                raise
            self.overruns = (*self.overruns, Overrun(process.fatal_case, error.finding))[-_KEPT_OVERRUNS:]

    def kill(self) -> None:
        """End the child now. A job in flight raises `WorkerKilledError`."""
        process, self._process = self._process, None
        if process:
            process.killed = True
            process.child.kill()
            process.child.wait()

    def _running(self) -> _Process:
        process = self._process
        if process is None or process.child.poll() is not None:
            process = self._process = _Process(self._preload)
        return process
