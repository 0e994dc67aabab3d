"""Each protocol's request as it is sent, and its stream folded into a reply."""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from workbench.model.assembly import Assembly
from workbench.providers.completeness import OUT_OF_ROOM, with_reasoning_apart
from workbench.providers.endpoints import Endpoint
from workbench.providers.replies import Reply, ToolCall
from workbench.providers.requests import Body, build_request


def request_for(assembly: Assembly, endpoint: Endpoint) -> Body:
    """What is sent."""
    if endpoint.api != endpoint.protocol:
        # The user chose Chat Completions, which sends every tool. Only some models can search for deferred ones.
        assembly = replace(assembly, tools=tuple(replace(tool, deferred=False) for tool in assembly.tools))
    return request_in(endpoint.api, assembly, endpoint)


def request_in(protocol: str, assembly: Assembly, endpoint: Endpoint) -> Body:
    body = build_request(assembly, protocol, endpoint.model, endpoint.max_tokens)
    if endpoint.api == "openai":
        # Many compatible servers know only the older name.
        body["max_tokens"] = body.pop("max_completion_tokens")
    if protocol == "openai-responses":
        body["store"] = False  # or the provider keeps the prompt
    if endpoint.temperature is not None:
        body["temperature"] = float(endpoint.temperature)
    # JSON values can hold half a surrogate pair, which can't be sent.
    return dict(json.loads(json.dumps(body, ensure_ascii=False, default=str).encode("utf-8", "replace")))


class NotAModelError(Exception):
    """The answer has the wrong form."""


class StreamError(Exception):
    """An error that came as an event. Like the clients' own errors, it has a `body`."""

    def __init__(self, body: dict[str, Any]) -> None:
        self.body = body


class Reading(ABC):
    """One try at one request. `stop` is the server's reason for ending, and is empty until it gives one."""

    def __init__(self) -> None:
        self.response: Any = None
        self.stop = ""
        self.refuses = False  # the model sent a refusal in place of a reply
        self.thoughts: list[str] = []
        self.texts: list[str] = []
        self.calls: dict[object, list[str]] = {}
        self.input_tokens: int | None = None
        self.output_tokens: int | None = None

    async def pieces(self, client: Any, body: Body) -> AsyncIterator[str]:
        """Yields for every event, so that the caller can tell a slow reply from a silent server."""
        async with await self._open(client, body) as stream:
            self.response = stream.response
            kind = stream.response.headers.get("content-type", "")
            if "html" in kind:
                raise NotAModelError
            if kind.startswith("application/json"):  # a server that doesn't stream
                yield self._keep(self._whole(await stream.response.aread()))
                return
            async for event in stream:
                yield self._keep(self._take(event.to_dict(warnings=False)))

    def reply(self, seconds: float) -> Reply:
        calls = tuple(ToolCall(name, arguments) for name, arguments in self.calls.values())
        text, truncated = "".join(self.texts), self.ending in OUT_OF_ROOM
        reply = Reply(text, calls, self.input_tokens, self.output_tokens, seconds, truncated)
        return with_reasoning_apart(replace(reply, reasoning="".join(self.thoughts)))

    @property
    def ending(self) -> str:
        return "refusal" if self.refuses else str(self.stop).lower()

    def _text_of(self, content: Any) -> str:
        """Content is text, or a list of parts, some of which may be reasoning."""
        if isinstance(content, list):
            return "".join(map(self._text_of, content))
        if not isinstance(content, dict):
            return str(content or "")
        if content.get("type") in ("thinking", "reasoning"):
            self.thoughts.append(self._text_of(content.get("thinking") or content.get("text")))
            return ""
        self.refuses |= bool(content.get("refusal"))
        return self._text_of(content.get("text") or content.get("refusal"))

    def _keep(self, text: str) -> str:
        self.texts.append(text)
        return text

    def _whole(self, data: bytes) -> str:
        try:
            return self._take_whole(json.loads(data))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise NotAModelError from None

    @abstractmethod
    async def _open(self, client: Any, body: Body) -> Any: ...

    @abstractmethod
    def _take(self, event: dict[str, Any]) -> str: ...

    @abstractmethod
    def _take_whole(self, answer: dict[str, Any]) -> str: ...


def _count(value: object, otherwise: int | None) -> int | None:
    return value if type(value) is int else otherwise


