import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.history.keeping import git, needs_git
from workbench.history.record_version import record
from workbench.history.repository import History

# Saves versions whose files both hold the version's name. With `renames`, it dies instead of making that rename.
SAVER = """
import os, sys
from pathlib import Path
from workbench.history.repository import History

folder, prefix, count, renames = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), [int(sys.argv[4])]
def hook(event, arguments):
    if event == "os.rename":
        renames[0] -= 1
        if renames[0] == 0:
            os._exit(9)
sys.addaudithook(hook)
for number in range(count):
    name = f"{prefix}-{number}"
    History(folder).commit({"a.md": name.encode(), "b/c.md": name.encode() * 5000}, [name], "manual", name=name)
    print(name, flush=True)
"""


def saver(folder, prefix, count, renames=0):
    words = [sys.executable, "-c", SAVER, str(folder), prefix, str(count), str(renames)]
    return subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2])


def whole_versions(folder):
    history = History(folder)
    for version in history.versions():
        tree = history.tree(version)
        assert (tree.text("a.md"), tree.text("b/c.md")) == (version.name, version.name * 5000)
    return {version.name for version in history.versions()}


def test_a_kill_during_saves_leaves_every_earlier_version_whole(make_folder):
    folder, confirmed, dice = make_folder({"a.md": "A"}), set(), random.Random(4)
    for round_ in range(6):
        with saver(folder, f"round{round_}", 10_000) as process:
            confirmed |= {process.stdout.readline().strip() for _ in range(2)}
            time.sleep(dice.uniform(0, 0.02))  # varies the moment of the kill; nothing waits on it
            process.kill()
            confirmed |= set(process.stdout.read().split())
        assert confirmed <= whole_versions(folder)
    assert record(History(folder), ["a.md"], "saved").paths == ("a.md", "b/c.md")


@needs_git
@pytest.mark.parametrize("earlier", [0, 1])
def test_a_death_at_each_step_of_a_save_does_not_block_the_same_save(make_folder, earlier):
    for step in range(1, 40):
        folder = make_folder({}, f"step{step}")
        if earlier:
            History(folder).commit({"a.md": b"old", "b/c.md": b"old" * 5000}, [], "manual", name="old")
        with saver(folder, "new", 1, step) as process:
            if process.wait() == 0:
                break
        assert whole_versions(folder) == ({"old"} if earlier else set())
        History(folder).commit({"a.md": b"new-0", "b/c.md": b"new-0" * 5000}, [], "manual", name="new-0")
        assert "new-0" in whole_versions(folder)
        git(History(folder).repository, "fsck")
    assert 5 < step < 39


def test_two_processes_saving_at_once_lose_no_version(make_folder):
    folder = make_folder({})
    with saver(folder, "left", 15) as left, saver(folder, "right", 15) as right:
        assert (left.wait(), right.wait()) == (0, 0)
    assert whole_versions(folder) == {f"{side}-{number}" for side in ("left", "right") for number in range(15)}
