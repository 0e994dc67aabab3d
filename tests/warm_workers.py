"""Workers that are forked from a process which has the engine and a vocabulary loaded.

Each is still a new process, under the product's own limits. It only starts sooner.
"""

import multiprocessing
import os
import subprocess
import threading
from multiprocessing.connection import Connection, wait

from workbench.worker.server import serve

AVAILABLE = "forkserver" in multiprocessing.get_all_start_methods()
# Two threads that ask for an exit status at once would each read half of it.
_STATUS = threading.RLock()


def skip_sync(_descriptor):
    """Stands in for `os.fsync`. Only a power cut could tell them apart, and each wait for the disk is milliseconds."""


def _serve(streams, environment, preload):
    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
        stream.close()
    os.environ.clear()
    os.environ.update(environment)
    serve(preload)


class WarmChild:
    """What the worker's client uses of `subprocess.Popen`."""

    def __init__(self, preload, note):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.warm_imports"])
        (reads, ours_to_write), (ours_to_read, writes) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(ours_to_write, "wb"), os.fdopen(ours_to_read, "rb")
        streams = [Connection(number) for number in (reads, writes, os.dup(note.fileno()))]
        self._process = context.Process(target=_serve, args=(streams, dict(os.environ), preload), daemon=True)
        with _STATUS:
            self._process.start()
        for stream in streams:
            stream.close()
        self.pid = self._process.pid

    def poll(self):
        with _STATUS:
            return self._process.exitcode

    def wait(self, timeout=None):
        if self.poll() is None and not wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired("worker", timeout)
        return self.poll()

    def kill(self):
        if self.poll() is None:
            self._process.kill()
