"""Why, checks, the diff and restores, on prompts that lie in code."""

import re

import pytest
import yaml

from tests.checks.checking import found
from tests.history.keeping import versions_of
from tests.prompts import attempt, render, tree_of
from workbench.diff.outcome import TreeDiff
from workbench.diff.review_formats import Review, as_text
from workbench.diff.tree_diff import Side, compare_sides
from workbench.diff.whole_diff import compare_combinations
from workbench.findings import apply_edits
from workbench.history.repository import History
from workbench.model.selection import Selection
from workbench.why.answers import Question
from workbench.why.explain import explain

FILES = {
    "workbench.yaml": "format: 1\nprompts: ['agent.py#SYSTEM', 'agent.py#brief.text', 'crew.yaml#pilot.system']\n",
    "rules.py": 'import os\nRULES = "Never guess a depth.\\n"\nRETRIES = 3\n',
    "agent.py": """from rules import RULES

SYSTEM = (
    "You are the harbour pilot.\\n"
    "Answer in knots.\\n"
)


def brief(ship, storm):
    log("Starting the briefing")
    text = f"Brief the {ship}."
    if storm:
        text += "\\nWarn of the gale. " + RULES
    return send(text, retries=2)
""",
    "crew.yaml": """model: small
pilot:
  system: |
    You are the night pilot.
    {% if fog %}
    Sound the horn.
    {% endif %}
""",
}
BRIEF = "agent.py#brief.text"


def changed(old, new, files=FILES):
    assert any(old in text for text in files.values())
    return {path: text.replace(old, new) for path, text in files.items()}


def diff(after, before=FILES):
    result = TreeDiff(compare_combinations(tree_of(before), tree_of(after), Selection()))
    return result, as_text(Review.of("old", "new", result))


@pytest.mark.parametrize("old", ["knots", "Brief the", "the gale", "a depth", "night", "the horn", "{ship}"])
def test_a_diff_shows_a_change_to_any_string(old):
    result, report = diff(changed(old, "{vessel}" if "{" in old else "NEW"))
    assert any(line.startswith("+") and ("NEW" in line or "vessel" in line) for line in report.split("\n")), report
    assert not result.unrendered, report


@pytest.mark.parametrize(
    "edit",
    [
        ("retries=2", "retries=5"),
        ("Starting the briefing", "Beginning it"),
        ("import os", "import sys\n\n\ndef other():\n    return 1\n"),
        ("from rules", "import json\n\n\nfrom rules"),
        ("model: small", "model: large"),
        ('"You are the harbour pilot.\\n"\n    "Answer', '"You are the harbour pilot.\\nAnswer'),
    ],
)
def test_a_change_to_other_code_is_no_change(edit):
    assert re.fullmatch(r"0 of \d combinations? differs?\.\n", diff(changed(*edit))[1])


def test_a_sentence_that_is_no_listed_prompt_is_shown_if_its_file_is_named_for_prompts():
    before = {**FILES, "prompts.py": 'hint = "When the tide turns, wait for the slack water first."\n'}
    assert "+When the tide turns, wait for the NEW" in diff(changed("slack", "NEW", before), before)[1]


def test_one_change_is_taken_back_only_where_its_line_holds_no_other():
    before = {"a.py": 'agent = Agent(system="You are the pilot.", retries=2)\n'}

    def undo(after):
        sides = (Side(tree_of(files), Selection(entry="a.py#agent.system")) for files in (before, after))
        return compare_sides(*sides).render.messages[0].notes[0].undo

    after = changed("pilot", "cook", before)
    assert apply_edits(after["a.py"], undo(after)) == before["a.py"]
    assert not undo(changed("=2", "=3", after))


@pytest.mark.parametrize("subject", ["RULES", "rules.py:2", "agent.py:13"])
def test_why_finds_the_switch_that_brings_a_string_in(subject):
    answer = explain(tree_of(FILES), Selection(entry=BRIEF), Question(subject))
    assert not answer.included and answer.way.selection.values == {"storm": True}
    assert explain(tree_of(FILES), answer.way.selection, Question(subject)).included


