"""Folders open with no configuration."""

import pickle
import shutil

import pytest

from tests.prompts import attempt, layer, project_of, render, tree_of
from workbench.files.tree import OverlayTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.project.manifest.effective import manifest_of
from workbench.workspace import Workspace


def modes(project):
    return {mode.name: list(mode.values) for mode in project.modes}


@pytest.mark.parametrize("layout", ["marketplace", "cache"])
def test_a_plugin_tree_has_two_modes_and_typed_slots(plugin_tree, layout):
    project = project_of(plugin_tree / layout)
    assert (project.layout, project.dialect.name) == (layout, "workbuddy")
    assert modes(project) == {"welcomeMode": ["work", "code", "design"], "workMode": ["ask", "plan", "craft", "expert"]}
    assert project.slot("modelId").choices == ("fast-model", "deep-model")
    assert project.slot("productFeatures.BrowserUse").type == "switch"
    assert not any("0.10.0" in path and path.endswith(".md") for path in project.files)
    assert [file.template for file in project.files.values() if file.kind == "skill"] == [False]


def test_a_new_interaction_plugin_adds_a_value(plugin_tree):
    folder = plugin_tree / "marketplace/interactionmode/quick/fragments"
    folder.mkdir(parents=True)
    (folder / "tool-use.md").write_text("Hurry.")
    assert modes(project_of(plugin_tree / "marketplace"))["workMode"][-1] == "quick"


def test_a_broken_plugin_manifest_blocks_nothing(plugin_tree):
    (plugin_tree / "marketplace/prompt-common/.workbuddy-plugin/plugin.json").write_text("{")
    assert [finding.rule for finding in project_of(plugin_tree / "marketplace").findings] == ["plugin-manifest"]
    assert "note" in render(plugin_tree / "marketplace", {"workMode": "plan", "UserMemoryContent": "note"}).text


def test_a_data_folder_sends_rules_identity_and_expert_in_the_first_message(plugin_tree, make_folder):
    expert = "plugins/marketplaces/experts/plugins/tides/"
    folder = make_folder(
        {
            "rules/units.mdc": "---\nglobs: **/*.csv\nalwaysApply: true\n---\nUse metres.",
            "rules/sometimes.md": "---\nalwaysApply: false\n---\nNot sent.",
            "SOUL.md": "Be calm.",
            "USER.md": "A pilot.",
            "MEMORY.md": "Likes tables." + "x" * 5000,
            expert + ".codebuddy-plugin/plugin.json": '{"name": "tides", "agentName": "reader"}',
            expert + "agents/reader.md": "---\nname: Reader\n---\nRead the tides.",
        }
    )
    shutil.copytree(plugin_tree / "cache", folder / "plugins/cache/workbuddy-builtin")
    shutil.copytree(plugin_tree / "marketplace", folder / "plugins/marketplaces/workbuddy-builtin")
    assembly = render(folder, {"workMode": "expert"}, persona=expert + "agents/reader.md")
    assert assembly.entry.startswith("plugins/cache/")
    reminder = "<system-reminder>\nBe calm.\n\nA pilot.\n\nUse metres.\n\nRead the tides.\n</system-reminder>"
    assert assembly.messages[1].text == reminder
    assert "Likes tables." in assembly.text
    assert "Read the tides." not in assembly.text
    assert "4,000" in layer(assembly, "UserLocalMemoryContent").note


def test_modes_switches_and_slots_are_told_apart():
    text = """{% set local = 1 %}{% macro m(arg) %}{{ arg }}{% endmacro %}{{ m(local) }}
    {% if tone == 'warm' %}{% elif tone in ['dry', 'terse'] %}{% else %}{% endif %}
    {% if beta %}{% endif %}{% if name != '' %}{{ name }}{% endif %}{% if os == 'mac' %}{% endif %}
    {% for t in tools %}{% include 'tool.j2' %}{% endfor %}{% include 'models/' ~ family ~ '.j2' %}{{ n + 1 }}"""
    project = project_of({"main.j2": text, "tool.j2": "{{ t.name }}", "models/a.j2": "", "models/b.j2": ""})
    assert modes(project) == {"tone": ["warm", "dry", "terse", "anything else"], "family": ["a", "b"]}
    kinds = {slot.name: slot.type for slot in project.slots}
    assert kinds == {"beta": "switch", "name": "text", "os": "text", "tools": "list", "n": "number"}


