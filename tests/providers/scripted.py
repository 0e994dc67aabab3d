"""A server on loopback that speaks every protocol and answers from a script."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic, sleep

from workbench.providers.endpoints import Endpoint

PROTOCOLS = ("openai", "openai-responses", "anthropic")


@dataclass
class Say:
    """`then` is what follows the text: end, close (a clean but early end), drop, stall, error or length."""

    text: str = "Hello."
    calls: tuple = ()
    then: str = "end"
    streamed: bool = True
    reason: str = ""  # the reason for ending, in place of the usual one
    prompt_tokens: int = 11
    pings: int = 0  # sent first, 0.1 s apart
    events: tuple = ()  # sent before the text


@dataclass
class Refuse:
    status: int
    message: str = "No."
    headers: dict = field(default_factory=dict)
    page: bool = False


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict
    time: float


class ScriptedServer(ThreadingHTTPServer):
    """Answers come from `script` in order, and after that from `answer(body)`."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = []
        self.answer = lambda body: Say()
        self.seen = []
        self.hung_up = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def endpoint(self, protocol="openai", **settings):
        return Endpoint("Scripted", self.url, protocol, **{"model": "tiny", **settings})

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_GET(self):
        self._note({})
        if self.server.script:
            self._refuse(self.server.script.pop(0))
        else:
            self._whole(200, {"data": [{"id": "tiny"}, {"id": "large"}], "has_more": False})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self._note(body)
        answer = self.server.script.pop(0) if self.server.script else self.server.answer(body)
        anthropic = self.path.endswith("/v1/messages")
        responses = self.path.endswith("/v1/responses")
        with suppress(ConnectionError):
            if not (anthropic or responses or self.path.endswith("/v1/chat/completions")):
                self._refuse(Refuse(404, "Not Found"))
            elif isinstance(answer, Refuse):
                self._refuse(answer)
            elif answer.streamed:
                events = _anthropic_events if anthropic else _responses_events if responses else _openai_events
                self._stream(answer, events(answer))
            elif responses:
                self._whole(200, {**_response(answer), "usage": None})
            elif anthropic:
                self._whole(200, {"content": [{"type": "text", "text": answer.text}], "stop_reason": "end_turn"})
            else:
                self._whole(200, {"choices": [{"message": {"content": answer.text}, "finish_reason": "stop"}]})

    def _note(self, body):
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.seen.append(Seen(self.path, headers, body, monotonic()))

    def _refuse(self, refusal):
        if refusal.page:
            self._whole(refusal.status, "<html>Sign in</html>", {"content-type": "text/html"})
        else:
            self._whole(refusal.status, {"type": "error", "error": {"message": refusal.message}}, refusal.headers)

    def _head(self, status, headers):
        self.send_response(status)
        for name, value in {"connection": "close", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _whole(self, status, content, headers=None):
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        self._head(status, {"content-type": "application/json", "content-length": len(data), **(headers or {})})
        self.wfile.write(data)

    def _stream(self, answer, events):
        self._head(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        for _ in range(answer.pings):
            self._chunk('event: ping\ndata: {"type": "ping"}\n\n' if "messages" in self.path else ": ping\n\n")
            sleep(0.1)
        for event in (*answer.events, *events):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self._chunk(f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n")
        if answer.then == "stall":
            self._keep_alive()
        elif answer.then != "drop":
            self._chunk("")

    def _chunk(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def _keep_alive(self):
        """Comments and no content, until the client hangs up."""
        with suppress(OSError):
            while not self.server.hung_up.wait(0.05):
                self._chunk(": keep-alive\n\n")
        self.server.hung_up.set()


def _pieces(text):
    return [text[start : start + 5] for start in range(0, len(text), 5)]


def _openai_events(say):
    def chunk(delta, reason=None):
        return {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}

    yield from (chunk({"content": piece}) for piece in _pieces(say.text))
    for index, (name, arguments) in enumerate(say.calls):
        yield chunk({"tool_calls": [{"index": index, "id": f"call{index}", "function": {"name": name}}]})
        yield from (chunk({"tool_calls": [{"index": index, "function": {"arguments": p}}]}) for p in _pieces(arguments))
    if say.then == "error":
        yield {"error": {"message": "Overloaded", "type": "server_error"}}
    if say.then in ("end", "length"):
        yield chunk({}, say.reason or ("stop" if say.then == "end" else "length"))
        yield {"choices": [], "usage": {"prompt_tokens": say.prompt_tokens, "completion_tokens": 7}}


def _response(say):
    reason = say.reason or ("max_output_tokens" if say.then == "length" else None)
    calls = [{"type": "function_call", "call_id": name, "name": name, "arguments": given} for name, given in say.calls]
    return {
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": [{"type": "message", "content": [{"type": "output_text", "text": say.text}]}, *calls],
        "usage": {"input_tokens": say.prompt_tokens, "output_tokens": 7},
    }


def _responses_events(say):
    response = _response(say)
    yield from ({"type": "response.output_text.delta", "delta": piece} for piece in _pieces(say.text))
    for index, item in enumerate(response["output"]):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    if say.then == "error":
        yield {"type": "response.failed", "response": {"error": {"code": "server_error", "message": "Overloaded"}}}
    if say.then in ("end", "length"):
        yield {"type": f"response.{response['status']}", "response": response}


def _anthropic_events(say):
    def block(index, start, kind, key, text):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for piece in _pieces(text):
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: piece}}

    usage = {"input_tokens": say.prompt_tokens - 8, "cache_read_input_tokens": 8, "output_tokens": 1}
    yield {"type": "message_start", "message": {"role": "assistant", "content": [], "usage": usage}}
    yield from block(0, {"type": "text", "text": ""}, "text_delta", "text", say.text)
    for index, (name, arguments) in enumerate(say.calls, 1):
        start = {"type": "tool_use", "id": f"call{index}", "name": name, "input": {}}
        yield from block(index, start, "input_json_delta", "partial_json", arguments)
    if say.then == "error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    if say.then in ("end", "length"):
        reason = say.reason or ("end_turn" if say.then == "end" else "max_tokens")
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 7}}
        yield {"type": "message_stop"}
