import gc
import os
import shutil
import sys
import tempfile
from contextlib import closing, nullcontext
from pathlib import Path

import pytest
from hypothesis import settings

from tests import warm_workers
from tests.spare_workers import Lender
from workbench import limits
from workbench.i18n import set_language
from workbench.worker import launch

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

FIXTURES = Path(__file__).parent / "fixtures"
EXAMPLES = Path(__file__).parents[1] / "templates"


def pytest_configure(config):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"  # whatever the desktop has set, its clipboard stays out of reach
    gc.disable()  # until the first test: collecting the tests makes little garbage
    # Where bytecode mayn't lie beside the source, keep it for the run. Every new process would compile it again.
    if sys.dont_write_bytecode:
        folder = tempfile.TemporaryDirectory(prefix="bytecode-", ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=folder.name)
        sys.dont_write_bytecode, sys.pycache_prefix = False, folder.name


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a timer or a worker."""
    return min(os.cpu_count() + 1, 12)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """Set aside all that outlives a test. A collection would otherwise go through it again, a second each time."""
    gc.collect()
    gc.freeze()
    gc.enable()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """For each new folder, `mktemp` would list the thousands that it has made."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(homes, monkeypatch):
    """A per-user folder of the test's own, beside a home of its own, and an English interface."""
    user, folder = (Path(tempfile.mkdtemp(prefix=name, dir=homes)) for name in ("user", "home"))
    for name in ("HOME", "USERPROFILE", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(user))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "WORKBUDDY_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("WORKBENCH_HOME", str(folder))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    set_language("en")
    return folder


@pytest.fixture(scope="session", autouse=True)
def caches(tmp_path_factory):
    """Libraries keep their caches in a folder of the run's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("caches")))
        yield


@pytest.fixture(autouse=True)
def no_disk_waits(monkeypatch):
    monkeypatch.setattr(os, "fsync", warm_workers.skip_sync)


@pytest.fixture(autouse=True)
def workers(request, monkeypatch):
    """Warm workers, which earlier tests may have used. See the markers `new_workers` and `cold_workers`."""
    is_warm = warm_workers.AVAILABLE and not request.node.get_closest_marker("cold_workers")
    if is_warm:
        monkeypatch.setattr(launch, "spawn", warm_workers.WarmChild)
    # A worker keeps the keyring that it has found, and may still be talking to a server.
    leaves_traces = {"server", "test_keyring"} & {*request.fixturenames}
    shares = is_warm and not leaves_traces and not request.node.get_closest_marker("new_workers")
    with closing(Lender(monkeypatch)) if shares else nullcontext():
        yield


@pytest.fixture
def short_limit(monkeypatch):
    """A time limit that a runaway soon reaches. It counts processor time, so a busy machine doesn't."""
    monkeypatch.setattr(limits, "RENDER_SECONDS", 1.0)


@pytest.fixture
def make_folder(tmp_path):
    """Write `{path: text or bytes}` into a folder, byte for byte, and return the folder."""

    def make(files, name="workspace"):
        root = tmp_path / name
        root.mkdir(exist_ok=True)
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return make


@pytest.fixture
def plugin_tree(tmp_path):
    """A writable copy of the fixture: `marketplace/`, `cache/`, two values files and `expected.json`."""
    return Path(shutil.copytree(FIXTURES / "plugin-tree", tmp_path / "plugin-tree"))


@pytest.fixture
def example(tmp_path):
    """Make a writable copy of a bundled example."""
    return lambda name="office-agent": Path(shutil.copytree(EXAMPLES / name, tmp_path / name))


@pytest.fixture(scope="session")
def corpus():
    """Real prompt folders from other projects. They are read in place: copy one before writing to it."""
    if not os.environ.get("WORKBENCH_CORPUS"):
        pytest.skip("WORKBENCH_CORPUS doesn't name a folder of real prompts")
    return Path(os.environ["WORKBENCH_CORPUS"])


@pytest.fixture
def cli(capfd):
    """Run the command line, and return its exit status, standard output and standard error."""
    from workbench.cli.main import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    return run
