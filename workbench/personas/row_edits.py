"""Changing, adding, removing and moving the rows of a card. Each function returns a new `Persona`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from textwrap import dedent

from workbench.personas.persona import MARKER, Card, Persona, Row, RowKind
from workbench.personas.persona_parser import parse


def set_row(persona: Persona, card: int, index: int, value: str) -> Persona:
    """The cards and rows stay as they are, whatever is typed, until the text is parsed again."""
    return _with_row(persona, card, index, persona.cards[card].rows[index].with_value(value))


def set_label(persona: Persona, card: int, index: int, name: str) -> Persona:
    """Make an item a field, rename the field or, with no name, make it a plain item again."""
    row = persona.cards[card].rows[index]
    colon = "：" if re.search("[\u4e00-\u9fff]", name) else ":"
    label = row.label.replace(row.name, name, 1) if row.name else f"**{name}{colon}** "
    marker = row.marker if row.marker[-1].isspace() else row.marker + " "
    return _with_row(persona, card, index, replace(row, marker=marker, label=label if name else ""))


def add_row(persona: Persona, card: int, index: int, value: str = "", kind: RowKind = "item") -> Persona:
    """A new item takes the bullet and depth of the items around it."""
    rows = persona.cards[card].rows
    around = [row for row in rows[max(0, index - 1) : index + 1] if row.kind == "item"]
    new = Row(kind, value)
    if kind == "item":
        like = max(around, key=lambda row: row.depth, default=Row("item", "", "- "))
        if index == len(rows) and around:
            like = next((row for row in reversed(rows) if row.kind == "item" and not row.depth), like)
        marker = like.marker if like.marker[-1].isspace() else like.marker + " "
        new = Row("item", value, marker, margin=len(marker), depth=like.depth)
    return _rearranged(persona, card, [*rows[:index], new, *rows[index:]])


def add_beside(persona: Persona, card: int, index: int, value: str) -> tuple[Persona, int]:
    """A new item after another and its nested items, at the same depth. Also returns its index."""
    rows, place = persona.cards[card].rows, persona.cards[card].family(index).stop
    new = replace(rows[index], value="", label="").with_value(value)
    return _rearranged(persona, card, [*rows[:place], new, *rows[place:]]), place


def split_row(persona: Persona, card: int, index: int, offset: int) -> Persona:
    """What follows `offset` in an item becomes the next item."""
    row = persona.cards[card].rows[index]
    before, after = row.value[:offset], row.value[offset:]
    persona = set_row(persona, card, index, before.rstrip() if after else before)
    rows = persona.cards[card].rows
    if index + 1 in persona.cards[card].family(index):
        return add_row(persona, card, index + 1, after.lstrip())
    new = replace(row, value="", label="").with_value(after.lstrip())
    return _rearranged(persona, card, [*rows[: index + 1], new, *rows[index + 1 :]])


def paste_items(persona: Persona, card: int, index: int, start: int, end: int, text: str) -> tuple[Persona, int] | None:
    """Put a pasted list in the place of `start:end` of an item, as items beside it. None for any other text.

    Also returns the index of the last of them.
    """
    row, text = persona.cards[card].rows[index], dedent(text).strip("\n")
    before, after = row.value[:start], row.value[end:]
    marker = MARKER.match(text)
    # One line in the middle of a sentence is a part of the sentence.
    if row.kind != "item" or not marker or ("\n" not in text and (before.strip() or row.label)):
        return None
    first, *further = parse(text + "\n").cards
    pasted = list(first.rows)
    if not pasted or pasted[0].kind != "item":
        return None
    if further:
        pasted.append(Row("text", "".join(each.text for each in further).rstrip()))
    rows = list(persona.cards[card].rows)
    kept = [row.with_value(before.rstrip())] if before.strip() or row.label else []
    rest = [replace(row, value="", label="").with_value(after.lstrip())] if after.strip() else []
    # Nested items stay with the text that they follow.
    place = persona.cards[card].family(index).stop if kept and not rest else index + 1
    items = next((n for n, each in enumerate(pasted) if each.kind != "item"), len(pasted))
    family = Card(rows=tuple(pasted[:items])).family
    tops = [n for n in range(items) if not pasted[n].depth]
    pasted[:items] = [each for n in tops for each in _like(pasted[n : family(n).stop], row)]
    rows[index:place] = [*kept, *rows[index + 1 : place], *pasted, *rest]
    return _rearranged(persona, card, rows), place - 1 + len(kept) + len(pasted) - 1


def remove_row(persona: Persona, card: int, index: int) -> Persona:
    """The items that are nested in it go too."""
    rows, gone = persona.cards[card].rows, persona.cards[card].family(index)
    return _rearranged(persona, card, [*rows[: gone.start], *rows[gone.stop :]])


def move_row(persona: Persona, card: int, index: int, to_card: int, before: int) -> tuple[Persona, int]:
    """Put a row, with its nested items, before row `before` of a card. Also returns its new index."""
    family = persona.cards[card].family(index)
    if card == to_card and family.start <= before <= family.stop:
        return persona, index
    rows = list(persona.cards[to_card].rows)
    moving = list(persona.cards[card].rows[family.start : family.stop])
    if card == to_card:
        del rows[family.start : family.stop]
        before -= len(family) if before > index else 0
    else:
        persona = remove_row(persona, card, index)
    if moving[0].kind == "item":
        moving = _fitted(moving, rows, before)
    else:
        # Text between an item and its nested items would cut them loose.
        before = next((n for n in range(before, len(rows)) if not rows[n].depth), len(rows))
    return _rearranged(persona, to_card, [*rows[:before], *moving, *rows[before:]]), before


def step(persona: Persona, card: int, index: int, direction: int) -> tuple[int, int] | None:
    """The card and row before which a row lands when it moves one place up (-1) or down (1)."""
    own = persona.cards[card]
    depth = own.rows[index].depth
    if direction < 0:
        near = next((n for n in range(index - 1, -1, -1) if own.rows[n].depth <= depth), None)
    else:
        near = own.family(index).stop if own.family(index).stop < len(own.rows) else None
    if near is not None and own.rows[near].depth == depth:
        return card, near if direction < 0 else own.family(near).stop
    if depth or not 0 <= card + direction < len(persona.cards):
        return None
    return card + direction, len(persona.cards[card - 1].rows) if direction < 0 else 0


def shift_row(persona: Persona, card: int, index: int, direction: int) -> Persona | None:
    """Nest an item, with its own nested items, in the one above (1), or take it out (-1). None if it can't be."""
    rows, family = list(persona.cards[card].rows), persona.cards[card].family(index)
    row = rows[index]
    reach = row.depth if direction > 0 else row.depth - 1
    above = next((n for n in range(index - 1, -1, -1) if rows[n].depth <= reach), None)
    if row.kind != "item" or above is None or rows[above].kind != "item" or rows[above].depth != reach:
        return None
    like = rows[above]
    if direction > 0:
        bullet = re.sub(r"\d+", "1", row.marker.strip())
        first = replace(row, marker=" " * len(like.marker.expandtabs(4)) + bullet + " ", depth=row.depth + 1)
        like = next((other for other in reversed(rows[above + 1 : index]) if other.depth == first.depth), first)
    rows[family.start : family.stop] = _like(rows[family.start : family.stop], like)
    return _rearranged(persona, card, rows)


