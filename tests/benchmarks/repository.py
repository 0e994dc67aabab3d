"""The first preview of a repository with 5,000 source files: `python -m tests.benchmarks repository`."""

import os
import random
import shutil
import tempfile
import time
from pathlib import Path

from tests.benchmarks.figures import heading, report
from tests.benchmarks.start import AT_FIRST_PAINT, timed
from tests.benchmarks.workload import make_workload

ROUNDS = 5
FILES = 5000
MAIN = "src/harbour/agent/prompts.py#SYSTEM_PROMPT"
WORDS = ["berth", "cargo", "crane", "tide", "pilot", "anchor", "convoy", "manifest", "draught", "channel", "buoy"]

PYTHON = '''
def {a}_{b}_{n}(self, {a}, {b}=None, prompt=None):
    """Work out the {a} of a {b}, and note it in the system's log."""
    if not {a}:
        raise ValueError(f"The {a} of {{{b}}} is missing, so you should check the list.")
    rows = self.db.execute("SELECT {a}, {b} FROM calls WHERE id = ?", ({a}.id,))
    logger.info("Found %d rows for the {b}", len(rows))
    return [{{"{a}": row[0], "{b}": row[1], "weight": row[0] * {n}}} for row in rows if row[1] != {b}]
'''
TYPESCRIPT = """
/** Shows the {a} of a {b}. */
export async function {a}Of{n}({a}: Call, {b}?: string, prompt?: string): Promise<Row[]> {{
  const reply = await fetch(`/api/{a}/${{{a}.id}}?{b}=${{{b}}}`, {{ headers: {{ Accept: "application/json" }} }});
  if (!reply.ok) throw new Error("The {a} couldn't be loaded. Try again in a moment.");
  return (await reply.json()).rows.filter((row: Row) => row.{b} !== {b}).slice(0, {n});
}}
"""
PROMPT = "You are a clerk who checks each {a}.\n" + "Never guess a {b}. Answer the user from the list below.\n" * 12

# The window's processes are ended in a hurry, so their time is read while they live.
FINISH = """
import time
def finish(view):
    model = view.window().model
    assert model.assembly.entry == os.environ.get("EXPECTED", model.assembly.entry), model.assembly.entry
    seconds = model.lanes.preview.worker.run(time.process_time) + time.process_time()
    with open(os.environ["SECONDS_FILE"], "w") as file:
        file.write(str(seconds))
    os._exit(0)
"""


def make_repository(root):
    """About 35 MB of Python and TypeScript. One file in 40 has a prompt, and all of them have the word."""
    chance = random.Random(1)
    files = {
        "pyproject.toml": '[project]\nname = "harbour"\n',
        ".gitignore": "".join(f"*.{word}\n{word}_cache/\n" for word in WORDS),
        "AGENTS.md": "Run the tests before you commit.\n",
        MAIN.partition("#")[0]: f'SYSTEM_PROMPT = """{PROMPT.format(a="ship", b="tide") * 4}"""\n',
    }
    for number in range(FILES - 1):
        a, b = chance.sample(WORDS, 2)
        is_python = number % 3 > 0
        count = min(200, int(chance.lognormvariate(2.4, 0.8)) + 1)
        text = "".join((PYTHON if is_python else TYPESCRIPT).format(a=a, b=b, n=n) for n in range(count))
        if number % 40 == 0:
            opening, closing = ('{}_PROMPT = """', '"""\n') if is_python else ("const {}_PROMPT = `", "`;\n")
            text = opening.format(a.upper()) + PROMPT.format(a=a, b=b) + closing + text
        files[f"src/harbour/{a}/{b}/part_{number}.{'py' if is_python else 'ts'}"] = text
    yesterday = time.time() - 86400
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
        os.utime(root / path, (yesterday, yesterday))


def started(folder, **environment):
    """The time on the clock, and the processor time of the window and the preview's worker."""
    seconds = folder.parent / "seconds"
    clock = timed(FINISH + AT_FIRST_PAINT, folder, SECONDS_FILE=str(seconds), **environment)
    return clock, float(seconds.read_text())


def one_round(root):
    shutil.rmtree(root / "home", ignore_errors=True)
    return started(root / "usual"), *(started(root / "repository", EXPECTED=MAIN) for _ in range(2))


def main(root):
    make_workload(root / "usual")
    make_repository(root / "repository")
    usual, first, again = zip(*[one_round(root) for _ in range(1 + ROUNDS)][1:], strict=True)
    for index, title in enumerate(("5,000 source files, by the clock", "5,000 source files, in processor time")):
        heading(title)
        for name, ours in (("First opening", first), ("Opened again", again)):
            report(f"{name}, against the usual size", [each[index] for each in ours], [u[index] for u in usual], 4)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
