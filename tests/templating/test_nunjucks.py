"""The nunjucks and workbuddy dialects give the text of Nunjucks 3.2.4, or an error."""

import json
from pathlib import Path

import pytest

from tests.prompts import attempt, render

PROBES = json.loads((Path(__file__).parents[1] / "fixtures" / "nunjucks.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", PROBES["cases"], ids=lambda case: case["files"]["main.tpl"])
def test_a_probe_gives_nunjuckss_text_or_fails_as_it_does(case):
    choices = {"entry": "main.tpl", "dialect": "workbuddy", "nulls": frozenset({"nul"})}
    if case["text"] is None:
        assert attempt(case["files"], PROBES["values"], **choices).error.file == "main.tpl"
    else:
        assert render(case["files"], PROBES["values"], **choices).text == case["text"]


# Each result is that of Nunjucks 3.2.4.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ '1' == 1 }} {{ -7 % 3 }} {{ [1] == [1] }} {{ null === gone }} {{ null < 1 }}", "true -1 false false true"),
        ("{{ '\"' | escape }} {{ [1.0] | dump }}", "&quot; [1]"),
        ("{% for x in [0, 1] if true %}{{ x }}{% endfor %}", "01"),
        ("{% switch 2 %}{% case 1 %}a{% case 2 %}{% case 3 %}b{% default %}c{% endswitch %}", "b"),
        ("{{ true | safe }}", "true"),
        ("{% verbatim %}{{ x }}{% endverbatim %}", "{{ x }}"),
        ("{{ 'a1b22' | replace(r/(\\d)+/g, '<$1>') }} {{ r/^A/i.test('ab') }}", "a<1>b<2> true"),
        ("{% include 'parts/a.njk' %}", "b\n"),
    ],
)
def test_what_jinja_lacks_or_does_otherwise(text, expected):
    files = {"main.njk": text, "parts/a.njk": "{% include './b.njk' %}", "parts/b.njk": "b\n"}
    assert render(files, entry="main.njk", dialect="nunjucks").text == expected


@pytest.mark.parametrize("samples", [False, True])
@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("{% with a = 1 %}{% endwith %}", "'with'"),
        ("{{ 'ab'[1:] }}", "[start:end]"),
        ("{{ 1 | tojson }}", "tojson"),
        ("{{ [1, 2] | random }}", "random"),
        ("{{ [1].map(1) }}", ".map"),
        ("{{ '😀' | first }}", "emoji"),
        ("a #} b", "#}"),
        ("{% for k, v in {a: 1} %}{{ q }}{% import 'x' as q %}{% endfor %}", "before its import"),
    ],
)
def test_the_rest_is_refused_by_name(text, named, samples):
    error = attempt({"main.tpl": "x\n" + text}, dialect="workbuddy", samples=samples).error
    assert (error.line, named in error.message) == (2, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a {%- if workMode -%} b {%- endif -%} c", "a  b  c"),
        ("a {%- if x -%} b {%- endif -%} c", "abc"),
        ("a {% if workMode %} {{- x }} {% endif %}", "a1 "),
        ("{{ x -}} {% if not workMode %}n{% else %} b{% endif %}", "1b"),
        ("a {% include 'empty.md' %} {{- x }}", "a1"),
        ("a {% if x %} {{- x }}{% endif %}", "a 1"),
        ("{{ 'a ' }}{% if workMode %} {{- x }}{% endif %}", "a 1"),
    ],
)
def test_a_dash_does_nothing_on_an_early_tag_and_strips_across_one(text, expected):
    files = {"main.tpl": text, "empty.md": "\n"}
    assert render(files, {"workMode": "ask", "x": 1}, entry="main.tpl", dialect="workbuddy").text == expected


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("a {%- if workMode %}b{% endif %}", ["early-condition"]),
        ("{% if True %}b{% endif %}", ["dialect-difference"]),
        ("{% if not n == 2 %}b{% endif %}", ["dialect-difference"]),
        ("{% for x in [1] if x %}b{% endfor %}", ["dialect-difference"]),
        ("{{ [] | selectattr('a', 'equalto', 1) }}", ["dialect-difference"]),
        ("{% if n == 1 %}b{% endif %}", []),
        ("{% set c = 0 %}{% for x in [1] %}{% set c = x %}{% endfor %}", []),
    ],
)
def test_only_a_habit_from_jinja_that_misleads_is_a_finding(text, rules):
    assert [finding.rule for finding in render({"main.tpl": text}, {"n": "1"}, dialect="workbuddy").findings] == rules
