"""A short walk on each folder, and proof that a walk notices what it is there to notice."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.providers.scripted import ScriptedServer
from tests.walk.walker import FOLDERS


def run(*arguments):
    """In a process of its own, so that a hang or a crash still leaves the seed and the steps."""
    command, root = [sys.executable, *arguments], Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    return done.returncode, done.stdout.decode(errors="replace")


def walk_that_does(statement, *options):
    program = f"""
import sys, time
from PySide6.QtCore import QTimer, QUrl, qWarning
from PySide6.QtGui import QDesktopServices
from tests import warm_workers
from tests.walk import __main__, moves
from workbench import jobs
from workbench.providers.endpoints import Endpoint
from workbench.worker.client import Worker
warm_workers.AVAILABLE = False
def step(self, window):
    self.say("the planted step")
    {statement}
moves.Moves.make_one = step
sys.exit(__main__.main())
"""
    return run("-c", program, "repl-agent", "--seed", "4", "--steps", "1", *options)


def test_no_step_of_a_random_walk_throws_warns_or_hangs():
    status, output = run("-m", "tests.walk", "--steps", "25")
    assert status == 0, output
    assert output.count("Walk of") == len(FOLDERS)


def test_an_exception_in_a_slot_and_a_warning_fail_the_walk():
    status, output = walk_that_does("QTimer.singleShot(0, lambda: qWarning('planted') or 1 / 0)")
    assert status == 1
    for part in ("1. the planted step", "ZeroDivisionError", "Qt warned: planted", "repl-agent --seed 4"):
        assert part in output


def test_a_hang_fails_the_walk(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a walk that is cut off can't remove its folder
    status, output = walk_that_does("time.sleep(600)", "--patience", "1")
    assert status == 1 and "seed 4\n  1. the planted step\nTimeout" in output.replace("\r", "")


@pytest.fixture
def other_server():
    with ScriptedServer() as server:
        yield server


def test_a_walk_reaches_nothing_beyond_its_own_folder_and_server(tmp_path, other_server):
    status, output = walk_that_does(
        f"print(Worker().run(jobs.list_models, Endpoint('Other', {other_server.url!r}), '')); "
        "QDesktopServices.openUrl(QUrl.fromLocalFile(self.folder)); "
        f"QTimer.singleShot(0, lambda: sys.modules['socket'].create_connection({other_server.server_address!r})); "
        f"QTimer.singleShot(0, lambda: open({str(tmp_path / 'outside')!r}, 'w'))"
    )
    assert (status, other_server.seen, list(tmp_path.iterdir())) == (1, [], [])
    for part in ("'tiny'", "would open file:", "Refused: socket.connect", "Refused: open"):
        assert part in output
