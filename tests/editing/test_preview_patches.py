import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.editing.name_ranking import rank
from workbench.editing.preview_patches import LINE_CHARS, Mark, Shown, patches, same_place

LINES = st.lists(st.sampled_from(["a", "潮", "", "x" * 1500]), max_size=8).map("\n".join)


@given(LINES, LINES)
def test_patches_turn_one_text_into_the_other(old, new):
    text = old
    for start, end, piece in reversed(patches(old, new)):
        text = text[:start] + piece + text[end:]
    assert text == new
    assert all(0 <= same_place(old, new, offset) <= len(new) for offset in range(0, len(old), 700))


@pytest.mark.parametrize("lines", [1000, 100_000])
def test_a_value_printed_twice_is_patched_in_two_places(lines):
    middle = "".join(f"line {number}\n" for number in range(lines))
    assert [piece for _, _, piece in patches(f"a\n{middle}a", f"b\n{middle}b")] == ["b", "b"]


def test_a_crlf_is_one_character_on_screen():
    shown = Shown("a\r\nb\r\nc")
    assert shown.text == "a\nb\nc"
    assert [shown.to_exact(offset) for offset in range(6)] == [0, 1, 3, 4, 6, 7]
    assert [shown.from_exact(offset) for offset in (0, 1, 3, 4, 6, 7)] == list(range(6))


def test_marks_and_folds_stand_outside_the_offsets():
    marks = [Mark(0, "divider", "S", after="\n"), Mark(1, "empty_slot", "[]"), Mark(2, "fold", "…", hides=5)]
    shown = Shown("ab\r\ncde\nf", [*marks, Mark(5, "empty_slot", "hidden"), Mark(7, "boundary", "-", before="\n")])
    assert shown.text == "S\na[]b…\n-\nf"
    assert [shown.to_exact(offset) for offset in range(12)] == [0, 0, 0, 1, 1, 1, 2, 7, 7, 7, 8, 9]
    assert [shown.from_exact(offset) for offset in (0, 1, 2, 5, 7, 8)] == [2, 3, 6, 6, 7, 10]
    assert shown.from_exact(1, past_marks=True) == 5


def test_a_key_in_a_very_long_line_is_one_small_patch():
    old = Shown("word " * 100_000)
    new = Shown("wo!" + old.exact[2:], previous=old)
    assert max(map(len, old.text.split("\n"))) <= LINE_CHARS
    assert old.text.replace("\n", "") == old.exact
    assert patches(old.text, new.text) == [(2, 2, "!")]


def test_a_files_name_beats_its_folder_and_scattered_letters():
    names = ["plan/loop.md", "persona-list-and.md", "modes/plan.md", "safety.md"]
    assert rank("PLAN", names, 9) == [2, 0, 1]
    assert rank("loop plan", names, 9) == [0]
