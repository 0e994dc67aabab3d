"""The providers' request bodies, and the two kinds of trace that hold none, as Captures."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from workbench.captures.capture import Capture, Turn
from workbench.model.assembly import Tool
from workbench.model.tool_definitions import tool_in

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "ai"), "assistant"),
}
_SYSTEM_KEYS = ("system", "instructions", "systemInstruction", "system_instruction", "gen_ai.system_instructions")
_MESSAGE_KEYS = ("messages", "contents", "input", "gen_ai.input.messages")
# Where a log or a client library keeps the options that a request has at its top.
_OPTION_KEYS = ("config", "model_parameters", "optional_params", "invocation_params")
_NUMBERED = re.compile(r"(?:gen_ai\.prompt|llm\.input_messages)\.(\d{1,6})\.(?:message\.)?(role|content)")


def decoded(value: Any) -> Any:
    """Logs often hold JSON as text."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return json.loads(value, strict=False)
    return value


def request_in(record: Mapping[str, Any]) -> Capture | None:
    """None if the record is no request, though it may hold some."""
    for key in _OPTION_KEYS:
        if isinstance(options := record.get(key), dict):
            record = {**options, **record}
    system_key = next((key for key in _SYSTEM_KEYS if record.get(key)), "")
    message_key, turns = next(((key, found) for key in _MESSAGE_KEYS if (found := turns_in(record.get(key)))), ("", []))
    turns = turns or _numbered_turns(record)
    for key in ("input", "contents") if not turns and (system_key or "model" in record) else ():
        # One message of the user may stand in place of a list.
        if isinstance(said := decoded(record.get(key)), str) or (key == "contents" and isinstance(said, dict)):
            message_key, turns = key, [Turn("user", tuple(_texts(said)))]
    # A reply repeats its request's `instructions`, and any log may have a key named `system`.
    is_request = "gen_ai" in system_key or "Instruction" in system_key or not record.keys().isdisjoint(_MESSAGE_KEYS)
    if not turns and not (system_key and is_request):
        return None
    system = record.get(system_key)
    if blocks := tuple(_texts(decoded(system) if "gen_ai" in system_key else system)):
        turns.insert(0, Turn("system", blocks))
    if not turns:
        return None
    listed = decoded(record.get("tools", record.get("gen_ai.tool.definitions")))
    model = record.get("model", record.get("gen_ai.request.model"))
    # A whole body without tools sent none, while a trace may just not record them.
    tools = tuple(_tools(listed)) if isinstance(listed, list) else None
    if tools is None and "model" in record and message_key and record.keys().isdisjoint(("id", "output", "response")):
        tools = ()
    return Capture(tuple(turns), tools, _shape(system_key, message_key), model if isinstance(model, str) else "")


def turns_in(value: Any) -> list[Turn]:
    """Empty unless this is a list of messages. Tool calls, their results and images are passed over."""
    items = decoded(value)
    if isinstance(items, list) and len(items) == 1 and isinstance(items[0], list):
        items = items[0]  # LangChain traces a batch of one
    return [turn for item in items if (turn := _turn(item))] if isinstance(items, list) else []


def session_in(records: Sequence[Any]) -> Capture | None:
    """A Codex session file, as far as the model's first answer."""
    payloads = [
        (record.get("type"), record["payload"])
        for record in records
        if isinstance(record, dict) and isinstance(record.get("payload"), dict)
    ]
    meta = next((payload for kind, payload in payloads if kind == "session_meta"), None)
    if meta is None:
        return None
    base = tuple(_texts(meta.get("base_instructions") or meta.get("instructions")))
    turns = [Turn("system", base)] if base else []
    for turn in turns_in([payload for kind, payload in payloads if kind == "response_item"]):
        if turn.role == "assistant":
            break
        turns.append(turn)
    return Capture(tuple(turns), None, "Codex") if turns else None


def _shape(system_key: str, message_key: str) -> str:
    if "gen_ai" in system_key + message_key or not (system_key or message_key):
        return "OpenTelemetry"
    if message_key == "contents" or "nstruction" in system_key.removesuffix("instructions"):
        return "Gemini"
    if message_key == "input" or system_key == "instructions":
        return "OpenAI Responses"
    return "Anthropic" if system_key else "OpenAI Chat"


def _turn(item: Any) -> Turn | None:
    if not isinstance(item, dict):
        return None
    named = item.get("role") or item.get("type") or ("user" if "parts" in item else "")
    if isinstance(item.get("kwargs"), dict) and isinstance(item.get("id"), list) and item["id"]:
        named, item = str(item["id"][-1]).removesuffix("Message"), item["kwargs"]  # as LangChain serializes it
    role = _ROLES.get(str(named).lower())
    blocks = tuple(_texts(item.get("content", item.get("parts"))))
    return Turn(role, blocks) if role and blocks else None


def _numbered_turns(record: Mapping[str, Any]) -> list[Turn]:
    """Older instrumentation has one attribute for each role and each text."""
    messages: dict[int, dict[str, Any]] = {}
    for key, value in record.items():
        if found := _NUMBERED.fullmatch(key):
            messages.setdefault(int(found[1]), {})[found[2]] = value
    return turns_in([messages[number] for number in sorted(messages)])


def _texts(content: Any) -> Iterator[str]:
    if isinstance(content, dict):
        content = content.get("parts", [content])
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, dict) and str(part.get("type", "text")).endswith("text"):
            part = part.get("text", part.get("content"))
        if isinstance(part, str) and part:
            # JSON can spell half a character, which no file holds and nothing can print.
            yield part.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _tools(listed: list[Any]) -> Iterator[Tool]:
    for outer in (item for item in listed if isinstance(item, dict)):
        if isinstance(group := outer.get("functionDeclarations", outer.get("function_declarations")), list):
            yield from _tools(group)
        # The provider's own search comes with deferred tools, and is no tool of the folder.
        elif not str(outer.get("type")).startswith("tool_search"):
            # A provider's built-in tool has only a type, or with Gemini only a key.
            yield tool_in(outer.get("custom", outer)) or Tool(
                str(outer.get("name") or outer.get("type") or next(iter(outer), ""))
            )
