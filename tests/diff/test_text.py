import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.diff.alignment import gaps
from workbench.diff.sections import Section
from workbench.diff.strips import lay_out, visible
from workbench.diff.text_diff import NEW, OLD, diff_texts

TEXTS = st.lists(st.sampled_from(["\n", "\n", "\r\n", "a", " b", "one two", "简", "🌊", "\t"]), max_size=25).map(
    "".join
)


def marked(old, new):
    diff = diff_texts(old, new)
    rows = [row for hunk in diff.hunks for row in hunk.rows]
    return tuple(
        [diff.lines[side][row.lines[side]][start:end] for row in rows for start, end in row.marks[side]]
        for side in (OLD, NEW)
    )


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        ("回答要简短。", "回答要详细。", ["简短"], ["详细"]),
        ("🌊🌊𠮷 tide", "🌊🌊𠮷 tides", ["tide"], ["tides"]),
        ("用Python写", "用Rust写", ["Python"], ["Rust"]),
        ("Propose some steps.", "Propose numbered steps.", ["some"], ["numbered"]),
        ("Say it in few words.", "Say it at great length.", ["in few words"], ["at great length"]),
        ("Wave 👋🏻 now", "Wave 👋🏿 now", ["👋🏻"], ["👋🏿"]),
        ("You don't ask", "You won't ask", ["don't"], ["won't"]),
        ("5 m away", "5\u00a0m away", [" "], ["\u00a0"]),
        ("end\n", "end \n", [], [" "]),
        ("end\n", "end\r\n", [], ["\r"]),
    ],
)
def test_changes_are_marked_by_word_and_by_cjk_character(old, new, removed, added):
    assert marked(old, new) == (removed, added)


def test_chance_words_of_unrelated_texts_are_not_left_unmarked():
    old = "Work out the plan with the user, in one message."
    new = [
        "You are the analyst of a small office.",
        "Answer with tables wherever figures are compared.",
        "Keep to one page.",
    ]
    assert marked(old, "\n".join(new)) == ([old], new)


def test_an_edited_line_stands_beside_its_old_self():
    (hunk,) = diff_texts("2. Write the plan.\n", "2. List open questions.\n3. Write the plan.\n").hunks
    assert [row.lines for row in hunk.rows] == [(-1, 0), (0, 1)]


def test_wrapping_a_paragraph_anew_marks_only_the_new_word():
    old = "Read the whole request before\nyou answer and then say what\nyou are going to do.\n"
    new = "Read the whole request twice\nbefore you answer and then\nsay what you are going to do.\n"
    assert [word for side in marked(old, new) for part in side for word in part.split()] == ["twice"]


def test_edits_among_repeated_lines_stay_where_they_were_made():
    old = ["Same line."] * 30_000
    new = [f"Edit {index}." if index % 1000 == 500 else line for index, line in enumerate(old)]
    assert list(gaps(old, new)) == [(at, at + 1, at, at + 1) for at in range(500, 30_000, 1000)]


def test_one_moved_line_does_not_drag_repeated_lines_along():
    body = ["a", "b"] * 200
    assert sum(i_end - i + j_end - j for i, i_end, j, j_end in gaps(["title", *body], [*body, "title"])) == 2


def test_thousands_of_edits_among_repeats_still_give_a_true_and_small_diff():
    dice = random.Random(2)
    old = dice.choices("abcde", k=30_000)
    new = [item for index, item in enumerate(old) if index % 10]
    found = list(gaps(old, new))
    for i, i_end, j, j_end in reversed(found):
        old[i:i_end] = new[j:j_end]
    assert old == new
    assert sum(i_end - i for i, i_end, _, _ in found) < 3300


@settings(max_examples=400)
@given(TEXTS, TEXTS)
def test_undoing_every_hunk_gives_the_old_text(old, new):
    diff = diff_texts(old, new)
    for hunk in reversed(diff.hunks):
        start, end, text = diff.undo(hunk)
        new = new[:start] + text + new[end:]
    assert new == old


@given(TEXTS, TEXTS, st.booleans())
def test_the_strips_cover_every_line_once_and_in_order(old, new, fold):
    diff = diff_texts(old, new)
    strips = lay_out([Section(diff)], fold=fold)
    for side in (OLD, NEW):
        cells = [cell for strip in strips if (cell := strip.cells[side])]
        assert "\n".join(diff.texts[side][cell.start : cell.end] for cell in cells) == "\n".join(diff.lines[side])


def test_unchanged_stretches_fold_until_they_are_opened():
    lines = "".join(f"line {number}\n" for number in range(20))
    sections = [Section(diff_texts(f"{lines}old\n", f"{lines}new\n"))]
    strips = lay_out(sections)
    assert [(strip.kind, strip.hidden) for strip in strips] == [("fold", 18), ("same", 0), ("same", 0), ("change", 0)]
    assert len(lay_out(sections, [strips[0].fold])) == 21


@pytest.mark.parametrize(
    ("text", "marks", "shown"),
    [
        ("a  b", ((1, 3),), "a··b"),
        ("a b  \r", ((0, 6),), "a b··␍"),
        ("a\tb\u00a0\u200b", ((1, 5),), "a→b°¤"),
        ("a b\u2028c", (), "a b¶c"),
    ],
)
def test_changed_whitespace_is_visible(text, marks, shown):
    assert visible(text, marks) == shown
