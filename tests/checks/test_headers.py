"""Headers that a strict host doesn't read as their author meant."""

import random

import pytest
import yaml

from tests.checks.checking import found
from workbench.checks.header_faults import header_faults
from workbench.files.headers import header_fields
from workbench.findings import apply_edits

FIELDS = "name: tides\ndescription: 查潮汐\n"
BODY = "\n# Tides\n\nRead the table.\n"
GOOD = f"---\n{FIELDS}---\n{BODY}"
SKILL = "skills/tides/SKILL.md"


@pytest.mark.parametrize(
    ("text", "cause", "mended"),
    [
        (f"---\n{FIELDS}{BODY}", "no closing ---", GOOD),
        (f"---\n{FIELDS}{BODY}\n---\n\nMore.\n", "no closing ---", GOOD + "\n---\n\nMore.\n"),
        (f"---\n{FIELDS}\nRead: it.\nNow.\n\n---\n", "no closing ---", f"---\n{FIELDS}---\n\nRead: it.\nNow.\n\n---\n"),
        (f"---\n{FIELDS}Read the table.\n", "no closing ---", None),
        (f"{FIELDS}---\n{BODY}", "no opening ---", GOOD),
        (f"<!-- built by make -->\n{GOOD}", "must come first", f"---\n{FIELDS}---\n<!-- built by make -->\n{BODY}"),
        (f"<!--\n a\n\n b\n c\n-->\n\n{GOOD}", "must come first", f"---\n{FIELDS}---\n<!--\n a\n\n b\n c\n-->\n{BODY}"),
        (f"# 潮汐\n\n{GOOD}", "must come first", f"---\n{FIELDS}---\n# 潮汐\n{BODY}"),
        (f"\n\n{GOOD}", "must come first", GOOD),
        (f" {GOOD}", "must come first", GOOD),
        (f"```markdown\n{GOOD}```\n", "code fence", GOOD),
        (f"```yaml\n---\n{FIELDS}---\n```\n{BODY}", "code fence", GOOD),
        (f"----\n{FIELDS}-----\n{BODY}", "three hyphens", GOOD),
        (f"———\n{FIELDS}———\n{BODY}", "three hyphens", GOOD),
        (f"---\n{FIELDS}--\n{BODY}", "three hyphens", GOOD),
        (f"---\n{FIELDS}...\n{BODY}", "three hyphens", GOOD),
        (f"---\n{FIELDS}  ---\n{BODY}", "three hyphens", GOOD),
        (f"--- {FIELDS}---\n{BODY}", "three hyphens", GOOD),
        (f"---\n{FIELDS.rstrip()}---\n{BODY}", "three hyphens", GOOD),
        (f"---\n{FIELDS}---# Tides\n", "three hyphens", f"---\n{FIELDS}---\n# Tides\n"),
        (f"{GOOD.removesuffix(BODY)}\n<!-- made -->\n{GOOD}", "second header", None),
        (GOOD.replace(": ", "："), "name as a key", GOOD),
        (GOOD.replace(": ", ":"), "name as a key", GOOD),
        (GOOD.replace("tion: ", "tion："), "description as a key", GOOD),
        (GOOD.replace("name: ", "name:\xa0"), "name as a key", GOOD),
        (GOOD.replace("name: ", "name:\t"), "PyYAML", None),
        (GOOD.replace("name: tides", "name: tides\nname: tides"), "set twice", None),
        (GOOD.replace("查潮汐", "[TODO: fill in]"), "as text", GOOD.replace("查潮汐", '"[TODO: fill in]"')),
        (GOOD.replace("查潮汐", "&more tides"), "reads description as tides", GOOD.replace("查潮汐", '"&more tides"')),
        (GOOD.replace("查潮汐", '"Say "hi" first"'), "quotes", GOOD.replace("查潮汐", '"Say \\"hi\\" first"')),
        (GOOD.replace("汐\n", "汐\nversion: 1.10\n"), "as 1.1,", GOOD.replace("汐\n", '汐\nversion: "1.10"\n')),
        (GOOD.replace("汐\n", "汐\nlang: no\n"), "as False", GOOD.replace("汐\n", '汐\nlang: "no"\n')),
        (GOOD.replace("汐\n", "汐\ntags: [sea, moon\n"), "reject", None),
        (GOOD.replace("汐\n", "汐\nmetadata:\n  note: a: b\n"), "reject", None),
        (GOOD.replace("汐\n", "汐\n tools: Read\n"), "reject", None),
        (GOOD.replace("汐\n", "汐\npaths:\n  - *.md\n"), "quotes", GOOD.replace("汐\n", '汐\npaths:\n  - "*.md"\n')),
    ],
)
def test_a_header_that_a_host_misreads_is_one_finding_with_its_cause(make_folder, text, cause, mended):
    (finding,) = found(make_folder({SKILL: text}))
    assert (finding.rule, finding.severity) == ("header-invalid", "warning")
    assert cause in finding.message
    assert (finding.fix and apply_edits(text, finding.fix.edits)) == mended


