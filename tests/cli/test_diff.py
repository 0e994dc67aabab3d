import json

import pytest

from tests.history.keeping import commit, contents, git, needs_git

FILES = {
    "workbench.yaml": "format: 1\nmodes: {role: [lead, aide, guest]}\n",
    "system.j2": "Hello.\n{% if role != 'guest' %}{% include 'rules.md' %}{% endif %}\n",
    "rules.md": "First.\nPropose some steps. 回答要简短。\n",
}
EDIT = {"rules.md": "First.\nPropose numbered steps. 回答要详细。\n"}


@pytest.fixture
def folder(cli, make_folder):
    cli("version", "save", make_folder(FILES), "old")
    return make_folder(EDIT)


def test_json_lists_changed_words_with_their_source(cli, folder):
    status, out, _ = cli("diff", folder, "--from", "old", "--format", "json")
    found = json.loads(out)["combinations"]
    assert status == 1
    assert [(each["modes"]["role"], each["changed"]) for each in found] == [
        ("lead", True),
        ("aide", True),
        ("guest", False),
    ]
    assert found[0]["hunks"] == [
        {"file": "rules.md", "line": 2, "removed": ["some", "简短"], "added": ["numbered", "详细"]}
    ]


def test_no_difference_is_status_zero(cli, folder):
    assert cli("diff", folder, "--from", "old", "--to", "old")[:2] == (0, "0 of 3 combinations differ.\n")
    assert cli("diff", folder, "--from", "old", "--set", "role=guest")[0] == 0


def test_text_shows_an_edit_once_for_all_combinations_that_share_it(cli, folder):
    out = cli("diff", folder, "--from", "old")[1]
    assert "=== lead, aide\n--- old\n+++ disk\n@@ -1,3 +1,3 @@ rules.md:2\n" in out
    assert out.count("+Propose numbered") == 1


def test_reports_keep_markup_as_text(cli, folder):
    (folder / "rules.md").write_text("<rules>under <5 lines</rules>\n```\n<img src=x>\n")
    html = cli("diff", folder, "--from", "old", "--format", "html")[1]
    assert "&lt;img src=x&gt;" in html
    assert "<img" not in html
    assert "<ins>" in html
    markdown = cli("diff", folder, "--from", "old", "--format", "markdown")[1]
    assert "````diff\n" in markdown
    assert markdown.endswith("\n````\n")


def test_markdown_fits_a_comment(cli, folder):
    (folder / "rules.md").write_text("A long line of rules.\n" * 5000)
    markdown = cli("diff", folder, "--from", "old", "--format", "markdown")[1]
    assert len(markdown) < 65_536
    assert "too long for a comment" in markdown


def test_a_side_that_fails_is_reported_with_its_name(cli, folder):
    (folder / "rules.md").write_text("{% if")
    status, out, err = cli("diff", folder, "--from", "old")
    assert (status, out.splitlines()[0]) == (1, "lead: fails")
    assert err.startswith("rules.md:1: ")
    assert err.endswith("(disk)\n")
    assert err.count("\n") == 1
    assert cli("diff", folder, "--from", folder)[:2] == (
        1,
        "0 of 3 combinations differ. 2 fail to render on both sides.\n",
    )


@pytest.mark.parametrize(
    "words", [["--from", "odl"], ["--from", "old", "--scenario", "x"], ["--from", "old", "--axis", "x"]]
)
def test_unknown_names_are_wrong_usage(cli, folder, words):
    status, out, err = cli("diff", folder, *words)
    assert (status, out) == (2, "")
    assert words[-1] in err


@needs_git
def test_a_source_diff_is_a_patch_that_git_applies(cli, make_folder):
    lines = "".join(f"Line {number}.\n" for number in range(30))
    old = make_folder({"system.j2": lines + "End", "gone.j2": "Gone.\n", "my rules.j2": "A\n"}, "old")
    edited = lines.replace("Line 3.", "Three.").replace("Line 8.\n", "").replace("Line 20.", "Twenty.\nMore.")
    new = make_folder({"system.j2": edited + "End\n", "new.j2": "New.", "my rules.j2": "B\n"}, "new")
    status, patch, _ = cli("diff", new, "--from", old, "--source")
    git(old, "apply", text=patch)
    assert (status, contents(old)) == (1, contents(new))


@needs_git
def test_a_git_ref_of_a_subfolder_is_compared_with_the_disk(cli, make_folder):
    top = make_folder({f"prompts/{path}": text for path, text in FILES.items()})
    git(top, "init")
    commit(top, "Start")
    (top / "prompts/rules.md").write_text(EDIT["rules.md"], encoding="utf-8")
    assert "2 of 3 combinations differ." in cli("diff", top / "prompts", "--from", "main")[1]
