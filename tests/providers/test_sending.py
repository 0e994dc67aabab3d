import socket
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from tests.providers.fixtures import KEY
from tests.providers.scripted import PROTOCOLS, Refuse, Say, ScriptedServer
from workbench.errors import WorkbenchError
from workbench.model.assembly import Assembly, Message
from workbench.providers.faults import RETRIES, Refusal
from workbench.providers.keys import store_key
from workbench.providers.protocols import request_for
from workbench.providers.replies import Finished, Piece, ToolCall, Waiting
from workbench.providers.sender import list_models, send_all

ASSEMBLY = Assembly(text="Be brief.", messages=(Message("system", "Be brief."), Message("user", "你好", "turn")))
NOW = {"retry-after": "0"}
both = pytest.mark.parametrize("protocol", PROTOCOLS)


def events(endpoint, count=1):
    return list(filter(None, send_all(endpoint, [request_for(ASSEMBLY, endpoint)] * count, pieces=True)))


def reply(endpoint):
    return events(endpoint)[-1].reply


@both
def test_a_reply_streams_with_its_calls_and_tokens(server, protocol):
    calls = (("tide", '{"port": "青岛"}'), ("clock", "{}"))
    server.script = [Say("潮汐\u2028is high 🌊 today.", calls)]
    *pieces, last = events(server.endpoint(protocol, temperature=0.5, max_tokens=50))
    assert len(pieces) > 1 and all(isinstance(piece, Piece) for piece in pieces)
    assert "".join(piece.text for piece in pieces) == last.reply.text == "潮汐\u2028is high 🌊 today."
    assert last.reply.calls == tuple(ToolCall(*call) for call in calls)
    assert (last.reply.input_tokens, last.reply.output_tokens, last.reply.fault) == (11, 7, None)
    sent = server.seen[0].body
    limit = sent["max_output_tokens" if protocol == "openai-responses" else "max_tokens"]
    assert (sent["model"], limit, sent["temperature"]) == ("tiny", 50, 0.5)
    assert sent["input" if protocol == "openai-responses" else "messages"][-1] == {"role": "user", "content": "你好"}


@both
def test_a_server_that_does_not_stream_is_understood(server, protocol):
    server.script = [Say("All at once.", streamed=False)]
    answer = reply(server.endpoint(protocol))
    assert (answer.text, answer.fault, answer.input_tokens) == ("All at once.", None, None)


def test_a_server_that_refuses_to_count_tokens_is_asked_without(server):
    server.script = [Refuse(422, "stream_options: extra inputs are not permitted"), Say("Fine.")]
    assert reply(server.endpoint()).text == "Fine."
    assert ["stream_options" in seen.body for seen in server.seen] == [True, False]


@both
def test_rate_limits_and_server_errors_are_retried_as_asked(server, protocol):
    server.script = [Refuse(429, headers={"retry-after-ms": "150"}), Refuse(503, headers=NOW), Say("At last.")]
    seen = events(server.endpoint(protocol))
    assert [(event.status, event.seconds) for event in seen if isinstance(event, Waiting)] == [(429, 0.15), (503, 0)]
    assert seen[-1].reply.text == "At last."
    assert server.seen[1].time - server.seen[0].time >= 0.15


@both
def test_an_overload_before_any_text_is_retried(server, protocol):
    server.script = [Say("", then="error"), Say("Better.")]
    assert reply(server.endpoint(protocol)).text == "Better."


@both
@pytest.mark.parametrize(
    ("answer", "kind", "words", "tries"),
    [
        (Refuse(401, "Incorrect API key"), "key", "Check the key", 1),
        (Refuse(400, "This model's maximum context length is 8192 tokens"), "too-long", "too long for tiny", 1),
        (Refuse(400, "prompt is too long: 210000 tokens > 200000 maximum"), "too-long", "210000", 1),
        (Refuse(500, "the request exceeds the available context size"), "too-long", "Shorten it", 1),
        (Refuse(404, "model not found"), "not-found", "model's name", 1),
        (Refuse(400, "tools are not supported"), "refused", "tools are not supported", 1),
        (Refuse(429, headers=NOW), "rate-limit", "rate limit", 1 + RETRIES),
        (Refuse(429, headers={"retry-after": "3600"}), "rate-limit", "3,600 s", 1),
        (Refuse(429, "insufficient_quota"), "quota", "no credit", 1),
        (Refuse(529, headers=NOW), "server", "529", 1 + RETRIES),
        (Refuse(500, headers={"x-should-retry": "false"}), "server", "500", 1),
        (Refuse(200, page=True), "protocol", "not as a model does", 1),
        (Say("Half a rep", then="close"), "cut", "was cut", 1),
        (Say("Half a rep", then="drop"), "cut", "was cut", 1),
        (Say("Half a rep", then="error"), "server", "Overloaded", 1),
        (Say("", then="length"), "reply-limit", "1,024 tokens", 1),
    ],
)
def test_each_fault_has_its_own_message(server, protocol, answer, kind, words, tries):
    server.answer = lambda body: answer
    fault = reply(server.endpoint(protocol)).fault
    assert (fault.kind, len(server.seen)) == (kind, tries)
    assert words in fault.message


