"""Sources, branches, reads and errors."""

import pytest

from tests.prompts import attempt, layer, render
from workbench.templating import skeleton
from workbench.templating.jinja.jinja_syntax import Jinja
from workbench.templating.spans import span_at


def source_of(assembly, word):
    position = assembly.text.index(word)
    span = span_at(assembly.spans, position)
    return span.kind, span.file, span.source_offset(position)


def test_characters_after_astral_ones_map_to_their_source():
    assembly = render({"main.j2": "🌊🌊𠮷 {{ name }} tail"}, {"name": "Ada"})
    assert source_of(assembly, "Ada") == ("slot", "main.j2", 4)
    assert source_of(assembly, "tail") == ("text", "main.j2", 15)


def test_text_keeps_its_source_through_blocks_macros_and_filters():
    files = {
        "main.j2": "{% extends 'base.j2' %}{% block b %}child {{ super() }}{% endblock %}",
        "base.j2": "{% from 'm.j2' import m %}{% block b %}parent{% endblock %}{{ m() | trim | indent(2) }}",
        "m.j2": "{% macro m() %} one\ntwo {% endmacro %}",
    }
    assembly = render(files, entry="main.j2")
    assert assembly.text == "child parentone\n  two"
    for word, path in [("child", "main.j2"), ("parent", "base.j2"), ("two", "m.j2")]:
        assert source_of(assembly, word) == ("text", path, files[path].index(word))


def test_a_value_is_never_rendered_again():
    assert render({"main.j2": "{{ v }}"}, {"v": "{{ 6*7 }}"}).text == "{{ 6*7 }}"


def test_a_template_that_changes_its_input_leaves_the_next_render_alone():
    values = {"xs": [1]}
    assert [render({"main.j2": "{% set _ = xs.append(2) %}{{ xs }}"}, values).text for _ in "ab"] == ["[1, 2]"] * 2


def test_typing_prose_compiles_nothing(monkeypatch):
    text = "start {% if a %}{% if b %}{{ c }}{% endif %}{# note #}{% endif %} end"
    render({"typed.j2": text})
    monkeypatch.setattr(skeleton, "compile_template", None)
    monkeypatch.setattr(Jinja, "parse", None)
    for old, new in [
        ("start", "START"),
        ("%}{% if b", "%}new\n{% if b"),
        ("note", "a note"),
        ("end", "ending"),
        ("{{ c", "x{{ c"),
    ]:
        text = new.join(text.rsplit(old, 1))
        assembly = render({"typed.j2": text}, {"a": 1, "b": 1, "c": "!"})
    assert assembly.text == "START new\nx! ending"


def test_branches_and_reads_are_recorded_misses_too():
    text = "{% if m == 'a' %}A{% elif m == 'b' %}{% include 'gone.j2' ignore missing %}"
    text += "{% else %}{% include 'c.j2' %}{% endif %}"
    assembly = render({"main.j2": text, "c.j2": "C"}, {"m": "b"})
    arms = [(text[branch.start : branch.end][:7], branch.taken, branch.names) for branch in assembly.branches]
    assert arms == [("{% if m", False, ("m",)), ("{% elif", True, ("m",)), ("{% else", False, ("m",))]
    assert {"main.j2", "gone.j2"} <= assembly.reads
    assert "c.j2" not in assembly.reads


def test_an_import_is_read_in_every_render():
    files = {"main.j2": "{% import 'm.j2' as m %}{{ m.x }}", "m.j2": "{% set x = 1 %}"}
    assert all("m.j2" in render(files).reads for _ in "ab")


def test_what_is_left_out_has_its_reason():
    files = {
        "main.j2": "{% if mode == 'ask' %}{% include 'ask.j2' %}{% endif %}{% if win %}{{ shell }}{% endif %}"
        "{{ notes }}{# {{ persona }} #}{% include 'models/' ~ family ~ '.j2' %}",
        "ask.j2": "ask",
        "models/tern.j2": "tern",
        "models/gull.j2": "gull",
    }
    assembly = render(files, {"mode": "plan", "win": False, "family": "tern"})
    assert [(row.name, row.reason) for row in assembly.layers[1:]] == [
        ("ask.j2", 'mode is "plan"'),
        ("shell", "win is off"),
        ("notes", "empty"),
        ("persona", "inside a comment"),
        ("tern.j2", ""),
        ("gull.j2", 'family is "tern"'),
    ]
    assert layer(assembly, "ask.j2").conditions[0].text == "mode == 'ask'"


@pytest.mark.parametrize(
    ("text", "rule", "line", "words"),
    [
        ('one\nReply {{"ok": 1}}', "syntax", 2, "raw"),
        ("one\n{% if x %}\nthree\nfour", "syntax", 2, "endif"),
        ("one\n\n{% if", "syntax", 3, "Correct the tag"),
        ("one\n{# open", "syntax", 2, "comment"),
        ("\n{% include 'prat.j2' %}", "missing-include", 2, "Did you mean part.j2"),
        ("\n\n{{ x | to_yaml }}", "unknown-filter", 3, "to_yaml"),
        ("a\n{{ user.name }}", "undefined", 2, "user needs a value"),
        ("a\n{{ 1 / 0 }}", "render", 2, "division"),
        ("{{ ''.__class__.__mro__ }}", "sandbox", 1, "refuses"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "limit", 1, "nested"),
        ("{% for i in range(30) %}{{ 'x' * 1000000 }}{% endfor %}", "limit", 0, "20 MB"),
    ],
)
def test_a_failure_names_its_line_and_remedy(text, rule, line, words):
    error = attempt({"main.j2": text, "part.j2": ""}, entry="main.j2").error
    assert (error.rule, error.file, error.line) == (rule, "main.j2", line)
    assert words in str(error)
    assert error.remedy


def test_an_include_cycle_is_one_short_error():
    error = attempt({"a": "{% include 'b' %}", "b": "{% include 'a' %}"}, entry="a").error
    assert error.rule == "include-cycle"
    assert "a → b → a." in error.message


def test_an_include_that_recurses_and_ends_is_no_cycle():
    text = "{{ n }}{% if n < 3 %}{% with n = n + 1 %}{% include 'main.j2' %}{% endwith %}{% endif %}"
    assert render({"main.j2": text}, {"n": 1}).text == "123"


def test_includes_past_the_depth_limit_are_refused():
    files = {f"f{n}.j2": f"{{% include 'f{n + 1}.j2' ignore missing %}}" for n in range(60)}
    assert "limit of 50" in attempt(files, entry="f0.j2").error.message
