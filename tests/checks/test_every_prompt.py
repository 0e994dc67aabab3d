"""Checks and golden files in a folder of several prompts."""

import json

import pytest

from tests.checks.checking import found, report
from workbench.checks.run import checking
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree
from workbench.model.selection import Selection
from workbench.sweep.render_cache import STORE

REVIEW = "You review code. {% if depth == 'deep' %}Read all.{% elif depth == 'quick' %}Skim. Be kind.{% endif %}"
PROMPTS = {"system.j2": "You help. Be kind.", "review.j2": REVIEW, "agents/plan.j2": "You plan {{ task }}."}
NEEDY = "You greet {{ user.name }}."
HOPELESS = "You count to {{ (limit.top | int) // 0 }}."


@pytest.fixture
def folder_with(make_folder):
    return lambda manifest="", **more: make_folder({**PROMPTS, "workbench.yaml": f"format: 1\n{manifest}", **more})


def failing(folder, **selection):
    result = report(folder, **selection)
    return sorted(case.title for p in result.problems if p.finding.rule == "check" for case in result.cases_of(p))


def golden_files(folder):
    return sorted(path.name for path in (folder / "golden").iterdir())


def test_a_check_without_an_entry_holds_for_every_prompt_in_its_own_modes(folder_with):
    assert failing(folder_with("checks: [{name: kind, contains: Be kind}]")) == ["agents/plan.j2", "review.j2 · deep"]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("system.j2", []),
        ("./review.j2", ["review.j2 · deep"]),
        ("'agents/*'", ["agents/plan.j2"]),
        ("[system.j2, '**/plan.j2']", ["agents/plan.j2"]),
    ],
)
def test_a_check_holds_for_the_prompts_that_it_names(folder_with, entry, expected):
    assert failing(folder_with(f"checks: [{{name: kind, entry: {entry}, contains: Be kind}}]")) == expected


def test_a_check_that_names_no_prompt_fails_at_its_entry(folder_with):
    (finding,) = found(folder_with("checks:\n  - name: kind\n    entry: reveiw.j2\n    contains: kind"))
    assert (finding.rule, finding.line, finding.remedy) == ("check", 4, "Did you mean review.j2?")


def test_a_fragment_gets_the_checks_that_name_it_and_no_others(make_folder):
    manifest = "checks: [{name: all, contains: You}, {name: part, entry: parts/tone.j2, contains: warm}]"
    files = {"system.j2": "You help. {% include 'parts/tone.j2' %}", "parts/tone.j2": "Be dry."}
    (finding,) = found(make_folder({**files, "workbench.yaml": manifest}), "check")
    assert "“part”" in finding.message


def test_a_condition_on_one_prompts_values_does_not_fail_the_others(folder_with):
    manifest = "slots: {}\nchecks: [{name: tier, when: \"user.tier == 'pro'\", contains: pro}]"
    folder = folder_with(manifest, **{"system.j2": "You help a {{ user.tier }} user."})
    assert failing(folder, values={}) == []


def test_a_prompt_that_needs_values_is_checked_with_samples_and_named(cli, folder_with):
    folder = folder_with(**{"greet.j2": NEEDY})
    status, out, _ = cli("check", folder, "--fail-on", "hint")
    assert (status, out) == (
        0,
        "Checked with sample values: greet.j2\nNo problems · 4 prompts, 5 combinations checked\n",
    )
    assert failing(folder_with("checks: [{name: a, lacks: greet}]", **{"greet.j2": NEEDY})) == ["greet.j2"]


def test_a_prompt_that_samples_cannot_render_is_named_and_fails_nothing(cli, folder_with):
    folder = folder_with(**{"count.j2": HOPELESS})
    status, out, _ = cli("check", folder, "--fail-on", "hint")
    assert status == 0
    assert out.startswith("count.j2 wasn't checked: count.j2:1 ")
    assert out.endswith("No problems · 3 of 4 prompts, 4 combinations checked\n")
    assert [each["entry"] for each in json.loads(cli("check", folder, "--format", "json")[1])["left_out"]] == [
        "count.j2"
    ]


def test_a_prompt_that_a_check_names_must_render(folder_with):
    folder = folder_with("checks: [{name: a, entry: count.j2, contains: You}]", **{"count.j2": HOPELESS})
    assert [(finding.rule, finding.file) for finding in found(folder)] == [("render", "count.j2")]


def test_a_prompt_that_has_a_golden_file_must_render(cli, folder_with):
    folder = folder_with(**{"count.j2": "You count to {{ limit.top }}."})
    assert cli("check", folder, "--update")[0] == 0
    (folder / "count.j2").write_text(HOPELESS)
    assert cli("check", folder, "--update")[0] == 1
    assert "entry=count.j2.golden" in golden_files(folder)


def test_an_error_that_no_value_causes_counts_in_any_prompt(folder_with):
    folder = folder_with(**{"count.j2": "You count to {{ 1 // 0 }}."})
    assert [(finding.rule, finding.file) for finding in found(folder)] == [("render", "count.j2")]


def test_an_axis_varies_the_prompts_that_have_it(cli, folder_with):
    folder = folder_with(**{"agents/plan.j2": "You plan.{% if hurry %} Fast.{% endif %}"})
    assert json.loads(cli("check", folder, "--axis", "hurry", "--format", "json")[1])["checked"] == 5


def test_every_prompt_has_golden_files(cli, folder_with):
    folder = folder_with()
    assert cli("check", folder, "--update")[0] == 0
    default, plan, deep, quick = golden_files(folder)
    assert (default, deep) == ("default.golden", "entry=review.j2,depth=deep.golden")
    assert plan.startswith("entry=agents-plan.j2-")
    (folder / "review.j2").write_text(REVIEW.replace("Skim", "Skip"))
    assert [finding.file for finding in found(folder, "golden")] == [f"golden/{quick}"]


