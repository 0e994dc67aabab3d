"""A process that runs jobs on an untrusted folder, and can be killed."""

from workbench.worker.client import Worker, WorkerKilledError

__all__ = ["Worker", "WorkerKilledError"]
