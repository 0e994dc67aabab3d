import os
import queue
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from workbench.files import watching
from workbench.files.watching import EVERYTHING, FolderWatcher


class Watched:
    def __init__(self, folder, follow=(), since=None):
        self.batches, self.states = queue.Queue(), queue.Queue()
        self.watcher = FolderWatcher(folder, self.batches.put, self.states.put, since)
        self.watcher.follow(follow)
        self.watcher.start()
        self.first_state = self.states.get(timeout=20)

    def until(self, path):
        """All that is reported up to and including this path."""
        seen = set()
        while path not in seen:
            seen |= self.batches.get(timeout=20)
        return seen

    def reaches(self, state):
        while self.states.get(timeout=20) != state:
            pass
        return True


@pytest.fixture
def watch():
    started = []
    yield lambda *args, **options: started.append(Watched(*args, **options)) or started[-1]
    for each in started:
        each.watcher.stop()


def test_write_and_rename_names_the_target_each_time(make_folder, watch, tmp_path):
    folder = make_folder({"deep/er/a.md": "0"})
    watched = watch(folder)
    for number in range(3):
        (folder / "deep/er/a.md~").write_text(str(number))
        os.replace(folder / "deep/er/a.md~", folder / "deep/er/a.md")
        assert watched.until("deep/er/a.md") == {"deep/er/a.md"}


def test_reading_litter_and_neighbours_are_not_changes(make_folder, watch):
    folder = make_folder({"a.md": "a", ".git/HEAD": "", "node_modules/x/y.md": ""})
    watched = watch(folder)
    (folder / "a.md").read_text()
    for name in (".git/HEAD", "node_modules/x/y.md", ".a.md.swp", "server.log", "../neighbour.md"):
        (folder / name).write_text("x")
    (folder / "last.md").write_text("x")
    assert watched.until("last.md") == {"last.md"}


def test_a_folder_that_goes_and_comes_back_is_watched_again(make_folder, watch):
    folder = make_folder({"outer/inner/a.md": "a"}) / "outer/inner"
    watched = watch(folder)
    shutil.rmtree(folder.parent)
    assert watched.reaches("gone")
    folder.mkdir(parents=True)
    assert watched.reaches("watching")
    (folder / "b.md").write_text("b")
    assert EVERYTHING in watched.until("b.md")


def test_the_target_of_a_link_is_watched_under_the_links_name(make_folder, watch):
    folder, outside = make_folder({}), make_folder({"real.md": "a"}, "outside")
    (folder / "link.md").symlink_to(outside / "real.md")
    watched = watch(folder, ["link.md"])
    (outside / "real.md").write_text("b")
    assert watched.until("link.md") == {"link.md"}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the number of watched folders")
def test_in_a_big_repository_the_prompt_folders_are_watched(make_folder, watch, monkeypatch):
    monkeypatch.setattr(watching, "MOST_FOLDERS", 3)
    folder = make_folder({"prompts/a.md": "a", **{f"src/{n}/x.py": "" for n in range(4)}})
    watched = watch(folder, ["prompts/a.md"])
    (folder / "src/1/x.py").write_text("x")
    (folder / "prompts/b.md").write_text("b")
    assert (watched.first_state, watched.until("prompts/b.md")) == ("partial", {"prompts/b.md"})


def test_a_change_just_before_watching_began_is_reported(make_folder, watch):
    watched = watch(make_folder({"a.md": "a"}), ["a.md"], since=time.time() - 60)
    assert watched.until(EVERYTHING) == {EVERYTHING}


def test_a_change_of_attributes_alone_is_seen(make_folder, watch):
    """That is how Windows tells of a copy that keeps its time."""
    folder = make_folder({"a.md": "a"})
    watched = watch(folder, ["a.md"])
    (folder / "a.md").chmod(0o600)
    assert watched.until("a.md") == {"a.md"}


def is_watched(folder):
    """By this process, according to Linux."""
    notes = ""
    for path in Path("/proc/self/fdinfo").iterdir():
        with suppress(OSError):
            notes += path.read_text()
    return any(line.startswith("inotify") and f" ino:{folder.stat().st_ino:x} " in line for line in notes.split("\n"))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the number of watched folders")
@pytest.mark.parametrize("place", ["node_modules", "web/app/node_modules", ".venv"])
@pytest.mark.parametrize("at_opening", [True, False])
def test_dependencies_take_no_watches(make_folder, watch, place, at_opening):
    dependencies = {f"{place}/left-pad/lib/index.js": ""}
    folder = make_folder({"web/app/parts/a.md": "a", **(dependencies if at_opening else {})})
    watched = watch(folder)
    if not at_opening:
        make_folder(dependencies)
        assert watched.reaches("watching")
    assert watched.first_state == "watching" and is_watched(folder / "web/app/parts")
    assert not any(is_watched(path) for path in (folder / place).glob("**/"))
    (folder / "web/app/parts/a.md").write_text("b")
    assert watched.until("web/app/parts/a.md")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the number of watched folders")
def test_a_new_folder_beside_dependencies_is_watched_and_so_is_a_file_in_use_among_them(make_folder, watch):
    folder = make_folder({"node_modules/rules/a.md": "a"})
    watched = watch(folder, ["node_modules/rules/a.md"])
    (folder / "parts").mkdir()
    assert watched.reaches("watching")
    for path in ("parts/b.md", "node_modules/rules/a.md"):
        (folder / path).write_text("b")
        assert watched.until(path)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the number of watched folders")
def test_a_folder_that_grows_too_big_gives_its_watches_back(make_folder, watch, monkeypatch):
    monkeypatch.setattr(watching, "MOST_FOLDERS", 5)
    folder = make_folder({"a.md": "a"})
    watched = watch(folder, ["a.md"])
    make_folder({f"build/{number}/x.o": "" for number in range(8)})
    assert watched.reaches("partial") and not is_watched(folder / "build/0")


@pytest.mark.parametrize("changed", ["parts/a.md", "parts/new.md"])
def test_a_change_that_sent_no_event_is_found_by_a_recheck(make_folder, watch, monkeypatch, changed):
    monkeypatch.setattr(FolderWatcher, "dispatch", lambda *_: None)
    folder = make_folder({"parts/a.md": "a"})
    os.utime(folder / "parts", (0, 0))
    watched = watch(folder, ["parts/a.md"])
    (folder / changed).write_text("longer")
    watched.watcher.recheck()
    assert watched.until(EVERYTHING) == {EVERYTHING}


def test_a_recheck_does_not_report_what_an_event_has(make_folder, watch):
    folder = make_folder({"a.md": "a", "b.md": "b"})
    watched = watch(folder, ["a.md"])
    (folder / "a.md").write_text("longer")
    watched.until("a.md")
    watched.watcher.recheck()
    (folder / "b.md").write_text("longer")
    assert EVERYTHING not in watched.until("b.md")
