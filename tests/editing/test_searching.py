import pytest

from workbench.editing.text_search import MOST_HITS, Query, find_matches, search_tree
from workbench.errors import UsageError
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree


def search(tree, query):
    return {path: hits for batch in search_tree(tree, query) for path, hits in batch}


@pytest.mark.parametrize(
    ("query", "starts"),
    [
        (Query("plan"), [0, 5, 14]),
        (Query("plan", case=True), [5, 14]),
        (Query("plan", words=True), [0, 14]),
        (Query("."), [20]),
        (Query("^p|e.", regex=True), [0, 9]),
        (Query(""), []),
    ],
)
def test_switches(query, starts):
    assert [match.start for match in find_matches("Plan planet 使用plan模式.", query)] == starts


def test_groups_are_expanded_only_for_regular_expressions():
    assert find_matches("ab", Query("(a)b", regex=True, replacement=r"\1!")) == [(0, 2, "a!")]
    assert find_matches("ab", Query("ab", replacement=r"\1!")) == [(0, 2, r"\1!")]


@pytest.mark.parametrize("query", [Query("(", regex=True), Query("a", regex=True, replacement=r"\3")])
def test_a_bad_pattern_is_explained(query):
    with pytest.raises(UsageError, match="regular expression"):
        find_matches("a", query)


def test_the_folder_is_searched_in_every_encoding_with_unsaved_edits(make_folder):
    text = "第一行\r\n🌊回答要简短。\r\n"
    files = {"gb.md": text.encode("gb18030"), "wide.md": text.encode("utf-16"), "edited.md": "", "x.png": b"\0\xff"}
    found = search(OverlayTree(DiskTree(make_folder(files)), {"edited.md": text.replace("\r", "")}), Query("简短"))
    hit = ((8, 10, ""), 2, "🌊回答要", "简短", "。")
    assert found == {"edited.md": [hit], "gb.md": [hit], "wide.md": [hit]}


def test_a_search_stops_at_its_limit(make_folder):
    found = search(DiskTree(make_folder({"a.md": "x" * 3000, "b.md": "x"})), Query("x"))
    assert {path: len(hits) for path, hits in found.items()} == {"a.md": MOST_HITS}
