"""What the window and its worker may import before the first preview. Each module there slows every start."""

import json
import subprocess
import sys

import psutil
import pytest

from workbench import jobs
from workbench.files.disk import DiskTree
from workbench.hosts.registry import STACK_HOST_NAMES
from workbench.model.selection import Selection
from workbench.settings import Settings
from workbench.worker.client import Worker
from workbench.worker.launch import child_started_ahead

TEMPLATES = {
    "system.j2": "{% if brief %}Be brief.{% endif %}{% include 'parts/tone.md' %}",
    "parts/tone.md": "先给结论。",
}
SLOW_STANDARD_MODULES = {"asyncio", "concurrent", "http", "multiprocessing", "sqlite3", "ssl", "tomllib", "uuid", "xml"}
GROUND = {"bundled", "deferred", "errors", "findings", "i18n", "jobs", "limits", "shortening", "tokens", "worker"}
GROUND |= {"containers", "files", "model", "project", "templating"}
ENGINE_LIBRARIES = {"chardet", "frontmatter", "jinja2", "markupsafe", "yaml"}
PYDANTIC = {"annotated_types", "pydantic", "pydantic_core", "typing_extensions", "typing_inspection", "uuid"}

# The real entry point, which prints its modules once it has started a worker, and when the first render comes in.
# On a busy machine the editor stops waiting before that.
WINDOW = """
import os, sys
from workbench.cli import main
def stop(*_):
    import json
    print(json.dumps([at_spawn, list(sys.modules), list(sys.modules["linecache"].cache)]), flush=True)
    os._exit(0)
def watch(frame, event, _argument):
    if event == "call" and frame.f_code.co_qualname == "spawn":
        at_spawn.extend(sys.modules)
    elif event == "call" and frame.f_code.co_qualname in ("Model._take", "EditorPane._built"):
        stop()
at_spawn = []
sys.setprofile(watch)
main.main(sys.argv[1:])
"""


def libraries(modules):
    """All but ours, the quick ones of the standard library, and the private parts of compiled packages."""
    tops = {name.partition(".")[0] for name in modules}
    quick = {*sys.stdlib_module_names, "workbench", "cython_runtime", "sitecustomize"} - SLOW_STANDARD_MODULES
    return {name for name in tops - quick if not name.startswith("_") and not name.endswith("__mypyc")}


def packages(modules, parent="workbench"):
    return {name.removeprefix(f"{parent}.").partition(".")[0] for name in modules if name.startswith(f"{parent}.")}


@pytest.mark.parametrize("is_first_start", [True, False])
def test_the_window_starts_its_worker_first_and_imports_only_what_it_shows(make_folder, is_first_start):
    folder = make_folder(TEMPLATES)
    state = Settings.for_workspace(folder)
    state.set("editor.tabs", ["system.j2"])
    state.set("editor.current", "system.j2")
    state.save()
    arguments = [] if is_first_start else [folder]
    run = subprocess.run([sys.executable, "-c", WINDOW, *arguments], capture_output=True, timeout=60)
    at_spawn, at_preview, sources_read = json.loads(run.stdout)
    assert packages(at_spawn) == {"cli", "limits", "worker"}
    assert "dataclasses" not in at_spawn
    assert not [path for path in sources_read if path.endswith("main_window.py")]
    assert "workbench.gui.panes.preview.traced_view" in at_preview
    assert libraries(at_preview) <= {"PySide6", "shiboken6", "shibokensupport", "signature_bootstrap"}
    assert packages(at_preview) <= GROUND | {"cli", "editing", "gui", "history", "settings", "start_folder", "why"}
    assert packages(at_preview, "workbench.history") == {"drafts"}
    assert "workbench.gui.panes.editor.code_editor" not in at_preview
    assert packages(at_preview, "workbench.why") == {"answers"}
    views = {name for name in at_preview if name.startswith("workbench.gui.views.") and name.count(".") > 3}
    assert packages((name for name in views if not name.endswith(".feature")), "workbench.gui.views") == {"compose"}


@pytest.mark.cold_workers
@pytest.mark.parametrize(("manifest", "more"), [({}, set()), ({"workbench.yaml": "format: 1"}, PYDANTIC)])
def test_the_worker_imports_only_what_the_folder_needs(make_folder, manifest, more):
    worker = Worker(jobs.load_engine)
    frame = worker.run(jobs.render_frame, DiskTree(make_folder({**TEMPLATES, **manifest})), Selection(), "")
    modules = worker.run(eval, "list(__import__('sys').modules)")
    models = worker.run(eval, "__import__('chardet.models').models._load_models_data.cache_info().currsize")
    worker.kill()
    assert frame.assembly.text == "先给结论。"
    assert libraries(modules) <= ENGINE_LIBRARIES | more
    assert packages(modules) <= GROUND | {"assembly", "hosts"}
    assert packages(modules, "workbench.templating.nunjucks") == set()
    assert all(packages(modules, f"workbench.hosts.{name}") == {f"{name}_layout"} for name in STACK_HOST_NAMES)
    assert packages(modules, "workbench.hosts.workbuddy") == {"plugin_tree", "workbuddy_host"}
    assert "workbench.hosts.code_index" not in modules
    assert "workbench.templating.fields" not in modules
    assert models == 0


@pytest.mark.cold_workers
def test_the_first_worker_gets_the_process_that_was_started_ahead():
    with child_started_ahead("load_engine", "load_manifest_model"):
        first, second = Worker(), Worker()
        loaded = [libraries(each.run(eval, "list(__import__('sys').modules)")) for each in (first, second)]
    first.kill()
    second.kill()
    assert loaded[0] >= {"chardet", "jinja2", "pydantic"}
    assert loaded[1] == set()


@pytest.mark.cold_workers
def test_a_process_that_no_worker_took_is_ended():
    before = set(psutil.Process().children())
    with child_started_ahead():
        [child] = set(psutil.Process().children()) - before
    assert not child.is_running()
