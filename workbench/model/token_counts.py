"""The tokens of an assembly and of each of its layers."""

from dataclasses import dataclass

from workbench.model.assembly import Assembly
from workbench.tokens import DEFAULT_TOKENIZER, count_each


@dataclass(frozen=True)
class Counts:
    """`total` counts the system prompt as a whole. `own[i]` counts a layer's text; `layers[i]` adds all below it."""

    total: int = 0
    layers: tuple[int, ...] = ()
    own: tuple[int, ...] = ()


def count_assembly(assembly: Assembly, tokenizer: str = DEFAULT_TOKENIZER) -> Counts:
    texts: list[list[str]] = [[] for _ in assembly.layers]
    for message in assembly.messages:
        for span in message.spans:
            if span.kind not in ("join", "message"):
                texts[span.layer].append(message.text[span.start : span.end])
    total, *own = count_each([assembly.text, *map("".join, texts)], tokenizer)
    layers = list(own)
    for index, layer in reversed(list(enumerate(assembly.layers))):
        if layer.parent >= 0:
            layers[layer.parent] += layers[index]
    roots = [n for n, layer in enumerate(assembly.layers) if layer.parent < 0 and layer.place == "system" and layers[n]]
    if len(roots) == 1:
        # Pieces needn't add up to the whole, but a layer that is the whole should show the whole's count.
        pieces = layers[roots[0]]
        for index in assembly.descendants(roots[0]):
            layers[index] = total if layers[index] == pieces else min(total, layers[index])
    return Counts(total, tuple(layers), tuple(own))
