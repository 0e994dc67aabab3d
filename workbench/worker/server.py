"""The child's side of the worker: cap its resources, then answer requests until the parent goes."""

import contextlib
import gc
import mmap
import os
import pickle
import signal
import sys
from collections.abc import Iterable, Iterator
from typing import IO, Any

from workbench import i18n, limits
from workbench.deferred import Deferred
from workbench.errors import LimitError, WorkbenchError
from workbench.i18n import tr
from workbench.worker.memory import cap_memory
from workbench.worker.progress import share_counts

_PIPE_BYTES = 1024**2
_YOUNG_OBJECTS = 20_000  # a render makes thousands, and collecting in its middle finds nothing


def serve(preload: Iterable[str]) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    shared = mmap.mmap(os.dup(2), limits.SHARED_BYTES)
    limits.enforce_time_limit(shared)
    share_counts(shared)
    # Whatever a library prints must reach neither the pipe nor the note.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cap_memory(limits.WORKER_BYTES)
    _widen(requests, replies)
    # Loading makes much that lasts and little garbage, and pydantic would search every package for its plugins.
    gc.disable()
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"
    for job in preload:
        with contextlib.suppress(Exception):  # the first job meets the same fault, and reports it
            Deferred(job)()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    gc.enable()

    jobs = _Jobs()
    with contextlib.suppress(EOFError, OSError):
        while True:
            replies.write(jobs.answer(pickle.load(requests)))
            replies.flush()
    os._exit(0)


def _widen(*pipes: IO[bytes]) -> None:
    """A large prompt then crosses in one write. Only Linux lets a pipe grow."""
    if sys.platform == "linux":
        import fcntl

        for pipe in pipes:
            with contextlib.suppress(OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


class _Jobs:
    def __init__(self) -> None:
        self._stream: Iterator[Any] = iter(())

    def answer(self, request: tuple[Any, ...]) -> bytes:
        try:
            return pickle.dumps(self._reply(*request), pickle.HIGHEST_PROTOCOL)
        except WorkbenchError as error:
            return pickle.dumps(("error", error))
        except MemoryError:
            cause = tr("The work needs more than {size} GB of memory.", size=limits.WORKER_BYTES // 1024**3)
            return pickle.dumps(("error", LimitError(cause, tr("Open a smaller folder."))))
        except Exception:
            import traceback

            return pickle.dumps(("error", RuntimeError(f"In the worker:\n{traceback.format_exc()}")))

    def _reply(self, kind: str, *call: Any) -> tuple[str, Any]:
        if kind != "next":
            language, limits.RENDER_SECONDS, limits.overruns, job, args, kwargs = call
            if language != i18n.language():
                i18n.set_language(language)
            if kind == "run":
                return "result", job(*args, **kwargs)
            self._stream = iter(job(*args, **kwargs))
        for item in self._stream:
            return "item", item
        return "end", None
