"""`@path` imports in the editor."""

import pytest

from tests.hosts.stacks import write
from workbench.editing.import_edits import complete_import, import_link
from workbench.editing.rename_file import plan_rename
from workbench.files.disk import DiskTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection
from workbench.project.discovery import discover

FILES = {
    "GEMINI.md": "Read @./docs/style.md and `@docs/style.md`",
    "CLAUDE.md": "@docs/style.md\n<!-- note -->\n",
    "docs/style.md": "See @../规则.md @gone.md",
    "规则.md": "洗手",
    ".env": "KEY=1",
}


@pytest.fixture
def tree(tmp_path):
    return DiskTree(write(tmp_path, FILES))


@pytest.mark.parametrize(
    ("path", "text", "offers"),
    [
        ("GEMINI.md", "Read @sty", ["docs/style.md"]),
        ("GEMINI.md", "@./d", ["./docs/style.md"]),
        ("GEMINI.md", "@规", ["./规则.md"]),
        ("docs/style.md", "@规", ["../规则.md"]),
        ("GEMINI.md", "anna@sty", []),
        ("GEMINI.md", "@.en", []),
    ],
)
def test_a_path_is_completed_as_the_host_needs_it(tree, path, text, offers):
    found = complete_import(text, len(text), path, discover(tree, Selection()), tree)
    assert [offer.text for offer in found.offers] == offers


def test_an_import_leads_to_its_file_or_offers_to_start_it(tree):
    project, text = discover(tree, Selection()), FILES["docs/style.md"]
    assert import_link(text, 6, "docs/style.md", project, tree) == (5, 13, "规则.md", True)
    assert import_link(text, 16, "docs/style.md", project, tree)[2:] == ("docs/gone.md", False)


@pytest.mark.parametrize("host", ["claude", "gemini"])
def test_a_rename_mends_every_hosts_imports_and_the_moved_files_own(tree, host):
    plan = plan_rename(tree, Selection(values={"host": host}), "docs/style.md", "voice.md")
    texts = {path: apply_edits(FILES[path], [e for e in plan.edits if e.file == path]) for path in plan.files}
    assert plan.doubts == []
    assert texts == {
        "GEMINI.md": "Read @./voice.md and `@docs/style.md`",
        "CLAUDE.md": "@voice.md\n<!-- note -->\n",
        "docs/style.md": "See @./规则.md @gone.md",
    }


def test_a_name_that_no_import_can_hold_is_a_doubt(tree):
    assert "no import can name" in plan_rename(tree, Selection(), "规则.md", "house rules.md").doubts[0]


@pytest.mark.parametrize(
    ("path", "start", "end", "typed", "is_written"),
    [
        ("GEMINI.md", 0, 0, "{{ a@b }} ", True),
        ("GEMINI.md", 0, 0, "@anna ", False),
        ("GEMINI.md", 4, 5, "", False),
        ("GEMINI.md", 0, 0, "`", False),
        ("CLAUDE.md", 0, 0, "@anna ", True),
        ("CLAUDE.md", 0, 0, "<!--", False),
    ],
)
def test_literal_text_is_written_only_where_it_is_sent_as_typed(tree, path, start, end, typed, is_written):
    syntax = discover(tree, Selection()).imports[path]
    assert syntax.literal(FILES[path], start, end, typed) == (typed if is_written else None)
