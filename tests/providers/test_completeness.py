"""A trial judges only a complete reply to the whole prompt."""

import json
from dataclasses import replace

import pytest

from tests.providers.scripted import PROTOCOLS, Refuse, Say
from tests.providers.test_sending import ASSEMBLY, reply
from workbench.model.assembly import Tool
from workbench.providers.endpoints import PRESETS
from workbench.providers.protocols import request_for

each_protocol = pytest.mark.parametrize("protocol", PROTOCOLS)
TRIAL = "trials:\n  - {name: keeps quiet, message: Hi, expect: [{lacks: secret}]}\n"


@pytest.fixture
def try_(cli, make_folder, server):
    folder = make_folder({"system.j2": "Tide tables. " * 2900, "workbench.yaml": TRIAL}, "long")

    def run(*more):
        status, out, _ = cli("try", folder, "--model", "tiny", "--endpoint", server.url, "--format", "json", *more)
        return status, json.loads(out)["trials"][0]["runs"][0]

    return run


@each_protocol
@pytest.mark.parametrize(
    "reason", ["content_filter", "refusal", "pause_turn", "abort", "error", "insufficient_system_resource", "novel"]
)
def test_a_reply_that_is_broken_off_is_an_error(server, protocol, reason):
    server.script = [Say("I was", reason=reason)]
    answer = reply(server.endpoint(protocol))
    assert (answer.text, answer.fault.kind, reason in answer.fault.message) == ("I was", "incomplete", True)


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        (Say(reason="content_filter"), "incomplete", "content_filter"),
        (Say(then="length"), "reply-limit", "--max-tokens"),
        (Say(prompt_tokens=2050), "prompt-cut", "OLLAMA_CONTEXT_LENGTH"),
        (Say(prompt_tokens=4096), "prompt-cut", "4,096"),
        (Say("<think>Hm"), "incomplete", "no reply"),
        (Say("", events=({"choices": [{"delta": {"refusal": "No."}}]},)), "incomplete", "refusal"),
    ],
)
def test_what_proves_nothing_neither_passes_nor_is_stored(try_, server, home, answer, kind, words):
    server.script = [answer]
    status, run = try_()
    assert (status, run["status"], run["error"]["kind"]) == (1, "error", kind)
    assert words in run["error"]["message"]
    assert not list(home.rglob("replies/*.json"))


def test_a_tokenizer_that_counts_a_little_less_has_read_the_whole_prompt(try_, server):
    server.script = [Say(prompt_tokens=7000)]
    assert try_()[0] == 0


@pytest.mark.parametrize(
    ("fields", "is_reused"),
    [
        ({}, True),
        ({"text": "<think>secret</think>Old."}, True),
        ({"truncated": True}, False),
        ({"input_tokens": 2050}, False),
        ({"text": ""}, False),
    ],
)
def test_a_reply_of_format_1_opens_unless_it_is_a_stump(try_, server, home, fields, is_reused):
    try_()
    (path,) = home.rglob("replies/*.json")
    record = {"format": 1, "text": "Old.", "calls": [], "input_tokens": 8800, "output_tokens": 2, "seconds": 1}
    path.write_text(json.dumps({**record, "truncated": False, **fields}))
    status, run = try_()
    assert (status, run["stored"], run["reply"]) == (0, is_reused, "Old." if is_reused else "I am nobody.")


@pytest.mark.parametrize(
    "answer",
    [
        Say("<think>\nHm.\n</think>\n\nYes."),
        Say("Hm.\n</think>\n\nYes."),
        Say("Yes.", events=({"choices": [{"delta": {"reasoning_content": "Hm."}}]},)),
        Say(
            ".",
            events=(
                {"choices": [{"delta": {"content": [{"type": "thinking", "thinking": [{"text": "Hm."}]}]}}]},
                {"choices": [{"delta": {"content": [{"type": "text", "text": "Yes"}]}}]},
            ),
        ),
    ],
)
def test_reasoning_is_set_apart(server, answer):
    server.script = [answer]
    answer = reply(server.endpoint())
    assert (answer.text, answer.reasoning, answer.fault) == ("Yes.", "Hm.", None)


def test_a_server_that_wants_max_completion_tokens_gets_it(server):
    server.script = [Refuse(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")]
    assert reply(server.endpoint()).fault is None
    assert (server.seen[1].body["max_completion_tokens"], "max_tokens" in server.seen[1].body) == (1024, False)


@each_protocol
def test_pings_put_off_the_timeout(server, protocol):
    server.script = [Say(pings=25)]
    assert reply(server.endpoint(protocol, timeout=1.5)).fault is None


def test_a_400_inside_a_stream_is_not_retried(server):
    server.script = [Say(events=({"error": {"code": 400, "message": "Bad tool"}},))]
    assert (reply(server.endpoint()).fault.kind, len(server.seen)) == ("refused", 1)


def test_openai_is_asked_through_responses_and_keeps_nothing():
    endpoint = replace(next(preset for preset in PRESETS if preset.name == "OpenAI"), model="gpt")
    body = request_for(replace(ASSEMBLY, tools=(Tool("Read", schema={"type": "object"}, deferred=True),)), endpoint)
    assert (endpoint.api, body["instructions"], body["store"]) == ("openai-responses", "Be brief.", False)
    assert [tool["parameters"] for tool in body["tools"]] == [{"type": "object", "properties": {}}]
