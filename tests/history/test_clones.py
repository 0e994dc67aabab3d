import shutil
import subprocess

import pytest

from tests.history.keeping import commit, git, needs_git, versions_of
from workbench.errors import FileError, OutsideError, UsageError
from workbench.history.reftable import read_refs
from workbench.history.revisions import list_revisions, resolve

pytestmark = needs_git


@pytest.fixture
def origin(make_folder):
    top = make_folder({"system.j2": '{% include "a.md" %}\nEnd.\n', "a.md": "One.\nMore.\n"}, "origin")
    git(top, "init")
    git(top, "config", "uploadpack.allowFilter", "true")
    commit(top, "First")
    make_folder({"a.md": "Two.\nMore.\n"}, "origin")
    commit(top, "Second")
    return top


def clone(origin, *options):
    git(origin.parent, "clone", *options, origin.as_uri(), "clone")
    return origin.parent / "clone"


def check_out_again(folder, autocrlf):
    for name in ("a.md", "system.j2"):
        (folder / name).unlink()
    git(folder, "-c", f"core.autocrlf={autocrlf}", "checkout", "--", ".")


@pytest.mark.parametrize("attributes", ["", "* text eol=crlf\n"])
def test_blobs_get_the_line_ends_of_the_checkout(origin, cli, attributes):
    folder, autocrlf = clone(origin), "false" if attributes else "true"
    git(folder, "config", "core.autocrlf", autocrlf)
    (folder / ".gitattributes").write_text(attributes)
    check_out_again(folder, autocrlf)
    assert (folder / "a.md").read_bytes() == b"Two.\r\nMore.\r\n"
    assert [cli("diff", folder, "--from", "HEAD", *more)[0] for more in ([], ["--source"])] == [0, 0]
    versions_of(folder).restore("HEAD~")
    assert (folder / "a.md").read_bytes() == b"One.\r\nMore.\r\n"


def test_a_file_that_git_does_not_convert_keeps_its_line_ends(origin):
    folder = clone(origin)
    git(folder, "config", "core.autocrlf", "true")
    (folder / ".gitattributes").write_text("a.md -text\n")
    assert resolve(folder, "HEAD~").read_bytes("a.md") == b"One.\nMore.\n"


def test_a_shallow_clone_works_and_names_the_fetch_for_older_commits(origin):
    folder = clone(origin, "--depth=1")
    assert resolve(folder, "main").text("a.md") == "Two.\nMore.\n"
    with pytest.raises(UsageError, match=r"shallow clone.*git fetch --unshallow"):
        resolve(folder, "HEAD~")
    git(folder, "fetch", "--unshallow")
    assert resolve(folder, "HEAD~").text("a.md") == "One.\nMore.\n"


@pytest.mark.parametrize("filter_", ["blob:none", "tree:0"])
def test_a_partial_clone_works_and_names_the_fetch_for_older_files(origin, filter_):
    folder = clone(origin, f"--filter={filter_}")
    git(folder, "config", "extensions.partialClone", "origin")
    assert resolve(folder, "main").text("a.md") == "Two.\nMore.\n"
    assert "main" in [revision.title for revision in list_revisions(folder)]
    with pytest.raises(FileError, match=r"partial.*clone.*git fetch --refetch --no-filter"):
        resolve(folder, "HEAD~")
    git(folder, "fetch", "--refetch", "--no-filter")
    assert resolve(folder, "HEAD~").text("a.md") == "One.\nMore.\n"


def test_a_reftable_repository_with_many_refs_and_a_worktree_is_read(origin):
    try:
        folder = clone(origin, "--ref-format=reftable")
    except subprocess.CalledProcessError:
        pytest.skip("this git can't write reftables")
    git(folder, "update-ref", "--stdin", text="".join(f"create refs/heads/topic/{n} HEAD~\n" for n in range(900)))
    git(folder, "tag", "-a", "v1", "-m", "One", "HEAD~")
    git(folder, "branch", "-D", "topic/7")
    git(folder, "worktree", "add", "../linked", "topic/8")
    listed = dict(line.split()[::-1] for line in git(folder, "show-ref").splitlines())
    read = {name.decode(): id.decode() for name, id in read_refs(folder / ".git/reftable").items()}
    assert {name: id for name, id in read.items() if "HEAD" not in name} == {
        name: id for name, id in listed.items() if "HEAD" not in name
    }
    assert [resolve(folder, rev).text("a.md")[:3] for rev in ("main", "v1", "topic/899")] == ["Two", "One", "One"]
    assert resolve(folder.parent / "linked", "HEAD").text("a.md")[:3] == "One"


def test_a_reftable_that_git_wrote_is_read(tmp_path):
    table = (
        "52454654010010000000000000000001000000000000000572000093002348454144000f726566732f68656164732f6d61696e0079"
        "726566732f68656164732f6d61696e016889525da56b86d8f0f3cfeee22762f9efe3d80c053a746167732f763102a6fc2f34f5ebeb"
        "73da62787bc05d627dbacd21366889525da56b86d8f0f3cfeee22762f9efe3d80c00001c000033000267"
    )
    (tmp_path / "one.ref").write_bytes(bytes.fromhex(table))
    (tmp_path / "tables.list").write_text("one.ref\n")
    assert read_refs(tmp_path) == {
        b"HEAD": b"ref: refs/heads/main",
        b"refs/heads/main": b"6889525da56b86d8f0f3cfeee22762f9efe3d80c",
        b"refs/tags/v1": b"a6fc2f34f5ebeb73da62787bc05d627dbacd2136",
    }


@pytest.mark.parametrize("way", ["file", "link", "commondir", "copied worktree"])
def test_a_repository_that_does_not_point_back_needs_consent(origin, make_folder, way):
    folder = make_folder({"system.j2": "Ours."})
    if way == "file":
        make_folder({".git": "gitdir: ../origin/.git\n"})
    elif way == "link":
        (folder / ".git").symlink_to("../origin/.git")
    elif way == "commondir":
        make_folder({".git/HEAD": "ref: refs/heads/main\n", ".git/commondir": "../../origin/.git\n"})
        (folder / ".git/objects").mkdir()
    else:
        git(origin, "worktree", "add", "../linked")
        shutil.copy(origin.parent / "linked/.git", folder / ".git")
    with pytest.raises(OutsideError, match="--allow") as refusal:
        resolve(folder, "HEAD")
    assert (refusal.value.folder, list_revisions(folder)) == (str(origin), [])
    assert resolve(folder, "HEAD", [origin]).text("a.md") == "Two.\nMore.\n"
