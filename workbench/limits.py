"""What an untrusted folder may cost, and the clock that holds a render to it."""

import faulthandler
import mmap
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

FILE_BYTES = 5 * 1024 * 1024
OUTPUT_CHARS = 20 * 1024 * 1024
RENDER_SECONDS = 5.0  # a worker takes its parent's value with each job
FILES_SCANNED = 50_000
INCLUDE_DEPTH = 50
YAML_NODES = 100_000
WORKER_BYTES = 2 * 1024**3

NOTE_BYTES = 1024
TIMED_OUT = 1 if sys.platform == "win32" else -signal.SIGPROF  # the exit status of a worker that overran


class _Clock:
    """Ends the worker when timed work overruns, leaving the file's name where the parent finds it.

    Neither timer needs the interpreter lock, so both stop `9 ** 9 ** 9`. The one that counts processor time
    doesn't take a busy machine for a runaway, but Windows lacks it.
    """

    def __init__(self, note: mmap.mmap) -> None:
        self.note = note
        self.sink = os.open(os.devnull, os.O_WRONLY)
        self.running = False

    def write(self, file: str) -> None:
        name = file.encode("utf-8", "replace")[: NOTE_BYTES - 1] + b"\0"
        self.note[: len(name)] = name

    def set(self, seconds: float) -> None:
        """Zero stops the clock."""
        self.running = bool(seconds)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, seconds)
        elif seconds:
            faulthandler.dump_traceback_later(seconds, exit=True, file=self.sink)
        else:
            faulthandler.cancel_dump_traceback_later()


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
