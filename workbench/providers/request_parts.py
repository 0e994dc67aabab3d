"""A request in readable parts, and what a provider would make of it."""

from dataclasses import dataclass

from workbench.i18n import tr, trn
from workbench.model.assembly import TOOL_NAME, Assembly, Message, Tool
from workbench.providers.requests import MOST_CACHE_MARKS, conversation, system_blocks
from workbench.tokens import count_each

CACHE_MINIMUM_SETTING = "cache_minimum"
DEFAULT_CACHE_MINIMUM = 1024


@dataclass(frozen=True)
class Part:
    """`place` is `tools`, or a message's place. `cached` says that a cache boundary follows."""

    place: str
    title: str
    text: str
    cached: bool = False


@dataclass(frozen=True)
class Measure:
    """The tokens of each part, and of all that lies above each cache boundary. Tools count as their JSON."""

    parts: tuple[int, ...]
    cached: tuple[int, ...]


def parts_of(assembly: Assembly) -> list[Part]:
    """In the order in which a model reads them."""
    parts = []
    if assembly.tools:
        title = trn("{n} tool", "{n} tools", len(assembly.tools))
        parts.append(Part("tools", title, "\n".join(map(_tool_line, assembly.tools))))
    blocks = system_blocks(assembly)
    for number, (text, cached) in enumerate(blocks, 1):
        title = tr("System, block {number}", number=number) if len(blocks) > 1 else tr("System prompt")
        parts.append(Part("system", title, text, cached))
    return parts + [Part(message.place, _title(message), message.text) for message in conversation(assembly)]


def _tool_line(tool: Tool) -> str:
    properties = (tool.schema or {}).get("properties")
    line = f"{tool.name}({', '.join(map(str, properties))})" if isinstance(properties, dict) else tool.name
    if tool.deferred:
        line += f" [{tr('deferred')}]"
    return f"{line}: {' '.join(tool.description.split())}" if tool.description else line


def _title(message: Message) -> str:
    places = {"first_message": tr("Before the first message"), "history": tr("History"), "turn": tr("This turn")}
    return f"{places.get(message.place, message.place)} · {message.role}"


def measure_request(assembly: Assembly, tokenizer: str) -> Measure:
    parts = parts_of(assembly)
    texts = [assembly.tools_text if p.place == "tools" else p.text for p in parts]
    prefixes = ["\n".join(texts[: index + 1]) for index, part in enumerate(parts) if part.cached]
    counts = count_each(texts + prefixes, tokenizer)
    return Measure(tuple(counts[: len(texts)]), tuple(counts[len(texts) :]))


def hints_for(
    assembly: Assembly, format: str = "", cached: tuple[int, ...] = (), minimum: int = DEFAULT_CACHE_MINIMUM
) -> list[str]:
    """What would surprise the user about this format; without one, about any. `cached` is `Measure.cached`."""
    hints = []
    if not str(assembly.values.get("message") or "").strip():
        hints.append(tr("There is no user message yet, and a provider needs one."))
    if odd := [tool.name for tool in assembly.tools if not TOOL_NAME.fullmatch(tool.name)]:
        hints.append(
            tr(
                "Providers may refuse these tool names: {names}. Use up to 64 letters, digits, _ and -.",
                names=", ".join(odd),
            )
        )
    # Without a boundary of the folder's own, only Anthropic's format marks one: after the whole system prompt.
    if cached and cached[0] < minimum and (assembly.boundaries or format == "anthropic"):
        text = tr(
            "Only about {count:,} tokens precede the cache boundary, and providers cache nothing below {minimum:,}.",
            count=cached[0],
            minimum=minimum,
        )
        hints.append(text)
    if format == "anthropic" and sum(marked for _, marked in assembly.blocks) > MOST_CACHE_MARKS:
        hints.append(
            tr("Anthropic takes {count} cache boundaries at most, so the last are kept.", count=MOST_CACHE_MARKS)
        )
    if format == "openai" and any(tool.deferred for tool in assembly.tools):
        hints.append(tr("Chat Completions has no deferred loading, so every tool is sent in full."))
    if format and (bare := sum(tool.schema is None for tool in assembly.tools)):
        hints.append(
            trn(
                "{n} tool is declared by name only, and gets an empty schema.",
                "{n} tools are declared by name only, and get an empty schema.",
                bare,
            )
        )
    return hints
