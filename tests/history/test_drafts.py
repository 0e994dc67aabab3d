import json
import subprocess
import sys

import pytest

from workbench.files.disk import DiskTree
from workbench.history.drafts import DraftBox, digest, set_aside

TEXT = "5\u00a0m\u2028🌊 回答"


@pytest.fixture
def folder(make_folder):
    return make_folder({"a.md": "saved"})


def left(folder):
    return DraftBox(folder).left_behind(DiskTree(folder))


def test_a_draft_survives_a_kill_and_is_hidden_until_then(folder):
    program = (
        "import sys, pathlib; from workbench.history.drafts import DraftBox; box = DraftBox(pathlib.Path(sys.argv[1]));"
        f"box.keep({{'a.md': ({TEXT!a}, 'saved')}}); print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        while_alive = left(folder).drafts
        child.kill()
    assert while_alive == ()
    assert [(d.path, d.text, d.base) for d in left(folder).drafts] == [("a.md", TEXT, digest("saved"))]
    assert [path.name for path in folder.iterdir()] == ["a.md"]


def test_two_windows_keep_their_own_drafts_of_one_file(folder):
    one, other = DraftBox(folder), DraftBox(folder)
    one.keep({"a.md": ("one", "saved")})
    other.keep({"a.md": ("other", "saved")})
    one.close({"a.md": ("one", "saved")})
    assert [draft.text for draft in other.left_behind(DiskTree(folder)).drafts] == ["one"]
    other.close({"a.md": ("other", "saved")})
    assert {draft.text for draft in left(folder).drafts} == {"one", "other"}


def test_saved_text_leaves_no_draft(folder):
    box = DraftBox(folder)
    box.keep({"a.md": ("saved", "older"), "b.md": ("b", "")})
    box.close({"a.md": ("saved", "older")})
    assert left(folder).drafts == ()


def test_a_late_write_cannot_undo_the_last_one(folder):
    box = DraftBox(folder)
    box.close({"a.md": ("last", "saved")})
    box.keep({})
    assert [draft.text for draft in left(folder).drafts] == ["last"]


@pytest.mark.parametrize(("content", "cause"), [("{", "damaged"), ('{"format": 1}', "damaged"), ('{"format": 9}', "9")])
def test_an_unreadable_draft_is_reported_and_kept(folder, content, cause):
    DraftBox(folder).close({"a.md": ("a", "saved"), "b.md": ("b", "")})
    record = left(folder).drafts[0].record
    assert json.loads(record.read_text())["format"] == 1
    record.write_text(content)
    found = left(folder)
    assert len(found.drafts) == 1 and cause in found.errors[0].cause
    assert record.read_text() == content


def test_text_that_is_set_aside_never_replaces_other_text(folder):
    places = [set_aside(folder, "sub/a.md", text) for text in ("one", TEXT)]
    assert [place.read_text(encoding="utf-8") for place in places] == ["one", TEXT]
