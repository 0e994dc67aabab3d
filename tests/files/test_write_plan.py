import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.history.keeping import entries
from workbench.errors import FileError
from workbench.files import journal, saving
from workbench.files.disk import DiskTree
from workbench.files.links import move_with_links
from workbench.files.tree import OverlayTree
from workbench.files.write_plan import Delete, Link, Move, Write, carry_out, write_named_file

FILES = {"a.md": "A", "old/b.md": "B", "real/c.md": "C", "d.md": "D"}
STEPS = [
    Delete("old/b.md"),
    Delete("alias"),
    Write("alias/c.md", b"Its own"),
    Write("a.md", b"A2"),
    Write("new/deep/e.md", b"E", 0o600),
    Link("soul.md", "a.md"),
    Move("d.md", "moved/d.md"),
]
# Carries out the steps, and dies instead of making the given rename or removal.
KILLED = """
import os, sys
from pathlib import Path
from workbench.files.disk import DiskTree
from workbench.files.write_plan import *

left = [int(sys.argv[2])]
def hook(event, arguments):
    if event in ("os.rename", "os.remove") and str(arguments[0]).startswith(sys.argv[1]):
        left[0] -= 1
        if left[0] == 0:
            os._exit(9)
sys.addaudithook(hook)
carry_out(DiskTree(Path(sys.argv[1])), "Tidy", eval(sys.argv[3]))
"""


@pytest.fixture
def start(make_folder):
    def make(name="workspace"):
        folder = make_folder(FILES, name)
        (folder / "alias").symlink_to("real")
        return folder

    return make


def kill_at(folder, step):
    words = [sys.executable, "-c", KILLED, str(folder), str(step), repr(STEPS)]
    assert subprocess.run(words, cwd=Path(__file__).parents[2], check=False).returncode == 9


def test_a_plan_changes_what_it_names_and_keeps_what_it_replaces(start, home):
    folder = start()
    carry_out(DiskTree(folder), "Tidy", STEPS)
    assert entries(folder) == {
        "a.md": b"A2",
        "alias/c.md": b"Its own",
        "moved/d.md": b"D",
        "new/deep/e.md": b"E",
        "real/c.md": b"C",
        "soul.md": "a.md",
    }
    assert (folder / "new/deep/e.md").stat().st_mode & 0o777 == 0o600
    (kept,) = (home / "replaced").iterdir()
    assert entries(kept) == {"a.md": b"A", "old/b.md": b"B"}
    assert journal.interrupted(folder) == []


def test_a_plan_that_fails_is_taken_back_with_its_folders(start):
    folder = start()
    before = entries(folder)
    with pytest.raises(FileError, match=r"moved/d\.md"):
        carry_out(DiskTree(folder), "Tidy", [*STEPS, Move("moved/d.md", "real/c.md")])
    assert entries(folder) == before


@pytest.mark.parametrize("step", range(2, len(STEPS) + 1))
def test_a_killed_plan_is_found_and_can_be_finished_or_undone(start, step):
    whole, folder = start("whole"), start()
    before = entries(folder)
    carry_out(DiskTree(whole), "Tidy", STEPS)
    kill_at(folder, step)
    (plan,) = journal.interrupted(folder)
    assert "“Tidy” was interrupted" in plan.summary
    assert not list(folder.rglob("*.workbench-tmp"))
    plan.undo()
    assert entries(folder) == before
    kill_at(folder, step)
    journal.interrupted(folder)[0].finish()
    assert entries(folder) == entries(whole)
    assert journal.interrupted(folder) == []


def test_a_file_edited_since_the_kill_is_left(start):
    folder = start()
    kill_at(folder, 3)
    (folder / "a.md").write_text("Mine")
    assert "a.md" not in journal.interrupted(folder)[0].finish()
    assert (folder / "a.md").read_text() == "Mine"


def test_a_private_file_is_written_but_no_copy_is_kept(make_folder, home):
    folder = make_folder({".env": "KEY=old"})
    (folder / "n.md").symlink_to(".env")
    carry_out(DiskTree(folder), "Save", [Write("n.md", b"KEY=new")])
    write_named_file(folder / ".env", b"KEY=newer")
    assert (folder / "n.md").read_text() == "KEY=newer"
    assert not any(entries(home).values())


def test_only_the_last_plans_keep_their_copies(make_folder, home, monkeypatch):
    monkeypatch.setattr(journal, "PLANS_KEPT", 2)
    folder = make_folder({"a.md": "0"})
    for text in (b"1", b"2", b"3"):
        write_named_file(folder / "a.md", text)
    assert sorted(entries(home / "replaced").values()) == [b"1", b"2"]


@pytest.mark.parametrize(("old", "new"), [("real", "x/y"), ("real/c.md", "c.md"), ("real/up.md", "up.md")])
def test_links_lead_to_the_same_files_after_a_move(start, old, new):
    folder = start()
    (folder / "soul.md").symlink_to("real/c.md")
    (folder / "real/up.md").symlink_to("../a.md")
    disk = DiskTree(folder)
    carry_out(disk, "Rename", move_with_links(disk, old, new))
    assert (folder / "soul.md").read_text() == "C"
    assert (folder / "real/up.md".replace(old, new)).read_text() == "A"
    assert (folder / "alias").is_dir()


def test_an_unsaved_edit_shows_under_every_name_of_its_file(start):
    tree = OverlayTree(DiskTree(start()), {"real/c.md": "Typed"})
    assert (tree.text("alias/c.md"), tree.text("a.md")) == ("Typed", "A")


@pytest.mark.parametrize("code", [5, 32])
def test_a_sharing_violation_is_retried_and_then_named(make_folder, monkeypatch, code):
    folder, refusals, replace = make_folder({"a.md": "A"}), [2], os.replace

    def held_open(source, target):
        refusals[0] -= 1
        if refusals[0] >= 0:
            error = PermissionError(13, "The process cannot access the file")
            error.winerror = code
            raise error
        replace(source, target)

    monkeypatch.setattr(os, "replace", held_open)
    monkeypatch.setattr(saving.time, "sleep", lambda _seconds: None)
    saving.write_atomically(folder / "a.md", b"B")
    refusals[0] = 100
    with pytest.raises(FileError, match=r"a\.md: Another program is using this file"):
        saving.write_atomically(folder / "a.md", b"C")
    assert entries(folder) == {"a.md": b"B"}
