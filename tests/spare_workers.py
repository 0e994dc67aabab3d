"""Workers that one test has finished with, for a later test. Even a fork costs more than most jobs.

No test gets back a worker that it has used, so what one of its commands learns is unknown to the next.
"""

import contextlib
import os
import threading

from workbench.deferred import Deferred
from workbench.worker import client

_MOST_SPARE = 8
_spare = []


def _move_in(environment, folder):
    """A stream, so that it replaces any that was left unfinished."""
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    yield from ()


class _Loan:
    """A process, for as long as one `Worker` has it."""

    def __init__(self, process):
        self.process = process
        self.child, self.shared, self.close = process.child, process.shared, process.close
        self.busy = threading.Lock()
        self.killed = False
        self.ran_product_only = True

    @property
    def fatal_case(self):
        return self.process.fatal_case

    def exchange(self, request):
        with self.busy:
            if self.killed:
                raise client.WorkerKilledError("The work was stopped.")
            if request[0] != "next" and not isinstance(request[4], Deferred):
                self.ran_product_only = False
            return self.process.exchange(request)

    items = client._Process.items


class Lender:
    """Serves one test. A worker that is killed in the middle of a job really dies."""

    def __init__(self, monkeypatch):
        self._returned = []
        self._new_process = client._Process
        monkeypatch.setattr(client, "_Process", self._lend)
        monkeypatch.setattr(client.Worker, "kill", lambda worker: self._take_back(worker))
        # A process that is started ahead would be forked for nothing.
        monkeypatch.setattr("workbench.cli.main.child_started_ahead", lambda *_: contextlib.nullcontext())

    def _lend(self, preload):
        try:
            process = _spare.pop()
        except IndexError:
            return _Loan(self._new_process(preload))
        process.exchange(client.Worker()._request("stream", _move_in, (dict(os.environ), os.getcwd()), {}))
        return _Loan(process)

    def _take_back(self, worker):
        loan, worker._process = worker._process, None
        if loan is None:
            return
        loan.killed = True
        if loan.busy.acquire(blocking=False):
            loan.busy.release()
            if loan.ran_product_only and loan.child.poll() is None:
                self._returned.append(loan.process)
                return
        loan.process.killed = True
        loan.child.kill()
        loan.child.wait()

    def close(self):
        _spare.extend(self._returned)
        while len(_spare) > _MOST_SPARE:
            _spare.pop(0).close()
