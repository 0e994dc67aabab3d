"""Template text that can have no effect, or another than its author meant."""

import pytest

from tests.checks.checking import found, rendered

LOOP = "{% set hit = false %}\n{% for t in tools %}\n{% set hit = true %}\n{% endfor %}\n{{ hit }}"
BASE = {"base.j2": "You help. {% block rules %}{% endblock %}"}
EXTENDS = '{% extends "base.j2" %}\n'


def lines(make_folder, rule, text, files=None, **selection):
    findings = found(make_folder({"system.j2": text, **(files or {})}), rule, entry="system.j2", **selection)
    assert all(finding.severity == "warning" for finding in findings)
    return [finding.line for finding in findings]


@pytest.mark.parametrize(
    "written",
    [
        "You have {turns_left} turns.",
        "还剩｛｛turns_left｝｝轮。",
        "You have { { turns_left } } turns.",
        "You have ${turns_left} turns.",
        "Open `{turns_left}/notes`.",
        "{% for tool in tools %}{tool.name}{% endfor %}",
        '{% set line = "Only {{ turns_left }} more" %}{{ line }}',
        "{ % if turns_left %}",
    ],
)
def test_a_slot_that_is_not_filled_in_is_found(make_folder, written):
    assert lines(make_folder, "unfilled-slot", "{% if turns_left %}Hurry.{% endif %}\n" + written) == [2]


def test_a_slot_is_known_from_the_manifest_the_values_or_the_including_template(make_folder):
    files = {"workbench.yaml": "format: 1\nslots: {a: {}}\n", "part.md": '{a}\n{b}\n{c}\n{d}\nSay "I saw {c}".'}
    text = '{{ c }}{% include "part.md" %}'
    assert lines(make_folder, "unfilled-slot", text, files, values={"b": "1"}) == [1, 2, 3]


def test_a_template_without_tags_is_judged_by_declared_slots_alone(make_folder):
    files = {"other.j2": "{{ b }}", "workbench.yaml": "format: 1\nslots: {a: {}}\n"}
    assert lines(make_folder, "unfilled-slot", "{a}\n{b}", files) == [1]


def test_a_slot_in_a_file_that_is_not_rendered_is_found(make_folder):
    files = {"SOUL.md": "Show `{{ user }}` and {{ other }}.\nGreet {{ user }}."}
    assert lines(make_folder, "unfilled-slot", "{{ soul }} {{ user }}", files) == [2]


@pytest.mark.parametrize(
    "written",
    [
        'Reply as {"name": 1}, or {other}.',
        "```python\nprint(f'{name}')\n```",
        "{% raw %}{name} {{ name }}{% endraw %}",
        "{# {name} #}",
        '{{ "{{ name }}" }}',
        '{{ text | replace("{{ name }}", name) }}',
    ],
)
def test_braces_that_are_meant_are_no_slot(make_folder, written):
    assert lines(make_folder, "unfilled-slot", "{{ name }}\n" + written) == []


@pytest.mark.parametrize(
    ("text", "files", "line"),
    [
        (LOOP, {}, 3),
        ("{% for t in tools %}\n{% set last = t %}{% endfor %}{{ last }}", {}, 2),
        ("{% set n = 0 %}{% for t in tools %}\n{% set n = n + 1 %}{{ n }}{% endfor %}", {}, 2),
        ("{% block a %}\n{% set x = 1 %}{% endblock %}{% block b %}{{ x }}{% endblock %}", {}, 2),
        ('{% include "part.md" %}\n{{ tone }}', {"part.md": '{% set tone = "dry" %}'}, 2),
        ("{% if a == 1 %}A\n{% elif a == 1 %}B{% endif %}", {}, 2),
        (EXTENDS + "\n不要猜测。\n{% block rules %}R{% endblock %}", BASE, 3),
        (EXTENDS + "{{ name }}", BASE, 2),
        (EXTENDS + "{% block rule %}R{% endblock %}", BASE, 2),
        ("Go.\n{% set warning %}Never guess.{% endset %}", {}, 2),
        ("Go.\n{% macro rules() %}Never guess.{% endmacro %}", {}, 2),
    ],
)
def test_what_cannot_change_the_prompt_is_found(make_folder, text, files, line):
    assert lines(make_folder, "no-effect", text, files) == [line]


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("{% set ns = namespace(n=0) %}{% for t in tools %}{% set ns.n = ns.n + 1 %}{% endfor %}{{ ns.n }}", {}),
        ("{% for t in a %}{% set x = t %}{{ x }}{% endfor %}{% for t in b %}{% set x = t %}{{ x }}{% endfor %}", {}),
        ("{% for t in a %}{% set x = t %}{{ x }}{% endfor %}{% for x in b %}{{ x }}{% endfor %}", {}),
        ("{% for t in a %}{% set t = t | trim %}{{ t }}{% endfor %}", {}),
        ("{% if a %}{% set x = 1 %}{% endif %}{{ x }}", {}),
        ('Go. {% set tone = 1 %}{% include "part.md" %}', {"part.md": "{{ tone }}"}),
        ('{% extends "hosts_own.j2" %}{% set title = "Tides" %}', {}),
        ("Go. {% set seen = [] %}{% set done = seen.append(1) %}", {}),
        ("{% macro for_the_host() %}Go.{% endmacro %}\n", {}),
        ("First. " + EXTENDS + "{# why #}\n{% block rules %}{% block own %}R{% endblock %}{% endblock %}\n", BASE),
    ],
)
def test_what_has_an_effect_is_left_alone(make_folder, text, files):
    assert lines(make_folder, "no-effect", text, files) == []


@pytest.mark.parametrize("dialect", ["jinja", "nunjucks"])
def test_a_set_in_a_loop_is_reported_just_where_the_dialect_loses_it(make_folder, dialect):
    folder, selection = make_folder({"system.j2": LOOP}), {"dialect": dialect, "values": {"tools": [1]}}
    lost = rendered(folder, **selection).lower().endswith("false")
    assert len(found(folder, "no-effect", **selection)) == lost


@pytest.mark.parametrize(
    ("tag", "remedy"),
    [("schema.items", '["items"]'), ("name.upper", "()"), ('"Hi " ~ name.title', "()"), ('[1] | map("int")', "list")],
)
def test_a_printed_method_is_a_warning_that_is_the_same_each_time(make_folder, tag, remedy):
    folder, values = make_folder({"system.j2": f"Go.\n{{{{ {tag} }}}}"}), {"schema": {"items": "x"}, "name": "Ann"}
    (finding,) = found(folder, "printed-method", values=values)
    assert (finding.severity, finding.place) == ("warning", "system.j2:2")
    assert remedy in finding.remedy and "0x" not in finding.message


def test_a_value_that_quotes_a_method_is_text(make_folder):
    values = {"log": "Got <built-in method items of dict object at 0x7f> back", "schema": {"items": "x"}}
    assert lines(make_folder, "printed-method", '{{ log }} {{ schema["items"] }}', values=values) == []
