"""The workbuddy and transformers dialects, and the options of the jinja dialect."""

import json

import pytest

from tests.prompts import attempt, project_of, render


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


# Each result is that of Nunjucks 3.2.4.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ 'n=' + 3 }}|{{ s + gone }}|{{ 'a' ~ true ~ l }}|{{ 1 + 2 }}", "n=3|hello worldundefined|atruea,b|3"),
        ("{% for k, v in o %}{{ k }}={{ v }};{% endfor %}{% for k in o %}{{ k }}{% endfor %}", "k=1;j=中;"),
        ("{{ s.includes('ell') }}|{{ s.startsWith('x') }}|{{ s.indexOf('l') }}|{{ s.slice(-2) }}", "true|false|2|ld"),
        ("{{ s.replace('l', 'L') }}|{{ l.join('/') }}|{{ l.indexOf('z') }}|{{ l[-1] }}", "heLlo world|a/b|-1|"),
        ("{{ s | truncate(8) }}|{{ s | truncate(8, true, '…') }}|{{ s | truncate(3) }}", "hello...|hello wo…|hel..."),
        ("{{ 'a\\n\\nb' | indent(2) }}|{{ 2.5 | round }}|{{ 'x' | int }}|{{ l | reverse }}", "a\n  \n  b|3||b,a"),
        ("{{ [true, 1.0, none] | join('-') }}|{{ [o] | selectattr('k') | length }}|{{ gone | dump }}", "true-1-|1|"),
        ("{{ o.items }}|{{ s.title }}|{{ {a: 1}.a }}|{{ '3' > 2 }}|{{ s is truthy }}|{{ True }}", "||1|true|true|"),
    ],
)
def test_workbuddy_computes_as_javascript_does(text, expected):
    values = {"s": "hello world", "l": ["a", "b"], "o": {"k": 1, "j": "中"}}
    assert render({"main.tpl": text}, values, dialect="workbuddy").text == expected


def test_a_method_of_python_fails_in_workbuddy():
    error = attempt({"main.tpl": "\n{{ o.items() }}"}, {"o": {}}, dialect="workbuddy").error
    assert (error.line, ".items() is no function" in error.message) == (2, True)


def test_a_method_of_javascript_is_no_slot():
    project = project_of({"main.tpl": "{% if language.includes('中文') %}x{% endif %}"}, dialect="workbuddy")
    assert [(slot.name, slot.type, slot.choices) for slot in project.slots] == [("language", "text", ("中文",))]


def test_an_early_condition_sees_only_the_modes():
    text = "{% if workMode == 'ask' and on %}A{% elif on %}B{% else %}C{% endif %}{% if on and 1 %}D{% endif %}"
    assembly = render({"main.tpl": text}, {"workMode": "ask", "on": True}, dialect="workbuddy")
    assert assembly.text == "CD"
    assert [finding.rule for finding in assembly.findings] == ["early-condition"] * 2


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


def test_a_chat_template_gets_its_values_as_transformers_hands_them_over():
    text = "{% for m in messages %}{{ m | tojson }}{% endfor %}{{ tools is none }}"
    messages = [{"role": "assistant", "content": None, "tool_calls": [{"id": None}], "reasoning": "r"}]
    assert render({"chat.jinja": text}, {"messages": messages}, dialect="transformers").text == (
        '{"thinking": "r", "role": "assistant", "tool_calls": [{"id": null}], "reasoning": "r", '
        '"reasoning_content": "r"}True'
    )


def test_a_permission_rule_in_a_header_is_no_part_of_the_tools_name():
    files = {"agents/pilot.md": "---\nname: pilot\ntools: Read, Bash(git log:*), Bash(git add, git rm)\n---\nSteer."}
    assert [tool.name for tool in render(files).tools] == ["Read", "Bash"]
