"""Printing a benchmark's rows, and running its processes as an installed package would."""

import os
import statistics
import tempfile
from pathlib import Path

# An installed package has its bytecode. Here an uncounted first round writes it, outside the checkout.
COMPILED = {
    **os.environ,
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": os.environ.get("PYTHONPYCACHEPREFIX")
    or str(Path(tempfile.gettempdir()) / "workbench-bytecode"),
}


def heading(title):
    print(f"\n{title:46}{'median':>11}{'p95':>11}{'baseline':>11}{'its p95':>11}{'ratio':>7}{'target':>8}", flush=True)


def report(name, ours, baseline, target=None):
    """Both are lists of seconds. The target is for the ratio of their medians."""
    ratio = statistics.median(ours) / statistics.median(baseline)
    times = "".join(f"{seconds * 1000:8.1f} ms" for seconds in (*_summary(ours), *_summary(baseline)))
    print(f"{name:46}{times}{ratio:7.2f}" + (f"{target:8}  {verdict(ratio <= target)}" if target else ""), flush=True)


def verdict(met):
    return "met" if met else "MISSED"


def _summary(times):
    return statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
