"""A WorkBuddy data folder of 8,400 files against the usual folder: `python -m tests.benchmarks data_folder`.

It compares the processor time of all processes, which other work on the machine disturbs least.
"""

import os
import subprocess
import sys

import psutil

from tests.benchmarks import data_workload, workload
from tests.benchmarks.figures import COMPILED, heading, report
from tests.benchmarks.memory import processor_seconds
from tests.benchmarks.start import OURS
from tests.benchmarks.timing import opened, scratch_application, type_keys

ROUNDS, KEYS = 5, 30
# In the place of the start benchmark's exit. The workers are still running then, so the window adds their time.
AT_FIRST_PREVIEW = """
import os
def report_and_exit(status, leave=os._exit):
    own = sum(os.times()[:4])
    import psutil
    print(own + sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True)), flush=True)
    leave(status)
os._exit = report_and_exit
"""


def run(*arguments):
    environment = {**COMPILED, "QT_QPA_PLATFORM": "offscreen", "WORKBENCH_HOME": os.environ["WORKBENCH_HOME"]}
    done = subprocess.run([sys.executable, *map(str, arguments)], env=environment, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout.decode() + done.stderr.decode()
    return done.stdout


def opening(folder):
    return float(run("-c", AT_FIRST_PREVIEW + OURS, folder).split()[0])


def command(*arguments):
    def children():
        times = psutil.Process().cpu_times()
        return times.children_user + times.children_system

    began = children()
    run("-m", "workbench", *arguments)
    return children() - began


def keys(folder, files):
    """For each file, the time of one key in each round, with all the work that follows a run of typing."""
    window, found = opened(folder), []
    for file in files:
        times = []
        for _ in range(1 + ROUNDS):
            began = processor_seconds()
            type_keys(window, file, KEYS)
            times.append((processor_seconds() - began) / KEYS)
        found.append(times[1:])
    window.close()
    return found


def in_turn(*measures):
    """An uncounted first round writes the bytecode."""
    return zip(*[[measure() for measure in measures] for _ in range(1 + ROUNDS)][1:], strict=True)


def main(usual, data):
    workload.make_workload(usual)
    count = data_workload.make_data_folder(data)
    heading(f"Data folder of {count:,} files, processor time")
    render, explain, check = in_turn(
        lambda: command("render", data), lambda: command("explain", data, "专家1"), lambda: command("check", data)
    )
    report("explain, against render", explain, render, 1.5)
    report("check, against render", check, render, 3)
    report("Opening, against the usual folder", *in_turn(lambda: opening(data), lambda: opening(usual)), 2.5)
    ours = keys(data, (data_workload.MAIN, data_workload.FRAGMENT))
    baseline = keys(usual, (workload.MAIN, workload.FRAGMENT))
    for place, one, other in zip(("the main template", "a fragment"), ours, baseline, strict=True):
        report(f"Key in {place}, against the usual", one, other, 1.5)


if __name__ == "__main__":
    with scratch_application() as root:
        main(root / "usual", root / "data")
