"""The manifest's `prompts`, its edits, and a scenario's entry."""

from dataclasses import replace

import pytest

from tests.prompts import attempt, project_of, render, tree_of
from workbench.assembly.assemble import assemble
from workbench.bundled import EXAMPLES
from workbench.editing.line_lexer import language_of
from workbench.editing.rename_file import plan_rename
from workbench.errors import UsageError
from workbench.findings import apply_edits
from workbench.model import choices
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection
from workbench.project.discovery import implied_stack
from workbench.project.manifest import edit_settings
from workbench.project.manifest.edit_layers import with_stack
from workbench.project.manifest.edit_prompts import with_mark
from workbench.project.template_source import source_of
from workbench.trials.run_plan import read_trials
from workbench.trials.specs import selection_for
from workbench.workspace import Workspace

FILES = {"system.j2": '{% include "part.j2" %}', "part.j2": "Part", "jobs/a.j2": "A {{ x }}", "jobs/b.j2": "B"}
JS = {"web/chat.njk": '{% if x === 1 %}one{% endif %}{% include "web/end.njk" %}', "web/end.njk": "{{ x === 1 }}"}
OWN = "prompts:\n  - discovered: true\n  - {path: web/chat.njk, dialect: nunjucks}\n"


def prompts(manifest, files=FILES):
    project = project_of({**files, MANIFEST: manifest})
    assert project.findings == ()
    assert project.entries[: len(project.prompts)] == project.prompts
    return list(project.prompts)


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ("format: 1", ["system.j2", "jobs/a.j2", "jobs/b.j2"]),
        ("entry: jobs/b.j2", ["jobs/b.j2"]),
        ("layers: [{template: part.j2}]", [MANIFEST]),
        ("prompts: part.j2", ["part.j2"]),
        ("prompts: []", []),
        ("prompts: [jobs/b.j2, 'jobs/*', part.j2]", ["jobs/b.j2", "jobs/a.j2", "part.j2"]),
        ("prompts: ['jobs/*', '!jobs/a.j2']", ["jobs/b.j2"]),
        ("prompts: ['!jobs/**']", ["system.j2"]),
        ("prompts: [{discovered: true}, '!jobs/**', part.j2]", ["system.j2", "part.j2"]),
        ("entry: jobs/b.j2\nprompts: [system.j2]", ["jobs/b.j2", "system.j2"]),
    ],
)
def test_the_manifest_has_the_last_word(manifest, expected):
    assert prompts(manifest) == expected


def test_the_first_listed_prompt_is_rendered_whatever_its_name():
    assert render({**FILES, "x/job.text": "Hi {{ x }}", MANIFEST: "prompts: [x/job.text]"}, {"x": 1}).text == "Hi 1"


def test_a_folders_pattern_leaves_out_code_and_paperwork():
    assert prompts("prompts: 'jobs/**'", {**FILES, "jobs/README.md": "", "jobs/run.py": ""}) == [
        "jobs/a.j2",
        "jobs/b.j2",
    ]


@pytest.mark.parametrize(
    ("item", "severity", "words"),
    [
        ("jobs/c.j2", "warning", "no file of this folder fits"),
        (".env", "warning", "no file of this folder fits"),
        ("../x.j2", "warning", "no file of this folder fits"),
        ("{dialect: nunjucks}", "error", "exactly one of"),
        ("{path: '!a', dialect: nunjucks}", "error", "adds prompts"),
        ("{path: part.j2, dialect: nunjuks}", "error", "nunjucks"),
        ("{path: part.j2, jinja: {trim_block: true}}", "error", "trim_blocks"),
    ],
)
def test_a_slip_in_the_list_is_reported_at_its_line(item, severity, words):
    (finding,) = project_of({**FILES, ".env": "K=1", MANIFEST: f"prompts:\n  - system.j2\n  - {item}\n"}).findings
    assert (finding.file, finding.line, finding.severity) == (MANIFEST, 3, severity)
    assert words in str(finding)


def test_a_stack_reads_its_layers_collections_and_slot_files():
    manifest = "layers: [{template: system.j2}, {file: a.md}]\ncollections: {c: {files: c/*}}\nslots: {s: {file: s.md}}"
    project = project_of({**FILES, "a.md": "", "c/1.md": "", "s.md": "", MANIFEST: manifest})
    assert (
        project.read_by(MANIFEST) == project.in_prompts == {MANIFEST, "system.j2", "part.j2", "a.md", "c/1.md", "s.md"}
    )


def test_a_plugin_tree_ships_what_its_mode_picks():
    project = project_of(EXAMPLES / "office-agent")
    assert project.prompts == tuple(project.entry_of.values())
    assert set(project.personas) <= project.in_prompts


def test_a_prompt_and_its_fragments_have_its_dialect_and_others_do_not():
    files = {**FILES, **JS, MANIFEST: OWN}
    assert render(files, {"x": 1}, entry="web/chat.njk").text == "onetrue"
    assert render(files, {"x": True}, entry="jobs/a.j2").text == "A True"
    assert "web/end.njk" not in prompts(OWN, {**FILES, **JS})
    for entry in ("system.j2", "web/chat.njk"):
        project = project_of(files, entry=entry)
        assert source_of(tree_of(files), project, "web/end.njk").error is None
        assert [language_of(path, project).dialect.name for path in ("web/end.njk", "part.j2")] == ["nunjucks", "jinja"]


