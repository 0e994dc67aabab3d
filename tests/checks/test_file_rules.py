import shutil

import pytest
import yaml

from tests.checks.checking import check_workspace, fix, found, places
from workbench.checks.header_faults import header_faults
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection


@pytest.mark.parametrize(
    ("encoding", "said"), [("utf-8-sig", "byte order mark"), ("utf-16", "UTF-16"), ("gb18030", "GB18030")]
)
def test_another_encoding_is_named_and_changes_no_other_finding(make_folder, encoding, said):
    text = "回答要简短，不要重复。\r\n<规则>\r\n"
    folder = make_folder({"system.j2": '{% include "part.md" %}', "part.md": text.encode(encoding)})
    first, second = found(folder)
    assert (first.rule, first.file) == ("encoding", "part.md") and said in first.message
    assert (second.rule, second.place) == ("unbalanced-section", "part.md:2")


def test_an_invalid_header_is_quoted_and_nothing_else_changes(make_folder):
    text = (
        "---\r\nname: tides # short\r\ndescription: Two jobs: chart and warn\r\ncode: no\r\n---\r\nYou read tides.\r\n"
    )
    folder = make_folder({"agents/tides.md": text})
    (finding,) = found(folder, "header-invalid")
    assert (finding.severity, finding.line) == ("warning", 3)
    fix(folder, finding)
    quoted = text.replace("Two jobs: chart and warn", '"Two jobs: chart and warn"')
    assert (folder / "agents/tides.md").read_bytes() == quoted.encode()
    assert found(folder, "header-invalid") == []


@pytest.mark.parametrize(
    ("line", "rule", "value"),
    [
        ("description: **/*.ts", "header-invalid", "**/*.ts"),
        ('description: Says "hi": 你好 C:\\x', "header-invalid", 'Says "hi": 你好 C:\\x'),
        ("description: One: two\n  and three", "header-invalid", "One: two and three"),
        ("description: Closes ticket #12 fast", "header-cut", "Closes ticket #12 fast"),
        ("description: The # of boats", "header-cut", "The # of boats"),
    ],
)
def test_quoting_gives_a_strict_host_the_whole_value(line, rule, value):
    text = f"---\nname: a\n{line}\n---\n"
    (finding,) = header_faults("a.md", text)
    assert (finding.rule, finding.line) == (rule, 3)
    assert yaml.safe_load(apply_edits(text, finding.fix.edits).split("---")[1]) == {"name": "a", "description": value}


@pytest.mark.parametrize(
    "line", ["model: small # for speed", "description: Tides  # short", 'description: "a #1"', "a: C#"]
)
def test_a_comment_that_is_meant_cuts_nothing(line):
    assert list(header_faults("a.md", f"---\n{line}\n---\n")) == []


def test_the_hosts_own_plugin_folder_warns_of_updates(plugin_tree, tmp_path):
    inside = tmp_path / ".workbuddy/plugins/marketplaces/workbuddy-builtin"
    shutil.copytree(plugin_tree / "marketplace", inside)
    assert (places(inside, "managed-folder"), places(plugin_tree / "marketplace", "managed-folder")) == ([""], [])


def test_editing_a_cache_warns_of_updates(plugin_tree):
    disk = DiskTree(plugin_tree / "cache")
    path = next(path for path in disk.paths() if path.endswith("tool-use.md"))
    rules = [finding.rule for finding in check_workspace(OverlayTree(disk, {path: "Read."}), Selection()).findings]
    assert rules.count("managed-folder") == 1


@pytest.mark.parametrize(("description", "lines"), [("Types", []), ("Use: always", [2])])
def test_cursors_own_spelling_of_globs_is_no_fault(make_folder, description, lines):
    folder = make_folder({"rules/a.mdc": f"---\ndescription: {description}\nglobs: **/*.ts\n---\nUse types.\n"})
    assert [finding.line for finding in found(folder, "header-invalid")] == lines
