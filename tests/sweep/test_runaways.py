"""Every sweep goes on after a template has killed the worker."""

import pytest

from workbench import Workspace, jobs
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection
from workbench.worker.client import Worker
from workbench.worker.progress import Delivered, JobProgress

pytestmark = [pytest.mark.usefixtures("short_limit"), pytest.mark.new_workers]

LOOP = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
FILES = {
    "workbench.yaml": "entry: main.j2\nmodes: {m: [calm, slow, rare]}\n"
    "collections: {skills: {files: skills/*/SKILL.md}}",
    "main.j2": "Keep the log.{% for s in skills %} {{ s.name }}{% endfor %}"
    "{% if m == 'slow' %}{% include 'slow.j2' %}{% endif %}{% if m != 'calm' %}{% include 'rare.j2' %}{% endif %}",
    "slow.j2": LOOP,
    "rare.j2": " Sign it.",
}


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.kill()


def test_a_diff_compares_the_other_combinations(make_folder):
    old = make_folder({**FILES, "rare.j2": " Date it."}, "old")
    with Workspace(make_folder(FILES)) as workspace:
        found = workspace.diff(str(old))
    assert [(each.modes["m"], each.changed) for each in found] == [("calm", False), ("slow", False), ("rare", True)]
    assert [side.error.file for side in (found[1].render.old, found[1].render.new)] == ["slow.j2"] * 2


def test_why_finds_a_way_past_a_runaway(make_folder):
    with Workspace(make_folder(FILES)) as workspace:
        assert workspace.explain("rare.j2").way.label == 'm = "rare"'


def test_an_extraction_is_checked_in_the_other_combinations(make_folder, worker):
    plan = worker.run(jobs.plan_extraction, DiskTree(make_folder(FILES)), Selection(), "main.j2", 0, 13, "intro.j2")
    assert (plan.text, len(worker.overruns)) == ("Keep the log.\n", 1)


def test_a_plugin_is_previewed_in_the_other_combinations(make_folder, worker):
    tree = DiskTree(make_folder(FILES))
    skill = make_folder({"SKILL.md": "---\nname: tides\ndescription: Tide tables.\n---\nRead them.\n"}, "tides")
    offer = worker.run(jobs.examine_package, tree, Selection(), skill)
    *_, result = worker.stream(jobs.preview_package, tree, Selection(), offer.package, offer.placements[0])
    assert (result.changed, result.tried) == (2, 3)


def test_a_mended_runaway_is_rendered_again(make_folder):
    folder = make_folder(FILES)
    with Workspace(folder) as workspace:
        assert [bool(cell.error) for _, cell in workspace.matrix()] == [False, True, False]
        (folder / "slow.j2").write_text("Mended.")
        assert [bool(cell.error) for _, cell in workspace.matrix()] == [False] * 3


def test_a_resumed_stream_repeats_no_item_whatever_progress_it_reports():
    delivered, tick = Delivered(), JobProgress(1, 2)
    assert list(delivered.rest_of([tick, tick, "a", tick])) == [tick, tick, "a", tick]
    assert list(delivered.rest_of(["a", "b"])) == ["b"]
