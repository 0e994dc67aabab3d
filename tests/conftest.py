import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

FIXTURES = Path(__file__).parent / "fixtures"
EXAMPLES = Path(__file__).parents[1] / "templates"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A per-user folder of the test's own, and an English interface."""
    from workbench.i18n import set_language

    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WORKBENCH_HOME", str(folder))
    monkeypatch.setenv("LANGUAGE", "en")
    set_language("en")
    return folder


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
