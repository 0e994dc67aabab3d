import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.history.keeping import commit, entries, git, needs_git, versions_of
from workbench.errors import FileError, UsageError
from workbench.history.revisions import resolve

SKILL = "---\nname: tides\ndescription: Tide tables.\n---\nRun scripts/heights.py.\n"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 5\n"
KILLED = """
import os, sys
from pathlib import Path
from tests.history.keeping import versions_of

def hook(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("b.md"):
        os._exit(9)
sys.addaudithook(hook)
versions_of(Path(sys.argv[1])).restore("one")
"""


def relink(link, target):
    link.unlink()
    link.symlink_to(target)


def half_restored(make_folder):
    """A restore of the version `one` was killed between `a.md` and `b.md`."""
    folder = make_folder({"system.j2": '{% include "a.md" %}{% include "b.md" %}', "a.md": "A1", "b.md": "B1"})
    versions_of(folder).save("one")
    make_folder({"a.md": "A2", "b.md": "B2"})
    words = [sys.executable, "-c", KILLED, str(folder)]
    assert subprocess.run(words, cwd=Path(__file__).parents[2], check=False).returncode == 9
    return folder


@pytest.fixture
def with_submodule(make_folder):
    library = make_folder({"a.md": "Shared one."}, "library")
    git(library, "init")
    commit(library, "One")
    folder = make_folder({"system.j2": "Alone {{ x }}."})
    git(folder, "init")
    commit(folder, "Alone")
    git(folder, "-c", "protocol.file.allow=always", "submodule", "add", "--name", "lib", library, "shared")
    make_folder({"system.j2": '{% include "shared/a.md" %}'})
    commit(folder, "Share")
    return folder


@needs_git
def test_restoring_head_on_a_clean_checkout_with_a_submodule_changes_nothing(with_submodule, cli):
    before = entries(with_submodule)
    assert cli("version", "restore", with_submodule, "HEAD")[:2] == (0, "The files already match HEAD.\n")
    assert entries(with_submodule) == before


@needs_git
def test_a_submodule_renders_at_its_recorded_commit_even_once_it_is_not_checked_out(with_submodule, cli):
    (with_submodule / "shared/a.md").write_text("Shared two.")
    commit(with_submodule / "shared", "Two")
    commit(with_submodule, "Update")
    assert cli("render", with_submodule, "--at", "HEAD~")[1] == "Shared one."
    assert resolve(with_submodule / "shared", "HEAD").text("a.md") == "Shared two."
    git(with_submodule, "submodule", "deinit", "-f", "shared")
    assert cli("render", with_submodule, "--at", "HEAD")[1] == "Shared two."


@needs_git
def test_a_commit_from_before_a_submodule_deletes_nothing_in_it(with_submodule):
    restored = versions_of(with_submodule).restore("HEAD~")
    assert (restored.paths, restored.left) == (("system.j2",), {"shared/a.md": "It belongs to a submodule."})


@needs_git
def test_a_submodule_whose_commit_is_not_here_is_named_and_left(with_submodule):
    git(with_submodule, "update-index", "--cacheinfo", f"160000,{'1' * 40},shared")
    git(with_submodule, "commit", "-m", "Unfetched")
    with pytest.raises(FileError, match=r"shared/a\.md: .*submodule.*git fetch"):
        resolve(with_submodule, "HEAD").read("shared/a.md")
    assert versions_of(with_submodule).restore("HEAD").paths == ()


@needs_git
@pytest.mark.parametrize("now", ["Real.", "Edited."])
def test_a_file_in_lfs_is_left_and_named(make_folder, cli, now):
    pointer = POINTER.format(hashlib.sha256(b"Real.").hexdigest())
    folder = make_folder({"system.j2": '{% include "big.md" %}', "big.md": pointer})
    git(folder, "init")
    commit(folder, "Start")
    (folder / "big.md").write_text(now)
    assert "left big.md as it is: It is kept in Git LFS." in cli("version", "restore", folder, "HEAD")[1]
    assert (folder / "big.md").read_text() == now
    _, text, error = cli("render", folder, "--at", "HEAD")
    assert text == "Real." if now == "Real." else "git lfs fetch" in error


@needs_git
def test_a_restore_from_git_deletes_what_is_committed_and_keeps_what_is_untracked(make_folder, cli):
    folder = make_folder({"system.j2": "Alone {{ x }}."})
    git(folder, "init")
    commit(folder, "Start")
    make_folder({"system.j2": '{% include "a.md" %}{% include "notes.md" %}', "a.md": "A"})
    commit(folder, "More")
    make_folder({"notes.md": "Mine."})
    restored = json.loads(cli("version", "restore", folder, "HEAD~", "--format", "json")[1])
    assert (restored["deleted"], list(restored["left"])) == (["a.md"], ["notes.md"])
    assert (folder / "notes.md").read_text() == "Mine."


@pytest.mark.parametrize("files", [{}, {"README.md": "Other.", "other.j2": "{{ y }}"}, {"app.py": "pass"}])
def test_an_empty_or_unrelated_folder_is_refused(make_folder, files):
    folder = make_folder({"README.md": "Ours.", "system.j2": '{% include "a.md" %}', "a.md": "A"})
    before = entries(folder)
    with pytest.raises(UsageError, match="nothing was restored"):
        versions_of(folder).restore(str(make_folder(files, "v2")))
    assert entries(folder) == before


