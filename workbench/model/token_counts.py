"""The tokens of a request and of each of its layers."""

from dataclasses import dataclass

from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.tokens import DEFAULT_TOKENIZER, count_each


@dataclass(frozen=True)
class Counts:
    total: int = 0  # the system prompt, counted as a whole
    layers: tuple[int, ...] = ()  # each layer with all below it
    own: tuple[int, ...] = ()  # each layer's own text
    messages: int = 0  # all that follow the system prompt
    tools: int = 0  # those that are loaded
    each_message: tuple[int, ...] = ()  # as in `Assembly.messages`

    @property
    def request(self) -> int:
        return self.total + self.messages + self.tools

    def breakdown(self) -> list[str]:
        """What the request consists of, unless that is the system prompt alone."""
        parts = {tr("System prompt"): self.total, tr("Other messages"): self.messages, tr("Loaded tools"): self.tools}
        return [f"{name}: {tokens:,}" for name, tokens in parts.items() if tokens and self.request != self.total]


def count_assembly(assembly: Assembly, tokenizer: str = DEFAULT_TOKENIZER) -> Counts:
    texts: list[list[str]] = [[] for _ in assembly.layers]
    for message in assembly.messages:
        for span in message.spans:
            if span.kind not in ("join", "message"):
                texts[span.layer].append(message.text[span.start : span.end])
    counted = count_each([*map("".join, texts), *assembly.request_texts], tokenizer)
    own, (total, tools, *messages) = counted[: len(texts)], counted[len(texts) :]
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
    return Counts(total, tuple(layers), tuple(own), sum(messages), tools, (total, *messages))
