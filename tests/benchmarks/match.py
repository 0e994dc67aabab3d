"""`workbench match` on a 45 KB capture of the usual folder, against `workbench matrix`, in processor time.

Run `python -m tests.benchmarks match`. Each command is a whole process, with its workers.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.figures import COMPILED, heading, report
from tests.benchmarks.workload import make_workload
from workbench import Workspace

ROUNDS = 5
MOST = 3
# The command reports its own time and that of its workers, which have ended by then.
TIMED = """
import os, sys
from workbench.cli.main import main
status = main(sys.argv[1:])
print(sum(os.times()[:4]), file=sys.stderr)
"""


def timed(*words):
    run = subprocess.run([sys.executable, "-c", TIMED, *words, "--format", "json"], capture_output=True, env=COMPILED)
    return float(run.stderr.split()[-1]), json.loads(run.stdout)


def main():
    heading("workbench match, against workbench matrix")
    with tempfile.TemporaryDirectory() as scratch:
        folder, capture = Path(scratch, "folder"), Path(scratch, "capture.json")
        COMPILED["WORKBENCH_HOME"] = f"{scratch}/home"
        make_workload(folder)
        values = {"mode": "craft", "name": "Petrel", **{f"switch_{part}": True for part in (0, 3, 4, 8)}}
        with Workspace(folder) as workspace:
            request = workspace.request("openai", "model", values)
        text = request["messages"][0]["content"]
        lines = text.split("\n")
        edited = "\n".join([*lines[:100], "An added line.", *lines[100:300], *lines[301:]])
        for name, sent, differences in (("An exact fit", text, 0), ("A line added and one removed", edited, 2)):
            request["messages"][0]["content"] = sent
            capture.write_text(json.dumps(request), encoding="utf-8")
            commands = ("match", folder, capture), ("matrix", folder)
            rounds = [[timed(*command) for command in commands] for _ in range(1 + ROUNDS)][1:]
            found = rounds[0][0][1]
            assert ({**found["modes"], **found["values"]}, len(found["differences"])) == (values, differences), found
            ours, matrix = ([seconds for seconds, _ in column] for column in zip(*rounds, strict=True))
            report(f"{name}, {len(sent.encode()) // 1000} KB", ours, matrix, MOST)


if __name__ == "__main__":
    main()
