"""What an untrusted folder may cost, and the clock that holds a render to it."""

import faulthandler
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager

FILE_BYTES = 5 * 1024 * 1024
OUTPUT_CHARS = 20 * 1024 * 1024
RENDER_SECONDS = 5.0
FILES_SCANNED = 50_000
INCLUDE_DEPTH = 50
YAML_NODES = 100_000
WORKER_BYTES = 2 * 1024**3

NOTE_BYTES = 1024


class _Clock:
    """Ends the worker when timed work overruns, leaving the file's name where the parent finds it.

    faulthandler's timer runs without the interpreter lock, so it also stops `9 ** 9 ** 9`.
    """

    def __init__(self, note: mmap.mmap) -> None:
        self.note = note
        self.sink = os.open(os.devnull, os.O_WRONLY)
        self.running = False

    def write(self, file: str) -> None:
        name = file.encode("utf-8", "replace")[: NOTE_BYTES - 1] + b"\0"
        self.note[: len(name)] = name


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
    _clock.running = True
    _clock.write(file or "?")
    faulthandler.dump_traceback_later(seconds or RENDER_SECONDS, exit=True, file=_clock.sink)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        _clock.running = False
        _clock.write("")


def working_on(file: str) -> None:
    """Name the file to blame if the running clock runs out."""
    if _clock is not None and _clock.running and file:
        _clock.write(file)
