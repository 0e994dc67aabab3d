"""Which files are prompts, without a manifest."""

import pytest

from tests.prompts import project_of, tree_of
from workbench.checks.unused import unused_files
from workbench.files.tree import OverlayTree
from workbench.project import discovery

CODE = {"pyproject.toml": "", "app/main.py": "print()\n"}
SYSTEM = {"app/prompts/system.j2": "You are a pilot for {{ ship }}."}
SKILL = "---\nname: tides\ndescription: Reads tide tables\n---\nRead the table.\n"


def prompts(files):
    return set(project_of(files).prompts)


def unused(files):
    return [finding.file for finding in unused_files(project_of(files), ())]


@pytest.mark.parametrize(
    "others",
    [
        {"deploy/agent/Chart.yaml": "", "deploy/agent/templates/NOTES.txt": "{{ .Release.Name }} is up"},
        {"deploy/agent/templates/_helpers.tpl": '{{- define "agent.name" -}}x{{- end }}'},
        {"app/agent/templates/page.j2": "<!DOCTYPE html><p>{{ title }}"},
        {"app/templates/welcome_mail.txt": "Dear {{ name }},", "app/mail.py": 'send("welcome_mail.txt")'},
        {"roles/web/templates/site.j2": "listen {{ port }};"},
        {"{{ cookiecutter.name }}/prompt.md": "{{ cookiecutter.about }}"},
        {"docs/prompts.md": "Write {{ name }}."},
        {"tests/prompts/system.j2": "You are a test of {{ x }}."},
        {"skills/a/evals/fixtures/bad/SKILL.md": SKILL},
        {"AGENTS.md": "Run the tests.", "app/CLAUDE.md": "Use tabs.", ".cursor/rules/style.mdc": "Be neat."},
        {".claude/skills/release/SKILL.md": SKILL, ".github/prompts/review.prompt.md": "You are a reviewer."},
        {"examples/prompts/demo.j2": "You are a demo of {{ x }}."},
        {"app/prompts/GUIDANCE.md": "How we write prompts."},
        {"other/workbench.yaml": "format: 1\n", "other/prompts/system.j2": "You are a {{ x }}."},
    ],
    ids=lambda files: list(files)[-1],
)
def test_a_repositorys_other_files_are_no_prompts(others):
    project = project_of({**CODE, **SYSTEM, **others})
    assert project.prompts == project.entries[:1] == tuple(SYSTEM)
    assert project.in_prompts == set(SYSTEM)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("testing/checker.md", SKILL),
        ("test-runner/SKILL.md", SKILL),
        ("unit_test/main.j2", "Test {{ code }}."),
        ("docs/summary.j2", "Sum up {{ page }}."),
        ("changelog_writer.j2", "List {{ commits }}."),
        ("reply.j2", "Answer this mail: <body>{{ mail }}</body>"),
        ("tools.json.j2", '{"name": "{{ tool }}"}'),
        ("release.j2", "Announce {{ app.release.name }}."),
    ],
)
def test_in_a_folder_of_prompts_a_name_that_is_a_subject_hides_none(path, text):
    assert prompts({"system.j2": "{{ x }}", path: text}) == {"system.j2", path}


def test_a_chart_alone_has_no_prompts_but_can_be_previewed():
    project = project_of({"Chart.yaml": "", "templates/NOTES.txt": "{{ .Release.Name }}"})
    assert (project.prompts, project.entries) == ((), ("templates/NOTES.txt",))


def test_guides_are_the_prompts_of_a_repository_that_has_no_others():
    assert prompts({**CODE, "AGENTS.md": "Run the tests.", "docs/prompts.md": "About."}) == {"host:codex"}


def test_every_persona_skill_and_rule_is_shipped_and_references_come_last():
    files = {
        "skills/testing/references/system.md": "Long " * 99,
        "skills/testing/SKILL.md": SKILL,
        "rules/short.mdc": "Be short.",
        "crew/SOUL.md": "Be calm.",
        "crew/AGENTS.md": "Wake at six.",
    }
    found = project_of({**CODE, **files}).prompts
    assert set(found) == set(files)
    assert found[-1] == "skills/testing/references/system.md"


def test_a_persona_that_a_template_takes_is_part_of_that_prompt_alone():
    project = project_of({"system.j2": "{{ persona }}", "title.j2": "{{ x }}", "personas/ann.md": "I am Ann."})
    assert project.prompts == ("system.j2", "title.j2")
    assert project.read_by("system.j2") == {"system.j2", "personas/ann.md"}
    assert project.read_by("title.j2") == {"title.j2"}


