import hashlib
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.matrix.sweeping import swept
from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree, OverlayTree
from workbench.matrix.arrangement import Grid, Setup
from workbench.matrix.batches import MatrixPass
from workbench.matrix.cells import render_cells
from workbench.matrix.presence import DEFERRED, IN, OUT, UNKNOWN, presence
from workbench.matrix.table import reach_of
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep import render_cache

PLAN_LOOP = "interactionmode/plan/fragments/agent-loop.md"


@pytest.fixture(autouse=True)
def own_store(monkeypatch):
    monkeypatch.setattr(render_cache, "STORE", render_cache.Store())


@pytest.fixture
def plain(plugin_tree):
    values = json.loads((plugin_tree / "vars-plain.json").read_text())
    return DiskTree(plugin_tree / "marketplace"), Selection(values=values)


def edited(tree, path, more):
    return OverlayTree(tree, {path: tree.text(path) + more})


def test_the_fixture_has_12_cells_with_9_texts(plain):
    matrix = swept(*plain).matrix()
    assert matrix.summary() == "12 combinations · 9 distinct system prompts"
    plan, craft = matrix.cells[1:3]
    assert plan.sha256 == craft.sha256
    assert plan.tools != craft.tools
    assert matrix.twins_of(1) == []


def test_the_table_shows_the_commented_slot_the_unused_fragment_and_deferred_tools(plain):
    matrix = swept(*plain, detailed=True).matrix()
    rows = {row.label: row for row in presence(matrix, discover(*plain))}
    assert rows["plan/agent-loop.md"].marks == bytes([OUT, IN, OUT, OUT] * 3)
    assert rows["tool: TeamCreate"].marks == bytes([OUT, OUT, OUT, DEFERRED] * 3)
    assert rows["craft/old-tool-use.md"].note == "never used"
    assert rows["slot: PluginAgentPrompt"].note == "in none of these"
    assert rows["tool: ImageGen"].differs
    assert not rows["tool: Read"].differs


def test_the_example_has_12_different_prompts_without_problems(example):
    matrix = swept(DiskTree(example()), detailed=True).matrix()
    assert (len(matrix.cells), matrix.distinct) == (12, 12)
    assert [cell.problems for cell in matrix.cells] == [()] * 12


def test_an_edit_to_a_plan_fragment_changes_and_renders_only_3_of_12(plain):
    tree, selection = plain
    saved = swept(tree, selection)
    before = render_cache.STORE.rendered
    after = swept(edited(tree, PLAN_LOOP, "Wait for a yes."), selection, earlier=saved)
    reach = reach_of(saved.cells, after.cells)
    assert render_cache.STORE.rendered - before == 3
    gain = after.cells[1].tokens - saved.cells[1].tokens
    assert reach.changed == dict.fromkeys([1, 5, 9], gain)


def test_saving_an_edit_renders_nothing_again(plain):
    tree, selection = plain
    unsaved = edited(tree, PLAN_LOOP, "Wait.")
    swept(unsaved, selection)
    (tree.root / PLAN_LOOP).write_bytes(unsaved.read_bytes(PLAN_LOOP))
    before = render_cache.STORE.rendered
    swept(DiskTree(tree.root), selection)
    assert render_cache.STORE.rendered == before


def test_cells_that_the_caller_holds_are_not_sent_again(plain):
    tree, selection = plain
    first = swept(tree, selection)
    second, sent = MatrixPass(edited(tree, PLAN_LOOP, "Wait."), selection, first.axes, earlier=first), []
    while not second.finished:
        second.take(batch := render_cells(second.order()))
        sent += [n for n, cell in batch.cells.items() if not isinstance(cell, bytes)]
    assert sent == [1, 5, 9]


def test_a_change_of_tools_alone_is_in_the_reach(plain):
    tree, selection = plain
    path = "interactionmode/craft/fragments/interaction.md"
    after = swept(OverlayTree(tree, {path: tree.text(path).replace("Bash", "Shell")}), selection)
    assert reach_of(swept(tree, selection).cells, after.cells).changed == {2: -1, 6: -1, 10: -1}


def test_a_broken_fragment_fails_its_own_cells_and_no_others(plain):
    tree, selection = plain
    after = swept(edited(tree, PLAN_LOOP, "{% if"), selection, detailed=True)
    assert [index for index, cell in enumerate(after.cells) if cell.error] == [1, 5, 9]
    assert after.cells[1].error.file == PLAN_LOOP
    assert reach_of(swept(tree, selection).cells, after.cells).changed == dict.fromkeys([1, 5, 9])
    assert {row.marks[1] for row in presence(after.matrix(), discover(*plain))} == {UNKNOWN}


