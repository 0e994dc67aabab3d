"""What an untrusted folder may cost, and the clock that holds a render to it."""

import faulthandler
import mmap
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.errors import Overrun

FILE_BYTES = 5 * 1024 * 1024
EDITOR_LINE_BYTES = 100_000  # Qt lays a whole line out again at every key, which takes over a second for 1 MB
CAPTURE_BYTES = 50 * 1024 * 1024
OUTPUT_CHARS = 20 * 1024 * 1024
RENDER_SECONDS = 5.0  # a worker takes its parent's value with each job
FILES_SCANNED = 50_000
INCLUDE_DEPTH = 50
YAML_NODES = 100_000
WORKER_BYTES = 2 * 1024**3

# The worker's note to its parent holds the file that it is working on, and from CASE_AT the case.
CASE_AT = 1024
NOTE_BYTES = 64 * 1024
SHARED_BYTES = NOTE_BYTES + 8  # the two counts of `worker/progress.py` stand behind the note
TIMED_OUT = 1 if sys.platform == "win32" else -signal.SIGPROF  # the exit status of a worker that overran

overruns: "tuple[Overrun, ...]" = ()  # those of the workers before this one; the parent sends them with each job


class _Clock:
    """Ends the worker when timed work overruns, leaving the file's name where the parent finds it.

    Neither timer needs the interpreter lock, so both stop `9 ** 9 ** 9`. The one that counts processor time
    doesn't take a busy machine for a runaway, but Windows lacks it.
    """

    def __init__(self, note: mmap.mmap) -> None:
        self.note = note
        self.sink = os.open(os.devnull, os.O_WRONLY)
        self.running = False

    def write(self, text: str, start: int = 0, end: int = CASE_AT) -> None:
        data = text.encode("utf-8", "replace")[: end - start - 1] + b"\0"
        self.note[start : start + len(data)] = data

    def set(self, seconds: float) -> float:
        """Zero stops the clock. Returns the time that was left."""
        was_running, self.running = self.running, bool(seconds)
        if sys.platform != "win32":
            return signal.setitimer(signal.ITIMER_PROF, seconds)[0]
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True, file=self.sink)
        else:
            faulthandler.cancel_dump_traceback_later()
        return RENDER_SECONDS if was_running else 0


_clock: _Clock | None = None


def enforce_time_limit(note: mmap.mmap) -> None:
    """Make `timed` fatal to this process. Only the worker calls this."""
    global _clock
    _clock = _Clock(note)


@contextmanager
def timed(file: str, seconds: float | None = None) -> Iterator[None]:
    """Hold work on a folder's templates or patterns to the time limit, or a shorter one. The outermost call counts."""
    if _clock is None or _clock.running:
        working_on(file)
        yield
        return
    _clock.write(file or "?")
    _clock.set(seconds or RENDER_SECONDS)
    try:
        yield
    finally:
        _clock.set(0)
        _clock.write("")


def working_on(file: str) -> None:
    """Name the file to blame if the running clock runs out."""
    if _clock is not None and _clock.running and file:
        _clock.write(file)


@contextmanager
def paused() -> Iterator[None]:
    """Stop the clock for work that isn't the folder's doing."""
    left = _clock.set(0) if _clock else 0
    try:
        yield
    finally:
        if _clock:
            _clock.set(left)


@contextmanager
def rendering(case: str) -> Iterator[None]:
    """Should the worker die in here, its parent runs the job again, with this case among the `overruns`."""
    if _clock:
        _clock.write(case, CASE_AT, NOTE_BYTES)
    try:
        yield
    finally:
        if _clock:
            _clock.write("", CASE_AT, NOTE_BYTES)