def test_an_included_file_is_a_prompt_if_its_includer_is_its_variant():
    files = {
        "system.j2": "{{ x }}",
        "review.j2": '{% include "risks.j2" %}',
        "review_strict.j2": '{% include "review.j2" %}!',
        "risks.j2": "Mind risks.",
    }
    assert prompts(files) == {"system.j2", "review.j2", "review_strict.j2"}


@pytest.mark.parametrize(
    ("code", "is_prompt"),
    [
        ({}, False),
        ({"run.py": 'load(HERE / "prompts" / "Actor" / "main.j2")'}, True),
        ({"run.py": 'load(f"{HERE}/Actor/main.j2")'}, True),
        ({"agent.yaml": "system: ./prompts/Actor/main.j2\n"}, True),
        ({"run.py": 'load(HERE / "Chat" / "main.j2")'}, False),
        ({"tests/test_run.py": 'load("Actor/main.j2")'}, False),
    ],
)
def test_a_template_that_is_extended_is_a_prompt_only_if_code_loads_it(code, is_prompt):
    files = {
        "prompts/Actor/main.j2": "{% block a %}{% endblock %}",
        "prompts/Chat/main.j2": '{% extends "Actor/main.j2" %}',
    }
    assert ("prompts/Actor/main.j2" in prompts({**files, **code})) == is_prompt


def test_prose_that_code_loads_is_a_prompt():
    files = {"app/tools/read.py": 'load(Path(__file__).parent / "read.md")', "app/tools/read.md": "Reads a file."}
    assert prompts({**CODE, **files, "app/tools/ideas.md": "Later."}) == {"app/tools/read.md"}


def test_a_template_of_sentences_is_a_prompt_unless_it_lies_where_pages_and_mail_do():
    text = "Always look at the logs of {{ pod }} before you say what went wrong in it."
    assert prompts({**CODE, "app/kube/logs.j2": text, "app/templates/alert.j2": text}) == {"app/kube/logs.j2"}


@pytest.mark.parametrize(("stem", "is_prompt"), [("filter_files", True), ("tools", False)])
def test_an_included_file_is_a_prompt_if_code_holds_a_stem_that_is_no_chance(stem, is_prompt):
    files = {"system.j2": f'{{% include "{stem}.j2" %}}', f"{stem}.j2": "{{ x }}", "run.py": f'ask("{stem}")'}
    assert (f"{stem}.j2" in prompts(files)) == is_prompt


@pytest.mark.parametrize("line", ['render("partials/closing.j2")', "render('closing')"])
def test_a_template_that_code_loads_is_not_unused(line):
    files = {"system.j2": '{% include "partials/a.j2" %}', "partials/a.j2": "A", "partials/closing.j2": "Bye"}
    assert (unused(files), prompts(files)) == (["partials/closing.j2"], {"system.j2"})
    files["run.py"] = line
    assert (unused(files), prompts(files)) == ([], {"system.j2", "partials/closing.j2"})


def test_a_template_beside_a_prompt_and_its_fragments_is_a_prompt():
    files = {"system.j2": '{% include "a.j2" %}{% include "b.j2" %}', "a.j2": "A", "b.j2": "B", "sum.j2": "Sum up."}
    assert (unused(files), prompts(files)) == ([], {"system.j2", "sum.j2"})


def test_a_computed_include_makes_a_fragment_of_nothing():
    assert prompts({"system.j2": "{% include name %}", "title.j2": "{{ x }}"}) == {"system.j2", "title.j2"}


def test_a_file_that_only_a_test_includes_is_a_prompt():
    files = {"system.j2": "{{ x }}", "title.j2": "{{ x }}", "tests/wrap.j2": '{% include "title.j2" %}'}
    assert prompts(files) == {"system.j2", "title.j2"}


def test_an_unsaved_opening_counts_as_a_saved_one_would():
    saved = tree_of({**CODE, **SYSTEM, "app/texts/a.j2": "{{ x }}"})
    assert prompts(saved) == set(SYSTEM)
    assert "app/texts/a.j2" in prompts(OverlayTree(saved, {"app/texts/a.j2": "You are a {{ x }}"}))


def test_discovering_each_of_many_prompts_surveys_once(monkeypatch):
    surveys, survey = [], discovery.survey_folder
    monkeypatch.setattr(discovery, "survey_folder", lambda *args: surveys.append(args) or survey(*args))
    tree = tree_of({f"survey_once_{n}.j2": f"{{{{ slot_{n} }}}}" for n in range(120)})
    first = [project_of(tree, entry=path) for path in project_of(tree).prompts]
    again = [project_of(tree, entry=path) for path in project_of(tree).prompts]
    assert (len(surveys), len(first)) == (1, 120)
    assert all(one is other for one, other in zip(first, again, strict=True))