def test_of_unsaved_edits_only_the_latest_assembly_is_held():
    store, saved = render_cache.STORE, MemoryTree({"main.j2": b"one"})

    def held_after(text):
        tree = saved if text == "one" else OverlayTree(saved, {"main.j2": text})
        assert render_cache.render_of(tree, Selection()).assembly.text == text
        return store.held_bytes

    each = held_after("one")
    assert [held_after(text) for text in ("two", "six", "one")] == [2 * each] * 3
    assert store.rendered == 3
    held_after("two")
    assert store.rendered == 4


def test_assemblies_are_dropped_when_room_runs_out_but_cells_are_kept(monkeypatch):
    store = render_cache.Store(assembly_bytes=100_000)
    monkeypatch.setattr(render_cache, "STORE", store)
    values = ", ".join(f"v{n}" for n in range(10))
    manifest = f"modes: {{a: [{values}], b: [{values}], c: [{values}]}}"
    tree = MemoryTree({"main.j2": b"{{ a }} {{ b }} {{ c }}", "workbench.yaml": manifest.encode()})
    assert swept(tree).matrix().distinct == 1000
    assert 0 < store.held_bytes <= 100_000
    assert swept(tree).finished
    assert store.rendered == 1000
    assert render_cache.render_of(tree, Selection(values={"a": "v0", "b": "v0", "c": "v1"})).assembly.text == "v0 v0 v1"


def test_every_arrangement_of_the_grid_holds_each_cell_once(example):
    project = discover(DiskTree(example()), Selection())
    setup = Setup().toggled("IsWindows").toggled("scenario").pinned("scenario", "first visit").toggled("gone")
    axes = setup.axes(project)
    shapes = []
    for arranged in (setup, setup.moved(axes, "IsWindows"), setup.moved(axes, "workMode"), setup.swapped(axes)):
        grid = Grid.of(axes, arranged.columns)
        shapes.append((grid.rows, grid.columns))
        assert [grid.index(*grid.position(index)) for index in range(24)] == list(range(24))
    assert shapes == [(6, 4), (3, 8), (24, 1), (4, 6)]


FILES = {
    "workbench.yaml": "entry: main.j2\nmodes: {m: [a, b, c], n: [x, y]}\nslots: {note: {file: note.md}}",
    "main.j2": '{% include "parts/" ~ m ~ ".j2" %}{% if n == "y" %}{% include "extra.j2" ignore missing %}{% endif %}',
    "parts/a.j2": 'A {% include "shared.j2" %}',
    "parts/b.j2": "B {{ note }}",
    "parts/c.j2": '{% from "macros.j2" import say %}{{ say(n) }}',
    "shared.j2": "shared",
    "macros.j2": "{% macro say(word) %}<{{ word }}>{% endmacro %}",
    "note.md": "noted",
}
TEXTS = [None, "", "潮汐", "{% if", "{{ fresh }}", '{% include "shared.j2" %}', '{% if n == "x" %}only x{% endif %}']
MANIFESTS = [FILES["workbench.yaml"].replace(*change) for change in (("y]", "y, z]"), ("file: note.md", "default: hi"))]
EDIT = st.one_of(
    st.tuples(st.sampled_from([*list(FILES)[1:], "extra.j2"]), st.sampled_from(TEXTS)),
    st.sampled_from([*FILES.items(), *(("workbench.yaml", text) for text in MANIFESTS)]),
)


@settings(max_examples=40)
@given(st.lists(st.tuples(EDIT, st.booleans()), min_size=1, max_size=6))
def test_the_incremental_matrix_equals_a_fresh_one(steps):
    render_cache.STORE = kept = render_cache.Store()
    tree = MemoryTree({path: text.encode() for path, text in FILES.items()})
    sweep = swept(tree, detailed=True)
    for (path, text), save in steps:
        tree = OverlayTree(tree, {path: text})
        if save:
            tree = MemoryTree({path: tree.read_bytes(path) for path in tree.paths()})
        render_cache.STORE = kept
        sweep = swept(tree, detailed=True, earlier=sweep)
        render_cache.STORE = render_cache.Store()
        fresh = swept(tree, detailed=True)
        assert [replace(cell, stamp=b"") for cell in sweep.cells] == [replace(cell, stamp=b"") for cell in fresh.cells]
        for index, cell in enumerate(sweep.cells):
            assembly = assemble(tree, sweep.matrix().combination(index).selection)
            assert cell.error == assembly.error
            assert cell.error or cell.sha256 == hashlib.sha256(assembly.text.encode()).hexdigest()
