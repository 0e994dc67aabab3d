"""One case in two trees."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.diff.render_diff import RenderDiff
from workbench.diff.sections import Section, Status
from workbench.diff.text_diff import NEW, OLD
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.selection import Selection
from workbench.model.values import lookup
from workbench.sweep.shareable import shareable_render

Selections = tuple[Selection | None, Selection | None]

_ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+(?=>)")
_WANTS_VALUES = ("undefined", "render")


@dataclass(frozen=True)
class CombinationDiff:
    """`selections` has None for the tree that lacks it."""

    modes: Mapping[str, str]
    label: str
    status: Status
    selections: Selections
    render: RenderDiff
    entry: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)  # those that it needs besides its modes
    assumed: tuple[str, ...] = ()  # the conditions that were taken as true
    samples: tuple[str, ...] = ()  # the inputs that were made up
    further: bool = False  # it was added to show a change that the combinations don't

    @property
    def changed(self) -> bool:
        return self.status != "changed" or self.render.changed

    @property
    def summary(self) -> str:
        return {"added": tr("added"), "removed": tr("removed")}.get(self.status) or self.render.summary

    @property
    def sections(self) -> tuple[Section, ...]:
        """The messages and tools that differ."""
        return tuple(section for section in (*self.render.messages, *self.render.tools) if section.differs)


def render_both(trees: Sequence[Tree], selections: Selections) -> tuple[Selections, tuple[Assembly, Assembly]]:
    """A side that fails without values gets samples, and the other side the same. Returns the selections used."""
    chosen = list(selections)
    made = [render_side(tree, selection) for tree, selection in zip(trees, chosen, strict=True)]
    for side, selection in enumerate(selections):
        if selection and (error := made[side].error) and error.rule in _WANTS_VALUES:
            sampled = replace(selection, samples=True)
            if not (assembly := render_side(trees[side], sampled)).error:
                chosen[side], made[side] = sampled, assembly
    for side, selection in enumerate(tuple(chosen)):
        other = made[1 - side]
        if selection and other.samples and not made[side].samples:
            lent = {name: value for name in other.samples if (value := lookup(other.values, name)) is not None}
            alike = replace(selection, values={**lent, **selection.values})
            if not (assembly := render_side(trees[side], alike)).error:
                chosen[side], made[side] = alike, assembly
    return (chosen[OLD], chosen[NEW]), (made[OLD], made[NEW])


def render_side(tree: Tree, selection: Selection | None) -> Assembly:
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