def test_an_inferred_mode_stays_undefined():
    assert render({"m.j2": "{% if x == 'a' %}A{% elif x == 'b' %}B{% endif %}."}).text == "."


def test_an_entry_that_is_also_included_can_rank_first():
    files = {"system_prompt.j2": "x" * 900, "system_prompt_long.j2": "{% include 'system_prompt.j2' %}", "user.j2": "u"}
    assert project_of(files).entries == ("system_prompt.j2", "system_prompt_long.j2", "user.j2")


def test_the_include_root_is_found_below_and_above(make_folder):
    folder = make_folder(
        {"app/prompts/agent/system.j2": "{% include 'agent/bit.j2' %}", "app/prompts/agent/bit.j2": "bit"}
    )
    assert render(folder).text == "bit"
    assert render(folder / "app/prompts/agent").text == "bit"
    assert project_of(folder / "app/prompts/agent").root_above == 1


def test_a_misspelled_folder_is_not_taken_for_a_root(make_folder):
    folder = make_folder({"system.j2": "{% include 'comon/bit.j2' %}", "bit.j2": "bit"})
    assert attempt(folder).error.rule == "missing-include"


def test_a_repository_shows_its_prompts_and_not_its_docs(make_folder):
    files = {"pyproject.toml": "", ".gitignore": "build/\n", "README.md": "{{ x }}", "docs/guide.md": "{% raw %}"}
    files |= {"build/system.j2": "", "node_modules/a/system.j2": "", ".env.template": "KEY=1", "notes.md": "Notes"}
    project = project_of(make_folder({**files, "src/bot/prompts/system.j2": "Hi", "src/bot/prompts/short.md": "Short"}))
    assert project.entries == ("src/bot/prompts/system.j2", "src/bot/prompts/short.md")
    assert project.prompt_folders == ("src/bot/prompts",)


def test_markdown_that_is_no_template_is_verbatim():
    skill = "---\nname: x\n---\nUse `${#xs[@]}` and {{ crate }}.\n"
    files = {"x/SKILL.md": skill, "SOUL.md": "Be {% calm.\n", "notes.md": "```\n{{ y }}\n```\n"}
    assert project_of(files).entries[0] == "SOUL.md"
    body = files["x/SKILL.md"].removeprefix("---\nname: x\n---\n")
    assert {path: render(files, entry=path).text for path in files} == {**files, "x/SKILL.md": body}


@pytest.mark.parametrize(
    "sample",
    ["1. Set:\n   ```\n   a={{ b: 1 }}\n   ```\n", "~~~\n{{ y }}\n~~~\n", "````\n```\n{{ y }}\n```\n````\n"],
)
def test_braces_in_any_code_sample_make_no_template(sample):
    text = f"You are a coder.\n{sample}"
    assert render({"system.md": text}).text == text


def test_one_broken_file_blocks_no_other():
    files = {"system.j2": "fine", "broken.j2": "{% if", "binary.j2": b"\0\1\2", "huge.j2": b"x" * 6_000_000}
    assert render(files).text == "fine"
    assert [attempt(files, entry=path).error.rule for path in list(files)[1:]] == ["syntax", "not-text", "limit"]


def test_an_empty_folder_points_to_the_examples():
    assert "example" in attempt({}).error.remedy


@pytest.mark.parametrize(
    ("text", "dialect", "option"),
    [
        ("{% for m in messages %}{{ m }}{% endfor %}{{ eos_token }}", "transformers", None),
        ("{% if x %}${A} ${B} ${C}{% endif %}", None, "variable_start_string"),
        ("{% for x in y %}{% break %}{% endfor %}", None, "loopcontrols"),
        ("{% if x === 1 %}{% endif %}", "nunjucks", None),
    ],
)
def test_a_dialect_or_option_is_suggested(text, dialect, option):
    (advice,) = project_of({"main.j2": text}).advice
    assert (advice.dialect, next(iter(advice.jinja), None)) == (dialect, option)


