"""`workbench matrix` against a script of stock Jinja2 and a token count, each timed as a whole process.

Run `python -m tests.benchmarks matrix`. The workspace has a 32 KB entry and three modes of fragments.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.figures import COMPILED, heading, report

STOCK = """
import hashlib, itertools, json, sys
from jinja2 import FileSystemLoader
from jinja2.sandbox import SandboxedEnvironment
from toktok import batch_count

template = SandboxedEnvironment(loader=FileSystemLoader(sys.argv[1])).get_template("system.j2")
modes, cells = json.loads(sys.argv[2]), []
for values in itertools.product(*modes.values()):
    text = template.render(dict(zip(modes, values)))
    tokens = batch_count([text], "o200k_base", threads=1)[0]
    cells.append({"sha256": hashlib.sha256(text.encode()).hexdigest(), "tokens": tokens})
print(json.dumps({"combinations": cells}))
"""
SIZES = ((3, 4, 1), (5, 5, 4), (10, 10, 10))
SENTENCE = "read check the a report before after each file user answer short table plan when unless change 潮汐 表格"
ROUNDS = 5


def prose(chance, size):
    lines = []
    while sum(map(len, lines)) < size:
        lines.append(" ".join(chance.choices(SENTENCE.split(), k=14)).capitalize() + ".\n")
    return "".join(lines)


def write_workspace(folder, sizes):
    chance = random.Random(1)
    modes = {name: [f"{name}{n}" for n in range(size)] for name, size in zip("abc", sizes, strict=True)}
    files = {"workbench.yaml": json.dumps({"entry": "system.j2", "modes": modes}), "system.j2": ""}
    for name, values in modes.items():
        files.update({f"{name}/{value}.md": prose(chance, 1000) for value in values})
        arms = "{% el".join(f'if {name} == "{value}" %}}{{% include "{name}/{value}.md" %}}' for value in values)
        files["system.j2"] += prose(chance, 10_500) + "{% " + arms + "{% endif %}\n"
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return modes


def timed(*arguments):
    began = time.perf_counter()
    output = subprocess.run([sys.executable, *arguments], capture_output=True, check=True, env=COMPILED).stdout
    seconds = time.perf_counter() - began
    return seconds, [(cell["sha256"], cell["tokens"]) for cell in json.loads(output)["combinations"]]


def main():
    heading("workbench matrix, against a stock script")
    times = {}
    for sizes in SIZES:
        with tempfile.TemporaryDirectory() as name:
            modes = write_workspace(Path(name), sizes)
            commands = ("-c", STOCK, name, json.dumps(modes)), ("-m", "workbench", "matrix", name, "--format", "json")
            rounds = [[timed(*command) for command in commands] for _ in range(1 + ROUNDS)][1:]
        assert all(stock[1] == ours[1] for stock, ours in rounds), "The two disagree on a hash or a token count."
        count = len(rounds[0][0][1])
        times[count] = [ours[0] for _, ours in rounds]
        report(f"{count:,} combinations", times[count], [stock[0] for stock, _ in rounds], 2)
    report("1,000 combinations, against 100", times[1000], times[100], 12)


if __name__ == "__main__":
    main()
