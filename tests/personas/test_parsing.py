import random

import pytest

from tests.personas.samples import AWKWARD, random_edit
from workbench.personas.fields import form_fields
from workbench.personas.persona_parser import parse
from workbench.personas.plain_persona import outline
from workbench.personas.wording_advice import wording_findings


def test_headings_become_cards_but_not_inside_code():
    assert [(card.level, card.title) for card in parse(AWKWARD).cards] == [
        (0, ""),
        (1, "Tide"),
        (2, "Voice"),
        (2, "Steps"),
        (3, "Last"),
    ]


def test_items_become_rows_and_bold_labels_fields():
    cards = parse(AWKWARD).cards
    assert [(row.name, row.value) for row in cards[1].rows] == [("Name", "Tide"), ("语气", "平稳")]
    assert [(row.value, row.depth) for row in cards[2].rows] == [
        ("Be direct.", 0),
        ("Wrap\nonto two lines.", 0),
        ("nested", 1),
    ]


def test_code_tables_and_jinja_stay_text():
    rows = parse(AWKWARD).cards[3].rows[3:]
    assert [(row.kind, row.value[:5]) for row in rows] == [
        ("code", "```sh"),
        ("code", "| a |"),
        ("code", "{% if"),
        ("item", "Bow."),
        ("code", "{% en"),
    ]


def test_headings_inside_tags_are_cards():
    assert [card.title for card in parse("<persona>\n# Role\nx\n</persona>\n").cards] == ["", "Role"]


def test_prose_between_two_rules_is_no_header():
    assert parse("---\nJust words.\n\n---\nMore\n").head == ""


def test_an_offset_leads_to_its_card_and_row():
    persona = parse(AWKWARD)
    assert persona.row_at(AWKWARD.index("Two")) == (3, 1)
    assert persona.row_at(AWKWARD.index("Steps")) == (3, -1)
    assert persona.row_at(5) is None
    assert AWKWARD[slice(*persona.span(4))] == "### Last\nNo line end"


PIECES = [
    *["\n"] * 8,
    *["---", "+++", "{", "}", "#", "## ", "- ", "-", "1. ", "10) ", "* ", "  ", " ", "    ", "\t", "> ", "```", "==="],
    *[
        "**a:** ",
        "**名**：",
        "|a|b|",
        "|-|-|",
        "{% x %}",
        "</p>",
        "k: v",
        "k: [",
        "[x]: y",
        "word",
        "🌊",
        "\u2028",
        "\u00a0",
    ],
    *["\x0c", "\x85", "\u3000", "be direct"],
]


@pytest.mark.parametrize("seed", range(8))
def test_any_text_is_cut_without_loss_and_can_be_edited(seed):
    rng = random.Random(seed)
    for _ in range(250):
        text = rng.choice(["", "---\n", "---\na: 1\n---"]) + "".join(rng.choices(PIECES, k=rng.randrange(30)))
        persona = parse(text)
        assert persona.text == text
        form_fields(outline(text).fields)
        list(wording_findings("p.md", text))
        edited = random_edit(rng, persona).text
        assert parse(edited).text == edited
        assert edited.startswith(persona.head)
