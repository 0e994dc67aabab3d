"""The open files, without a window."""

import errno
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from workbench import limits
from workbench.errors import FileError
from workbench.files.decoding import TextFile
from workbench.findings import TextEdit
from workbench.gui.core.document import Document
from workbench.gui.core.documents import Documents
from workbench.history.drafts import aside_folder

AWKWARD = st.text("a \n\t\u00a0\u2028\u2029\ufdd0\ufde0\ufeff\ufffc\ufffe\x0c\x85🌊潮", max_size=12)


@pytest.fixture
def store(make_folder):
    def make(files):
        documents = Documents(make_folder(files))
        documents.failures = []
        documents.save_failed.connect(lambda _path, error: documents.failures.append(error))
        return documents

    return make


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(AWKWARD, AWKWARD)
def test_every_character_survives_editing_and_undo(old, new):
    document = Document("a.md", TextFile(old))
    document.set_text(new)
    assert (document.text, document.dirty) == (new, old != new)
    document.qt.undo()
    assert (document.text, document.dirty) == (old, False)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("5\u00a0m\u2028a\u2029b\nold\n", "utf-8"),
        ("回答要简短。\r\nold\r\n", "utf-8-sig"),
        ("a\r\nb\nold\rc\r\n", "utf-8"),
        ("🌊𠮷\r\nold", "utf-16"),
        ("回答要简短。\nold\n", "gb18030"),
        ("café – naïve\r\nold\r\n", "cp1252"),
    ],
)
def test_a_save_changes_only_the_edited_bytes(store, text, encoding):
    documents = store({"a.md": text.encode(encoding)})
    start = documents.open("a.md").text.index("old")
    documents.apply([TextEdit("a.md", start, start + 3, "new")])
    assert documents.save("a.md") and not documents.edits()
    assert (documents.folder / "a.md").read_bytes() == text.replace("old", "new").encode(encoding)


def test_edits_are_one_undo_step_a_file(store):
    documents = store({"a.md": "🌊 a b"})
    documents.apply([TextEdit("a.md", 2, 3, "A"), TextEdit("a.md", 4, 5, "B"), TextEdit("new.yaml", 0, 0, "x")])
    assert documents.edits() == {"a.md": "🌊 A B", "new.yaml": "x"}
    documents.open("a.md").qt.undo()
    assert documents.edits() == {"new.yaml": "x"}
    assert not (documents.folder / "new.yaml").exists()


def test_a_save_keeps_permissions_and_links(store):
    documents = store({"real.md": "a"})
    real, link = documents.folder / "real.md", documents.folder / "link.md"
    real.chmod(0o750)
    link.symlink_to("real.md")
    twin = documents.open("real.md")
    documents.open("link.md").set_text("b")
    assert documents.save_all()
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777, twin.text) == (True, "b", 0o750, "b")


def fill_the_disk(documents, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (fill_the_disk, "disk is full"),
        (lambda documents, _: (documents.folder / "a.md").chmod(0o444), "read-only"),
        (lambda documents, _: documents.open("a.md").set_text("café 潮"), "Windows-1252 has no character"),
        (lambda _, monkeypatch: monkeypatch.setattr(limits, "FILE_BYTES", 5), "larger than the limit"),
    ],
)
def test_a_failed_save_keeps_the_file_and_the_text(store, monkeypatch, spoil, cause):
    documents = store({"a.md": b"caf\xe9"})
    documents.open("a.md").set_text("café noir")
    spoil(documents, monkeypatch)
    edits = documents.edits()
    assert not documents.save("a.md")
    assert cause in str(documents.failures[0]) and documents.edits() == edits
    assert {path.name: path.read_bytes() for path in documents.folder.iterdir()} == {"a.md": b"caf\xe9"}


