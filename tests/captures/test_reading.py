import csv
import io
import json
import pickle

import pytest

from workbench import limits
from workbench.captures.reading import capture_from, read_captures
from workbench.errors import UsageError

SYSTEM, SAID = "You keep the tide tables.\n先看潮汐。", "When is high tide?"
SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}}
TOOL = {"name": "tides", "description": "Looks up a tide."}
USER = {"role": "user", "content": SAID}
CHAT = {
    "model": "tern",
    "messages": [{"role": "developer", "content": [{"type": "text", "text": SYSTEM}]}, USER],
    "tools": [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}],
}
BODIES = {
    "Anthropic": {"system": SYSTEM, "messages": [USER], "tools": [{**TOOL, "input_schema": SCHEMA}]},
    "OpenAI Chat": CHAT,
    "OpenAI Responses": {"instructions": SYSTEM, "input": SAID, "tools": [{**TOOL, "parameters": SCHEMA}]},
    "Gemini": {
        "systemInstruction": {"parts": [{"text": SYSTEM}]},
        "contents": [{"role": "user", "parts": [{"text": SAID}]}],
        "tools": [{"functionDeclarations": [{**TOOL, "parameters": SCHEMA}]}],
    },
}
KEY = "sk-" + "a8Fk3Jd92LmQx7Pz01VbNc55"


def table(body):
    out = io.StringIO()
    csv.writer(out).writerows([["id", "Input", "output"], ["1", json.dumps(body), "At four."]])
    return out.getvalue()


def archive(body):
    request = {"headers": [{"name": "x-api-key", "value": KEY}], "url": f"/v1?key={KEY}"}
    entry = {"request": {**request, "postData": {"text": json.dumps(body)}}, "response": {"content": {"text": "{}"}}}
    return json.dumps({"log": {"entries": [entry]}}, indent=2)


WRAPPERS = {
    "bare": lambda body: json.dumps(body, indent=2),
    "a record": lambda body: json.dumps({"api_key": KEY, "request": body}),
    "text in a record": lambda body: json.dumps({"raw": {"request_body": json.dumps(body)}}),
    "a logger's line": lambda body: f"2030-01-15 09:30 INFO start\n2030-01-15 09:31 DEBUG sent {json.dumps(body)}\n",
    "after a damaged line": lambda body: '{"cut": "of\n' + json.dumps(body),
    "a code fence": lambda body: f"```json\n{json.dumps(body, indent=2)}\n```",
    "CSV": table,
    "CSV with a title": lambda body: "Traces,,\r\n\r\n" + table(body).replace(",Input,", ", Input ,"),
    "HAR": archive,
}


def said(capture):
    return [(turn.role, turn.text) for turn in capture.turns]


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("shape", BODIES)
def test_each_request_is_read_in_each_wrapper_without_its_keys(shape, wrapper):
    capture = capture_from(WRAPPERS[wrapper](BODIES[shape]))
    assert (capture.shape, said(capture)) == (shape, [("system", SYSTEM), ("user", SAID)])
    assert [(tool.name, tool.description, tool.schema) for tool in capture.tools] == [(*TOOL.values(), SCHEMA)]
    assert KEY.encode() not in pickle.dumps(capture)


def attributes(pairs):
    listed = [{"key": key, "value": {"stringValue": value}} for key, value in pairs.items()]
    return {"resourceSpans": [{"scopeSpans": [{"spans": [{"attributes": listed}]}]}]}


def parts(text):
    return [{"type": "text", "content": text}]


TRACES = {
    "OpenTelemetry": attributes(
        {
            "gen_ai.system_instructions": json.dumps(parts(SYSTEM)),
            "gen_ai.input.messages": json.dumps([{"role": "user", "parts": parts(SAID)}]),
        }
    ),
    "numbered attributes": attributes(
        {
            f"gen_ai.prompt.{number}.{key}": value
            for number, message in enumerate([{"role": "system", "content": SYSTEM}, USER])
            for key, value in message.items()
        }
    ),
    "LangSmith": {
        "run_type": "llm",
        "inputs": {
            "messages": [
                [
                    {"id": ["langchain", "SystemMessage"], "kwargs": {"content": SYSTEM}},
                    {"id": ["langchain", "HumanMessage"], "kwargs": {"content": SAID}},
                ]
            ]
        },
    },
    "Langfuse": {"data": [{"id": "1", "model": "tern", "input": json.dumps(CHAT["messages"])}]},
    "Langfuse, with a whole body": {"id": "1", "model": "tern", "input": {"messages": CHAT["messages"]}},
    "messages alone": CHAT["messages"],
    "Codex": "\n".join(
        json.dumps({"type": kind, "payload": payload})
        for kind, payload in (
            ("session_meta", {"base_instructions": {"text": SYSTEM}}),
            ("response_item", {"type": "message", "role": "user", "content": [{"type": "input_text", "text": SAID}]}),
            ("response_item", {"type": "message", "role": "assistant", "content": "At four."}),
        )
    ),
}


@pytest.mark.parametrize("name", TRACES)
def test_a_trace_gives_its_messages_and_claims_nothing_about_tools(name):
    capture = capture_from(TRACES[name])
    assert (said(capture), capture.tools) == ([("system", SYSTEM), ("user", SAID)], None)


def test_several_requests_are_listed_once_each_and_picked_by_number():
    later = {**CHAT, "messages": [*CHAT["messages"], {"role": "user", "content": "And tomorrow?"}]}
    log = "\n".join(map(json.dumps, (CHAT, CHAT, later)))
    with pytest.raises(UsageError, match=r"1\. tern · When is high tide\?\n  2\. tern · And tomorrow"):
        capture_from(log)
    assert capture_from(log, 2).last_said == "And tomorrow?"


@pytest.mark.parametrize(
    "text", [SYSTEM, f"Answer like this:\n{json.dumps(CHAT)}", "[Role] You answer.", "input\nis what you get"]
)
def test_other_text_is_the_prompt_itself(text):
    assert said(capture_from(text)) == [("system", text)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_file_saved_another_way_reads_the_same(tmp_path, encoding):
    path = tmp_path / "request.json"
    path.write_bytes(json.dumps(CHAT, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode(encoding))
    assert capture_from(path) == capture_from(CHAT)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"prompt": 3}', "No request was found"),
        (" \n", "is empty"),
        (json.dumps(CHAT)[:-40], "cut off or damaged in line 1"),
        (json.dumps(CHAT, indent=2)[:-40], "cut off or damaged in line"),
        ('{"a":' * 50_000, "No request was found"),
    ],
    ids=["unknown", "empty", "cut", "cut and indented", "deep"],
)
def test_what_cant_be_read_gets_the_known_shapes(text, cause):
    with pytest.raises(UsageError, match=f"log.json.*{cause}.*Anthropic.*Gemini.*HAR"):
        read_captures(text, "log.json")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.har"
    with path.open("wb") as file:
        file.truncate(limits.CAPTURE_BYTES + 1)
    with pytest.raises(UsageError, match="limit of 50 MB"):
        capture_from(path)