def test_a_finding_stands_in_the_container_and_its_fix_is_spelled_for_it(make_folder):
    text = 'import os\nP = "You are \\"Pilot\\".\\n{{ ship }} lies at {ship}.\\n"\n'
    manifest = "format: 1\nprompts: [{path: 'a.py#P', dialect: jinja}]\n"
    (finding,) = found(make_folder({"a.py": text, "workbench.yaml": manifest}), "unfilled-slot")
    assert (finding.place, text[finding.start : finding.end]) == ("a.py:2", "{ship}")
    assert apply_edits(text, finding.fix.edits) == text.replace("at {ship}", "at {{ ship }}")


def test_the_code_round_a_prompt_is_not_checked(make_folder):
    folder = make_folder(changed("Starting the", "Starting\u200b the", changed("in knots", "in\u200b knots")))
    assert [finding.place for finding in found(folder) if "invisible" in finding.rule] == ["agent.py:5"]


def restored(make_folder, after, files=(), before=FILES):
    folder = make_folder(before)
    versions_of(folder).save("first")
    make_folder(after)
    result = versions_of(folder).restore("first", files)
    return {path: (folder / path).read_bytes().decode() for path in after}, result


def with_new_code(files):
    for edit in (("retries=2", "retries=5"), ("Starting", "Opening"), ("small", "large"), ("import os", "import re")):
        files = changed(*edit, files)
    return files


def with_new_prompts(files):
    for edit in (("knots", "miles"), ("the gale.", "{wind}."), ("a depth", "a tide"), ("horn.", "bell.\n    Twice.")):
        files = changed(*edit, files)
    return files


def test_a_restore_brings_back_the_prompts_and_leaves_the_code(make_folder):
    texts, result = restored(make_folder, with_new_prompts(with_new_code(FILES)))
    assert texts == with_new_code(FILES) and not result.left


def test_a_restore_keeps_a_files_line_ends(make_folder):
    def with_crlf(files):
        return {path: text.replace("\n", "\r\n") for path, text in files.items()}

    after = with_crlf(with_new_prompts(with_new_code(FILES)))
    assert restored(make_folder, after, before=with_crlf(FILES))[0] == with_crlf(with_new_code(FILES))


def test_one_string_can_be_restored_alone(make_folder):
    after = with_new_prompts(FILES)
    assert restored(make_folder, after, ["agent.py#SYSTEM"])[0] == changed("miles", "knots", after)


def test_a_string_that_no_longer_fits_its_code_stays_and_is_named(make_folder):
    after = changed(" + RULES", "", changed("from rules import RULES", ""))
    texts, result = restored(make_folder, after)
    assert texts == after and list(result.left) == [BRIEF]


def test_a_restore_deletes_no_code_that_is_newer_than_the_version(make_folder):
    after = {**changed("SYSTEM',", "SYSTEM', 'new.py#P',"), "new.py": 'P = "You are new."\nprint(P)\n'}
    texts, result = restored(make_folder, after)
    assert texts["new.py"] == after["new.py"] and "new.py" in result.left


def test_a_yaml_value_that_moved_deeper_gets_its_old_text_at_its_new_depth(make_folder):
    after = {**FILES, "crew.yaml": "model: small\npilot:\n      system: |\n        You are new.\n      other: 1\n"}
    pilot = yaml.safe_load(restored(make_folder, after)[0]["crew.yaml"])["pilot"]
    assert pilot == {**yaml.safe_load(FILES["crew.yaml"])["pilot"], "other": 1}


AGENT = {
    "workbench.yaml": "format: 1\nprompts: ['crew.yaml#cook.backstory']\n",
    "crew.yaml": "cook:\n  role: Cook\n  backstory: You have fed crews for years.\n  retries: 2\n",
}


def test_every_text_of_an_agent_is_compared_and_restored(make_folder):
    after = changed("Cook", "Baker", AGENT)
    assert "+Baker" in diff(after, AGENT)[1]
    assert restored(make_folder, changed(": 2", ": 3", after), before=AGENT)[0] == changed(": 2", ": 3", AGENT)


