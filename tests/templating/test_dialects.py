"""The workbuddy and transformers dialects, and the options of the jinja dialect."""

import json

import pytest

from tests.prompts import attempt, render


@pytest.mark.parametrize("layout", ["marketplace", "cache", "no manifests"])
def test_the_fixture_renders_as_nunjucks_rendered_it(plugin_tree, layout):
    folder = plugin_tree / ("cache" if layout == "cache" else "marketplace")
    for manifest in list(folder.rglob("*-plugin/*.json")) if layout == "no manifests" else ():
        manifest.unlink()
    expected = json.loads((plugin_tree / "expected.json").read_text(encoding="utf-8"))
    assert len(expected) == 24
    for key, wanted in expected.items():
        name, welcome, interaction = key.split("/")
        values = json.loads((plugin_tree / f"vars-{name}.json").read_text(encoding="utf-8"))
        assembly = render(folder, {**values, "welcomeMode": welcome, "workMode": interaction})
        assert assembly.text == wanted["text"]
        assert [f"Defer({tool.name})" if tool.deferred else tool.name for tool in assembly.tools] == wanted["tools"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n  trimmed \n", "trimmed"),
        ("[{{ gone.a.b }}|{{ yes }}|{{ nothing.x }}|{{ null }}|{{ 4 / 2 }}|{{ [1, 2] }}]", "[|true|||2|1,2]"),
        ("{% if xs %}T{% endif %}{% if not d %}F{% endif %}{{ 'T' if xs and d }}{{ xs.length }}", "TT0"),
        ("{{ 1 === true }} {{ yes === true }} {{ 'a' !== 'a' }} {{ gone !== true }}", "false true false true"),
        ("{% if gone %}a{% elseif yes %}b{% endif %}", "b"),
        ("{% include 'bad.md' %}|{% include 'rule.tpl' %}", "body|---\na: b\n---\nkept"),
    ],
)
def test_workbuddy_follows_nunjucks(text, expected):
    files = {"main.tpl": text, "bad.md": "---\n: [broken\n---\nbody\n", "rule.tpl": "---\na: b\n---\nkept"}
    values = {"yes": True, "nothing": {"x": None}, "xs": [], "d": {}}
    assert render(files, values, entry="main.tpl", dialect="workbuddy").text == expected


def test_an_early_condition_sees_only_the_modes():
    text = "{% if workMode == 'ask' and on %}A{% elif on %}B{% else %}C{% endif %}{% if on and 1 %}D{% endif %}"
    assembly = render({"main.tpl": text}, {"workMode": "ask", "on": True}, dialect="workbuddy")
    assert assembly.text == "CD"
    assert [finding.rule for finding in assembly.findings] == ["early-condition"] * 2


@pytest.mark.parametrize(
    ("text", "differs"),
    [
        ("a {%- if workMode %}b{% endif %}", True),
        ("{% include 'p.md' %}\n{%- if x %}b{% endif %}", True),
        ("{% if n == 1 %}b{% endif %}", True),
        ("{% include 'p.md' %} text\n{%- if n == '1' %}b{% endif %}", False),
    ],
)
def test_known_differences_from_nunjucks_are_findings(text, differs):
    assembly = render({"main.tpl": text, "p.md": "p"}, {"n": "1"}, dialect="workbuddy")
    assert [finding.rule for finding in assembly.findings] == ["dialect-difference"] * differs


def test_header_tools_are_united_and_deferred_by_pattern():
    files = {
        "main.tpl": "{% include 'a.md' %}{% include 'b.md' %}",
        "a.md": "---\ntools: Read, TeamA, TeamB, Defer(Team*)\n---\n",
        "b.md": "---\ntools: [Read, NoDefer(TeamB), Defer(Image)]\n---\n",
    }
    tools = [(tool.name, tool.deferred) for tool in render(files, dialect="workbuddy").tools]
    assert tools == [("Read", False), ("TeamA", True), ("TeamB", False), ("Image", True)]


CHAT = """{% for m in messages %}
  {% if m.role == 'skip' %}{% continue %}{% endif %}
  {% if m.role == 'bad' %}{{ raise_exception('Unknown role') }}{% endif %}
  {% generation %}
{{ m | tojson }}{{ m.content | tojson(ensure_ascii=true) }}
  {% endgeneration %}
{% endfor %}
"""


def test_transformers_trims_and_keeps_json_as_it_is():
    messages = [{"role": "skip"}, {"role": "user", "content": "潮<"}]
    text = render({"chat.jinja": CHAT}, {"messages": messages}, dialect="transformers").text
    assert text == '{"role": "user", "content": "潮<"}"\\u6f6e<"\n'


def test_a_chat_template_can_refuse_its_messages():
    error = attempt({"chat.jinja": CHAT}, {"messages": [{"role": "bad"}]}, dialect="transformers").error
    assert (error.line, "Unknown role" in error.message) == (3, True)


def test_a_chat_template_cannot_change_its_input():
    assert (
        attempt({"c.jinja": "{{ messages.pop() }}"}, {"messages": [1]}, dialect="transformers").error.rule == "sandbox"
    )


def test_the_value_now_is_a_chat_templates_clock():
    files = {"c.jinja": "{{ strftime_now('%d %b %Y') }}", "workbench.yaml": "slots: {now: {type: datetime}}"}
    assert render(files, {"now": "2031-03-04"}, dialect="transformers").text == "04 Mar 2031"


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({"variable_start_string": "${", "variable_end_string": "}"}, "${ a } {{ a }}", "1 {{ a }}"),
        ({"strip_result": "true"}, "\n x \n\n", "x"),
        ({"strip_headers": True}, "---\nk: v\n---\nx", "x"),
        ({}, "---\nk: v\n---\nx", "---\nk: v\n---\nx"),
        ({"do": True}, "{% set l = [] %}{% do l.append(a) %}{{ l }}", "[1]"),
        ({"roots": "parts"}, "{% include 'p.j2' %}", "part"),
    ],
)
def test_options_change_the_rendering(options, text, expected):
    assert render({"main.j2": text, "parts/p.j2": "part"}, {"a": 1}, jinja=options).text == expected


def test_strict_undefined_names_the_slot():
    assert "name needs a value" in attempt({"m.j2": "{{ name }}"}, jinja={"strict_undefined": True}).error.message
