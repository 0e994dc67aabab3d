import pickle
from datetime import datetime

import pytest

from tests.history.keeping import commit, contents, git, needs_git, versions_of
from workbench.errors import OutsideError, UsageError
from workbench.history.revisions import list_revisions, resolve, when


@pytest.fixture
def repository(make_folder):
    """Three commits, of which the first and the last change `prompts/`."""
    top = make_folder({"prompts/system.j2": "One.", "shared/common.md": "Old common.", "app.py": "1"})
    git(top, "init")
    commit(top, "First")
    git(top, "tag", "-a", "v1.0", "-m", "Release")
    git(top, "branch", "feature/tone")
    make_folder({"app.py": "2", "shared/common.md": "New common."})
    commit(top, "Code only")
    make_folder({"prompts/system.j2": "Two."})
    commit(top, "Second")
    return top


def test_a_rev_is_a_name_an_id_or_a_folder(make_folder):
    folder, other = make_folder({"system.j2": "One."}), make_folder({"system.j2": "Other."}, "other")
    version = versions_of(folder).save("before the rewrite")
    (folder / "system.j2").write_text("Two.")
    for rev in ("before the rewrite", version.id, version.id[:6].upper()):
        assert pickle.loads(pickle.dumps(resolve(folder, rev))).text("system.j2") == "One."
    assert resolve(folder, str(other)).text("system.j2") == "Other."
    with pytest.raises(UsageError, match="Did you mean before the rewrite"):
        resolve(folder, "before rewrite")


@needs_git
@pytest.mark.parametrize("packed", [False, True])
def test_git_refs_resolve_in_a_subfolder_and_the_repository_is_only_read(repository, packed):
    if packed:
        git(repository, "gc", "--aggressive", "--prune=now")
    first, before = git(repository, "rev-parse", "HEAD~2").strip(), contents(repository)
    for rev in ("v1.0", "feature/tone", "HEAD~2", "main^^", "HEAD~^1", "@~2", first, first[:7]):
        tree = resolve(repository / "prompts", rev)
        assert (tree.paths(), tree.text("system.j2")) == (("system.j2",), "One.")
    titles = [revision.title for revision in list_revisions(repository / "prompts")]
    assert (titles[0], sorted(titles[1:3]), titles[3:]) == (
        "HEAD",
        ["feature/tone", "main"],
        ["v1.0", "Second", "First"],
    )
    assert contents(repository) == before


@needs_git
def test_a_linked_worktree_has_its_own_head(repository, tmp_path):
    git(repository, "worktree", "add", tmp_path / "linked", "feature/tone")
    folder = tmp_path / "linked/prompts"
    assert [resolve(folder, rev).text("system.j2") for rev in ("HEAD", "main")] == ["One.", "Two."]
    assert {"main", "v1.0"} <= {revision.title for revision in list_revisions(folder)}


@needs_git
@pytest.mark.parametrize(
    "rev", ["mian", "", "HEAD~9", "HEAD^2", "HEAD:app.py", "a b", "config", "refs", "版本", "f" * 40]
)
def test_an_unknown_rev_gets_a_usage_error_with_names(repository, rev):
    with pytest.raises(UsageError, match=r"There is no version.*(main|HEAD)"):
        resolve(repository / "prompts", rev)


@needs_git
def test_a_commit_from_before_the_folder_says_so(repository):
    (repository / "later").mkdir()
    with pytest.raises(UsageError, match="later doesn't exist in HEAD"):
        resolve(repository / "later", "HEAD")


@needs_git
def test_links_in_a_commit_need_the_same_consent_as_on_disk(repository):
    folder = repository / "prompts"
    (folder / "alias.j2").symlink_to("system.j2")
    (folder / "common").symlink_to("../shared")
    (folder / "loop").symlink_to("loop")
    commit(repository, "Links")
    (repository / "shared/common.md").write_text("Uncommitted.")
    assert resolve(folder, "HEAD").paths() == ("alias.j2", "system.j2")
    assert resolve(folder, "HEAD").text("alias.j2") == "Two."
    with pytest.raises(OutsideError):
        resolve(folder, "HEAD").read("common/common.md")
    assert resolve(folder, "HEAD", [repository / "shared"]).text("common/common.md") == "New common."
    assert resolve(folder, "v1.0", [repository]).text("../shared/common.md") == "Old common."


def test_times_read_as_people_say_them():
    said = [when(datetime(2026, 3, day, 9, 5), datetime(2026, 3, 20, 0, 1)) for day in (20, 19, 17, 2)]
    assert said == ["today 09:05", "yesterday 09:05", "3 days ago 09:05", "2026-03-02 09:05"]
