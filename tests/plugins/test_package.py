import os
import sys

import pytest

from workbench import limits
from workbench.errors import FileError, LimitError, OutsideError
from workbench.files.disk import DiskTree
from workbench.plugins import package as packages
from workbench.plugins.destinations import Placement, whole
from workbench.plugins.installation import install, installed, taken_targets
from workbench.plugins.package import read_package

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and permissions")


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


@posix
def test_links_pipes_and_litter_are_named_and_left_behind(make_folder, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    private = make_folder({"key.md": "private"}, "private")
    source = make_folder({"SKILL.md": "Hi", ".git/config": "x", "big.md": "x" * 11, "a:b.md": "x"}, "garden")
    (source / "key.md").symlink_to(private / "key.md")
    (source / "more").symlink_to(private)
    os.mkfifo(source / "pipe")
    package = read_package(source)
    assert package.tree.paths() == ("SKILL.md",)
    assert set(package.skipped) == {".git", "big.md", "a:b.md", "key.md", "more", "pipe"}


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 2), ("MOST_BYTES", 5)])
def test_a_folder_past_a_limit_is_refused(make_folder, monkeypatch, limit, value):
    monkeypatch.setattr(packages, limit, value)
    with pytest.raises(LimitError, match="one skill or plugin"):
        read_package(make_folder({"a.md": "aa", "b.md": "bb", "c.md": "cc"}))


def test_an_empty_or_missing_folder_is_refused(make_folder, tmp_path):
    with pytest.raises(FileError, match="no file"):
        read_package(make_folder({}))
    with pytest.raises(FileError, match="doesn't exist"):
        read_package(tmp_path / "gone")


@pytest.mark.parametrize(("given", "name"), [("../../up", "up"), ("..", "own"), ("con", "own"), ("周报", "周报")])
def test_its_name_is_one_safe_folder_name(make_folder, given, name):
    assert read_package(make_folder({"SKILL.md": f'---\nname: "{given}"\n---\n'}, "own")).name == name


def test_the_bytes_that_were_shown_are_the_bytes_that_are_copied(make_folder):
    shown = "\ufeff你好\r\n".encode()
    source, folder = make_folder({"SKILL.md": shown, "a/b.bin": b"\0"}, "garden"), make_folder({})
    package = read_package(source)
    (source / "SKILL.md").write_text("changed since")
    install(DiskTree(folder), package, whole("skills/garden"))
    assert (folder / "skills/garden/SKILL.md").read_bytes() == shown
    assert listing(folder) == ["skills", *(f"skills/garden{p}" for p in ("", "/SKILL.md", "/a", "/a/b.bin"))]


def test_nothing_is_copied_if_one_place_is_taken(make_folder):
    package, folder = read_package(make_folder({"a.md": "new", "b.md": "new"}, "pack")), make_folder({"b.md": "old"})
    placement = Placement((("a.md", "a.md"), ("b.md", "b.md")))
    assert taken_targets(DiskTree(folder), package, placement) == ("b.md",)
    with pytest.raises(FileError, match="taken"):
        install(DiskTree(folder), package, placement)
    assert listing(folder) == ["b.md"]
    assert (folder / "b.md").read_text() == "old"


@pytest.mark.parametrize("target", ["../out", ".git/hooks", "workbench.yaml", "inbox", "inbox/garden/sub", "a.md/x"])
def test_an_unfit_destination_is_refused(make_folder, target):
    folder = make_folder({"inbox/garden/SKILL.md": "Hi", "a.md": ""})
    with pytest.raises(FileError):
        taken_targets(DiskTree(folder), read_package(folder / "inbox/garden"), whole(target))


@posix
def test_a_linked_destination_folder_needs_consent(make_folder):
    folder, outside = make_folder({}), make_folder({}, "outside")
    (folder / "skills").symlink_to(outside)
    with pytest.raises(OutsideError):
        install(DiskTree(folder), read_package(make_folder({"SKILL.md": "Hi"}, "garden")), whole("skills/garden"))
    assert listing(outside) == []


def test_skills_and_plugins_are_found_but_never_the_workspace_itself():
    paths = ["SKILL.md", ".claude-plugin/plugin.json", "skills/a/SKILL.md", "p/b/.workbuddy-plugin/plugin.json"]
    assert installed(paths) == {"p/b": False, "skills/a": True}
