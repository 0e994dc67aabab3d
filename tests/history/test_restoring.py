import shutil

import pytest

from tests.history.keeping import commit, contents, git, needs_git, versions_of
from workbench.errors import FileError, UsageError

FILES = {
    "system.j2": b'\xef\xbb\xbf{% include "a.md" %}\r\n{% include "parts/b.md" %}\n{% include "c.md" %}\r\n',
    "a.md": "回答要简短。\r\n".encode("gb18030"),
    "parts/b.md": "Wide\r\n".encode("utf-16"),
    "c.md": b"",
}


def rewrite(folder):
    (folder / "system.j2").write_text('{% include "new/d.md" %}')
    (folder / "a.md").write_bytes("回答要简短。\n".encode())
    shutil.rmtree(folder / "parts")
    (folder / "new").mkdir()
    (folder / "new/d.md").write_text("Added.")


def test_a_restore_is_byte_exact_and_so_is_its_undoing(make_folder):
    folder = make_folder(FILES)
    versions = versions_of(folder)
    versions.save("one")
    rewrite(folder)
    never_saved = contents(folder)
    restored = versions.restore("one")
    assert contents(folder) == FILES
    assert (restored.written, restored.deleted) == (("a.md", "parts/b.md", "system.j2"), ("new/d.md",))
    assert not (folder / "new").exists()
    versions.restore(restored.before.id)
    assert contents(folder) == never_saved


def test_a_restore_touches_nothing_that_the_history_does_not_hold(make_folder):
    folder = make_folder({**FILES, ".env": "K=1"})
    versions_of(folder).save("one")
    rewrite(folder)
    others = {".env": b"K=2", "new/tool.py": b"pass", "logo.png": b"\0"}
    make_folder(others)
    untouched = (folder / "c.md").stat().st_ino
    versions_of(folder).restore("one")
    assert contents(folder) == {**FILES, **others}
    assert (folder / "c.md").stat().st_ino == untouched


def test_a_file_that_existed_but_was_not_reached_yet_is_not_deleted(make_folder):
    folder = make_folder({"system.j2": "Alone {{ x }}.", "part.xyz": "Part."})
    assert versions_of(folder).save("one").paths == ("system.j2",)
    (folder / "system.j2").write_text('{% include "part.xyz" %}')
    assert "part.xyz" in versions_of(folder).save().paths
    assert versions_of(folder).restore("one").deleted == ()
    assert (folder / "part.xyz").read_text() == "Part."


@pytest.mark.parametrize("good_first", [True, False])
def test_a_version_with_a_broken_manifest_deletes_nothing(make_folder, good_first):
    good = "format: 1\nlayers:\n  - {id: manual, file: manual.xyz}\n"
    folder = make_folder({"workbench.yaml": good, "manual.xyz": "Manual."})
    for name in ["good"] * good_first + ["broken", "mended"]:
        (folder / "workbench.yaml").write_text("layers: [" if name == "broken" else good)
        versions_of(folder).save(name)
    versions_of(folder).restore("broken")
    assert contents(folder) == {"workbench.yaml": b"layers: [", "manual.xyz": b"Manual."}


def test_an_ignored_file_that_an_old_version_could_not_list_is_not_deleted(make_folder):
    folder = make_folder({"system.j2": "Alone {{ x }}.", "local.md": "Mine.", ".gitignore": "local.md"})
    versions_of(folder).save("one")
    (folder / "system.j2").write_text('{% include "local.md" %}')
    versions_of(folder).restore("one")
    assert (folder / "local.md").read_text() == "Mine."


def test_one_file_can_be_restored_alone(make_folder):
    folder = make_folder(FILES)
    versions_of(folder).save("one")
    rewrite(folder)
    before = contents(folder)
    versions_of(folder).restore("one", ["a.md"])
    assert contents(folder) == {**before, "a.md": FILES["a.md"]}
    with pytest.raises(UsageError, match=r"Did you mean parts/b\.md"):
        versions_of(folder).restore("one", ["part/b.md"])


def test_what_cannot_be_kept_is_never_overwritten(make_folder):
    folder = make_folder(FILES)
    versions_of(folder).save("one")
    rewrite(folder)
    (folder / "c.md").write_bytes(b"\0binary")
    before = contents(folder)
    with pytest.raises(FileError, match=r"c\.md: .*nothing was restored"):
        versions_of(folder).restore("one")
    assert contents(folder) == before


def test_a_restore_that_fails_half_way_is_taken_back(make_folder):
    folder = make_folder(FILES)
    versions_of(folder).save("one")
    rewrite(folder)
    (folder / "system.j2").chmod(0o444)
    before = contents(folder)
    with pytest.raises(FileError, match=r"system\.j2: .*read-only"):
        versions_of(folder).restore("one")
    assert contents(folder) == before


def test_a_file_comes_back_where_a_folder_has_taken_its_place(make_folder):
    first = {"system.j2": b'{% include "rules" %}', "rules": b"One."}
    folder = make_folder(first)
    versions_of(folder).save("one")
    (folder / "rules").unlink()
    second = contents(make_folder({"system.j2": '{% include "rules/a.md" %}', "rules/a.md": "Two."}))
    before = versions_of(folder).restore("one").before
    assert contents(folder) == first
    versions_of(folder).restore(before.id)
    assert contents(folder) == second


def test_a_restore_never_writes_through_a_link_that_leads_outside(make_folder):
    folder, outside = make_folder(FILES), make_folder({"b.md": "Theirs."}, "outside")
    versions_of(folder).save("one")
    shutil.rmtree(folder / "parts")
    (folder / "parts").symlink_to(outside)
    with pytest.raises(FileError, match="leads out of the workspace"):
        versions_of(folder).restore("one")
    assert contents(outside) == {"b.md": b"Theirs."}


@needs_git
def test_a_git_commit_restores_prompt_files_only_and_leaves_the_repository_alone(make_folder):
    folder = make_folder({**FILES, "app.py": "old"})
    git(folder, "init")
    commit(folder, "Start")
    expected = {**contents(folder), "app.py": b"new", "new/d.md": b"Added."}
    rewrite(folder)
    (folder / "app.py").write_text("new")
    versions_of(folder).restore("HEAD")
    assert contents(folder) == expected


def test_a_new_name_for_an_old_file_never_gets_that_file_deleted(make_folder):
    folder = make_folder({"system.j2": '{% include "real/a.md" %}{% include "b.md" %}', "real/a.md": "A", "b.md": "B"})
    versions_of(folder).save("one")
    (folder / "alias").symlink_to("real")
    (folder / "b.md").rename(folder / "moved.md")
    (folder / "b.md").symlink_to("moved.md")
    (folder / "system.j2").write_text('{% include "alias/a.md" %}{% include "moved.md" %}')
    versions_of(folder).restore("one")
    assert [(folder / path).read_text() for path in ("real/a.md", "b.md")] == ["A", "B"]