def test_checks_read_each_prompt_in_its_dialect(make_folder):
    with Workspace(make_folder({**FILES, **JS, MANIFEST: OWN})) as workspace:
        assert [finding for finding in workspace.check() if finding.severity == "error"] == []


def test_saving_the_dialect_of_such_a_prompt_leaves_the_folders_alone():
    files, chosen = {**FILES, **JS, MANIFEST: OWN}, Selection(entry="web/chat.njk", jinja={"trim_blocks": True})
    text = edit_settings.with_dialect(OWN, project_of(files, entry=chosen.entry, jinja=chosen.jinja), chosen)
    project = project_of({**files, MANIFEST: text})
    assert (project.dialect.name, project.dialect.trim_blocks) == ("jinja", False)
    assert project.dialect_of("web/chat.njk").trim_blocks


@pytest.mark.parametrize(
    "manifest",
    ["format: 1", "prompts: jobs/a.j2", "prompts: ['!jobs/*']", "prompts: []", "prompts: ['jobs/*']",
     "prompts:\n  - jobs/a.j2\n  - '!part.j2'", "entry: system.j2"],
)  # fmt: skip
@pytest.mark.parametrize("path", ["part.j2", "jobs/a.j2", "[x] 提示.txt", "!odd.md"])
def test_a_mark_changes_that_file_alone_and_can_be_turned_back(manifest, path):
    files, manifest = {**FILES, "[x] 提示.txt": "Hi", "!odd.md": "Hi"}, f"# ours\n{manifest}\n"
    for _ in range(3):
        before = set(prompts(manifest, files))
        manifest = with_mark(manifest, project_of({**files, MANIFEST: manifest}), path, path not in before)
        assert set(prompts(manifest, files)) == before ^ {path}
        assert manifest.startswith("# ours\n")


def test_the_manifests_entry_cannot_be_unmarked():
    with pytest.raises(UsageError, match="starts from it"):
        with_mark("entry: part.j2\n", project_of({**FILES, MANIFEST: "entry: part.j2\n"}), "part.j2", False)


def test_saving_the_entry_keeps_the_other_prompts():
    text = edit_settings.with_settings("format: 1\n", project_of(FILES), Selection(entry="jobs/b.j2"))
    assert prompts(text) == ["jobs/b.j2", "system.j2", "jobs/a.j2"]


@pytest.mark.parametrize(("entry", "kept"), [(None, "system.j2"), ("jobs/a.j2", "jobs/a.j2")])
def test_a_saved_scenario_keeps_its_entry(entry, kept):
    text = edit_settings.with_new_scenario("format: 1\n", "s", project_of(FILES), Selection(entry, {"x": 1}))
    assert project_of({**FILES, MANIFEST: text}).scenarios[0].entry == kept


SCENARIO = "scenarios: {s: {entry: jobs/a.j2, values: {x: 1}}}\n"


@pytest.mark.parametrize("more", ["", "entry: system.j2", "layers: [{template: part.j2}]", "layers: [{entry: true}]"])
def test_a_scenario_renders_its_entry(more):
    files = {**FILES, MANIFEST: SCENARIO + more}
    assert render(files, scenario="s").text == "A 1"
    assert project_of(files, scenario="s").slot("x")
    assert render(files, scenario="s", entry="jobs/b.j2").text == "B"


def test_a_trial_sends_its_scenarios_entry():
    tree = tree_of({**FILES, MANIFEST: SCENARIO + "trials: [{name: t, scenario: s, message: hi}]"})
    project, (spec,) = project_of(tree), read_trials(tree, Selection())
    assert assemble(tree, selection_for(project, Selection(entry="jobs/b.j2"), spec)).text == "A 1"


def test_a_rename_follows_the_list():
    text = "prompts: [jobs/a.j2, '!jobs/b.j2', {path: jobs/a.j2, dialect: nunjucks}]\n"
    plan = plan_rename(tree_of({**FILES, MANIFEST: text}), Selection(), "jobs", "tasks")
    assert apply_edits(text, plan.edits).count("tasks/") == 3


def test_a_scenario_whose_entry_is_gone_says_so():
    error = attempt({"system.j2": "S", MANIFEST: SCENARIO}, scenario="s").error
    assert "no entry named jobs/a.j2" in error.message


def test_choosing_a_scenario_or_another_entry_makes_the_other_give_way():
    project = project_of({**FILES, MANIFEST: SCENARIO})
    chosen = choices.with_scenario(project, Selection(entry="jobs/b.j2"), "s")
    assert choices.effective(project, chosen).entry == "jobs/a.j2"
    assert choices.with_picked_entry(project, chosen, "jobs/b.j2") == Selection(entry="jobs/b.j2")
    assert choices.with_picked_entry(project, chosen, "jobs/a.j2") == replace(chosen, entry="jobs/a.j2")


def test_layers_round_the_entry_are_the_one_prompt():
    files = {**FILES, MANIFEST: "layers: [{entry: true}]\n"}
    assert project_of(files).prompts == ("system.j2",)
    marked = with_mark(files[MANIFEST], project_of(files), "jobs/a.j2", True)
    assert project_of({**FILES, MANIFEST: marked}).prompts == ("system.j2", "jobs/a.j2")


def test_writing_out_the_stack_keeps_the_prompts():
    text = with_stack("format: 1\n", implied_stack(tree_of(FILES), Selection()))
    assert project_of({**FILES, MANIFEST: text}).prompts == project_of(FILES).prompts != ("system.j2",)
