"""Capping the memory of this process, where the system can."""

import contextlib
import sys
from typing import Any

_EXTENDED_LIMITS = 9
_LIMIT_PROCESS_MEMORY = 0x100


def cap_memory(size: int) -> None:
    """Past the cap, allocating raises `MemoryError`. macOS ignores the cap, so only the time limit holds there."""
    with contextlib.suppress(ValueError, OSError):
        if sys.platform == "win32":
            import ctypes

            join_capped_job(ctypes.WinDLL("kernel32"), size)
        else:
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def join_capped_job(kernel32: Any, size: int) -> None:
    """The job's handle stays open until the process ends."""
    from ctypes import Structure, byref, c_int64, c_size_t, c_uint32, c_uint64, c_void_p, sizeof

    class Limits(Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with its nested structures written out."""

        _fields_ = (
            ("time_limits", c_int64 * 2),
            ("flags", c_uint32),
            ("working_set", c_size_t * 2),
            ("active_processes", c_uint32),
            ("affinity", c_size_t),
            ("priority_and_scheduling", c_uint32 * 2),
            ("io_counters", c_uint64 * 6),
            ("process_memory", c_size_t),
            ("job_memory_and_peaks", c_size_t * 3),
        )

    kernel32.CreateJobObjectW.restype = kernel32.GetCurrentProcess.restype = c_void_p
    limits = Limits(flags=_LIMIT_PROCESS_MEMORY, process_memory=size)
    job = c_void_p(kernel32.CreateJobObjectW(None, None))
    if job and kernel32.SetInformationJobObject(job, _EXTENDED_LIMITS, byref(limits), sizeof(limits)):
        kernel32.AssignProcessToJobObject(job, c_void_p(kernel32.GetCurrentProcess()))
