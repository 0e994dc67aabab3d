from hypothesis import given
from hypothesis import strategies as st

from workbench.gui.widgets.positions import Positions, from_qt, to_qt

TEXTS = st.text("a潮🌊𠮷\n", max_size=5)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_positions_follow_a_replacement(before, old, after, new):
    moved = Positions(before + old + after).replaced(len(before), len(before + old), new)
    assert vars(moved) == vars(Positions(before + new + after))


@given(st.text("a潮🌊𠮷\n", max_size=12))
def test_positions_are_utf16_units_and_never_split_a_character(text):
    positions = Positions(text)
    owners = [offset for offset, character in enumerate(text) for _ in range(len(character.encode("utf-16-le")) // 2)]
    for position, offset in enumerate([*owners, len(text), len(text)]):
        assert positions.from_qt(position) == from_qt(text, position) == offset
    for offset in range(len(text) + 1):
        assert positions.to_qt(offset) == to_qt(text, offset) == [*owners, len(text)].index(offset)
