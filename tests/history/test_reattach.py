import shutil

import pytest

from tests.history.keeping import contents, versions_of
from workbench.errors import UsageError
from workbench.history.reattach import orphans


def test_a_moved_folder_gets_its_versions_back_with_their_ids(make_folder, tmp_path):
    old = make_folder({"system.j2": "One."})
    first = versions_of(old).save("one")
    make_folder({"system.j2": '{% include "a.md" %}', "a.md": "Two."})
    versions_of(old).save("two")
    unrelated = make_folder({"system.j2": "Else."}, "unrelated")
    versions_of(unrelated).save()
    shutil.rmtree(unrelated)
    new = old.rename(tmp_path / "moved")
    versions_of(new).save("after the move")
    assert [(each.folder, each.versions, each.likeness) for each in orphans(new)] == [(old, 2, 1), (unrelated, 1, 0)]

    versions_of(new).reattach(old)
    assert [each.name for each in versions_of(new).list()] == ["", "after the move", "two", "one"]
    assert [each.folder for each in orphans(new)] == [unrelated]
    versions_of(new).restore(first.id)
    assert contents(new) == {"system.j2": b"One."}


def test_a_path_without_a_history_is_refused(make_folder, tmp_path):
    with pytest.raises(UsageError, match="No other history"):
        versions_of(make_folder({"system.j2": "One."})).reattach(tmp_path / "never")
