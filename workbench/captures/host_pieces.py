"""Finding a host's stack in a capture. A host sets each piece among its own text, in whichever message it likes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from workbench.captures.capture import Capture, Turn
from workbench.captures.host_text import Hosted, Hosting
from workbench.captures.pairing import Pair, excerpt, joined
from workbench.model.assembly import Assembly, Message


class Piece(NamedTuple):
    """A message, or a part of it that the host's own prompt may stand before and after."""

    ours: Message
    turn: Turn | None  # the one that shares most lines with it, if any shares one
    open_at: frozenset[int]  # the positions where the host's wording isn't known


def pieces_of(assembly: Assembly, capture: Capture) -> Iterator[Piece]:
    turns = {turn: set(turn.text.split("\n")) for turn in capture.turns if turn.role != "assistant"}
    parts = [(ours, {line for line in ours.text.split("\n") if line.strip()}) for ours in _parts(assembly)]
    holders = Counter(line for _, lines in parts for line in lines)
    for ours, lines in (part for part in parts if part[1]):
        # A tag that the host puts round several pieces doesn't tell that this one was sent.
        telling = {line for line in lines if holders[line] == 1} or lines
        shared = {turn: sum(map(len, telling & theirs)) for turn, theirs in turns.items()}
        turn = max(shared, key=shared.__getitem__) if any(shared.values()) else None
        vague = (span for span in ours.spans if span.kind == "host" and assembly.layers[span.layer].approximate)
        yield Piece(ours, turn, frozenset(at for span in vague for at in range(span.start, span.end + 1)))


def _parts(assembly: Assembly) -> Iterator[Message]:
    for index, message in enumerate(assembly.messages):
        if message.place != "turn":
            cuts = {each.position for each in assembly.omissions if (each.kind, each.message) == ("built_in", index)}
            for start, end in pairwise(sorted({0, *cuts, *_seams(assembly, message), len(message.text)})):
                yield excerpt(message, end - len(message.text[start:end].lstrip("\n")), end)


def _seams(assembly: Assembly, message: Message) -> Iterator[int]:
    """Where the text of one part of a message gives way to another's. Files that follow each other are one part."""
    layers, last = assembly.layers, None
    for span in message.spans:
        index = span.layer
        while layers[index].parent >= 0 and layers[layers[index].parent].parent >= 0:
            index = layers[index].parent
        if layers[index].parent >= 0:
            part = index if layers[index].kind == "group" else -1
            if last not in (None, part) and message.text[span.start - 1] == "\n":
                yield span.start
            last = part


def is_whole_request(assembly: Assembly, capture: Capture) -> bool:
    """Whether the capture has the stack's texts byte for byte, and nothing but conversation besides."""
    sent = [message.text for message in assembly.messages if message.text and message.place != "turn"]
    theirs = ["".join(turn.blocks) for turn in capture.turns]
    is_equal = theirs[: len(sent)] == sent if capture.shape else theirs == sent[:1]
    return is_equal and bool(sent) and all(turn.role != "system" for turn in capture.turns[len(sent) :])


def hosted_pairs(assembly: Assembly, capture: Capture) -> Iterator[Hosted]:
    """One for each captured message that holds pieces, and one for each piece that none holds."""
    pieces = list(pieces_of(assembly, capture))
    for turn in dict.fromkeys(capture.turns):
        if held := [piece for piece in pieces if piece.turn == turn]:
            yield _side_by_side(held, turn)
    # Pasted text may be one message of several, so what it lacks altogether says nothing.
    if capture.shape or not any(piece.turn for piece in pieces):
        yield from (Hosting(Pair(piece.ours, ""), ()).run() for piece in pieces if piece.turn is None)


def _side_by_side(pieces: list[Piece], turn: Turn) -> Hosted:
    """Each piece gets the lines from its own start to that of the next."""
    lines = turn.text.split("\n")
    starts = [Hosting(Pair(piece.ours, turn.text), ()).first_line() if pieces[1:] else 0 for piece in pieces]
    placed = sorted(zip(starts, pieces, strict=True), key=lambda each: each[0])
    cuts = [0, *(start for start, _ in placed[1:]), len(lines)]
    results = [
        Hosting(Pair(piece.ours, "\n".join(lines[start:end])), piece.open_at).run()
        for (_, piece), (start, end) in zip(placed, pairwise(cuts), strict=True)
    ]
    ours = replace(joined((each.pair.ours for each in results), "\n"), role=turn.role)
    ours = replace(ours, place="system" if turn.role == "system" else "first_message")
    return Hosted(Pair(ours, turn.text), sum(each.taken for each in results), sum(each.dropped for each in results))
