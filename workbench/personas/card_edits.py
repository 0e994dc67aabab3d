"""Renaming, adding, removing and moving cards. Each function returns a new `Persona`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from workbench.personas.persona import Card, Persona
from workbench.personas.row_edits import heading_gap


def set_title(persona: Persona, index: int, title: str) -> Persona:
    card = persona.cards[index]
    opening = card.opening + " " if card.opening.endswith("#") and title else card.opening
    if not opening and not title.strip():
        # An underline with nothing above it is no heading.
        return persona.with_card(index, replace(card, title=title, opening="#" * card.level + " ", closing=""))
    title = title.replace("\n", " ") if opening else title
    return persona.with_card(index, replace(card, title=title, opening=opening))


def section_level(persona: Persona) -> int:
    """The level of this file's main sections: the highest that isn't only its title's."""
    levels = [card.level for card in persona.cards if card.level]
    counts = Counter(levels)
    return min((level for level in counts if counts[level] > 1), default=max(levels[:2], default=1))


def add_card(persona: Persona, index: int, title: str, level: int = 0) -> tuple[Persona, int]:
    """Insert a heading before card `index`. Also returns its own index."""
    level = level or section_level(persona)
    new = Card(title, level, "#" * level + " ", gap=heading_gap(persona))
    if not persona.body:
        return replace(persona, cards=(new.with_tail("\n"),)), 0
    index = max(index, 0 if persona.cards[0].level else 1)
    return _rearranged(persona, [*persona.cards[:index], new, *persona.cards[index:]]), index


def remove_card(persona: Persona, index: int) -> Persona:
    """Its subsections are cards of their own, and stay."""
    return _rearranged(persona, [*persona.cards[:index], *persona.cards[index + 1 :]])


def move_card(persona: Persona, index: int, before: int) -> tuple[Persona, int]:
    """Put a card, with its subsections, before card `before`. Also returns its new index."""
    family = persona.family(index)
    before = max(before, 0 if persona.cards[0].level else 1)
    if family.start <= before <= family.stop or not persona.cards[index].level:
        return persona, index
    cards = [*persona.cards[: family.start], *persona.cards[family.stop :]]
    before -= len(family) if before > index else 0
    cards[before:before] = persona.cards[family.start : family.stop]
    return _rearranged(persona, cards), before


def step(persona: Persona, index: int, direction: int) -> int | None:
    """The card before which this one lands when it moves past its neighbour of the same level."""
    cards, level = persona.cards, persona.cards[index].level
    if direction < 0:
        near = next((n for n in range(index - 1, -1, -1) if cards[n].level <= level), len(cards))
    else:
        near = persona.family(index).stop
    if not level or near == len(cards) or cards[near].level != level:
        return None
    return near if direction < 0 else persona.family(near).stop


def _rearranged(persona: Persona, cards: list[Card]) -> Persona:
    if not cards:
        return replace(persona, cards=(Card(),))
    neighbours = {(id(one), id(other)) for one, other in pairwise(persona.cards)}
    spaced = [
        one if (id(one), id(other)) in neighbours or one.tail.count("\n") > 1 else one.with_tail("\n\n")
        for one, other in pairwise(cards)
    ]
    return replace(persona, cards=(*spaced, cards[-1].with_tail(persona.cards[-1].tail)))


def reused(old: Sequence[Card | None], new: Sequence[Card]) -> list[int | None]:
    """For each new card, which old one's widget shows it: an equal one's, or else a spare one's, or None.

    The list ends with the last card that gets a widget.
    """
    places: list[int | None] = [n if n < len(old) and old[n] == card else None for n, card in enumerate(new)]
    spare = [n for n in range(len(old)) if n not in places]
    for index, card in enumerate(new):
        if places[index] is None and (equal := next((n for n in spare if old[n] == card), None)) is not None:
            places[index] = equal
            spare.remove(equal)
    places = [spare.pop(0) if place is None and spare else place for place in places]
    while places and places[-1] is None:
        places.pop()
    return places
