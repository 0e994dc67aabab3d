"""The editor's colours in code, where a string runs over several lines."""

from workbench.editing.line_lexer import FileLanguage, State, lex_line, state_after
from workbench.templating.dialects import JINJA


def coloured(text, language):
    state, found = State(), []
    for line in text.split("\n"):
        found.append({line[start:end]: kind for start, end, kind in lex_line(line, state, language)})
        state = state_after(line, state, language)
    return found


def test_prose_in_a_long_python_string_is_no_code():
    lines = coloured('P = f"""\n# Don\'t return {name}\n"""\nreturn 1  # "', FileLanguage("python"))
    assert lines[1] == {"# Don't return ": "string", "{name}": "variable"}
    assert lines[3] == {"return": "key", "1": "number", '# "': "comment"}


def test_a_template_literal_goes_on_after_a_hole_that_holds_another():
    lines = coloured("p = `a ${x ? `b\nc` : f({ y })} d\nif`\nif (/`/.test(s)) {}", FileLanguage("typescript"))
    assert (lines[1][" d"], lines[2], lines[3]["if"]) == ("string", {"if`": "string"}, "key")


def test_tags_are_coloured_in_strings_only():
    lines = coloured("a: {{ b }}\nc: |\n  Hi {{ d }}", FileLanguage("yaml", in_strings=JINJA))
    assert "variable" not in lines[0].values() and lines[2] == {"{{ d }}": "variable"}