def test_a_copy_of_the_folder_is_restored(make_folder):
    folder = make_folder({"system.j2": '{% include "a.md" %}', "a.md": "A"})
    versions_of(folder).restore(str(make_folder({"system.j2": "Alone {{ x }}."}, "v2")))
    assert entries(folder) == {"system.j2": b"Alone {{ x }}."}


@pytest.mark.parametrize("rev", ["one", pytest.param("HEAD", marks=needs_git)])
def test_a_retargeted_link_is_pointed_back_and_its_new_target_is_untouched(make_folder, rev):
    folder = make_folder({"system.j2": '{% include "SOUL.md" %}', "alice.md": "Alice", "bob.md": "Bob"})
    (folder / "SOUL.md").symlink_to("alice.md")
    if rev == "HEAD":
        git(folder, "init")
        commit(folder, "Start")
    versions_of(folder).save("one")
    then = entries(folder)
    relink(folder / "SOUL.md", "bob.md")
    now = entries(folder)
    restored = versions_of(folder).restore(rev)
    assert (restored.written, entries(folder)) == (("SOUL.md",), then)
    versions_of(folder).restore(restored.before.id)
    assert entries(folder) == now


def test_a_link_that_led_nowhere_at_the_time_is_not_deleted(make_folder):
    folder = make_folder({"system.j2": "Alone {{ x }}."})
    (folder / "SOUL.md").symlink_to("alice.md")
    versions_of(folder).save("one")
    make_folder({"system.j2": '{% include "SOUL.md" %}', "alice.md": "Alice"})
    versions_of(folder).restore("one")
    assert (folder / "SOUL.md").is_symlink()


def test_a_file_that_has_become_a_link_is_a_file_again(make_folder):
    folder = make_folder({"system.j2": '{% include "SOUL.md" %}', "SOUL.md": "Own", "bob.md": "Bob"})
    versions_of(folder).save("one")
    then = entries(folder)
    relink(folder / "SOUL.md", "bob.md")
    versions_of(folder).restore("one")
    assert entries(folder) == then


@pytest.mark.parametrize(("word", "texts"), [("finish", "A1B1"), ("undo", "A2B2")])
def test_the_next_command_says_that_a_restore_was_killed_and_can_settle_it(make_folder, cli, word, texts):
    folder = half_restored(make_folder)
    _, text, warning = cli("render", folder)
    assert text == "A1B2"
    assert "“Restore one” was interrupted before it got to b.md." in warning
    assert f"workbench version {word} {folder}" in warning
    assert sorted(entries(folder)) == ["a.md", "b.md", "system.j2"]
    assert cli("version", word, folder)[0] == 0
    assert cli("render", folder)[1:] == (texts, "")


@pytest.mark.parametrize("closed_before_saving", [True, False])
def test_a_file_comes_back_with_its_permissions(make_folder, closed_before_saving):
    folder = make_folder({"system.j2": "Alone {{ x }}."})
    versions = versions_of(folder)
    versions.save("one")
    make_folder({"system.j2": '{% include "a.md" %}', "a.md": "A"})
    if closed_before_saving:
        (folder / "a.md").chmod(0o600)
    versions.save("two")
    (folder / "a.md").chmod(0o600)
    assert versions.restore("one").deleted == ("a.md",)
    versions.restore("two")
    assert (folder / "a.md").stat().st_mode & 0o777 == 0o600


def test_a_skill_is_versioned_whole_and_what_is_left_out_is_named(make_folder, cli):
    files = {"SKILL.md": SKILL, "scripts/heights.py": "one", "assets/map.png": b"\x89PNG\0\1", "api_key.txt": "K"}
    folder = make_folder({f"skills/tides/{path}": data for path, data in files.items()})
    (folder / "skills/tides/scripts/heights.py").chmod(0o755)
    assert cli("version", "save", folder, "one")[2] == "left out skills/tides/api_key.txt: It is private.\n"
    then = entries(folder)
    (folder / "skills/tides/scripts/heights.py").unlink()
    make_folder({"skills/tides/assets/map.png": b"\x89PNG\0\2", "skills/tides/scripts/new.py": "new"})
    versions_of(folder).restore("one")
    assert entries(folder) == then
    assert (folder / "skills/tides/scripts/heights.py").stat().st_mode & 0o100


def test_a_skill_of_too_many_files_is_named(make_folder, monkeypatch):
    monkeypatch.setattr("workbench.history.record_version.SKILL_FILES", 2)
    versions = versions_of(
        make_folder({"skills/tides/SKILL.md": SKILL, "skills/tides/a.py": "", "skills/tides/b.py": ""})
    )
    assert (versions.save().paths, list(versions.left_out())) == (("skills/tides/SKILL.md",), ["skills/tides/*"])


def test_freezing_overwrites_only_a_snapshot(make_folder, cli):
    folder = make_folder({"system.j2": '{% include "SOUL.md" %}', "SOUL.md": "Calm."})
    status, _, error = cli("render", folder, "--freeze", folder / "SOUL.md")
    assert (status, (folder / "SOUL.md").read_text()) == (2, "Calm.")
    assert "isn't a snapshot" in error
    assert [cli("render", folder, "--freeze", folder / "frozen.json")[0] for _ in range(2)] == [0, 0]
