"""A process that runs jobs on an untrusted folder, and can be killed."""

from workbench.worker.client import Worker, WorkerKilledError
from workbench.worker.job import Job

__all__ = ["Job", "Worker", "WorkerKilledError"]
