import stat
import sys

import pytest

from workbench import WorkbenchError, Workspace
from workbench.files.disk import DiskTree
from workbench.files.home import home, workspace_home
from workbench.model.selection import Selection
from workbench.sweep.shareable import shareable_render

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and POSIX permissions")
NOTES = "layers: [{value: notes}]\ncollections: {notes: {files: '**/*.md'}}\n"


@posix_only
@pytest.mark.parametrize("target", [".env", "private/diary.md", "diary.local.md"])
def test_no_wildcard_matches_a_link_to_a_private_or_ignored_file(make_folder, target):
    files = {"a.md": "Public.", target: "hunter2", ".gitignore": "private/\n*.local.md", "workbench.yaml": NOTES}
    folder = make_folder(files)
    (folder / "n.md").symlink_to(target)
    with Workspace(folder) as workspace:
        assert workspace.render().text == "Public."
        assert "n.md" not in workspace.inspect().files


@posix_only
def test_a_linked_folder_is_judged_by_its_target(make_folder):
    folder = make_folder({"private/a.md": "", "node_modules/kit/b.md": "", ".gitignore": "/private\nnode_modules"})
    (folder / "notes").symlink_to("private")
    (folder / "kit").symlink_to("node_modules/kit")
    assert DiskTree(folder).paths() == (".gitignore", "kit/b.md")


@posix_only
def test_an_included_link_to_a_file_of_keys_renders_but_is_no_prompt_file(make_folder):
    folder = make_folder({"main.j2": "Key: {% include 'n.md' %}", ".env": "hunter2"})
    (folder / "n.md").symlink_to(".env")
    with Workspace(folder) as workspace:
        assert workspace.render().text == "Key: hunter2"
        assert list(workspace.inspect().files) == ["main.j2"]
    assert shareable_render(DiskTree(folder), Selection()).assembly.text == "Key: ‹private: n.md›"


@pytest.mark.parametrize("bad", ["oops\\", "[z-a]", "!"])
def test_only_the_bad_line_of_an_ignore_file_is_skipped(make_folder, bad):
    folder = make_folder({".gitignore": f"private/\n{bad}\n*.log\n", "private/a.md": "", "b.log": "", "c.md": ""})
    assert DiskTree(folder).paths() == (".gitignore", "c.md")


def test_the_ignore_files_of_the_repository_above_count(make_folder):
    files = {
        ".gitignore": "private/\n/a/prompts/top.md\n*.log",
        "a/.ignore": "draft.md",
        ".git/info/exclude": "mine.md",
    }
    inside = ["private/x.md", "top.md", "deep/top.md", "draft.md", "mine.md", "x.log", "kept.log"]
    files |= {f"a/prompts/{path}": "" for path in inside} | {"a/prompts/.gitignore": "!kept.log"}
    assert DiskTree(make_folder(files) / "a/prompts").paths() == (".gitignore", "deep/top.md", "kept.log")


@pytest.mark.parametrize("files", [{".gitignore": "*", ".git/HEAD": ""}, {".gitignore": "*.md"}])
def test_rules_that_ignore_the_opened_folder_or_belong_to_no_repository_hide_nothing(make_folder, files):
    assert DiskTree(make_folder({**files, "prompts/a.md": ""}) / "prompts").paths() == ("a.md",)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the data folder with XDG_DATA_HOME")
def test_the_data_folder_is_closed_to_other_users(tmp_path, monkeypatch):
    monkeypatch.delenv("WORKBENCH_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "prompt-workbench").mkdir(0o755)
    assert stat.S_IMODE(home().stat().st_mode) == 0o700


@posix_only
def test_a_data_folder_that_the_user_names_keeps_its_permissions_but_closes_the_workspaces(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path))
    tmp_path.chmod(0o755)
    assert stat.S_IMODE(workspace_home(tmp_path / "agent").parent.stat().st_mode) == 0o700
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o755


def test_a_slot_read_from_a_file_of_keys_is_withheld(make_folder):
    manifest = "slots: {key: {file: secrets.yaml}}"
    tree = DiskTree(
        make_folder({"main.j2": "Use {{ key }}.", "secrets.yaml": "a: hunter2", "workbench.yaml": manifest})
    )
    assert shareable_render(tree, Selection()).assembly.text == "Use ‹private: secrets.yaml›."


@posix_only
def test_a_link_to_nothing_is_no_prompt(make_folder):
    folder = make_folder({"system.j2": "Be brief."})
    (folder / "SOUL.md").symlink_to("gone.md")
    with Workspace(folder) as workspace:
        assert workspace.inspect().prompts == ("system.j2",)
        assert workspace.check() == ()


def test_a_snapshot_that_would_hold_a_key_is_refused(make_folder):
    folder = make_folder({"main.j2": "Key: {% include 'api_key.txt' %}", "api_key.txt": "hunter2"})
    with Workspace(folder) as workspace, pytest.raises(WorkbenchError, match="private") as raised:
        workspace.freeze()
    assert raised.value.file == "api_key.txt"


def test_a_key_in_a_live_layer_stays_out_of_the_snapshot_and_is_read_afresh(make_folder):
    manifest = "layers: [{text: Rules., frozen: true}, {file: api_key.txt}]"
    with Workspace(make_folder({"workbench.yaml": manifest, "api_key.txt": "hunter2"})) as workspace:
        snapshot = workspace.freeze()
        assert "hunter2" not in snapshot
        assert workspace.render(snapshot=snapshot).text == "Rules.\n\nhunter2"