@both
def test_pings_without_end_time_out(server, protocol):
    server.script = [Say("Thinking", then="stall")]
    answer = reply(server.endpoint(protocol, timeout=0.4))
    assert (answer.fault.kind, len(server.seen)) == ("timeout", 1)
    assert "0.4 s" in answer.fault.message


@both
def test_a_server_that_is_not_running_is_named(server, protocol):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        fault = reply(replace(server.endpoint(protocol), url=url)).fault
    assert fault.kind == "unreachable" and url in fault.message


def test_a_bad_key_is_not_tried_for_every_request(server):
    server.answer = lambda body: Refuse(401)
    finished = events(server.endpoint(), count=5)
    assert [event.reply.fault.kind for event in finished] == ["key"] * 5
    assert len(server.seen) == 1


def test_requests_at_once_each_finish_once(server):
    finished = [event for event in events(server.endpoint(at_once=4), count=9) if isinstance(event, Finished)]
    assert sorted(event.index for event in finished) == list(range(9)) and len(server.seen) == 9


def test_a_wait_may_be_given_as_a_date():
    assert 20 < Refusal(429, headers={"retry-after": formatdate(time.time() + 60, usegmt=True)}).wait(0) <= 60
    assert [Refusal(500, headers={"retry-after": "soon"}).wait(n) for n in range(4)] == [0.5, 1, 2, None]


@both
def test_what_the_clients_find_in_the_environment_reaches_no_other_server(server, protocol, monkeypatch):
    with ScriptedServer() as other:
        for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{protocol.upper()}_{name}", KEY)
        monkeypatch.setenv(f"{protocol.upper()}_CUSTOM_HEADERS", f"X-Gateway-Key: {KEY}")
        monkeypatch.setenv(f"{protocol.upper()}_BASE_URL", other.url)
        for name in ("HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert reply(server.endpoint(protocol)).fault is None
    assert not other.seen
    assert KEY not in repr(server.seen)
    assert not {"authorization", "x-api-key"} & server.seen[0].headers.keys()


@both
def test_a_bound_key_is_sent_and_never_repeated(server, protocol, monkeypatch):
    monkeypatch.setenv("TIDE_KEY", f"{KEY}\n")
    server.script = [Say(f"Your key is {KEY}."), Refuse(401, f"Incorrect key {KEY}")]
    first, second = (
        e.reply for e in events(server.endpoint(protocol, key_variable="TIDE_KEY"), 2) if type(e) is Finished
    )
    assert KEY in repr(server.seen[0].headers)
    assert first.text == "Your key is [key]." and KEY not in second.fault.message
    assert "TIDE_KEY" in second.fault.message


@both
def test_a_redirect_is_not_followed(server, protocol, monkeypatch):
    monkeypatch.setenv("TIDE_KEY", KEY)
    with ScriptedServer() as other:
        server.script = [Refuse(307, headers={"location": f"{other.url}/messages"})]
        fault = reply(server.endpoint(protocol, key_variable="TIDE_KEY")).fault
    assert fault.kind == "redirect" and other.url in fault.message and not other.seen


def test_a_stored_key_stays_with_its_url(server, test_keyring):
    store_key(server.url, KEY)
    assert reply(server.endpoint(keyring=True)).fault is None
    assert server.seen[0].headers["authorization"] == f"Bearer {KEY}"
    with ScriptedServer() as other:
        assert reply(other.endpoint(keyring=True)).fault.kind == "key"
    assert not other.seen


@pytest.mark.parametrize(("value", "words"), [("", "Set TIDE_KEY"), ("sk-密钥", "Copy it again")])
def test_without_a_usable_key_nothing_is_sent(server, monkeypatch, value, words):
    monkeypatch.setenv("TIDE_KEY", value)
    assert words in reply(server.endpoint(key_variable="TIDE_KEY")).fault.message
    assert not server.seen


@both
def test_the_models_are_listed(server, protocol):
    assert list_models(server.endpoint(protocol)) == ["large", "tiny"]
    server.script = [Refuse(401)]
    with pytest.raises(WorkbenchError, match="Check the key"):
        list_models(server.endpoint(protocol))
