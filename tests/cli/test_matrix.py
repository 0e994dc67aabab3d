import csv
import hashlib
import io
import json
from html.parser import HTMLParser

import pytest

from workbench.files.disk import DiskTree
from workbench.matrix.whole_matrix import TokenCounter, whole_matrix
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import axes_of
from workbench.worker.client import Worker

RUNAWAY = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
AWKWARD = {
    "workbench.yaml": 'entry: main.j2\nmodes: {m: ["=1+1", "<img src=x>", 计划]}',
    "main.j2": '<rules>under <5 lines</rules> {{ m }}{% if m == "计划" %}{% include "gone.j2" %}{% endif %}',
}


def test_json_holds_the_hash_of_every_expected_prompt(cli, plugin_tree):
    status, out, _ = cli("matrix", plugin_tree / "cache", "--vars", plugin_tree / "vars-plain.json", "--format", "json")
    result, expected = json.loads(out), json.loads((plugin_tree / "expected.json").read_text(encoding="utf-8"))
    assert (status, len(result["combinations"]), result["distinct"]) == (0, 12, 9)
    for cell in result["combinations"]:
        text = expected["plain/{welcomeMode}/{workMode}".format(**cell["modes"])]["text"]
        assert (cell["sha256"], cell["error"]) == (hashlib.sha256(text.encode()).hexdigest(), None)
        assert cell["tokens"] > 0
        assert "interactionmode-{workMode}/0.2.0/fragments/agent-loop.md".format(**cell["modes"]) in cell["files"]
    assert result["coverage"]["reached"] == result["coverage"]["branches"] > 0


def test_set_pins_a_mode_and_axis_adds_a_switch(cli, example):
    status, out, _ = cli("matrix", example(), "--set", "workMode=plan", "--axis", "IsWindows")
    assert status == 0
    assert [line.split()[:3] for line in out.splitlines()[:3]] == [
        ["welcomeMode", "workMode", "IsWindows"],
        ["work", "plan", "off"],
        ["work", "plan", "on"],
    ]
    assert "6 combinations" in out


def test_a_failing_combination_sets_the_status_and_the_others_go_on(cli, make_folder):
    status, out, err = cli("matrix", make_folder(AWKWARD), "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert status == 1
    assert [(row["m"], bool(row["tokens"]), bool(row["error"])) for row in rows] == [
        ("'=1+1", True, False),
        ("<img src=x>", True, False),
        ("计划", False, True),
    ]
    assert err.startswith("main.j2:1: ")


def test_the_html_report_shows_every_character_and_loads_nothing(cli, make_folder):
    class Page(HTMLParser):
        tags, text = frozenset(), ""

        def handle_starttag(self, tag, attributes):
            self.tags |= {tag}

        def handle_data(self, data):
            self.text += data

    page = Page()
    page.feed(cli("matrix", make_folder(AWKWARD), "--format", "html")[1])
    assert "<rules>under <5 lines</rules> <img src=x>" in page.text
    assert "Can't render" in page.text
    assert not page.tags & {"img", "rules", "script", "link"}


@pytest.mark.parametrize(("option", "words"), [("--axis", "can't be an axis"), ("--scenario", "no scenario named")])
def test_an_unknown_name_is_wrong_usage(cli, example, option, words):
    status, out, err = cli("matrix", example(), option, "nope")
    assert (status, out) == (2, "")
    assert words in err


def test_too_many_combinations_are_refused_with_the_axes_to_pin(cli, make_folder):
    modes = "".join(f"  m{n}: [a, b]\n" for n in range(13))
    status, _, err = cli("matrix", make_folder({"main.j2": "{{ m0 }}", "workbench.yaml": f"modes:\n{modes}"}))
    assert status == 2
    assert "8,192 combinations" in err
    assert "--set NAME=VALUE" in err


def test_a_runaway_fails_its_own_cells_and_is_soon_left_alone(make_folder, short_limit):
    manifest = "entry: main.j2\nmodes: {n: [a, b, c, d, e], m: [fine, slow]}"
    main = '{{ n }}{% if m == "slow" %}{% include "slow.j2" %}{% endif %}'
    tree = DiskTree(make_folder({"workbench.yaml": manifest, "main.j2": main, "slow.j2": RUNAWAY}))
    worker = Worker()
    matrix, coverage = whole_matrix(worker, tree, Selection(), axes_of(discover(tree, Selection()), Selection()))
    worker.kill()
    assert [cell.error and cell.error.file for cell in matrix.cells] == [None, "slow.j2"] * 5
    assert ["Not rendered" in cell.error.message for cell in matrix.cells[1::2]] == [False] * 2 + [True] * 3
    assert (matrix.distinct, coverage) == (5, None)


def test_a_main_template_that_runs_away_in_one_mode_still_renders_in_the_others(make_folder, short_limit):
    manifest = "entry: main.j2\nmodes: {n: [a, b, c, d, e], m: [fine, slow]}"
    main = '{{ n }}{% if m == "slow" %}' + RUNAWAY + "{% endif %}"
    tree = DiskTree(make_folder({"workbench.yaml": manifest, "main.j2": main}))
    worker = Worker()
    matrix, _ = whole_matrix(worker, tree, Selection(), axes_of(discover(tree, Selection()), Selection()))
    worker.kill()
    assert [bool(cell.error) for cell in matrix.cells] == [False, True] * 5
    assert [index for index, cell in enumerate(matrix.cells) if "longer" in str(cell.error)] == [1, 3]


def test_the_quick_survey_gives_the_cells_of_the_detailed_one(example):
    tree, selection = DiskTree(example()), Selection(tokenizer="cl100k", scenario="中文 Windows 用户")
    axes, worker = axes_of(discover(tree, selection), selection), Worker()
    with TokenCounter("cl100k") as counter:
        surveys = [whole_matrix(worker, tree, selection, axes, each)[0].cells for each in (counter, None)]
    worker.kill()
    quick, detailed = ([(cell.digest, cell.tokens, cell.files, cell.tools) for cell in cells] for cells in surveys)
    assert quick == detailed
    assert len(set(quick)) == 12
