"""The parent's side of the worker: start it, hand it jobs, explain its death."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import IO, Any, ParamSpec, TypeVar, cast

from workbench import limits
from workbench.errors import LimitError, WorkbenchError
from workbench.i18n import language, tr

P = ParamSpec("P")
T = TypeVar("T")


class WorkerKilledError(WorkbenchError):
    """The job was cut short by `Worker.kill`."""


def spawn(preload: tuple[str, ...], note: IO[bytes]) -> "subprocess.Popen[bytes]":
    """Start a process that serves jobs on its standard input and output."""
    # -P keeps the current folder, which may be the untrusted one, off the import path.
    paths = [*(path for path in sys.path if os.path.isabs(path)), str(Path(__file__).parents[2])]
    start = "import sys; sys.path[:] = sys.argv.pop(1).split(chr(10)); import workbench.worker.server as s"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"{start}; s.serve(sys.argv[1:])", "\n".join(paths), *preload],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=note,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


class _Process:
    def __init__(self, preload: tuple[str, ...]) -> None:
        self.killed = False
        # The child maps this file, and notes in it which template it is working on.
        self.note = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.note.write(bytes(limits.NOTE_BYTES))
        self.child = spawn(preload, self.note)
        self.requests = cast("IO[bytes]", self.child.stdin)
        self.replies = cast("IO[bytes]", self.child.stdout)
        self.close = weakref.finalize(self, _end, self.child, (self.requests, self.replies, self.note))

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

    def _cause_of_death(self) -> WorkbenchError:
        if self.killed:
            return WorkerKilledError(tr("The work was stopped."))
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.child.wait(1)
        status = self.child.poll()
        self.note.seek(0)
        file = self.note.read(limits.NOTE_BYTES).split(b"\0")[0].decode("utf-8", "replace")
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


def _end(child: "subprocess.Popen[bytes]", files: tuple[IO[bytes], ...]) -> None:
    child.kill()
    child.wait()
    for file in files:
        with contextlib.suppress(OSError):
            file.close()


class Worker:
    """Runs module-level functions in a child process, which is replaced whenever it has died.

    Arguments, results and errors are pickled. One thread runs jobs; any thread may call `kill`.
    `preload` are members of `workbench.jobs` that the child imports while it waits for its first job.
    """

    def __init__(self, *preload: Callable[..., object]) -> None:
        self._preload = tuple(map(str, preload))
        self._process: _Process | None = None

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.child.pid if process and process.child.poll() is None else None

    def start(self) -> None:
        """Start the child ahead of its first job."""
        self._running()

    def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return cast("T", self._running().exchange(("run", language(), limits.RENDER_SECONDS, job, args, kwargs))[1])

    def stream(self, job: Callable[P, Iterator[T]], *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        """Run a generator, one item for each that is asked for. To cancel it, stop asking.

        `run` may be called between two items; a second `stream` ends the first.
        """
        process = self._running()
        kind, item = process.exchange(("stream", language(), limits.RENDER_SECONDS, job, args, kwargs))
        while kind == "item":
            yield item
            kind, item = process.exchange(("next",))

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
