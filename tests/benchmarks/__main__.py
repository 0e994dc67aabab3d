"""Every benchmark, each in a process of its own: `python -m tests.benchmarks [NAME...]`. See docs/performance.md."""

import os
import platform
import subprocess
import sys

from tests.benchmarks.figures import COMPILED

NAMES = ("window", "start", "repository", "matrix", "memory", "diff", "stall", "match", "editor", "data_folder")

print(
    f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True
)
if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark named {min(unknown)}. Choose from: {', '.join(NAMES)}.")
runs = [
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], env=COMPILED) for name in sys.argv[1:] or NAMES
]
sys.exit(any(run.returncode for run in runs))