def _with_row(persona: Persona, card: int, index: int, row: Row) -> Persona:
    rows = persona.cards[card].rows
    return persona.with_card(card, replace(persona.cards[card], rows=(*rows[:index], row, *rows[index + 1 :])))


def _fitted(moving: list[Row], rows: Sequence[Row], before: int) -> list[Row]:
    """Items take the indentation and bullet of the list that they land in."""
    first = moving[0]
    below = rows[before] if before < len(rows) and rows[before].kind == "item" else None
    like = below if below and below.depth >= first.depth else None
    for row in reversed(rows[:before] if like is None else []):
        if row.kind != "item" or row.depth <= first.depth:
            like = row if row.kind == "item" else None
            break
    return _like(moving, like or below or replace(first, marker=first.marker.lstrip(), depth=0))


def _like(moving: list[Row], like: Row) -> list[Row]:
    """An item with its nested items, under the bullet and at the depth of another."""
    first = moving[0]
    marker = like.marker if like.marker[-1].isspace() else like.marker + " "
    if marker == first.marker:
        return moving
    shift = len(marker) - len(first.marker)

    def shifted(row: Row) -> Row:
        indent = len(row.marker) - len(row.marker.lstrip())
        own = marker if row is first else " " * max(0, indent + shift) + row.marker.lstrip()
        return replace(row, marker=own, margin=max(0, row.margin + shift), depth=row.depth + like.depth - first.depth)

    return [shifted(row) for row in moving]