def test_prose_edits_keep_the_project_and_tag_edits_renew_it():
    tree = tree_of({"main.j2": "Hi {{ a }}"})
    saved = discover(tree, Selection())
    assert discover(OverlayTree(tree, {"main.j2": "Hello {{ a }}!"}), Selection()) is saved
    assert [slot.name for slot in discover(OverlayTree(tree, {"main.j2": "{{ b }}"}), Selection()).slots] == ["b"]


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("jinja-openhands-new", "system_prompt.j2"),
        ("jinja-openhands-old", "system_prompt.j2"),
        ("jinja-nanobot", "agent/identity.md"),
        ("edge-kimi-cli", "agents/default/system.md"),
    ],
)
def test_real_folders_open_on_their_main_prompt(corpus, name, entry):
    assert project_of(corpus / name).entries[0] == entry


@pytest.mark.parametrize("name", [".env", "api_key.txt", "prod.env.j2", "secrets.yaml", "id_rsa", "tls.key"])
def test_a_file_of_keys_is_never_a_prompt_file(name):
    files = {
        "workbench.yaml": "collections: {all: {files: 'data/*'}}",
        "main.j2": "{% for item in all %}{{ item.body }}{% endfor %}{% include 'data/' ~ pick ignore missing %}",
        "data/note.md": "note",
        f"data/{name}": "KEY=1",
    }
    assert set(project_of(files).files) == {"workbench.yaml", "main.j2", "data/note.md"}
    assert render(files, {"pick": "none"}).text == "note"


def test_workspaces_inside_a_repository_are_offered_and_rank_last():
    files = {
        "pyproject.toml": "",
        "app/prompts/reply.j2": "{{ name }}",
        "examples/bot/workbench.yaml": "",
        "examples/bot/system.j2": "{{ name }}",
        "vendor/welcomemode/work/prompt.tpl": "{% include 'prompt-common/fragments/a.md' %}",
    }
    project = project_of(files)
    assert project.prompt_folders == ("examples/bot", "vendor", "app/prompts")
    assert project.entries[0] == "app/prompts/reply.j2"


def test_a_library_of_notes_is_not_parsed_as_templates():
    project = project_of({"system.j2": "{{ x }}", **{f"notes/{n}.md": "A note." for n in range(600)}})
    assert [path for path, file in project.files.items() if file.template] == ["system.j2"]
    assert len(project.entries) == 601


def test_locks_hold_while_an_edit_breaks_the_manifest():
    tree = tree_of({"workbench.yaml": "locked: [safety.md]", "main.j2": "{% include 'safety.md' %}", "safety.md": "x"})
    assert project_of(OverlayTree(tree, {"workbench.yaml": "locked: ["})).locked == {"safety.md"}
    assert project_of(OverlayTree(tree, {"workbench.yaml": "locked: []"})).locked == set()


def test_choosing_another_entry_changes_the_inputs_without_a_new_survey():
    tree = tree_of({"one.j2": "{{ a }}", "two.j2": "{{ b }}", "odd.cfg": "{{ c }}"})
    one, two, odd = (project_of(tree, entry=entry) for entry in ("one.j2", "two.j2", "odd.cfg"))
    assert [[slot.name for slot in project.slots] for project in (one, two, odd)] == [["a"], ["b"], ["c"]]
    assert one.files is two.files
    assert ("odd.cfg" in odd.files, "odd.cfg" in project_of(tree).files) == (True, False)


def test_a_project_is_equal_in_every_process(example):
    project = project_of(example())
    with Workspace(example("companion")) as workspace:
        assert manifest_of(workspace.inspect()).layers
    assert pickle.loads(pickle.dumps(project)) == project
