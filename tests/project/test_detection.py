"""Working out a prompt's dialect from the code that uses it, or from its own text."""

import json

import pytest

from tests.checks.checking import found
from tests.prompts import project_of, render, tree_of
from workbench.files.tree import OverlayTree
from workbench.model.project import NEW_MANIFEST
from workbench.model.selection import OwnDialect, Selection
from workbench.project.discovery import discover
from workbench.project.manifest.edit_settings import with_dialect

LOAD = 'from pathlib import Path\nprompt = Path("prompts/system.md").read_text()\n'
BRACES = "You are {name}. Reply with {{step}}.\n"


def repository(code, text=BRACES, name="agent.py"):
    return {"pyproject.toml": "", name: code, "prompts/system.md": text}


def reading(files, entry="prompts/system.md", **selection):
    project = project_of(files, entry=entry, **selection)
    return project.dialect.name, project.dialect.options()


def test_format_in_a_method_decides_for_a_markdown_file_and_is_the_evidence():
    code = """class Agent:
    def load(self):
        name = "system.md"
        with open(os.path.join(HERE, name)) as f:
            self.prompt = f.read()
    def text(self):
        return self.prompt.format(name=self.name)
"""
    assert render(repository(code), {"name": "Ann"}).text == "You are Ann. Reply with {step}.\n"
    (evidence,) = project_of(repository(code)).evidence["prompts/system.md"]
    assert (evidence.file, evidence.line, evidence.is_guess) == ("agent.py", 7, False)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ('prompt.replace("{{a}}", a).replace("{{b}}", b)', "{{a}} {{c}}", ("replace", "a", "b")),
        ("from string import Template\nTemplate(prompt).substitute(a=1)", "$a", ("dollar",)),
        ("prompt % values", "%(a)s", ("percent",)),
        ("from langchain import PromptTemplate\nPromptTemplate.from_template(prompt)", "{a}", ("format",)),
        ("import chevron\nchevron.render(prompt, {})", "{{a}}", ("mustache",)),
        ("def fill(text):\n    return text.format(**values)\nfill(prompt)", "{{a}}", ("format",)),
    ],
)
def test_each_way_of_filling_is_told(code, text, expected):
    name, options = reading(repository(LOAD + code, text))
    assert (name, *options.get("replaced", ())) == expected


def test_an_environment_and_a_loader_in_other_files_give_their_options():
    files = repository('from app.load import load\nfrom app.env import ENV\nENV.from_string(load("main_prompt"))')
    files |= {
        "prompts/main_prompt.md": "\n{% if true %}\nHi\n{% endif %}\n\n",
        "app/load.py": 'def load(prompt):\n    return open(f"prompts/{prompt}.md").read().strip()',
        "app/env.py": "import jinja2\nENV = jinja2.Environment(trim_blocks=True, undefined=jinja2.StrictUndefined)",
    }
    options = {"trim_blocks": True, "strict_undefined": True, "strip_source": True}
    assert reading(files, "prompts/main_prompt.md") == ("jinja", options)
    assert render(files, entry="prompts/main_prompt.md").text == "Hi\n"


def test_a_loaders_folder_gives_its_options_and_is_searched_first():
    code = 'import jinja2\nenv = jinja2.Environment(loader=jinja2.FileSystemLoader("prompts"), trim_blocks=True)'
    files = {
        "app.py": code,
        "prompts/a/system.j2": '{% include "x.j2" %}\n!',
        "prompts/x.j2": "X",
        "prompts/a/x.j2": "no",
    }
    assert render(files, entry="prompts/a/system.j2").text == "X!"


def test_nunjucks_options_are_read_from_javascript():
    code = 'const env = nunjucks.configure("prompts", {trimBlocks: true});\nenv.render("system.md", {});'
    assert reading(repository(code, "{% if a %}x{% endif %}", "agent.ts")) == ("nunjucks", {"trim_blocks": True})


def test_code_that_only_measures_a_trimmed_prompt_doesnt_trim_it():
    assert render(repository(LOAD + "print(len(prompt.strip()))", "Hi.\n\n")).text == "Hi.\n\n"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("{{#each tools}}{{this}}{{/each}}", "Handlebars"),
        ("{{#tools}}{{name}}{{/tools}}", "Mustache"),
        ("{{range .Tools}}{{.Name}}{{end}}", "a Go template"),
        ("{% assign a = 1 %}{{ a | plus: 1 }}", "Liquid"),
        ("Hi <%= @name %>", "ERB"),
        ("Hi {{$input}}", "Semantic Kernel"),
        ('{{ include "role.md" }}', "own template language"),
    ],
)
def test_a_syntax_that_we_lack_is_named_and_shown_as_written(text, title):
    assembly = render({"system.md": text + "\n"})
    assert assembly.text == text + "\n" and title in assembly.unrendered.message


def test_checks_say_that_a_prompt_wasnt_rendered_and_find_no_jinja_error_in_it(make_folder):
    folder = make_folder({"system.j2": "You are {{ name }}.", "other.tpl": "You are {{#if a}}kind{{/if}}."})
    assert [(each.rule, each.file) for each in found(folder) if each.severity != "hint"] == [
        ("unrendered", "other.tpl")
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"system.j2": "{{ .name }}"},
        {"system.md": "{% if a %}{{ .name }}{% endif %}"},
        {"system.md": "{{ a }} Write `{{#each x}}`"},
        {"system.md": "Hi {{name}}"},
        {"system.md": "{% if a %}a{% elsif b %}b{% endif %}"},
        {"system.md": '{{ a | default: "x" }}', "other.j2": "{{ name }}"},
        {"system.md": 'Reply with {"$schema": 1}'},
        {"system.md": "Hi {name}", "other.j2": "{{ name }}"},
    ],
)
def test_jinja_with_a_slip_stays_jinja(files):
    assert reading(files, next(iter(files))) == ("jinja", {})


