"""What the worker asks of Windows, checked against the documented layout of the structure."""

import ctypes
import struct
from unittest.mock import Mock

import pytest

from workbench.worker.memory import join_capped_job


@pytest.mark.skipif(ctypes.sizeof(ctypes.c_void_p) != 8, reason="the offsets are those of a 64-bit system")
def test_the_job_limits_the_memory_of_the_process():
    kernel32 = Mock(**{"CreateJobObjectW.return_value": 7, "GetCurrentProcess.return_value": 9})
    join_capped_job(kernel32, 2**31)
    _, kind, limits, size = kernel32.SetInformationJobObject.call_args.args
    data = ctypes.string_at(limits, size)
    assert (kind, size) == (9, 144)
    assert struct.unpack_from("I", data, 16) + struct.unpack_from("Q", data, 112) == (0x100, 2**31)
    assert [handle.value for handle in kernel32.AssignProcessToJobObject.call_args.args] == [7, 9]


def test_the_worker_runs_uncapped_where_a_job_is_refused():
    kernel32 = Mock(**{"CreateJobObjectW.return_value": None})
    join_capped_job(kernel32, 2**31)
    kernel32.AssignProcessToJobObject.assert_not_called()
