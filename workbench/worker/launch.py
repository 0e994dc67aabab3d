"""Starting a worker's process. This runs before all else is imported, so it imports next to nothing itself."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import IO

from workbench import limits


def spawn(preload: tuple[str, ...], note: IO[bytes]) -> "subprocess.Popen[bytes]":
    """Start a process that serves jobs on its standard input and output."""
    # -P keeps the current folder, which may be the untrusted one, off the import path.
    installed_in = os.path.dirname(os.path.dirname(limits.__file__))
    paths = [*(path for path in sys.path if os.path.isabs(path)), installed_in]
    start = "import sys; sys.path[:] = sys.argv.pop(1).split(chr(10)); import workbench.worker.server as s"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"{start}; s.serve(sys.argv[1:])", "\n".join(paths), *preload],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=note,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


class Child:
    """A process, and the file that it maps to note which template it is working on."""

    def __init__(self, preload: tuple[str, ...]) -> None:
        self.note = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.note.write(bytes(limits.SHARED_BYTES))
        self.process = spawn(preload, self.note)

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        for file in filter(None, (self.process.stdin, self.process.stdout, self.note)):
            with contextlib.suppress(OSError):
                file.close()


_ahead: list[Child] = []


@contextlib.contextmanager
def child_started_ahead(*preload: str) -> Iterator[None]:
    """Let a process run some jobs while this one imports its own modules. The first worker to need one gets it.

    `preload` are names in `workbench.jobs`, which isn't imported yet.
    """
    # Not every command needs a worker. One that does meets the fault again.
    with contextlib.suppress(OSError):
        _ahead.append(Child(tuple(f"workbench.jobs.{job}" for job in preload)))
    try:
        yield
    finally:
        while _ahead:
            _ahead.pop().end()


def next_child(preload: tuple[str, ...]) -> Child:
    try:
        return _ahead.pop()
    except IndexError:
        return Child(preload)
