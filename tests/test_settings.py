import pytest

from workbench.errors import UsageError
from workbench.model.selection import FromFile, Selection
from workbench.settings import (
    Settings,
    recent_folders,
    remember_folder,
    remember_selection,
    remembered_selection,
)
from workbench.start_folder import locate, starting_folder


def test_a_selection_survives_a_restart(tmp_path):
    chosen = Selection(
        entry="入口.j2",
        values={"a": "no", "b": None, "c": FromFile("m.md"), "d": {"file": "just a key"}},
        persona="",
        without=frozenset({"web"}),
        jinja={"trim_blocks": True},
    )
    state = Settings.for_workspace(tmp_path)
    remember_selection(state, chosen)
    state.save()
    assert remembered_selection(Settings.for_workspace(tmp_path)) == chosen
    assert list(tmp_path.iterdir()) == []


def test_two_windows_keep_each_others_settings():
    one, other = Settings.for_user(), Settings.for_user()
    one.set("theme", "dark")
    other.set("zoom", 125)
    one.save()
    other.save()
    assert (Settings.for_user().get("theme", ""), Settings.for_user().get("zoom", 100)) == ("dark", 125)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_edited_settings_load_and_wrong_types_give_defaults(home, encoding):
    (home / "settings.json").write_bytes(
        '{"format": 1,\r\n\t"theme": "dark", "zoom": "big", "recent": [3]}'.encode(encoding)
    )
    settings = Settings.for_user()
    assert (settings.get("theme", ""), settings.get("zoom", 100), recent_folders(settings)) == ("dark", 100, [])


def test_settings_of_a_newer_release_are_not_overwritten(home):
    (home / "settings.json").write_text('{"format": 99}')
    settings = Settings.for_user()
    settings.set("zoom", 125)
    settings.save()
    assert settings.error.rule == "newer-format"
    assert (home / "settings.json").read_text() == '{"format": 99}'


def test_the_first_start_copies_the_example_and_later_ones_reopen_the_last_folder(home, tmp_path):
    example = starting_folder()
    assert example.is_relative_to(home)
    (example / "workbench.yaml").write_text("# mine")
    settings = Settings.for_user()
    remember_folder(settings, tmp_path / "gone")
    settings.save()
    assert (starting_folder() / "workbench.yaml").read_text() == "# mine"
    remember_folder(settings, tmp_path)
    settings.save()
    assert starting_folder() == tmp_path


def test_a_file_opens_in_the_workspace_that_it_belongs_to(make_folder):
    managed = make_folder({"workbench.yaml": "", "a/b.md": ""}, "managed")
    plain = make_folder({"a/b.md": ""}, "plain")
    assert locate(managed / "a/b.md") == (managed, "a/b.md")
    assert locate(plain / "a/b.md") == (plain / "a", "b.md")
    assert locate(plain / "a/b.md", plain) == (plain, "a/b.md")
    with pytest.raises(UsageError, match="no such folder"):
        locate(plain / "nothing")
