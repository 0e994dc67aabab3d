"""The memory of the window and its workers, and their idle processor time: `python -m tests.benchmarks memory`."""

import psutil

from tests.benchmarks.figures import verdict
from tests.benchmarks.timing import opened, pause, scratch_application, toggle_modes, type_keys
from tests.benchmarks.workload import MAIN, make_workload
from tests.gui.driving import settle

IDLE_SECONDS = 10


def family():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def megabytes_after(window, rounds):
    """Each round of 200 ends with a rest, in which the checks and the matrix catch up."""
    for _ in range(rounds):
        type_keys(window, MAIN, 160, 0)
        toggle_modes(window, 40, 0)
    settle(window)
    return sum(process.memory_info().rss for process in family()) / 1e6


def processor_seconds():
    return sum(sum(process.cpu_times()[:2]) for process in family())


def main(folder):
    make_workload(folder)
    window = opened(folder)
    fresh, before, after = (megabytes_after(window, rounds) for rounds in (0, 1, 10))
    growth = after / before - 1
    print(f"\nMemory of {len(family())} processes: {fresh:.0f} MB when opened, {before:.0f} MB after a warm-up round")
    print(f"After 2,000 more edits and toggles: {after:.0f} MB, target 350: {verdict(after < 350)}")
    print(f"Growth: {growth:+.1%}, target 10%: {verdict(growth < 0.1)}")
    # The cursor's blinking is Qt's, and is all that an idle window should do.
    pause(5000)
    began = processor_seconds()
    pause(IDLE_SECONDS * 1000)
    print(f"Idle: {(processor_seconds() - began) * 1000:.0f} ms of processor time in {IDLE_SECONDS} s", flush=True)
    window.close()


if __name__ == "__main__":
    with scratch_application() as root:
        main(root / "usual")