def test_why_names_the_string_that_a_line_of_another_is_no_part_of():
    answer = explain(tree_of(FILES), Selection(entry=BRIEF), Question("agent.py:4"))
    assert (answer.reason, answer.way.selection.entry) == ("It isn't part of brief.text.", "agent.py#SYSTEM")


PACKAGE = {
    "workbench.yaml": "format: 1\nprompts: ['a.py#P']\n",
    "a.py": 'from parts import RULES\nP = "Sail. " + RULES\n',
    "parts/__init__.py": "from .rules import RULES\nRETRIES = 2\n",
    "parts/rules.py": 'RULES = "Never guess."\n',
}


def test_a_module_that_hands_a_constant_on_is_kept_and_never_rolled_back(make_folder):
    after = changed("= 2", "= 3", PACKAGE)
    texts, result = restored(make_folder, changed("guess", "rush", after), before=PACKAGE)
    assert texts == after
    kept = History(make_folder({})).tree(result.before)
    assert render(kept, entry="a.py#P").text == "Sail. Never rush."


def test_a_fault_in_an_imported_constant_is_among_what_was_read():
    assembly = attempt(changed('guess."', "guess.", PACKAGE))
    assert assembly.error.place == "parts/rules.py:1" and "parts/rules.py" in assembly.reads


def test_a_golden_file_and_the_matrix_follow_a_strings_modes(cli, make_folder):
    code = 'P = "Pilot. " + ("Plan." if mode == "plan" else "Act." if mode == "act" else "Ask.")\n'
    folder = make_folder({"workbench.yaml": PACKAGE["workbench.yaml"], "a.py": code})
    assert "3 combinations" in cli("matrix", folder)[1]
    cli("check", folder, "--update")
    assert (folder / "golden/mode=plan.golden").read_text().startswith("Pilot. Plan.")
    make_folder({"a.py": "import os\n" + code})
    assert cli("check", folder)[0] == 0
    make_folder({"a.py": code.replace("Act.", "Go.")})
    assert cli("check", folder)[0] == 1


def test_a_string_that_ranks_first_is_checked_with_samples_unless_the_user_gives_values(cli, make_folder):
    code = 'import jinja2\nSYSTEM_PROMPT = "You are the pilot of {{ port }}, aboard {{ ship.name }}."\n'
    folder = make_folder({"agent.py": code})
    status, out, _ = cli("check", folder)
    assert status == 0 and "Checked with sample values: agent.py#SYSTEM_PROMPT" in out
    status, out, _ = cli("check", folder, "--set", "port=Oban")
    assert status == 1 and "ship" in out


def test_nunjucks_in_a_container_has_javascripts_values_and_true_offsets():
    code = (
        'import nunjucks from "nunjucks"\n'
        'const SYSTEM_PROMPT = "You are a pilot.\\n{% if tugs %}Tugs: {{ tugs.length }}, {{ calm }}.{% endif %} Go."\n'
        "nunjucks.renderString(SYSTEM_PROMPT, values)\n"
    )
    assembly = render({"agent.ts": code}, entry="agent.ts#SYSTEM_PROMPT", values={"tugs": [], "calm": True})
    assert assembly.text == "You are a pilot.\nTugs: 0, true. Go."
    assert assembly.spans[-1].offset == code.index(" Go.")


@pytest.mark.parametrize(
    ("line", "is_marked"), [("Sail.", False), ("Sail to ${port}.", True), ('Say \\"aye\\".', True)]
)
def test_javascripts_dedent_is_marked_where_its_packages_differ(cli, make_folder, line, is_marked):
    folder = make_folder({"agent.ts": f"const SYSTEM_PROMPT = dedent`\n  You are a pilot.\n    {line}\n`\n"})
    _, out, remarks = cli("render", folder)
    assert out.startswith("You are a pilot.\n  Sa")
    assert ("approximate" in remarks) == is_marked