class ChatCompletions(Reading):
    async def _open(self, client: Any, body: Body) -> Any:
        body = {**body, "stream": True, "stream_options": {"include_usage": True}}
        while True:
            try:
                return await client.chat.completions.create(**body)
            except Exception as error:
                complaint = str(error) if getattr(error, "status_code", 0) in (400, 422) else ""
                if "stream_options" in body and "stream_options" in complaint:
                    del body["stream_options"]
                elif "max_tokens" in body and "max_completion_tokens" in complaint:
                    body["max_completion_tokens"] = body.pop("max_tokens")
                else:
                    raise

    def _take(self, event: dict[str, Any]) -> str:
        usage = event.get("usage") or {}
        self.input_tokens = _count(usage.get("prompt_tokens"), self.input_tokens)
        self.output_tokens = _count(usage.get("completion_tokens"), self.output_tokens)
        choice = (event.get("choices") or [{}])[0]
        delta = choice.get("delta") or choice.get("message") or {}
        for call in delta.get("tool_calls") or ():
            function = call.get("function") or {}
            # Some servers number every call 0, or none; a new id then starts a call.
            same = [key for key in self.calls if isinstance(key, tuple) and key[0] == call.get("index")]
            known = same and (call.get("id") or same[-1][1]) == same[-1][1]
            parts = self.calls.setdefault(same[-1] if known else (call.get("index"), call.get("id")), ["", ""])
            arguments = function.get("arguments") or ""
            parts[0] = parts[0] or function.get("name") or ""
            parts[1] += arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        self.stop = choice.get("finish_reason") or self.stop
        self.thoughts.append(self._text_of(delta.get("reasoning_content") or delta.get("reasoning")))
        self.refuses |= bool(delta.get("refusal"))
        return self._text_of(delta.get("content") or delta.get("refusal"))

    def _take_whole(self, answer: dict[str, Any]) -> str:
        self.stop = answer["choices"][0].get("finish_reason") or "stop"
        return self._take(answer)


class Messages(Reading):
    async def _open(self, client: Any, body: Body) -> Any:
        # The client has no parameter for a temperature, which older models still take.
        known = {key: value for key, value in body.items() if key != "temperature"}
        extra = {key: value for key, value in body.items() if key not in known}
        return await client.messages.create(**known, stream=True, extra_body=extra)

    def _take(self, event: dict[str, Any]) -> str:
        usage = (event.get("message") or event).get("usage") or {}
        if type(usage.get("input_tokens")) is int:
            kinds = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
            self.input_tokens = max(self.input_tokens or 0, sum(usage.get(kind) or 0 for kind in kinds))
        self.output_tokens = _count(usage.get("output_tokens"), self.output_tokens)
        block, delta, index = event.get("content_block") or {}, event.get("delta") or {}, event.get("index")
        if block.get("type") == "tool_use":
            arguments = json.dumps(block["input"], ensure_ascii=False) if block.get("input") else ""
            self.calls[index] = [block["name"], arguments]
        if index in self.calls:
            self.calls[index][1] += delta.get("partial_json") or ""
        self.stop = delta.get("stop_reason") or self.stop
        self.thoughts.append(str(block.get("thinking") or delta.get("thinking") or ""))
        return str(block.get("text") or delta.get("text") or "")

    def _take_whole(self, answer: dict[str, Any]) -> str:
        events = [{"index": index, "content_block": block} for index, block in enumerate(answer["content"])]
        self.stop = answer.get("stop_reason") or "end_turn"
        return "".join(map(self._take, [{"message": answer}, *events]))


class Responses(Reading):
    async def _open(self, client: Any, body: Body) -> Any:
        return await client.responses.create(**body, stream=True)

    def _take(self, event: dict[str, Any]) -> str:
        match event.get("type"):
            case "response.output_text.delta":
                return str(event.get("delta") or "")
            case "response.refusal.delta":
                return self._text_of({"refusal": event.get("delta")})
            case "response.reasoning_text.delta" | "response.reasoning_summary_text.delta":
                self.thoughts.append(str(event.get("delta") or ""))
            case "response.output_item.done":
                self._take_call(event.get("item") or {}, event.get("output_index"))
            case "response.completed" | "response.incomplete" | "response.failed" as kind:
                ended = {"output": [], "status": kind.removeprefix("response."), **(event.get("response") or {})}
                whole = self._take_whole(ended)
                return "" if any(self.texts) else whole
            case "error":
                raise StreamError(event)
        return ""

    def _take_call(self, item: dict[str, Any], index: object) -> None:
        if item.get("type") == "function_call":
            self.calls[item.get("call_id") or index] = [item["name"], item.get("arguments") or ""]

    def _take_whole(self, answer: dict[str, Any]) -> str:
        if answer.get("error"):
            raise StreamError(answer)
        usage, items = answer.get("usage") or {}, answer["output"] or []
        self.input_tokens = _count(usage.get("input_tokens"), None)
        self.output_tokens = _count(usage.get("output_tokens"), None)
        self.stop = (answer.get("incomplete_details") or {}).get("reason") or answer.get("status") or "completed"
        for index, item in enumerate(items):
            self._take_call(item, index)
        return self._text_of([item.get("content") for item in items if item.get("type") == "message"])


READINGS: dict[str, type[Reading]] = {"openai": ChatCompletions, "openai-responses": Responses, "anthropic": Messages}
