import pytest

from tests.checks.checking import found, report
from workbench.checks.fixes import moved_edits, new_check, silence_for, with_check, with_silence
from workbench.errors import UsageError
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree
from workbench.findings import apply_edits

MANIFEST = """format: 1
modes: {role: [lead, aide]}
scenarios:
  storm: {values: {weather: gale}, message: Is it safe}
tools:
  - {name: moor, description: Moors a boat., when: "role == 'lead'"}
layers:
  - {id: base, template: base.j2}
  - {id: duties, file: duties.md, when: "role == 'lead'"}
  - {id: note, text: Tide is low., place: turn}
checks:
"""
FILES = {"base.j2": "You run the harbour. {{ weather }}", "duties.md": "Sign the log."}


def failures(make_folder, check, **selection):
    result = report(make_folder({**FILES, "workbench.yaml": f"{MANIFEST}  - {{name: mine, {check}}}\n"}), **selection)
    assert {(each.rule, each.place) for each in result.findings} <= {("check", "workbench.yaml:12")}
    return [case.title for problem in result.problems for case in result.cases_of(problem)]


LEAD, AIDE = ["lead", "storm · lead"], ["aide", "storm · aide"]


@pytest.mark.parametrize(
    ("check", "failing"),
    [
        ("contains: harbour", []),
        ("contains: [harbour, Sign]", AIDE),
        ("contains: Sign, when: \"role == 'lead'\"", []),
        ("lacks: Sign", LEAD),
        ("lacks: gale", ["storm · lead", "storm · aide"]),
        ("contains: gale, scenario: storm", []),
        ("matches: '^Sign.*log'", AIDE),
        ("includes: duties", AIDE),
        ("includes: duties.md", AIDE),
        ("excludes: duties", LEAD),
        ("has_tool: moor", AIDE),
        ("lacks_tool: 'mo*'", LEAD),
        ("max_tokens: 8", LEAD),
        ("lacks: Tide", []),
        ("lacks: Tide, in: request, scenario: storm", ["storm · lead", "storm · aide"]),
    ],
)
def test_a_check_fails_in_exactly_the_combinations_that_break_it(make_folder, check, failing):
    assert failures(make_folder, check) == failing


def test_a_given_mode_or_scenario_is_pinned(make_folder):
    assert failures(make_folder, "contains: Sign", values={"role": "lead"}) == []
    assert failures(make_folder, "contains: Sign", scenario="storm") == ["storm · aide"]


@pytest.mark.parametrize(
    ("check", "severity"),
    [
        ("contains: x, when: \"role == 'laed'\"", "warning"),
        ("excludes: dutise", "warning"),
        ("contains: x, scenario: strom", "error"),
        ("contains: x, when: 'role =='", "error"),
        ("matches: '('", "error"),
        ("when: 'true'", "error"),
    ],
)
def test_a_check_that_cannot_work_is_reported_at_its_line(make_folder, check, severity):
    folder = make_folder({**FILES, "workbench.yaml": f"{MANIFEST}  - {{name: mine, {check}}}\n"})
    assert [(finding.severity, finding.place) for finding in found(folder)] == [(severity, "workbench.yaml:12")]


def test_a_check_from_typed_fields_is_added_losslessly_and_runs(make_folder):
    manifest = with_check("format: 1  # ours\n", new_check("", "contains", 'no: "#1" 潮', when="true"))
    assert manifest.startswith("format: 1  # ours\n")
    assert len(found(make_folder({"workbench.yaml": manifest, "system.j2": "Go."}), "check")) == 1
    assert found(make_folder({"system.j2": 'Say no: "#1" 潮'})) == []


@pytest.mark.parametrize("typed", [("contains", " "), ("matches", "("), ("max_tokens", "many"), ("lacks", "x", "a ==")])
def test_typed_fields_that_make_no_check_are_refused(typed):
    with pytest.raises(UsageError):
        new_check("mine", *typed)


def test_a_condition_sees_derived_values_that_no_layer_uses(make_folder):
    manifest = (
        "format: 1\nmodes: {depth: [0, 1]}\nderive: {deep: depth > 0}\nchecks: [{name: a, when: deep, lacks: Go}]\n"
    )
    result = report(make_folder({"workbench.yaml": manifest, "system.j2": "Go."}))
    assert [result.extent(problem) for problem in result.problems] == ["in 1"]


UNBALANCED = {"system.j2": '<one>\n<two>\n{% include "parts/a.md" %}', "parts/a.md": "<three>"}


@pytest.mark.parametrize(
    ("silence", "left"),
    [
        ("unbalanced-section", []),
        ("{file: parts}", ["system.j2:1", "system.j2:2"]),
        ("{rule: unbalanced-section, file: '**/*.j2'}", ["parts/a.md:1"]),
        ("{file: system.j2, line: 2}", ["parts/a.md:1", "system.j2:1"]),
        ("{rule: secret, file: system.j2}", ["parts/a.md:1", "system.j2:1", "system.j2:2"]),
    ],
)
def test_silencing_by_rule_file_or_line(make_folder, silence, left):
    result = report(make_folder({**UNBALANCED, "workbench.yaml": f"format: 1\nlint: {{ignore: [{silence}]}}\n"}))
    assert ([finding.place for finding in result.findings], len(result.silenced)) == (left, 3 - len(left))


def test_a_silenced_line_stays_silent_when_it_moves(make_folder):
    folder = make_folder(UNBALANCED)
    silence = silence_for(found(folder)[-1], "line", DiskTree(folder))
    make_folder(
        {"workbench.yaml": with_silence("format: 1\n", silence), "system.j2": "Hi.\n" + UNBALANCED["system.j2"]}
    )
    assert [finding.place for finding in found(folder)] == ["parts/a.md:1", "system.j2:2"]


def test_silencing_a_secret_does_not_copy_it(make_folder):
    folder = make_folder({"system.j2": "{{ a }} sk-q7Lm2Zp9Xw4Rt6Yv1Bn8Kd3H"})
    assert silence_for(found(folder)[0], "line", DiskTree(folder)) == {"rule": "secret", "file": "system.j2", "line": 1}


def test_an_error_cannot_be_silenced(make_folder):
    folder = make_folder({"system.j2": "{% if %}", "workbench.yaml": "format: 1\nlint: {ignore: [syntax]}\n"})
    assert [finding.rule for finding in found(folder)] == ["syntax"]


def test_a_fix_follows_later_typing_or_is_refused(make_folder):
    folder = make_folder({"system.j2": "Hello.\n{# {{ persona }} #}"})
    result = report(folder)

    def edits_after(text):
        return moved_edits(result.findings[0].fix, result.texts, OverlayTree(DiskTree(folder), {"system.j2": text}))

    typed = "Hello 🌊 there.\n{# {{ persona }} #}"
    assert apply_edits(typed, edits_after(typed)) == "Hello 🌊 there.\n{{ persona }}"
    assert edits_after("Hello.\n{# {{ person }} #}") is None
