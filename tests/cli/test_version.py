import json

import pytest


def test_a_version_is_saved_listed_rendered_and_restored(cli, make_folder):
    folder = make_folder({"system.j2": "One."})
    assert cli("version", "save", folder, "第一版")[0] == 0
    (folder / "system.j2").write_text("Two.")
    (listed,) = json.loads(cli("version", "list", folder, "--format", "json")[1])["versions"]
    assert (listed["name"], listed["files"], listed["time"][:2]) == ("第一版", ["system.j2"], "20")
    assert cli("render", folder, "--at", listed["id"])[:2] == (0, "One.")

    status, out, _ = cli("version", "restore", folder, "第一版")
    assert (status, (folder / "system.j2").read_text()) == (0, "One.")
    cli("version", "restore", folder, out.split()[-1].rstrip("."))
    assert (folder / "system.j2").read_text() == "Two."


def test_a_file_in_place_of_the_folder_restores_only_that_file(cli, make_folder):
    folder = make_folder({"a.j2": "A", "b.j2": "B"})
    cli("version", "save", folder, "one")
    make_folder({"a.j2": "AA", "b.j2": "BB"})
    cli("version", "restore", folder / "a.j2", "one")
    assert [(folder / name).read_text() for name in ("a.j2", "b.j2")] == ["A", "BB"]


def test_a_moved_folder_is_reattached(cli, make_folder, tmp_path):
    old = make_folder({"system.j2": "One."})
    cli("version", "save", old, "one")
    new = old.rename(tmp_path / "moved")
    assert "no versions yet" in cli("version", "list", new)[1]
    assert cli("version", "reattach", new, old)[1].endswith("  one\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["restore"], "Say which version"),
        (["restore", "relase"], "Did you mean release?"),
        (["save", "release"], "already named"),
        (["save", "--file", "system.j2"], "Only “restore”"),
    ],
)
def test_wrong_usage_is_explained(cli, make_folder, words, message):
    folder = make_folder({"system.j2": "One."})
    cli("version", "save", folder, "release")
    status, out, err = cli("version", words[0], folder, *words[1:])
    assert (status, out) == (2, "")
    assert message in err
