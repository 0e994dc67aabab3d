"""Seeded runs of restores, renames and fixes over folders with links, a submodule, and ignored and untracked files."""

import os
import random
import shutil
from contextlib import suppress

import pytest

from tests.checks.checking import check_workspace
from tests.history.keeping import commit, entries, git, needs_git, versions_of
from workbench.editing.rename_file import plan_rename
from workbench.errors import WorkbenchError
from workbench.files.disk import DiskTree
from workbench.files.links import move_with_links
from workbench.files.write_plan import Write, carry_out
from workbench.findings import apply_edits
from workbench.history.revisions import resolve
from workbench.model.selection import Selection

pytestmark = needs_git

PARTS = ["a.md", "SOUL.md", "people/alice.md", "people/bob.md", "now/tone.md", "shared/lib.md", "local.md", "notes.md"]
BYSTANDERS = {"app.py": b"pass", "build/out.md": b"Ignored.", "api_key.txt": b"not-a-key", "people/logo.png": b"\0\1"}
SKILL = "skills/tides/SKILL.md"


def including(paths):
    return "".join(f'{{% include "{path}" ignore missing %}}\n' for path in paths)


@pytest.fixture
def folder(make_folder):
    library = make_folder({"lib.md": "Library."}, "library")
    git(library, "init")
    commit(library, "Library")
    texts = ("a.md", "people/alice.md", "people/bob.md", "v1/tone.md", "v2/tone.md", "local.md")
    folder = make_folder({path: f"Text of {path}." for path in texts} | BYSTANDERS)
    make_folder({"system.j2": including(PARTS), ".gitignore": "build/\nlocal.md\napi_key.txt\n"})
    make_folder({SKILL: "---\nname: tides\ndescription: Tides.\n---\nBody.\n", "skills/tides/run.py": "pass"})
    (folder / "SOUL.md").symlink_to("people/alice.md")
    (folder / "now").symlink_to("v1")
    git(folder, "init")
    git(folder, "-c", "protocol.file.allow=always", "submodule", "add", library, "shared")
    commit(folder, "Start")
    return make_folder({"notes.md": "Untracked."})


def files_of(folder):
    return {path: data for path, data in entries(folder).items() if data is not None}


def differing(before, after):
    return {path for path in {*before, *after} if before.get(path) != after.get(path)}


def meddle(folder, dice):
    """What the user does in another program."""
    path = folder / dice.choice([*PARTS, "now", "system.j2", SKILL, f"skills/tides/{dice.randrange(2)}.py"])
    action = dice.choice(["edit", "edit", "delete", "link", "unlink"])
    with suppress(OSError):
        if path.name == "system.j2":
            path.write_text(including(dice.sample(PARTS, 6)))
        elif path.name == "SKILL.md":
            path.write_text(f"---\nname: Tide Tables\ndescription: Tides {dice.random()}.\n---\nBody\u200b.\n")
        elif path.name == "now" and path.is_symlink():
            path.unlink()
            shutil.copytree(folder / "v2", path) if action == "unlink" else path.symlink_to(dice.choice(["v1", "v2"]))
        elif action == "edit":
            path.write_text(f"Edit {dice.random()}.")
        else:
            path.unlink()
            if action == "link":
                path.symlink_to(
                    os.path.relpath(folder / dice.choice(["v2/tone.md", "v1/tone.md"]), path.resolve().parent)
                )
            elif action == "unlink":
                path.write_text(f"Own {dice.random()}.")


def restore(folder, dice, revs):
    versions, before, rev = versions_of(folder), files_of(folder), dice.choice(revs)
    try:
        restored = versions.restore(rev)
    except WorkbenchError:
        assert files_of(folder) == before
        return 0
    assert differing(before, files_of(folder)) <= set(restored.paths)
    if rev == "HEAD":
        assert not {"notes.md", "local.md"} & set(restored.deleted)
    else:
        target, disk = resolve(folder, rev), DiskTree(folder)
        assert all(disk.read_bytes(path) == target.read_bytes(path) for path in {*target.paths()} - {*restored.left})
    if restored.before and dice.random() < 0.5:
        versions.restore(restored.before.id)
        assert before.items() <= files_of(folder).items()
    return len(restored.paths)


def writes(disk, edits):
    paths = sorted({edit.file for edit in edits})
    texts = {path: apply_edits(disk.text(path), [edit for edit in edits if edit.file == path]) for path in paths}
    return [Write(path, text.encode()) for path, text in texts.items()]


def rename(folder, dice, _revs):
    disk, before = DiskTree(folder), files_of(folder)
    old = dice.choice(["a.md", "SOUL.md", "people/alice.md", "v1/tone.md", "v2", "notes.md"])
    new = f"moved/{dice.randrange(10**6)}-{old.replace('/', '-')}"
    if not os.path.exists(folder / old):
        return 0
    texts = {path: disk.text(path) for path in PARTS if not path.startswith(old)}
    steps = [*writes(disk, plan_rename(disk, Selection(), old, new).edits), *move_with_links(disk, old, new)]
    carry_out(disk, "Rename", steps)
    named = (new, *(step.path for step in steps))
    assert all(path.startswith(named) for path in differing(before, files_of(folder)))
    assert all(DiskTree(folder).text(path) == text for path, text in texts.items() if path in before)
    return 1


def fix(folder, dice, _revs):
    disk, before = DiskTree(folder), files_of(folder)
    fixes = [each.fix for each in check_workspace(disk, Selection()).findings if each.fix and each.fix.edits]
    fixes = [each for each in fixes if all(disk.exists(edit.file) for edit in each.edits)]
    if not fixes:
        return 0
    steps = writes(disk, dice.choice(fixes).edits)
    carry_out(disk, "Fix", steps)
    named = {disk.locate(step.path).relative_to(folder).as_posix() for step in steps}
    assert differing(before, files_of(folder)) == named
    return 1


@pytest.mark.parametrize("seed", range(int(os.environ.get("WORKBENCH_SEEDS", 4))))
def test_an_action_changes_only_the_files_that_it_names(folder, seed):
    dice, revs, done = random.Random(seed), ["HEAD"], 0
    for _ in range(12):
        revs.append(versions_of(folder).save().id)
        for _ in range(3):
            meddle(folder, dice)
        done += dice.choice([restore, restore, restore, rename, fix])(folder, dice, revs)
        assert BYSTANDERS.items() <= files_of(folder).items()
        assert not list(folder.rglob("*.workbench-tmp"))
    assert done > 5
