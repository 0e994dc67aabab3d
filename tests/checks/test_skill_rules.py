import pytest

from tests.checks.checking import found, places
from workbench.findings import apply_edits

SKILL = "skills/tides/SKILL.md"


def skill(body="Read the table.", name="tides"):
    return f"---\nname: {name}\ndescription: Reads tides.\n---\n{body}\n"


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("<<<<<<< HEAD\nRead.\n=======\n读表。\n>>>>>>> feature/zh", [5]),
        ("```sh\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n```", [6]),
        ("Read.\n>>>>>>> 3f2a1bc (Reword)", [6]),
        ("Resolve conflicts:\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```", []),
        ("Edit so:\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE", []),
        ("Read\n=======\n\nit.", []),
    ],
)
def test_conflict_markers_are_found_unless_they_are_the_subject(make_folder, body, lines):
    findings = found(make_folder({SKILL: skill(body)}))
    assert [(each.rule, each.severity, each.line) for each in findings] == [
        ("conflict-marker", "warning", line) for line in lines
    ]


@pytest.mark.parametrize("other", ["skills/sea/tides/SKILL.md", ".agents/skills/tides/SKILL.md", "skills/ebb/SKILL.md"])
def test_two_skills_with_one_name_are_both_named(make_folder, other):
    (finding,) = found(make_folder({SKILL: skill(), other: skill("Guess.")}), "skill-duplicate")
    assert finding.severity == "warning" and SKILL in finding.message and other in finding.message


@pytest.mark.parametrize(
    "files",
    [
        {".agents/skills/tides/SKILL.md": skill()},
        {".cursor/skills/tides/SKILL.md": skill("Guess.")},
        {"examples/skills/tides/SKILL.md": skill("Guess.")},
        {"zh-CN/skills/tides/SKILL.md": skill("读表。")},
        {"sea/skills/tides/SKILL.md": skill("Guess."), "sea/.claude-plugin/plugin.json": "{}"},
    ],
)
def test_mirrors_translations_and_other_plugins_are_no_duplicates(make_folder, files):
    assert places(make_folder({SKILL: skill(), **files}), "skill-duplicate") == []


def test_a_skill_file_in_lower_case_is_not_found_by_hosts(make_folder):
    (finding,) = found(make_folder({"skills/tides/skill.md": skill(), "docs/skill.md": "How you train."}))
    assert (finding.rule, finding.file) == ("skill-file", "skills/tides/skill.md") and "won't find" in finding.message


def test_missing_files_of_a_skill_are_named(make_folder):
    body = "Read [datum](references/datum.md) and [ports](references/ports.md).\nRun `python scripts/heights.py`."
    findings = found(make_folder({SKILL: skill(body), "skills/tides/references/ports.md": "You dock here."}))
    assert [(each.rule, each.line, each.message.split()[6]) for each in findings] == [
        ("skill-reference", 5, "references/datum.md,"),
        ("skill-reference", 6, "scripts/heights.py,"),
    ]


@pytest.mark.parametrize(
    ("body", "missing"),
    [
        ("```sh\npython3 scripts/heights.py --port 3\n```", True),
        ("```sh\n./scripts/heights.sh\n```", True),
        ("Run scripts/heights.py first.", True),
        ("先运行scripts/heights.py，再回答。", True),
        ("详见`references/基准.md`。", True),
        ("Run `{baseDir}/tools/heights.py`.", True),
        ("Run `${CLAUDE_SKILL_DIR}/scripts/heights.py`.", True),
        ("Read [ports](references/Ports.md#north).", True),
        ("Read [ports](references/ports.md#north), [all](references/) and [it](./references/my%20port.md).", False),
        ("Read [a](https://tides.test/a.md), [b](#b), [c](url) and [d](../../../d.md).", False),
        ("Run `python scripts/build.py`.", False),
        ("Use the charts skill: `python scripts/plot.py`.", False),
        ("Save the result as `assets/chart.png`.", False),
        ("A `scripts/rotate.py` script would help.", False),
        ("Read `references/local.md` if it exists.", False),
        ('Call `add(path="scripts/helper.py")`.', False),
        ("```sh\ngit clone https://tides.test/model\npython scripts/train.py\n```", False),
        ("Name it well, e.g. `references/finance.md`.", False),
        ("Read `references/<port>.md` or `scripts/*.py`.", False),
        ("```md\n[Forms](FORMS.md), references/api.md\n```", False),
    ],
)
def test_a_path_is_reported_only_if_the_skill_needs_it(make_folder, body, missing):
    there = ["skills/tides/references/ports.md", "skills/tides/references/my port.md", "scripts/build.py"]
    files = dict.fromkeys([*there, "skills/charts/scripts/plot.py"], "You dock.")
    folder = make_folder({SKILL: skill(body), "skills/charts/SKILL.md": skill(name="charts"), **files})
    assert len(found(folder, "skill-reference")) == missing


@pytest.mark.parametrize(
    ("folder", "name", "said", "renamed"),
    [
        ("周报", "周报", None, None),
        ("3d模型", "3d模型", None, None),
        ("3D模型", "3D模型", "isn't a valid name", None),
        ("3d模型", "3D模型", "isn't a valid name", "3d模型"),
        ("weekly", "周报", "its folder is weekly", None),
        ("3d", "3D模型", "isn't a valid name", None),
        ("My Tides", "My Tides", "isn't a valid name", None),
        ("周报", "weekly", "its folder is 周报", "周报"),
    ],
)
def test_a_name_in_any_script_is_valid_and_no_fix_throws_it_away(make_folder, folder, name, said, renamed):
    findings = found(make_folder({f"skills/{folder}/SKILL.md": skill(name=name)}))
    assert [said in finding.message for finding in findings] == ([True] if said else [])
    fixed = [apply_edits(skill(name=name), finding.fix.edits) for finding in findings if finding.fix]
    assert fixed == ([skill(name=renamed)] if renamed else [])


def test_a_linked_skill_is_judged_once_where_its_file_lies(make_folder):
    text = skill("Read [ports](references/ports.md) and [datum](references/datum.md).")
    folder = make_folder({SKILL: text, "skills/tides/references/ports.md": "You dock.", ".agents/skills/tides/a": ""})
    (folder / ".agents/skills/tides/SKILL.md").symlink_to(folder / SKILL)
    assert [(finding.file, "datum" in finding.message) for finding in found(folder)] == [(SKILL, True)]
