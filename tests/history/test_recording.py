import json
from datetime import datetime
from pathlib import Path

import pytest

from tests.history.keeping import contents, git, needs_git, versions_of
from workbench.diff.outcome import TreeDiff
from workbench.diff.whole_diff import list_changes
from workbench.errors import FileError, UsageError
from workbench.files.disk import DiskTree
from workbench.history.record_version import record
from workbench.history.repository import History
from workbench.history.revisions import last_different, resolve, saved_revisions
from workbench.history.version import Version
from workbench.model.selection import Selection

FILES = {"system.j2": '{% include "rules.md" %}\n', "rules.md": "Be brief.\n"}
FIXTURE = Path(__file__).parents[1] / "fixtures" / "plugin-tree"
BUNDLED = sorted(path for path in (Path(__file__).parents[2] / "templates").iterdir() if path.is_dir())


def test_a_version_holds_the_prompt_files_and_writes_nothing_into_the_folder(make_folder):
    folder = make_folder({**FILES, "app.py": "print()", "logo.png": b"\x89PNG\0", "node_modules/x/a.j2": "x"})
    before = contents(folder)
    version = versions_of(folder).save("one")
    assert resolve(folder, "one").paths() == version.paths == ("rules.md", "system.j2")
    assert contents(folder) == before


def test_a_title_names_the_plugin_and_not_its_release():
    paths = "welcomemode-work/0.2.0/prompt.tpl", "a/plan/loop.md", "loop.md"
    titles = [Version("", datetime.min, "saved", paths=(path,)).title for path in paths]
    assert titles == ["Saved welcomemode-work/prompt.tpl", "Saved plan/loop.md", "Saved loop.md"]


def test_secrets_dependencies_and_binaries_stay_out_even_when_they_are_asked_for(make_folder):
    unwanted = {".env": "K=1", "a/.env.local": "K=2", "prod.env": "K=3", "node_modules/a.md": "a", "b.md": b"\0\1"}
    folder = make_folder({**FILES, **unwanted})
    (folder / "link.md").symlink_to(".env")
    (folder.parent / "outside.md").write_text("x")
    version = record(History(folder, [folder.parent]), [*FILES, *unwanted, "link.md", "../outside.md"], "manual")
    assert version.paths == ("rules.md", "system.j2")


def test_only_a_change_or_a_name_makes_a_new_version(make_folder):
    folder = make_folder(FILES)
    versions = versions_of(folder)
    assert versions.save() == versions.save()
    versions.save("same files")
    (folder / "rules.md").write_text("Be kind.\n")
    record(History(folder), FILES, "outside")
    assert [each.title for each in versions.list()] == ["Changed outside: rules.md", "same files", "Saved version"]
    assert last_different(saved_revisions(folder)).title == "same files"


def test_a_file_that_is_no_longer_reached_stays_in_the_history(make_folder):
    folder = make_folder({"system.j2": '{% include "part.xyz" %}', "part.xyz": "Part."})
    versions_of(folder).save()
    (folder / "system.j2").write_text("Alone.")
    assert versions_of(folder).save("alone").paths == ("system.j2",)
    assert resolve(folder, "alone").text("part.xyz") == "Part."


def test_a_name_is_given_once_and_can_be_given_later(make_folder):
    folder = make_folder(FILES)
    first = versions_of(folder).save()
    versions_of(folder).save("改写之前 <b>")
    with pytest.raises(UsageError, match="already named"):
        versions_of(folder).save("改写之前 <b>")
    History(folder).rename(first.id, "start")
    assert History(folder).find("start").id == first.id


def test_a_history_of_a_newer_format_is_refused_and_left_alone(make_folder, home):
    folder = make_folder(FILES)
    versions_of(folder).save()
    (History(folder).place / "history.json").write_text(json.dumps({"format": 99}))
    before = contents(home)
    with pytest.raises(FileError, match="format 99"):
        versions_of(folder).save("more")
    assert contents(home) == before


def test_a_damaged_object_gives_an_error_that_names_the_repository(make_folder):
    folder = make_folder(FILES)
    version = versions_of(folder).save()
    history = History(folder)
    blob = history.blobs(version)["rules.md"].decode()
    (history.repository / "objects" / blob[:2] / blob[2:]).write_bytes(b"junk")
    with pytest.raises(FileError, match=r"history\.git"):
        history.tree(version).read("rules.md")


@needs_git
def test_the_history_is_a_plain_git_repository_that_survives_packing(make_folder):
    folder = make_folder(FILES)
    versions_of(folder).save("one")
    repository = History(folder).repository
    git(repository, "gc", "--prune=now")
    (folder / "rules.md").write_text("Be kind.\n")
    versions_of(folder).save("two")
    git(repository, "fsck", "--strict")
    assert git(repository, "log", "--format=%s") == "two\none\n"
    assert resolve(folder, "one").text("rules.md") == git(repository, "show", "main~:rules.md") == "Be brief.\n"


@pytest.mark.parametrize("folder", [*BUNDLED, FIXTURE / "marketplace", FIXTURE / "cache"], ids=lambda path: path.name)
def test_a_version_holds_enough_to_render_as_the_disk_does(folder):
    versions_of(folder).save("now")
    found = TreeDiff(list_changes(resolve(folder, "now"), DiskTree(folder), Selection(samples=True)))
    assert [each.label for each in found if each.changed or each.render.old.error] == []
    assert found
