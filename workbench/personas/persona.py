"""A Markdown file as a header, cards and rows. The pieces tile the text, so joining them gives it back exactly."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

RowKind = Literal["item", "text", "code"]

MARKER = re.compile(r"([ \t]*)([-*+]|\d{1,9}[.)])(?:[ \t]+|$)", re.MULTILINE)


@dataclass(frozen=True)
class Row:
    """A list item, or a stretch of prose, or a block of code, a table or Jinja.

    `marker` is an item's indentation and bullet. `label` is the `**Name:** ` that makes it a field, as written.
    `margin` is the indentation that its further lines share, and `gap` the white space after it.
    """

    kind: RowKind
    value: str
    marker: str = ""
    label: str = ""
    margin: int = 0
    gap: str = "\n"
    depth: int = 0

    @cached_property
    def text(self) -> str:
        value = re.sub(r"\n(?=.)", "\n" + " " * self.margin, self.value) if self.margin else self.value
        return self.marker + self.label + value + self.gap

    @property
    def name(self) -> str:
        """A field's name, without its asterisks and colon."""
        return self.label.strip().strip("*_:：").strip()

    @property
    def number(self) -> int | None:
        digits = self.marker.strip()[:-1]
        return int(digits) if digits else None

    def with_value(self, value: str) -> "Row":
        if self.kind != "item" or self.value or not value or (self.marker + self.label)[-1].isspace():
            return replace(self, value=value)
        if self.label:
            return replace(self, value=value, label=self.label + " ")
        return replace(self, value=value, marker=self.marker + " ")


@dataclass(frozen=True)
class Card:
    """A heading and all up to the next one. Text before the first heading is a card of level 0.

    `opening` and `closing` are the marks around the title, and `gap` is the white space after them.
    """

    title: str = ""
    level: int = 0
    opening: str = ""
    closing: str = ""
    gap: str = ""
    rows: tuple[Row, ...] = ()

    @property
    def heading(self) -> str:
        return self.opening + self.title + self.closing + self.gap

    @cached_property
    def text(self) -> str:
        return self.heading + "".join(row.text for row in self.rows)

    @property
    def tail(self) -> str:
        """The white space at its end."""
        return self.rows[-1].gap if self.rows else self.gap

    def with_tail(self, tail: str) -> "Card":
        if self.rows:
            return replace(self, rows=(*self.rows[:-1], replace(self.rows[-1], gap=tail)))
        return replace(self, gap=tail) if self.level else self

    def family(self, index: int) -> range:
        """A row and the items that are nested in it."""
        end = index + 1
        while end < len(self.rows) and self.rows[end].depth > self.rows[index].depth:
            end += 1
        return range(index, end)


@dataclass(frozen=True)
class Persona:
    """`head` is the header with its fences, and `gap` the blank lines after it. There is always a card."""

    head: str = ""
    gap: str = ""
    cards: tuple[Card, ...] = (Card(),)

    @cached_property
    def body(self) -> str:
        return "".join(card.text for card in self.cards)

    @cached_property
    def text(self) -> str:
        closed = "\n" if self.head and self.body and not self.head.endswith("\n") else ""
        return self.head + closed + self.gap + self.body

    def span(self, card: int) -> tuple[int, int]:
        """Where a card is in `text`, without the white space after it."""
        start = len(self.text) - sum(len(later.text) for later in self.cards[card:])
        return start, start + len(self.cards[card].text.rstrip())

    def card_at(self, offset: int) -> int | None:
        """None for the header."""
        start = len(self.text) - len(self.body)
        if offset < start:
            return None
        for index, card in enumerate(self.cards):
            start += len(card.text)
            if offset < start:
                return index
        return len(self.cards) - 1

    def row_at(self, offset: int) -> tuple[int, int] | None:
        """The card and row at an offset. The row is -1 in a heading."""
        card = self.card_at(offset)
        if card is None:
            return None
        start, found = self.span(card)[0] + len(self.cards[card].heading), -1
        for index, row in enumerate(self.cards[card].rows):
            found = index if start <= offset else found
            start += len(row.text)
        return card, found

    def family(self, index: int) -> range:
        """A card and its subsections."""
        end = index + 1
        while end < len(self.cards) and self.cards[end].level > self.cards[index].level > 0:
            end += 1
        return range(index, end)

    def with_card(self, index: int, card: Card) -> "Persona":
        return replace(self, cards=(*self.cards[:index], card, *self.cards[index + 1 :]))
