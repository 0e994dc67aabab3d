import random

import pytest

from tests.personas.samples import AWKWARD
from workbench.personas import card_edits, row_edits
from workbench.personas.persona_parser import parse


def test_a_changed_row_changes_only_its_own_text():
    assert row_edits.set_row(parse(AWKWARD), 1, 0, "潮").text == AWKWARD.replace("**Name:** Tide", "**Name:** 潮")
    assert row_edits.set_row(parse("- a\n- b\n"), 0, 0, "a\nmore").text == "- a\n  more\n- b\n"
    assert row_edits.set_row(parse("- **Name:**\n-\n"), 0, 0, "x").text == "- **Name:** x\n-\n"


@pytest.mark.parametrize(
    ("before", "index", "after"),
    [
        ("* a\n\n# B\n", 1, "* a\n* new\n\n# B\n"),
        ("- a\n\n- b", 2, "- a\n\n- b\n\n- new"),
        ("1. a\n2. b\n", 1, "1. a\n2. new\n3. b\n"),
        ("1. a\n1. b\n", 2, "1. a\n1. b\n1. new\n"),
        ("Prose.\n", 1, "Prose.\n\n- new\n"),
        ("# A", 0, "# A\n\n- new\n"),
        ("- a\n  - b\n", 2, "- a\n  - b\n- new\n"),
        ("", 0, "- new\n"),
        ("---\na: 1\n---", 0, "---\na: 1\n---\n- new\n"),
    ],
)
def test_a_new_item_follows_the_style_of_its_list(before, index, after):
    assert row_edits.add_row(parse(before), 0, index, "new").text == after


def test_numbers_close_up_when_an_item_goes():
    assert row_edits.remove_row(parse("1. a\n2. b\n3. c\n"), 0, 0).text == "1. b\n2. c\n"


def test_an_item_moves_with_its_nested_items():
    persona = parse("1. a\n   - x\n2. b\n\nEnd\n")
    assert row_edits.move_row(persona, 0, 0, *row_edits.step(persona, 0, 0, 1))[0].text == "1. b\n2. a\n   - x\n\nEnd\n"
    assert row_edits.step(persona, 0, 1, 1) is None


def test_an_item_takes_the_bullet_of_the_card_it_moves_to():
    persona = parse("# A\n- a\n- b\n\n# B\n1. c\n")
    assert row_edits.move_row(persona, 0, 1, 1, 0)[0].text == "# A\n- a\n\n# B\n1. b\n2. c\n"


def test_enter_splits_an_item():
    assert row_edits.split_row(parse("- one two\n"), 0, 0, 3).text == "- one\n- two\n"


def test_a_label_can_be_given_changed_and_taken():
    assert row_edits.set_label(parse("- x\n"), 0, 0, "Vibe").text == "- **Vibe:** x\n"
    assert row_edits.set_label(parse("- **A**: x\n"), 0, 0, "B").text == "- **B**: x\n"
    assert row_edits.set_label(parse("- **A**: x\n"), 0, 0, "").text == "- x\n"


def test_a_card_moves_with_its_subsections():
    persona = parse("# A\n\na\n\n## A1\n\nx\n\n# B\n\nb")
    assert (
        card_edits.move_card(persona, 0, card_edits.step(persona, 0, 1))[0].text == "# B\n\nb\n\n# A\n\na\n\n## A1\n\nx"
    )
    assert card_edits.step(persona, 1, -1) is None


def test_a_new_card_has_the_level_of_the_main_sections():
    assert card_edits.add_card(parse("# T\n\n## A\n\n## B\n"), 3, "C")[0].text == "# T\n\n## A\n\n## B\n\n## C\n"
    assert card_edits.add_card(parse(""), 1, "C")[0].text == "# C\n"


def test_removing_a_card_leaves_the_others_untouched():
    start, end = AWKWARD.index("## Voice"), AWKWARD.index("Steps")
    assert card_edits.remove_card(parse(AWKWARD), 2).text == AWKWARD[:start] + AWKWARD[end:]


@pytest.mark.parametrize("seed", range(10))
def test_moves_never_merge_or_lose_items_and_headings(seed):
    def content(persona):
        items = sorted(row.value for card in persona.cards for row in card.rows if row.kind == "item")
        return items, sorted(card.title for card in persona.cards if card.level)

    rng, persona = random.Random(seed), parse(AWKWARD)
    for _ in range(25):
        card, other = rng.randrange(len(persona.cards)), rng.randrange(len(persona.cards))
        if persona.cards[card].rows and rng.random() < 0.7:
            row, before = rng.randrange(len(persona.cards[card].rows)), rng.randint(0, len(persona.cards[other].rows))
            persona = parse(row_edits.move_row(persona, card, row, other, before)[0].text)
        else:
            persona = parse(card_edits.move_card(persona, card, other)[0].text)
        assert content(persona) == content(parse(AWKWARD))
