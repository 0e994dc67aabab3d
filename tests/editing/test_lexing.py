import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import TemplateSyntaxError

from workbench.editing.line_lexer import FileLanguage, State, lex_line, state_after
from workbench.hosts.registry import DIALECTS
from workbench.templating.dialects import Dialect
from workbench.templating.jinja.parser import scan
from workbench.templating.syntax import syntax_of

JINJA = FileLanguage("markdown", Dialect())


def coloured(text, syntax=JINJA):
    state, found = State(), []
    for line in text.split("\n"):
        found += [(line[start:end], kind) for start, end, kind in lex_line(line, state, syntax)]
        state = state_after(line, state, syntax)
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("🌊🌊𠮷 {{ name }}", [("{{ name }}", "variable")]),
        ("# Hi {{ x }}", [("# Hi ", "heading"), ("{{ x }}", "variable")]),
        ("{# a\n# b #} c", [("{# a", "comment"), ("# b #}", "comment")]),
        ("{% if a\n and b %}x", [("{% if a", "tag"), (" and b %}", "tag")]),
        ("{{ half\nProse {{ b }}", [("{{ half", "variable"), ("{{ b }}", "variable")]),
        ("{% raw %}\n{{ x }}\n{% endraw %}", [("{% raw %}", "tag"), ("{% endraw %}", "tag")]),
        ("- `a` **b** <规则>", [("-", "key"), ("`a`", "code"), ("**b**", "strong"), ("<规则>", "markup")]),
        ("```\n# no heading\n```", [("```", "comment"), ("```", "comment")]),
        ("```python\nx = 1\n```", [("```python", "comment"), ("1", "number"), ("```", "comment")]),
        ("---\nname: x\n---\nname: x", [("---", "comment"), ("name", "key"), ("---", "comment")]),
        ("---\nJust prose.\n# Title", [("---", "comment"), ("# Title", "heading")]),
    ],
)
def test_colours(text, expected):
    assert coloured(text) == expected


def test_a_closing_delimiter_in_a_string_or_in_braces_closes_nothing():
    line = '{{ "}}" }} and {{ {"a": {"b": 1}} }}'
    assert [line[start:end] for start, end, _ in syntax_of(Dialect()).tags_in(line, "")[0]] == line.split(" and ")


def test_keywords_filters_strings_and_numbers_stand_out_inside_a_tag():
    found = [(text.strip(), kind) for text, kind in coloured("{{ a | default('x') if b > 2 }}") if kind != "variable"]
    assert found == [("default", "key"), ("'x'", "string"), ("if", "tag"), ("2", "number")]


def test_a_file_that_is_no_template_has_no_jinja():
    assert coloured("{{ x }} {# y\n# Title", FileLanguage()) == [("# Title", "heading")]


def test_the_dialects_delimiters_are_used():
    syntax = FileLanguage("markdown", Dialect(variable_start_string="${", variable_end_string="}"))
    assert coloured("${ a } {{ b }}", syntax) == [("${ a }", "variable")]
    assert ("'x'", "string") in coloured("${ a ~ 'x' }", syntax)


def test_a_header_that_the_host_removes_has_no_jinja():
    found = coloured("---\na: x {{\n---\n{{ b }}", FileLanguage("markdown", DIALECTS["workbuddy"]))
    assert [text for text, kind in found if kind == "variable"] == ["{{ b }}"]


def test_yaml_block_text_is_prose():
    found = coloured("a: |\n  b: 1 # no\nc: {d: 'e: f'} # yes", FileLanguage("yaml"))
    assert found == [
        ("a", "key"),
        ("c", "key"),
        ("d", "key"),
        ("'e:", "string"),
        ("f'", "string"),
        ("# yes", "comment"),
    ]


PARTS = [
    "x",
    " ",
    "\n",
    "🌊",
    "'",
    "{",
    "}",
    "{{ a }}",
    "{{ '}}' }}",
    "{% if a\n%}",
    "{# c\n #}",
    "{% raw %}",
    "{% endraw %}",
]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_tags_are_where_jinjas_own_lexer_finds_them(text):
    try:
        pieces = scan(text, 0, len(text), Dialect()).pieces
    except TemplateSyntaxError:
        return
    tags = "".join(text[start:end] for kind, start, end in pieces if kind != "text")
    assert "".join(part for part, _ in coloured(text)).rstrip() == tags.replace("\n", "").rstrip()
