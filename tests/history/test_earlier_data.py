"""`first-release-data.zip` was written by the code of 4194c0d, which stored `api_key.txt` in its three versions."""

import shutil
import zipfile
from pathlib import Path

import pytest

from tests.history.keeping import entries, git, needs_git, versions_of
from workbench.files.disk import DiskTree
from workbench.files.home import home, workspace_home
from workbench.history.drafts import DraftBox, aside_folder
from workbench.history.git_access import opened
from workbench.history.repository import History
from workbench.history.revisions import resolve
from workbench.settings import Settings, remembered_selection

FILES = {
    "system.j2": '{% include "SOUL.md" %} {% include "rules.md" %} {% include "api_key.txt" %}',
    "alice.md": "Alice.",
    "bob.md": "Bob.",
    "rules.md": "Be kind.",
    "api_key.txt": "not-a-key-now",
}


def with_earlier_data(make_folder):
    folder = make_folder(FILES)
    (folder / "SOUL.md").symlink_to("alice.md")
    with zipfile.ZipFile(Path(__file__).parents[1] / "fixtures" / "first-release-data.zip") as data:
        data.extractall(home())
    shutil.move(home() / "workspace", workspace_home(folder))
    History(folder).update(folder=str(folder))
    return folder


def stored_keys():
    found = []
    for repository in home().glob("workspaces/*/history.git"):
        with opened(repository) as repo:
            found += [id for id in repo.object_store if b"not-a-key" in repo[id].as_raw_string()]
    return found


@pytest.fixture
def folder(make_folder):
    return with_earlier_data(make_folder)


def test_versions_drafts_and_settings_open_whole(folder):
    versions = versions_of(folder)
    assert [version.title for version in versions.list()] == ["two", "named later", "one"]
    assert [draft.text for draft in DraftBox(folder).left_behind(DiskTree(folder)).drafts] == ["Be kind, and brief."]
    assert remembered_selection(Settings.for_workspace(folder)).values == {"user": "小明"}
    assert Settings.for_user().text("theme") == "dark"
    assert versions.save().name == "two"
    assert versions.restore("one").paths == ("rules.md",)
    assert (folder / "rules.md").read_bytes() == "回答要简短。".encode("gb18030")


def test_a_version_that_recorded_no_links_never_writes_through_a_retargeted_one(folder):
    (folder / "SOUL.md").unlink()
    (folder / "SOUL.md").symlink_to("bob.md")
    assert "SOUL.md" in versions_of(folder).restore("one").left
    assert (folder / "bob.md").read_text() == "Bob."


@pytest.mark.parametrize("name", ["api_key.txt", "id_rsa", "secrets.yaml", "n.md"])
def test_a_private_file_is_never_stored_and_a_version_reads_it_from_the_disk(make_folder, cli, name):
    folder = make_folder({"system.j2": f'Key: {{% include "{name}" %}}'})
    if name == "n.md":
        (folder / name).symlink_to("credentials.json")
    (folder / name).write_text("not-a-key-one")
    assert f"left out {name}" in cli("version", "save", folder, "one")[2]
    (folder / name).write_text("not-a-key-two")
    assert cli("render", folder, "--at", "one")[1] == "Key: not-a-key-two"
    assert versions_of(folder).restore("one").paths == ()
    assert stored_keys() == []


def test_a_history_that_holds_private_files_says_so_once(folder, cli):
    assert resolve(folder, "one").text("api_key.txt") == "not-a-key-now"
    first, second = (cli("version", "list", folder)[2] for _ in range(2))
    assert ("api_key.txt" in first, "workbench version purge" in first, second) == (True, True, "")


@needs_git
@pytest.mark.parametrize("packed", [False, True])
def test_a_purge_removes_them_and_every_name_and_id_still_finds_its_version(folder, cli, packed):
    history = History(folder)
    if packed:
        git(history.repository, "gc")
    before = {version.id: version.title for version in history.versions()}
    assert len(stored_keys()) == 2
    assert cli("version", "purge", folder)[1] == "purged api_key.txt\n"
    assert (stored_keys(), versions_of(folder).private_files()) == ([], ())
    assert {id: history.find(id[:8]).title for id in before} == before
    assert resolve(folder, "named later").text("rules.md") == "回答要简短。"
    git(history.repository, "fsck", "--strict")


def test_drafts_values_and_set_aside_text_move_with_the_history_and_a_purge_reaches_the_old_one(folder, tmp_path):
    moved = folder.rename(tmp_path / "moved")
    versions_of(moved).reattach(folder)
    assert [draft.text for draft in DraftBox(moved).left_behind(DiskTree(moved)).drafts] == ["Be kind, and brief."]
    assert remembered_selection(Settings.for_workspace(moved)).values == {"user": "小明"}
    assert list(entries(aside_folder(moved)).values()) == [b"Lost a conflict."]
    assert versions_of(moved).purge() == ("api_key.txt",)
    assert stored_keys() == []
