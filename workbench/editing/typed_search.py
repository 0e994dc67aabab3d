"""The job that settles a typed edit's spelling, by rendering each that may be right."""

from typing import NamedTuple

from workbench.assembly.assemble import assemble
from workbench.editing.typed_spelling import Rewrite, sent_texts
from workbench.files.text_changes import change_between
from workbench.files.tree import OverlayTree, Tree
from workbench.model.assembly import Assembly
from workbench.model.selection import Selection
from workbench.project.discovery import discover


class Spelled(NamedTuple):
    text: str  # of the whole file
    exact: bool  # otherwise the host or the stack trims, cuts or cleans what was typed


def find_spelling(tree: Tree, selection: Selection, rewrite: Rewrite) -> Spelled | None:
    """None if every spelling would break the file, or change what its tags do."""

    def render(text: str) -> Assembly:
        return assemble(OverlayTree(tree, {rewrite.file: text}), selection)

    before = render(rewrite.source)
    harmless: list[tuple[bool, int, str]] = []
    for text in dict.fromkeys(rewrite.spellings(rewrite.dialect or discover(tree, selection).dialect_of(rewrite.file))):
        after = render(text)
        if after.error or _tags_of(after) != _tags_of(before) or _count_of_slots(after) > _count_of_slots(before):
            continue
        sent = sent_texts(message.text for message in after.messages)
        if sent == rewrite.expected:
            return Spelled(text, exact=True)
        start, _, end = change_between(rewrite.source, text)
        shows_escapes = text[start:end] in "".join(sent) and text[start:end] not in "".join(rewrite.expected)
        if not shows_escapes:
            harmless.append((_words(sent) != _words(rewrite.expected), len(harmless), text))
    return Spelled(min(harmless)[2], exact=False) if harmless else None


def _tags_of(assembly: Assembly) -> tuple[object, ...]:
    """What the conditions, includes and slots of a render are, wherever they stand."""
    layers = {(layer.file, layer.name) for layer in assembly.layers if layer.kind in ("fragment", "slot")}
    return layers, [(branch.file, branch.taken) for branch in assembly.branches]


def _count_of_slots(assembly: Assembly) -> int:
    """Of the tags that print one, filled or not."""
    spans = (span for message in assembly.messages for span in message.spans if span.kind in ("slot", "sample"))
    empty = (omission for omission in assembly.omissions if omission.kind == "empty_slot")
    return len({(span.file, span.offset) for span in spans} | {(each.file, each.start) for each in empty})


def _words(texts: tuple[str, ...]) -> str:
    return "".join("".join(texts).split())