def test_golden_files_stay_with_their_prompt_when_another_ranks_first(cli, make_folder):
    folder = make_folder({"review.j2": REVIEW})
    cli("check", folder, "--update")
    make_folder({"system.j2": "You help."})
    assert [finding.file for finding in found(folder, "golden")] == ["golden/entry=system.j2.golden"]
    cli("check", folder, "--update")
    make_folder({"review.j2": REVIEW.replace("You review code.", "All new.")})
    cli("check", folder, "--update")
    assert golden_files(folder) == ["depth=deep.golden", "depth=quick.golden", "entry=system.j2.golden"]


def test_an_update_names_what_it_removes_and_leaves_other_tools_files(cli, folder_with):
    folder = folder_with(**{"golden/parser.golden": "tree"})
    assert cli("check", folder)[0] == 0
    cli("check", folder, "--update")
    (folder / "review.j2").unlink()
    status, _, said = cli("check", folder, "--update")
    removed = [f"Removed golden/entry=review.j2,depth={depth}.golden." for depth in ("deep", "quick")]
    assert (status, said.splitlines()) == (0, [*removed, "2 golden files changed."])
    assert (folder / "golden/parser.golden").read_text() == "tree"


def test_the_golden_file_of_a_fragment_survives_an_update_of_the_prompts(cli, make_folder):
    folder = make_folder({"system.j2": "You help. {% include 'tone.j2' %}", "tone.j2": "Be dry."})
    cli("check", folder, "--update", "--entry", "tone.j2")
    assert cli("check", folder, "--update")[0] == 0
    assert golden_files(folder) == ["default.golden", "entry=tone.j2.golden"]


def test_a_golden_file_holds_no_private_file(cli, make_folder):
    folder = make_folder({"system.j2": "You use {% include 'api_key.txt' %}.", "api_key.txt": "hunter2"})
    assert cli("check", folder, "--update")[0] == 0
    assert (folder / "golden/default.golden").read_text() == "You use ‹private: api_key.txt›."


def test_findings_in_a_file_that_no_prompt_reads_are_folded(cli, folder_with):
    folder = folder_with("prompts: [system.j2]", **{"draft.j2": "You {{ a }} {% if %}"})
    status, out, _ = cli("check", folder, "--fail-on", "hint")
    assert (status, out.splitlines()[0]) == (
        0,
        "Not counted: 1 finding in files that no prompt reads. --all lists them.",
    )
    assert "draft.j2:1: warning" in cli("check", folder, "--all")[1]
    data = json.loads(cli("check", folder, "--format", "json")[1])
    assert (data["findings"], [each["rule"] for each in data["folded"]]) == ([], ["syntax"])


def test_a_slow_pattern_is_named_and_the_other_checks_go_on(cli, folder_with, short_limit):
    manifest = "checks:\n  - name: slow\n    matches: '(a+)+$'\n  - {name: kind, entry: review.j2, contains: kind}"
    out = cli("check", folder_with(manifest, **{"system.j2": "You " + "a" * 60 + "!"}), "--format", "json")[1]
    slow, kind = json.loads(out)["findings"]
    assert (slow["rule"], slow["line"], kind["rule"]) == ("limit", 4, "check")
    assert "“slow”" in slow["message"]


def test_a_limit_on_the_request_counts_its_tools(make_folder):
    manifest = "tools: [{name: moor, description: Moors a boat.}]\nchecks: [{name: a, in: request, max_tokens: 9}]"
    assert len(found(make_folder({"system.j2": "You help.", "workbench.yaml": manifest}), "check")) == 1


@pytest.mark.parametrize("files", [{"notes.csv": "1"}, {"system.j2": "{{ a }}" * 2, "workbench.yaml": "- no"}])
def test_every_sarif_result_has_a_location(cli, make_folder, files):
    results = json.loads(cli("check", make_folder(files), "--format", "sarif")[1])["runs"][0]["results"]
    assert results
    assert all(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results)


def test_after_an_edit_a_live_run_of_80_prompts_renders_only_the_edited_one(make_folder):
    text = "You are agent %d. {%% if terse %%}Be brief.{%% endif %%}"
    disk = DiskTree(make_folder({f"agent{n}.j2": text % n for n in range(80)}))

    def renders(tree):
        before = STORE.rendered
        assert len(list(checking(tree, Selection(), live=True))[-1].prompts) == 80
        return STORE.rendered - before

    first = renders(disk)
    assert renders(OverlayTree(disk, {"agent7.j2": "Hello. " + text % 7})) == first // 80


def test_a_scenario_of_a_prompt_that_a_mode_picks_pins_that_mode(example):
    folder = example()
    manifest = (folder / "workbench.yaml").read_text(encoding="utf-8")
    own = "scenarios:\n  coding: {entry: welcomemode/code/agents/code.md}\n"
    (folder / "workbench.yaml").write_text(manifest.replace("\nscenarios:\n", f"\n{own}"), encoding="utf-8")
    cases = [case for case in report(folder).cases if case.scenario == "coding"]
    assert [case.modes["welcomeMode"] for case in cases] == ["code"] * 4


def test_a_pinned_mode_of_a_further_prompt_keeps_its_other_golden_files(cli, folder_with):
    folder = folder_with()
    cli("check", folder, "--update")
    assert cli("check", folder, "--update", "--set", "depth=deep")[::2] == (0, "0 golden files changed.\n")
