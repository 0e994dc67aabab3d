import pytest

from tests.history.keeping import commit, git, needs_git
from workbench.errors import UsageError
from workbench.history.revisions import changed_since, git_revisions, range_end, resolve

pytestmark = needs_git


@pytest.fixture
def forked(make_folder):
    """`tone` changed `a.md`, and `main` went on to change `b.md`."""
    top = make_folder({"system.j2": '{% include "a.md" %}{% include "b.md" %}', "a.md": "A1", "b.md": "B1"})
    git(top, "init")
    commit(top, "Start")
    git(top, "checkout", "-b", "tone")
    for text in ("A2", "A3"):
        make_folder({"a.md": text})
        commit(top, text)
    git(top, "checkout", "main")
    make_folder({"b.md": "B2"})
    commit(top, "B2")
    return top


def log(folder, file):
    return [each.title for each in git_revisions(folder, file) if each.kind == "commit"]


@pytest.mark.parametrize("rev", ["main...tone", "tone...main", "tone...", "...tone"])
def test_three_dots_stand_for_the_merge_base(forked, rev):
    tree = resolve(forked, rev)
    assert (tree.text("a.md"), tree.text("b.md")) == ("A1", "B1")


def test_a_range_ends_at_its_second_name(forked):
    assert [range_end(forked, rev) for rev in ("main...tone", "main...", "main")] == ["tone", None, None]


def test_an_unknown_side_of_a_range_is_named(forked):
    with pytest.raises(UsageError, match=r"named “tome”.*Did you mean tone"):
        resolve(forked, "main...tome")


def test_unrelated_branches_have_no_merge_base(forked):
    git(forked, "checkout", "--orphan", "pages")
    commit(forked, "Pages")
    with pytest.raises(UsageError, match="no commit in common"):
        resolve(forked, "main...pages")


def test_a_branch_changed_all_since_it_left_main_and_a_commit_all_since_its_parent(forked):
    assert changed_since(forked, "refs/heads/tone") == "main...tone"
    assert changed_since(forked, "refs/heads/main") == "refs/heads/main^"
    assert changed_since(forked, git(forked, "rev-parse", "main^").strip()) is None


def test_the_log_of_a_file_follows_merges_and_lists_only_its_commits(forked):
    git(forked, "merge", "tone", "-m", "Merge")
    assert log(forked, "a.md") == ["A3", "A2", "Start"]
    assert log(forked, "b.md") == ["B2", "Start"]
    assert log(forked, "never.md") == []


def test_the_log_of_a_file_reaches_back_past_thousands_of_commits(forked):
    head = "commit refs/heads/main\ncommitter T <t@example.invalid> 2000000000 +0000\ndata 1\nx\n"
    changes = [f"M 644 inline other.md\ndata 4\n{number:04}\n" for number in range(2100)]
    git(forked, "fast-import", text=head + "from refs/heads/main^0\n" + head.join(changes))
    assert log(forked, "b.md") == ["B2", "Start"]


def test_the_command_shows_only_what_the_branch_changed(forked, cli):
    status, text, _ = cli("diff", forked, "--from", "main...tone")
    assert (status, "A3" in text, "B2" in text) == (1, True, False)
