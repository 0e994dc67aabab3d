"""Totals, cells and twins count every message and the loaded tools."""

import csv
import io

import pytest

from tests.matrix.sweeping import swept
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree
from workbench.matrix.matrix_formats import matrix_csv, matrix_json
from workbench.matrix.table import reach_of
from workbench.model.token_counts import count_assembly
from workbench.tokens import count
from workbench.workspace import Workspace

EXPERT = "You know the tides of every port."
TOOL = '[{"name": "tide", "description": "Look up a tide.", "input_schema": {"type": "object", "properties": {}}}]'
FOLDER = {
    "system.md": "Be brief.",
    "expert.md": EXPERT,
    "workbench.yaml": """
modes: {m: [bare, plain, expert, armed]}
layers:
  - {file: system.md}
  - {file: expert.md, place: first_message, when: "m == 'expert'"}
tools:
  - {name: tide, description: Look up a tide., when: "m == 'armed'"}
""",
}
SYSTEM = 3
REQUESTS = [SYSTEM, SYSTEM, SYSTEM + 8, SYSTEM + 33]


@pytest.fixture
def folder(make_folder):
    return make_folder(FOLDER)


def test_the_expected_counts_are_those_of_the_texts():
    assert [0, 0, count(EXPERT), count(TOOL)] == [tokens - count("Be brief.") for tokens in REQUESTS]


@pytest.mark.parametrize("detailed", [False, True])
def test_a_cell_counts_the_whole_request(folder, detailed):
    matrix = swept(DiskTree(folder), detailed=detailed).matrix()
    assert [(cell.tokens, cell.request_tokens) for cell in matrix.cells] == [(SYSTEM, n) for n in REQUESTS]


def test_cells_are_twins_only_if_their_whole_requests_are_the_same(folder):
    matrix = swept(DiskTree(folder)).matrix()
    assert [matrix.twins_of(index) for index in range(4)] == [[1], [0], [], []]
    assert matrix.summary() == "4 combinations · 3 distinct requests · 1 distinct system prompt"


def test_an_edit_to_a_first_message_has_its_tokens(folder):
    tree = DiskTree(folder)
    edited = OverlayTree(tree, {"expert.md": EXPERT + " Say so."})
    assert reach_of(swept(tree).cells, swept(edited).cells).changed == {2: 3}


def test_exports_add_the_request_and_keep_the_meaning_of_their_other_keys(folder):
    with Workspace(folder) as workspace:
        matrix, _ = workspace.matrix_table(coverage=False)
    data, rows = matrix_json(matrix, None), list(csv.DictReader(io.StringIO(matrix_csv(matrix))))
    assert (data["distinct"], data["distinct_requests"]) == (1, 3)
    for listed in (data["combinations"], rows):
        assert [(int(row["tokens"]), int(row["request_tokens"])) for row in listed] == [(SYSTEM, n) for n in REQUESTS]
        assert [len({row[key] for row in listed}) for key in ("sha256", "request_sha256")] == [1, 3]


def test_a_render_has_the_tokens_of_its_text_and_of_its_request(folder):
    with Workspace(folder) as workspace:
        assembly = workspace.render({"m": "armed", "message": "Hello"})
    assert (assembly.tokens, assembly.request_tokens) == (SYSTEM, REQUESTS[3] + 1)
    assert count_assembly(assembly).breakdown() == ["System prompt: 3", "Other messages: 1", "Loaded tools: 33"]


def test_the_page_shows_every_message_but_no_private_file(make_folder):
    files = {**FOLDER, "api_key.txt": "hunter2", "key.j2": "Key: {% include 'api_key.txt' %}"}
    files["workbench.yaml"] = files["workbench.yaml"].replace("{file: system.md}", "{template: key.j2}")
    with Workspace(make_folder(files)) as workspace:
        page = workspace.matrix_html(*workspace.matrix_table(detailed=True))
    assert EXPERT in page
    assert "Key: ‹private: api_key.txt›" in page
    assert "hunter2" not in page
