"""Whether a reply is a complete answer to the whole prompt. Only such a reply is judged or stored."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench import tokens
from workbench.providers import faults
from workbench.providers.endpoints import Endpoint
from workbench.providers.replies import Fault, Reply
from workbench.providers.requests import Body

OUT_OF_ROOM = frozenset({"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"})
# Any other reason is an error, so that a new way of breaking off can't pass.
_FINISHED = frozenset(
    {"stop", "end_turn", "stop_sequence", "completed", "complete", "end", "eos", "eos_token", "normal"}
    | {"tool_calls", "tool_call", "tool_use", "function_call"}
)
_SMALLEST_CONTEXT = 256  # a lower count is a server's stand-in, not the size of a context
_LEAST_SHARE = 0.6  # of our own count; tokenizers differ, but by less than this
_LEAST_SHARE_AT_CONTEXT_SIZE = 0.9
_THINKING = re.compile(r"\s*<(think|thinking)>(.*?)(?:</\1>|\Z)\s*", re.DOTALL)
# Some chat templates open the tag themselves.
_OPENED_THINKING = re.compile(r"()((?:(?!<think>).)*?)^</think>$\s*", re.DOTALL | re.MULTILINE)


def with_reasoning_apart(reply: Reply) -> Reply:
    thinking = _THINKING.match(reply.text) or ("</think>" in reply.text and _OPENED_THINKING.match(reply.text))
    if not thinking:
        return reply
    return replace(reply, text=reply.text[thinking.end() :], reasoning=reply.reasoning + thinking[2].strip())


def fault_of_ending(endpoint: Endpoint, stop: str) -> Fault | None:
    """`stop` is the server's reason for ending, if it gave one."""
    if not stop:
        return faults.cut(endpoint)
    return None if stop in _FINISHED | OUT_OF_ROOM else faults.broken_off(endpoint, stop)


def fault_of_reply(endpoint: Endpoint, body: Body, reply: Reply) -> Fault | None:
    """What the reply itself shows, and so a stored one does too."""
    is_blank = not (reply.text.strip() or reply.calls)
    if sent := _size_if_cut(body, reply.input_tokens or 0):
        return faults.prompt_cut(endpoint, reply.input_tokens or 0, sent)
    if reply.truncated:
        return faults.no_room(endpoint) if is_blank else faults.at_limit(endpoint)
    return faults.only_reasoning(endpoint) if is_blank and reply.reasoning else None


def _size_if_cut(body: Body, read: int) -> int | None:
    """Our count of the prompt's tokens, if the server read too few for it to have seen them all."""
    if read < _SMALLEST_CONTEXT:
        return None
    text = "\n".join(_texts([body.get(key) for key in ("system", "instructions", "messages", "input")]))
    # Servers spell tools in ways of their own, so those count only where the number is a context's size.
    tools = [tool for tool in body.get("tools", ()) if not tool.get("defer_loading")]
    at_context_size = read > 1000 and abs(read - 2 ** round(math.log2(read))) <= 4
    if at_context_size:
        text += "\n".join(json.dumps(tool, ensure_ascii=False, separators=(",", ":")) for tool in tools)
    size = tokens.count(text)
    return size if read < size * (_LEAST_SHARE_AT_CONTEXT_SIZE if at_context_size else _LEAST_SHARE) else None


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts(value.get("content") or value.get("text"))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
