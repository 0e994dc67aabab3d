"""An assembly as the body of a request to each provider. No provider's client is imported."""

import json
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from workbench.errors import UsageError, suggestion
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Message, Tool

FORMATS = ("anthropic", "openai", "openai-responses")
FORMAT_NAMES = {
    "anthropic": "Anthropic Messages",
    "openai": "OpenAI Chat Completions",
    "openai-responses": "OpenAI Responses",
}
# Every provider requires a model, and only the user knows which.
NO_MODEL = "MODEL"
DEFAULT_MAX_TOKENS = 1024
MOST_CACHE_MARKS = 4

Body = dict[str, Any]


def build_request(assembly: Assembly, format: str, model: str | None = None, max_tokens: int | None = None) -> Body:
    """Only Anthropic requires `max_tokens`, so only it gets a default."""
    if format not in FORMATS:
        raise UsageError(tr("There is no request format named {name}.", name=format), suggestion(format, FORMATS))
    return {"model": model or NO_MODEL, **_BUILDERS[format](assembly, max_tokens)}


def request_json(body: Body) -> str:
    return json.dumps(body, ensure_ascii=False, indent=2, default=str) + "\n"


def conversation(assembly: Assembly) -> list[Message]:
    """All that follows the system prompt. Providers refuse a blank message."""
    return [message for message in assembly.messages if message.place != "system" and message.text.strip()]


def system_blocks(assembly: Assembly) -> list[tuple[str, bool]]:
    """The last marks are kept, because each caches all that stands before it."""
    blocks = [block for block in assembly.blocks or [(assembly.text, False)] if block[0].strip()]
    marked = [index for index, (_, cached) in enumerate(blocks) if cached][-MOST_CACHE_MARKS:]
    return [(text, index in marked) for index, (text, _) in enumerate(blocks)]


def _turns(assembly: Assembly, roles: Sequence[str] = ()) -> list[tuple[str, list[str]]]:
    """Neighbours of one role make one turn, since many chat templates insist that roles alternate.

    A role that the format lacks, such as a tool's result without its call, speaks as the user.
    """
    known = ("assistant", *roles)
    turns = groupby(conversation(assembly), lambda message: message.role if message.role in known else "user")
    return [(role, [message.text for message in messages]) for role, messages in turns]


def _schema(tool: Tool) -> Body:
    """OpenAI refuses an object without `properties`."""
    return {"type": "object", **(tool.schema or {}), "properties": (tool.schema or {}).get("properties") or {}}


def _named(tool: Tool) -> Body:
    return {"name": tool.name, **({"description": tool.description} if tool.description else {})}


def _deferral(tool: Tool) -> Body:
    return {"defer_loading": True} if tool.deferred else {}


def _given(**parts: Any) -> Body:
    return {key: value for key, value in parts.items() if value}


def _anthropic(assembly: Assembly, max_tokens: int | None) -> Body:
    tools = [{**_named(tool), "input_schema": _schema(tool), **_deferral(tool)} for tool in assembly.tools]
    if any(tool.deferred for tool in assembly.tools):
        search = {"type": "tool_search_tool_regex_20251119", "name": "tool_search_tool_regex"}
        tools = [search, *(tool for tool in tools if tool["name"] != search["name"])]
    system = [
        {"type": "text", "text": text, **({"cache_control": {"type": "ephemeral"}} if cached else {})}
        for text, cached in system_blocks(assembly)
    ]
    messages = [
        {"role": role, "content": texts[0] if len(texts) == 1 else [{"type": "text", "text": text} for text in texts]}
        for role, texts in _turns(assembly)
    ]
    return {"max_tokens": max_tokens or DEFAULT_MAX_TOKENS, **_given(tools=tools, system=system), "messages": messages}


def _openai_turns(assembly: Assembly) -> list[Body]:
    # Text, not a list of parts: not every compatible server reads parts.
    return [{"role": role, "content": "\n\n".join(texts)} for role, texts in _turns(assembly, ("system", "developer"))]


def _chat_completions(assembly: Assembly, max_tokens: int | None) -> Body:
    tools = [{"type": "function", "function": {**_named(tool), "parameters": _schema(tool)}} for tool in assembly.tools]
    system = [{"role": "system", "content": assembly.text}] if assembly.text else []
    return {**_given(max_completion_tokens=max_tokens, tools=tools), "messages": system + _openai_turns(assembly)}


def _responses(assembly: Assembly, max_tokens: int | None) -> Body:
    tools: list[Body] = [
        {"type": "function", **_named(tool), "parameters": _schema(tool), "strict": False, **_deferral(tool)}
        for tool in assembly.tools
    ]
    if any(tool.deferred for tool in assembly.tools):
        tools.insert(0, {"type": "tool_search"})
    parts = _given(max_output_tokens=max_tokens, tools=tools, instructions=assembly.text)
    return {**parts, "input": _openai_turns(assembly)}


_BUILDERS: dict[str, Callable[[Assembly, int | None], Body]] = {
    "anthropic": _anthropic,
    "openai": _chat_completions,
    "openai-responses": _responses,
}
