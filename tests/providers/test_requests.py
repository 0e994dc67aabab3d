import collections.abc
import importlib
import subprocess
import sys
import types
import typing
from dataclasses import replace

import pytest
import typing_extensions

from tests.conftest import EXAMPLES
from workbench.assembly.assemble import assemble
from workbench.errors import UsageError
from workbench.files.disk import DiskTree
from workbench.model.assembly import Assembly, Message, Tool
from workbench.model.selection import Selection
from workbench.providers.endpoints import PRESETS
from workbench.providers.protocols import request_for
from workbench.providers.request_parts import hints_for, measure_request, parts_of
from workbench.providers.requests import FORMATS, build_request

TEXT = "Fixed.\n\nChanging."
SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
FULL = Assembly(
    text=TEXT,
    values={"message": "潮汐？"},
    boundaries=(6,),
    blocks=(("Fixed.", True), ("Changing.", False)),
    tools=(Tool("tide", description="High water.", schema=SCHEMA), Tool("chart", deferred=True)),
    messages=(
        Message("system", TEXT),
        Message("user", "<system-reminder>Rules</system-reminder>", "first_message"),
        Message("user", "Hello", "history"),
        Message("assistant", "Hi", "history"),
        Message("user", "潮汐？", "turn"),
    ),
)
SDK_TYPES = {
    "anthropic": ("anthropic.types.message_create_params", "MessageCreateParamsNonStreaming"),
    "openai": ("openai.types.chat.completion_create_params", "CompletionCreateParamsNonStreaming"),
    "openai-responses": ("openai.types.responses.response_create_params", "ResponseCreateParamsNonStreaming"),
}


def fits(value, kind):
    """Whether JSON is of an SDK's type. Unlike pydantic, this looks inside iterables and refuses unknown keys."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if typing_extensions.is_typeddict(kind):
        hints = typing_extensions.get_type_hints(kind, include_extras=True)
        required = {key for key, hint in hints.items() if typing.get_origin(hint) is typing.Required}
        keyed = isinstance(value, dict) and required <= value.keys() <= hints.keys()
        return keyed and all(fits(item, hints[key]) for key, item in value.items())
    if origin in (typing.Required, typing.NotRequired, typing.Annotated):
        return fits(value, arguments[0])
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, one) for one in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin is dict:
        return isinstance(value, dict) and all(fits(item, arguments[1]) for item in value.values())
    if origin and issubclass(origin, collections.abc.Iterable):
        return isinstance(value, list) and all(fits(item, arguments[0]) for item in value)
    return isinstance(value, kind)


def sdk_type(format):
    module, name = SDK_TYPES[format]
    return getattr(importlib.import_module(module), name)


@pytest.mark.parametrize("format", FORMATS)
def test_a_full_request_is_of_the_sdks_own_type(format):
    body = build_request(FULL, format, "some-model", 100)
    assert fits(body, sdk_type(format))
    assert not fits({**body, "tools": [{**body["tools"][-1], "deferred": True}]}, sdk_type(format))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.iterdir() if path.is_dir()))
def test_every_examples_request_is_of_the_sdks_own_type(name, format):
    assembly = assemble(DiskTree(EXAMPLES / name), Selection(values={"message": "Hello"}))
    assert assembly.error is None
    assert fits(build_request(assembly, format), sdk_type(format))


def test_anthropic_gets_blocks_with_a_boundary_and_a_search_for_deferred_tools():
    body = build_request(FULL, "anthropic")
    assert body["system"] == [
        {"type": "text", "text": "Fixed.", "cache_control": {"type": "ephemeral"}},
        {"type": "text", "text": "Changing."},
    ]
    assert [(tool["name"], "defer_loading" in tool) for tool in body["tools"]] == [
        ("tool_search_tool_regex", False),
        ("tide", False),
        ("chart", True),
    ]
    assert [message["role"] for message in body["messages"]] == ["user", "assistant", "user"]
    assert [block["text"] for block in body["messages"][0]["content"]] == [FULL.messages[1].text, "Hello"]


def test_anthropic_gets_the_last_four_boundaries():
    many = replace(FULL, blocks=tuple((f"Block {number}", True) for number in range(6)))
    assert ["cache_control" in block for block in build_request(many, "anthropic")["system"]] == [False] * 2 + [
        True
    ] * 4
    assert any("4 cache boundaries" in hint for hint in hints_for(many, "anthropic"))


def test_openai_gets_the_text_byte_for_byte():
    chat, responses = build_request(FULL, "openai"), build_request(FULL, "openai-responses")
    assert chat["messages"][0] == {"role": "system", "content": TEXT} and responses["instructions"] == TEXT
    assert chat["messages"][1:] == responses["input"]
    assert chat["tools"][0]["function"] == {"name": "tide", "description": "High water.", "parameters": SCHEMA}
    assert "defer_loading" not in str(chat)
    assert responses["tools"][0] == {"type": "tool_search"} and responses["tools"][2]["defer_loading"]


def test_only_openai_itself_gets_the_newer_name_for_the_reply_limit():
    newer = [preset.name for preset in PRESETS if "max_tokens" not in request_for(FULL, preset)]
    assert newer == ["OpenAI"]


def test_an_unknown_format_names_the_near_one():
    with pytest.raises(UsageError, match="anthropic"):
        build_request(FULL, "antropic")


def test_an_export_imports_no_sdk():
    loaded = "{'openai', 'anthropic', 'keyring'} & set(sys.modules)"
    code = f"import sys, workbench.providers.request_parts; sys.exit(bool({loaded}))"
    assert subprocess.run([sys.executable, "-c", code], cwd=EXAMPLES.parent).returncode == 0


def test_the_parts_come_in_the_order_a_model_reads_them():
    places = [part.place for part in parts_of(FULL)]
    assert places == ["tools", "system", "system", "first_message", "history", "history", "turn"]


def test_a_prefix_below_the_minimum_gets_a_hint():
    measured = measure_request(FULL, "o200k")
    assert measured.cached[0] > measured.parts[1]
    assert "below 1,024" in hints_for(FULL, "", measured.cached)[0]
    assert hints_for(FULL, "", measured.cached, minimum=measured.cached[0]) == []
    assert hints_for(replace(FULL, boundaries=()), "", measured.cached) == []


def test_odd_tool_names_and_a_missing_message_get_hints():
    first, second = hints_for(Assembly(text="x", tools=(Tool("Bash(git:*)"),)))
    assert "no user message" in first and "Bash(git:*)" in second
