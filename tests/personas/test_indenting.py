import random

import pytest

from workbench.personas.persona_parser import parse
from workbench.personas.row_edits import shift_row


@pytest.mark.parametrize(
    ("text", "index", "direction", "wanted"),
    [
        ("- a\n- b\n  - c\n", 1, 1, "- a\n  - b\n    - c\n"),
        ("- a\n    * b\n- c\n", 2, 1, "- a\n    * b\n    * c\n"),
        ("1. a\n2. b\n3. c\n", 1, 1, "1. a\n   1. b\n2. c\n"),
        ("1. a\n   - b\n2. c\n", 1, -1, "1. a\n2. b\n3. c\n"),
        ("- a\n  - b\n    more\n  - c\n", 1, -1, "- a\n- b\n  more\n  - c\n"),
        ("- a\n- b\n", 0, 1, None),
        ("- a\n- b\n", 1, -1, None),
        ("- a\n  - b\n", 1, 1, None),
        ("Text.\n\n- a\n", 1, 1, None),
    ],
)
def test_an_item_moves_in_or_out_with_its_nested_items(text, index, direction, wanted):
    shifted = shift_row(parse(text), 0, index, direction)
    assert (shifted and shifted.text) == wanted


def test_markdown_reads_the_nesting_that_the_form_shows():
    rng = random.Random(3)
    for _ in range(60):
        bullet = rng.choice(["- ", "* ", "1. "])
        persona = parse("".join(f"{bullet}item {n}\n" for n in range(7)))
        for _ in range(12):
            persona = shift_row(persona, 0, rng.randrange(7), rng.choice([1, 1, -1])) or persona
            shown, read = ([(row.value, row.depth) for row in p.cards[0].rows] for p in (persona, parse(persona.text)))
            assert shown == read, persona.text
