from workbench.worker.client import Worker
from workbench.worker.progress import JobProgress, counting


def test_the_parent_sees_how_far_a_job_has_counted():
    worker = Worker()
    try:
        assert [worker.progress for _ in worker.stream(counting, "ab")] == [JobProgress(0, 2), JobProgress(1, 2)]
        assert worker.progress is None
    finally:
        worker.kill()