def _rearranged(persona: Persona, index: int, rows: list[Row]) -> Persona:
    """Rows that have a new neighbour get the white space that keeps them apart; all others keep theirs."""
    old = persona.cards[index]
    neighbours = {(id(one), id(other)) for one, other in pairwise(old.rows)}
    item_gaps = [one.gap for one, other in pairwise(old.rows) if one.kind == other.kind == "item"]
    item_gap = "\n\n" if item_gaps and all(gap.count("\n") > 1 for gap in item_gaps) else "\n"
    spaced = [
        one
        if (id(one), id(other)) in neighbours
        else _spaced(one, item_gap if one.kind == other.kind == "item" else "\n\n")
        for one, other in pairwise(rows)
    ] + rows[-1:]
    last = index == len(persona.cards) - 1
    tail = old.tail if old.rows or "\n" in old.tail else "\n"
    gap = old.gap if old.rows or not old.level else heading_gap(persona)
    card = replace(old, gap=gap, rows=tuple(_renumbered(old, spaced)))
    return persona.with_card(index, card.with_tail(tail if last or "\n" in tail else "\n\n"))


def _spaced(row: Row, gap: str) -> Row:
    return row if row.gap.count("\n") == len(gap) else replace(row, gap=gap)


def heading_gap(persona: Persona) -> str:
    """What most headings of this file have between them and their text."""
    gaps = [card.gap.count("\n") > 1 for card in persona.cards if card.level and card.rows]
    return "\n\n" if sum(gaps) * 2 >= len(gaps) else "\n"


def _renumbered(old: Card, rows: list[Row]) -> list[Row]:
    """Count on through each numbered list that the edit touched, unless the file numbers all items alike."""
    numbers = [row.number for row in old.rows if row.number is not None]
    if len(numbers) > 1 and len(set(numbers)) == 1:
        return rows
    before = {tuple(old.rows[n].marker for n in run) for run in _numbered_runs(old.rows)}
    for run in _numbered_runs(rows):
        if tuple(rows[n].marker for n in run) in before:
            continue
        lowest = min(rows[n].number or 0 for n in run)
        earlier = [old.rows[other[0]].number or 0 for other in _numbered_runs(old.rows) if other[0] == run[0]]
        for number, n in enumerate(run, min([lowest, *earlier])):
            rows[n] = replace(rows[n], marker=re.sub(r"\d+", str(number), rows[n].marker))
    return rows


def _numbered_runs(rows: Sequence[Row]) -> list[list[int]]:
    runs: list[list[int]] = []
    growing: dict[int, list[int]] = {}
    for index, row in enumerate(rows):
        growing = {depth: run for depth, run in growing.items() if depth < row.depth + (row.number is not None)}
        if row.number is not None:
            if row.depth not in growing:
                growing[row.depth] = []
                runs.append(growing[row.depth])
            growing[row.depth].append(index)
    return runs
