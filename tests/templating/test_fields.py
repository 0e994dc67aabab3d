"""The syntaxes that have slots and nothing else, beside Python's own."""

import random
from string import Template
from types import SimpleNamespace

import pytest

from tests.prompts import attempt, project_of, render
from workbench.editing.completion import complete_template
from workbench.editing.line_lexer import FileLanguage, State, lex_line
from workbench.errors import UsageError
from workbench.hosts.registry import DIALECTS
from workbench.templating.syntax import syntax_of

VALUES = {
    "a": "é{x}",
    "n": 3.14159,
    "w": 7,
    "xs": ["p", "q"],
    "m": {"k": "v", "}": "b"},
    "user-name": "Li",
    "self": "s",
}
BRACES = ["{{", "}}", "{", "}", " ", "\n", "文", ":", "{a}", "{a!r}", "{a:>9}", "{n:.2f}", "{a!a:^{w}}", "{xs[1]}"]
BRACES += ["{m[k]}", "{m[}]}", "{n:{w}.3}", "{user-name}", "{self}", "{xs}", "{a!z}", "{a.}", "{a:d}", "{o.name}"]


def texts(pieces, count=250):
    chance = random.Random(16)
    return ["".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(count)]


def outcome(text, dialect, values, **options):
    assembly = attempt({"p.tpl": text}, values, dialect=dialect, jinja=options)
    return None if assembly.error else assembly.text


def stock(fill):
    try:
        return fill()
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def test_format_agrees_with_python():
    agreed = []
    for text in texts(BRACES):
        expected = stock(lambda text=text: text.format_map({**VALUES, "o": SimpleNamespace(name="O")}))
        assert outcome(text, "format", {**VALUES, "o": {"name": "O"}}, strict_undefined=True) == expected, text
        agreed.append(expected)
    assert 50 < agreed.count(None) < 200


def test_dollar_agrees_with_python():
    for text in texts(["$", "$$", "$a", "${a}", "${w}", "$other", "{", "}", " ", "é", "1", "\n"], 120):
        assert outcome(text, "dollar", VALUES) == Template(text).safe_substitute(VALUES), text
        strict = stock(lambda text=text: Template(text).substitute(VALUES))
        assert outcome(text, "dollar", VALUES, strict_undefined=True) == strict, text


def test_percent_agrees_with_python():
    for text in texts(["%%", "%(a)s", "%(a)r", "%(n).2f", "%(w)03d", "%(a)d", "%!", "{a}", " ", "\n"], 100):
        assert outcome(text, "percent", VALUES) == stock(lambda text=text: text % VALUES), text


def test_fields_without_names_are_numbered():
    assert render({"p.tpl": "{} and {}"}, {"0": "x", "1": "y"}, dialect="format").text == "x and y"
    assert render({"p.tpl": "%s and %d"}, {"0": "x", "1": "2"}, dialect="percent").text == "x and 2"


def test_a_doubled_brace_is_an_escape():
    assembly = render({"p.tpl": "a{{{x}}}"}, {"x": "1"}, dialect="format")
    assert [(s.kind, s.offset) for s in assembly.spans] == [("text", 0), ("escape", 1), ("slot", 3), ("escape", 6)]


def test_a_slot_without_a_value_stays_in_sight():
    files = {"p.tpl": "{name} {fence[0]} {n:.2f} {{x}}\n"}
    assembly = render(files, dialect="format")
    assert assembly.text == "{name} {fence[0]} {n:.2f} {x}\n"
    assert [span.slot for span in assembly.spans if span.kind == "sample"] == ["name", "fence", "n"]
    assert render(files, {"n": "2"}, dialect="format", samples=True).text == "‹name› ‹fence[0]› 2.00 {x}\n"


def test_json_with_single_braces_is_an_error_that_names_the_syntax():
    error = attempt({"p.tpl": 'Hi\n{"role": 1}'}, dialect="format").error
    assert (error.line, error.message) == (2, """str.format can't read this: {"role": 1} is read as a slot.""")
    assert "double" in error.remedy


def test_a_nunjucks_error_names_nunjucks():
    assert attempt({"p.tpl": "{% if %}"}, dialect="nunjucks").error.message.startswith("Nunjucks can't read")


def test_a_huge_width_is_refused():
    assert attempt({"p.tpl": "{a:9999999999}"}, {"a": "x"}, dialect="format").error.rule == "limit"


def test_only_the_names_that_are_replaced_are_slots():
    files, chosen = {"p.tpl": '{role} {other} {"a": {role}}'}, {"dialect": "replace", "jinja": {"replaced": "role"}}
    assert [slot.name for slot in project_of(files, **chosen).slots] == ["role"]
    assert render(files, {"role": "R", "other": "O"}, **chosen).text == 'R {other} {"a": R}'


def test_replacement_cant_write_a_slot_as_text():
    with pytest.raises(UsageError, match="replaces"):
        syntax_of(DIALECTS["replace"]).literal("a {name}")


@pytest.mark.parametrize("saved", [b"a\r\n{x}\r\n", b"\xef\xbb\xbfa\n{x}\n", "a\n{x}\n".encode("utf-16")])
def test_a_file_saved_another_way_gives_the_same_text(saved):
    assert render({"p.tpl": saved}, {"x": "1"}, dialect="format").text == "a\n1\n"


def test_slots_and_escapes_have_colours():
    line = "x {{ {name!r} }}"
    tokens = lex_line(line, State("body"), FileLanguage("markdown", DIALECTS["format"]))
    assert [(line[start:end], kind) for start, end, kind in tokens] == [
        ("{{", "comment"),
        ("{name", "variable"),
        ("!r", "string"),
        ("}", "variable"),
        ("}}", "comment"),
    ]


@pytest.mark.parametrize(("dialect", "typed"), [("format", "{"), ("dollar", "$"), ("percent", "%("), ("replace", "{")])
def test_slots_are_offered_in_a_half_typed_field(dialect, typed):
    text = "{user_name} $user_name %(user_name)s\nHi "
    project = project_of({"p.tpl": text}, dialect=dialect)

    def offered(more):
        return [offer.text for offer in complete_template(text + more, len(text + more), State(), project).offers]

    assert (offered(typed + "us"), offered("us")) == (["user_name"], [])
