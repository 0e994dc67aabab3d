"""Which text of a capture each message of a render stands against."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, repeat
from typing import NamedTuple

from workbench.captures.capture import BLOCK_GAP, Capture, Turn
from workbench.model.assembly import Assembly, Message
from workbench.templating.spans import Span, slice_spans


class Pair(NamedTuple):
    ours: Message
    theirs: str


def pairs_of(assembly: Assembly, capture: Capture, takes_message: bool, elsewhere: str | None = None) -> list[Pair]:
    """The system prompt, and the messages that the folder has a hand in. The rest is conversation.

    `elsewhere` is the captured text that holds the prompt, if that isn't the system prompt.
    """
    system, *others = assembly.messages
    if not capture.shape:
        return [Pair(next((message for message in assembly.messages if message.text), system), capture.system.text)]
    if elsewhere is not None and all(layer.place == "system" for layer in assembly.layers):
        said_by_user = Pair(replace(system, role="user", place="turn"), elsewhere)
        texts = (turn.text for turn in (capture.system, *capture.later_system))
        return [*(Pair(Message("system", ""), text) for text in texts if text and text != elsewhere), said_by_user]
    pairs = [Pair(_in_blocks(assembly, capture.system), capture.system.text)]
    own = {message.text for message in others}
    pairs += [Pair(Message("system", "", "turn"), turn.text) for turn in capture.later_system if turn.text not in own]
    said = [turn for turn in capture.conversation if turn.role == "user"]
    first = [message for message in others if message.place == "first_message"]
    last = [message for message in others if message.place == "turn"] or [Message("user", "", "turn")]
    if len(said) == 1 and first:
        return [*pairs, Pair(joined([*first, *last], BLOCK_GAP), said[0].text)]
    if said and first:
        opening = joined(first, BLOCK_GAP)
        is_merged = said[0].text.startswith(opening.text + BLOCK_GAP)  # with the first turn of the history
        pairs.append(Pair(opening, opening.text if is_merged else said[0].blocks[0]))
    # A list of messages in code may hold examples, which stand between the system prompt and the last turn.
    examples = [each for each in others if each.place == "history" and any(span.file for span in each.spans)]
    pairs += [
        Pair(each, turn.text if turn else "")
        for each, turn in zip(examples, chain(capture.conversation, repeat(None)), strict=False)
    ]
    if said and (takes_message or last[0].text):
        pairs.append(Pair(last[0], said[-1].text))
    return pairs


def excerpt(message: Message, start: int, end: int) -> Message:
    return replace(message, text=message.text[start:end], spans=tuple(slice_spans(message.spans, start, end)))


def joined(messages: Iterable[Message], gap: str = "") -> Message:
    """With the first one's role and place."""
    messages, texts, spans, position = list(messages), [], [], 0
    for message in (each for each in messages if each.text):
        if position and gap:
            texts.append(gap)
            spans.append(Span(position, position + len(gap), "join", "", 0))
            position += len(gap)
        texts.append(message.text)
        spans += [Span(position + span.start, position + span.end, *span[2:]) for span in message.spans]
        position += len(message.text)
    return replace(messages[0], text="".join(texts), spans=tuple(spans))


def has_same_spacing(assembly: Assembly, capture: Capture) -> bool:
    """Whether the system prompt was compared as it was sent, or is in the very blocks that the folder gives."""
    theirs = capture.system
    if assembly.boundaries and capture.shape and theirs.blocks == tuple(text for text, _ in assembly.blocks):
        return capture.shape == "Anthropic" or "".join(theirs.blocks) == assembly.text
    return not theirs.has_gaps and (not capture.shape or _in_blocks(assembly, theirs).text == assembly.text)


def _in_blocks(assembly: Assembly, theirs: Turn) -> Message:
    """Where the request has a block for each cached part, those lack the whitespace at their ends."""
    system = assembly.messages[0]
    is_split = len(theirs.blocks) > 1 or len(assembly.blocks) == 1
    if not (assembly.boundaries and is_split and all(block == block.strip() for block in theirs.blocks)):
        return system
    parts, position = [], 0
    for text, _ in assembly.blocks:
        start = system.text.index(text, position)
        parts.append(excerpt(system, start, position := start + len(text)))
    return joined(parts or [system], BLOCK_GAP)
