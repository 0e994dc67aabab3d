"""Rendering one case in two trees, so that nothing but the files makes them differ."""

import re
from collections.abc import Sequence
from dataclasses import replace

from workbench.diff.case_diff import Selections
from workbench.diff.text_diff import NEW, OLD
from workbench.files.tree import Tree
from workbench.model.assembly import Assembly
from workbench.model.selection import Selection
from workbench.model.values import lookup
from workbench.sweep.shareable import shareable_render
from workbench.templating.failures import WANTS_VALUES

_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+(?=>)")


def render_both(trees: Sequence[Tree], selections: Selections) -> tuple[Selections, tuple[Assembly, Assembly]]:
    """A side that fails without values gets samples, and the other side the same. Returns the selections used."""
    chosen = list(selections)
    made = [render_one(tree, selection) for tree, selection in zip(trees, chosen, strict=True)]
    for side, selection in enumerate(selections):
        if selection and (error := made[side].error) and error.rule in WANTS_VALUES:
            sampled = replace(selection, samples=True)
            if not (assembly := render_one(trees[side], sampled)).error:
                chosen[side], made[side] = sampled, assembly
    for side, selection in enumerate(tuple(chosen)):
        other = made[1 - side]
        if selection and other.samples and not made[side].samples:
            lent = {name: value for name in other.samples if (value := lookup(other.values, name)) is not None}
            alike = replace(selection, values={**lent, **selection.values})
            if not (assembly := render_one(trees[side], alike)).error:
                chosen[side], made[side] = alike, assembly
    return (chosen[OLD], chosen[NEW]), (made[OLD], made[NEW])


def render_one(tree: Tree, selection: Selection | None) -> Assembly:
    return _without_addresses(shareable_render(tree, selection).assembly) if selection else Assembly()


def _without_addresses(assembly: Assembly) -> Assembly:
    """A method that is printed instead of called gives its address in memory, which is another in every render."""
    if not any(" at 0x" in message.text for message in assembly.messages):
        return assembly
    messages = []
    for message in assembly.messages:
        pieces = ((message.text[span.start : span.end], span.kind) for span in message.spans)
        text = "".join(
            piece if kind == "text" else _ADDRESS.sub(lambda match: "0" * len(match[0]), piece)
            for piece, kind in pieces
        )
        messages.append(replace(message, text=text or message.text))
    return replace(assembly, text=messages[0].text, messages=tuple(messages))