def test_a_vanished_folder_is_not_made_again(store, tmp_path):
    documents = store({"a.md": "a"})
    documents.open("a.md").set_text("b")
    documents.folder.rename(tmp_path / "moved")
    assert not documents.save("a.md") and "is gone" in str(documents.failures[0])
    assert not documents.folder.exists()
    (tmp_path / "moved").rename(documents.folder)
    assert documents.save("a.md") and (documents.folder / "a.md").read_text() == "b"


def test_writes_never_leave_the_workspace(store, make_folder):
    documents, outside = store({"a.md": "a"}), make_folder({"a.md": "theirs"}, "outside")
    (documents.folder / "out").symlink_to(outside)
    for attempt in (
        lambda: documents.create("out/new.md"),
        lambda: documents.create("../outside/new.md"),
        lambda: documents.rename("a.md", "out/b.md"),
        lambda: documents.trash("out/a.md"),
        lambda: documents.trash(".."),
    ):
        with pytest.raises(FileError):
            attempt()
    documents.open("a.md").set_text("mine")
    (documents.folder / "a.md").unlink()
    (documents.folder / "a.md").symlink_to(outside / "a.md")
    assert not documents.save("a.md")
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"a.md": "theirs"}


def test_a_change_that_no_event_told_of_stops_the_save(store, qtbot):
    documents = store({"a.md": "a"})
    documents.open("a.md").set_text("mine")
    (documents.folder / "a.md").write_text("theirs")
    with qtbot.waitSignal(documents.save_conflicted):
        assert not documents.save("a.md")
    assert ((documents.folder / "a.md").read_text(), documents.edits()) == ("theirs", {"a.md": "mine"})


def test_a_change_of_line_ends_alone_is_no_conflict(store):
    documents = store({"a.md": "a\nb\n"})
    documents.open("a.md").set_text("a\nB\n")
    (documents.folder / "a.md").write_bytes(b"a\r\nb\r\n")
    assert documents.save("a.md") and (documents.folder / "a.md").read_bytes() == b"a\r\nB\r\n"


def test_no_file_is_ever_replaced_by_creating_or_renaming(store):
    documents = store({"a.md": "a", "b.md": "b"})
    for attempt in (lambda: documents.create("b.md"), lambda: documents.rename("a.md", "b.md")):
        with pytest.raises(FileError, match="taken"):
            attempt()
    assert (documents.folder / "b.md").read_text() == "b"


def test_a_rename_carries_unsaved_text_and_saves_only_what_was_clean(store):
    documents = store({"p/a.md": "a", "clean.j2": "p", "edited.j2": "p"})
    documents.open("p/a.md").set_text("unsaved")
    documents.open("edited.j2").set_text("p!")
    documents.rename("p", "q/r", [TextEdit(path, 0, 1, "q/r") for path in ("clean.j2", "edited.j2")])
    assert documents.edits() == {"q/r/a.md": "unsaved", "edited.j2": "q/r!"}
    on_disk = {path: documents.disk.text(path) for path in documents.disk.paths()}
    assert on_disk == {"q/r/a.md": "a", "clean.j2": "q/r", "edited.j2": "p"}


def test_a_moved_link_still_leads_to_its_file(store):
    documents = store({"real.md": "a"})
    (documents.folder / "link.md").symlink_to("real.md")
    documents.rename("link.md", "sub/link.md")
    assert (documents.folder / "sub/link.md").is_symlink() and documents.disk.text("sub/link.md") == "a"


def test_without_a_trash_a_deleted_file_and_its_edits_are_set_aside(store):
    documents = store({"a.md": "saved"})
    documents.open("a.md").set_text("unsaved")
    assert documents.trash("a.md").read_text() == "saved"
    assert {path.read_text() for path in aside_folder(documents.folder).glob("*/a.md")} == {"saved", "unsaved"}
    assert (documents.disk.paths(), documents.edits()) == ((), {})


def test_deleting_a_link_spares_its_target(store):
    documents = store({"real.md": "a"})
    (documents.folder / "link.md").symlink_to("real.md")
    documents.trash("link.md")
    assert documents.disk.paths() == ("real.md",)