def test_a_list_above_some_fields_is_no_header():
    assert list(header_faults("agents/a.md", f"- Greet the user.\n{FIELDS}---\n{BODY}")) == []


def test_a_misspelt_key_is_named():
    (finding,) = header_faults("agents/a.md", "---\nname: a\ndiscription: b\n---\n")
    assert (finding.line, finding.message) == (3, "Hosts look for description, and pass over discription.")


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("description: One\n  and #2 too", "One and #2 too"),
        ("description: #1 in tides", "#1 in tides"),
        ("description:\n  en: Closes #12", {"en": "Closes #12"}),
        ("description:\n  - Closes #12", ["Closes #12"]),
    ],
)
def test_a_cut_is_found_at_any_depth(written, value):
    text = f"---\n{written}\n---\n"
    (finding,) = header_faults("a.md", text)
    assert finding.rule == "header-cut"
    assert yaml.safe_load(apply_edits(text, finding.fix.edits).split("---")[1]) == {"description": value}


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        GOOD.replace("---\n", "--- \n"),
        GOOD + "\n---\n\nname: an example\n---\n",
        "---\nname: a\nargument-hint: [port]\nversion: 1.0\ntitle: {en: A, zh: 甲}\nmaxTurns: 5 #few\n---\n",
        "---\n\nSome prose: it stands between two rules.\nAnd goes on.\n\n---\n",
        "---\n注意：不要猜测。\n---\n",
        "Title\n---\nNote: this is a heading.\n",
        "# Skills\n\nStart with:\n\n```yaml\n---\nname: a\n---\n```\n",
        "name: the user's name\n\nGreet them.\n",
    ],
)
def test_sound_headers_and_prose_raise_nothing(text):
    assert list(header_faults("a.md", text)) == []


def test_a_header_that_runs_into_the_body_takes_none_of_it():
    assert header_fields(f"---\n{FIELDS}{BODY}\n---\nMore.\n") == {}


def test_no_fix_of_a_mangled_header_loses_a_character_or_leaves_its_finding():
    rng, fixed = random.Random(5), 0
    pieces = ["---\n", "\n", "<!-- c -->\n", " ", "：", ": ", " #x", '"', "[", "-", "\t", "```\n", "*", "潮", "  "]
    for _ in range(1500):
        text = GOOD.replace("汐\n", "汐\ntools:\n  - Read\n")
        for _ in range(rng.randint(1, 3)):
            at = rng.choice([0, rng.randrange(46)])
            text = text[:at] + rng.choice([*pieces, ""]) + text[at + rng.choice([0, 0, 1, 4]) :]
        before = list(header_faults("a.md", text))
        for finding in (each for each in before if each.fix):
            after, fixed = apply_edits(text, finding.fix.edits), fixed + 1
            assert sorted(filter(str.isalnum, after.replace("\\t", ""))) == sorted(filter(str.isalnum, text)), text
            assert after.endswith(BODY[1:]), text
            assert len(list(header_faults("a.md", after))) < len(before), text
    assert fixed > 200


def test_a_form_that_a_skill_has_the_model_fill_in_has_no_header_yet(make_folder):
    form = "---\nname: {{skill-name}}\ndescription: New.\n---\nYou fill this in.\n"
    assert found(make_folder({SKILL: GOOD, "skills/tides/templates/new.md": form}), "header-invalid") == []
