import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.editing.line_edits import indent, outdent, toggle_comment
from workbench.editing.line_lexer import FileLanguage
from workbench.errors import UsageError
from workbench.files.text_changes import change_between, differences, merge
from workbench.findings import TextEdit, apply_edits
from workbench.templating.dialects import Dialect

TEXTS = st.text("ab🌊\n\u2028", max_size=40)


def changed(text, changes):
    return apply_edits(text, [TextEdit("", *change) for change in changes])


@given(TEXTS, TEXTS)
def test_differences_turn_one_text_into_the_other(old, new):
    start, old_end, new_end = change_between(old, new)
    assert old[:start] + new[start:new_end] + old[old_end:] == new
    assert changed(old, differences(old, new)) == new


def test_lines_between_two_changes_are_left_alone():
    assert differences("a\nb\nc\nd\ne", "A\nb\nc\nd\nE") == [(0, 2, "A\n"), (8, 9, "E")]


@pytest.mark.parametrize(
    ("one", "other", "merged"),
    [
        ("A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"),
        ("a\nc\n", "a\nb\nc\nd\n", "a\nc\nd\n"),
        ("A\nb\nc\n", "A\nb\nC\n", "A\nb\nC\n"),
        ("a\nB\nc\n", "a\nbee\nc\n", None),
        ("a\nb\nc\nx\n", "a\nb\nc\ny\n", None),
    ],
)
def test_only_changes_to_different_lines_merge(one, other, merged):
    assert merge("a\nb\nc\n", one, other) == merged


def test_indenting_touches_the_selected_lines_only():
    text = "a\n\nb\nc"
    indented = changed(text, indent(text, 0, 5))
    assert indented == "  a\n\n  b\nc"
    assert changed(indented, outdent(indented, 0, 9)) == text


@pytest.mark.parametrize(
    ("syntax", "commented"),
    [(FileLanguage(dialect=Dialect()), "  {# a: 1\n  b: 2 #}\nc"), (FileLanguage("yaml"), "  # a: 1\n  # b: 2\nc")],
)
def test_commenting_twice_gives_the_text_back(syntax, commented):
    text = "  a: 1\n  b: 2\nc"
    assert changed(text, toggle_comment(text, 3, 9, syntax)) == commented
    assert changed(commented, toggle_comment(commented, 3, 13, syntax)) == text


@pytest.mark.parametrize(
    ("text", "syntax"), [("prose", FileLanguage()), ("a {# b #} c", FileLanguage(dialect=Dialect()))]
)
def test_a_comment_that_would_reach_the_model_is_refused(text, syntax):
    with pytest.raises(UsageError):
        toggle_comment(text, 0, 0, syntax)