def test_without_code_the_text_decides_and_says_that_it_is_a_guess():
    files = {"system.txt": 'Hi {name}.\nReply {{"a": 1}}'}
    assert render(files, {"name": "Li"}).text == 'Hi Li.\nReply {"a": 1}'
    assert project_of(files).evidence["system.txt"][0].is_guess
    assert render({"system.txt": 'Hi {name} {"a": 1}'}, {"name": "Li"}).text == 'Hi Li {"a": 1}'


def test_typing_doesnt_change_the_syntax():
    tree = OverlayTree(tree_of({"system.txt": "Hi {name}."}), {"system.txt": "Hi {name}. {% if"})
    assert reading(tree, "system.txt")[0] == "format"


def test_the_user_has_the_last_word():
    files = repository(LOAD + "prompt.format(name=1)")
    assert reading(files, dialect="none")[0] == "none"
    assert reading(files, own_dialects={"prompts/system.md": OwnDialect("replace", {})})[0] == "replace"
    assert reading(files, own_dialects={"other.md": OwnDialect("replace", {})})[0] == "format"
    assert reading(files, jinja={"strict_undefined": True}) == ("format", {"strict_undefined": True})
    assert reading({**files, "workbench.yaml": "prompts: [{path: prompts/system.md, dialect: none}]"})[0] == "none"


def test_the_commands_give_the_evidence_and_name_what_is_missing(make_folder, cli):
    folder = make_folder(repository(LOAD + "prompt.format(name=1)"))
    assert "agent.py:3" in cli("inspect", folder)[1]
    listed = json.loads(cli("inspect", folder, "--format", "json")[1])["dialects"]["prompts/system.md"]
    assert (listed["dialect"], listed["evidence"][0]["line"]) == ("format", 3)
    status, text, notes = cli("render", folder)
    assert (status, text) == (0, "You are {name}. Reply with {step}.\n") and "no value" in notes


def test_a_version_which_holds_no_code_is_read_as_the_folder_is(make_folder, cli):
    folder = make_folder(repository(LOAD + "prompt.format(name=1)", "You are {{a}}.\n"))
    assert cli("version", "save", folder, "first")[0] == 0
    assert cli("render", folder, "--at", "first")[1] == "You are {a}.\n"


@pytest.mark.parametrize(
    ("files", "entry", "expected"),
    [
        ({"a.py": 'P = "{{a}} {b}"', "b.py": "from a import P as prompt\nprompt.format(b=1)"}, "a.py#P", "{a} B"),
        ({"a.py": '# 提示\ndef f():\n    return "{{a}} {b}".format(b=b)'}, "a.py#f", "{a} B"),
        ({"a.py": 'def f():\n    return f"{{a}} {b}"'}, "a.py#f", "{a} B"),
        ({"a.py": 'def f():\n    return f"{{name}} {b}"'}, "a.py#f", "{name} B"),
        ({"a.py": 'P = """Reply {"a": {"b": 1}}"""'}, "a.py#P", 'Reply {"a": {"b": 1}}'),
        ({"a.ts": "const prompt = `{{b}} {{c}} `;\nprompt.replace(/{{b}}/g, x).trim()"}, "a.ts#prompt", "B {{c}}"),
        (
            {"a.yaml": "system_text: |\n  Hi\n", "b.py": "from jinja2 import Template\nTemplate(c.system_text)"},
            "a.yaml#system_text",
            "Hi",
        ),
        ({"a.py": 'P = "In Vue write <p>{{ b }}</p>"'}, "a.py#P", "In Vue write <p>{{ b }}</p>"),
        ({"a.py": 'prompts = {"a": "{{b}} x", "z": "{z}"}\nprompts["z"].format(z=1)'}, "a.py#prompts.a", "B x"),
    ],
)
def test_a_string_is_read_as_its_code_fills_it(files, entry, expected):
    assert render(files, {"b": "B"}, entry=entry).text == expected


def test_templates_elsewhere_in_a_repository_dont_cost_a_plain_file_its_last_line_break():
    files = {**repository(LOAD, "You are Ann.\n"), "other/prompts/mail.j2": "Hi {{ name }}"}
    assert render(files, entry="prompts/system.md").text == "You are Ann.\n"


def test_a_diff_says_that_it_compared_the_text_as_written(make_folder, cli):
    folder = make_folder({"system.md": "You are {{#if a}}kind{{/if}}.\n"})
    cli("version", "save", folder, "first")
    (folder / "system.md").write_text("You are {{#if a}}rude{{/if}}.\n")
    assert "not rendered" in cli("diff", folder, "--from", "first")[1]


def test_a_correction_of_a_string_is_saved_for_that_string_alone():
    files = {"a.py": 'SYSTEM_PROMPT = "You are {{a}} {bb}"\nOTHER_PROMPT = "You are {{a}} {bb}"'}
    chosen = Selection(entry="a.py#SYSTEM_PROMPT", own_dialects={"a.py#SYSTEM_PROMPT": OwnDialect("none", {})})
    files["workbench.yaml"] = with_dialect(NEW_MANIFEST, discover(tree_of(files), chosen), chosen)
    assert [reading(files, f"a.py#{name}_PROMPT")[0] for name in ("SYSTEM", "OTHER")] == ["none", "format"]
