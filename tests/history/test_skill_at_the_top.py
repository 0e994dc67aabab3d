import pytest

from tests.history.keeping import commit, git, needs_git, versions_of

SKILL = "---\nname: tides\ndescription: Tide tables.\n---\n运行{baseDir}/fetch.py。See `lib/app.py` and ./ports.csv.\n"
OWN = ("scripts/heights.py", "assets/map.svg", "fetch.py", "ports.csv", "lib/app.py")
PROGRAM = ("src/main.py", "app.py", "pyproject.toml")


@pytest.mark.parametrize("source", ["version", pytest.param("git", marks=needs_git)])
def test_a_restore_rolls_back_the_skill_and_not_the_program_beside_it(make_folder, source):
    folder = make_folder({"SKILL.md": SKILL} | dict.fromkeys((*OWN, *PROGRAM), "# one"))
    if source == "git":
        git(folder, "init")
        commit(folder, "one")
    else:
        versions_of(folder).save("one")
    make_folder(dict.fromkeys((*OWN, *PROGRAM, "src/new.py"), "# two"))
    versions_of(folder).restore("HEAD" if source == "git" else "one")
    assert {(folder / path).read_text() for path in OWN} == {"# one"}
    assert {(folder / path).read_text() for path in (*PROGRAM, "src/new.py")} == {"# two"}


def test_saving_says_so_only_if_something_is_left_out(make_folder, cli):
    folder = make_folder({"SKILL.md": SKILL} | dict.fromkeys(OWN, "# one"))
    assert cli("version", "save", folder, "one")[2] == ""
    make_folder({"src/main.py": "# one"})
    assert "Of a skill at the top" in cli("version", "save", folder, "two")[2]
