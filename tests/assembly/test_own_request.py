"""Strings of containers that are more than one text: lists of records, and chat templates."""

import json

import pytest

from tests.prompts import project_of, render

CODE = """SYSTEM = "You are {name}."
def ask(question):
    messages = [
        {"role": "system", "content": SYSTEM.format(name=NAME)},
        {"role": "user", "content": "Say {{hi}}"},
        {"role": "assistant", "content": "{{hi}}"},
        {"role": "user", "content": question},
    ]
"""


def said(assembly):
    return [(message.role, message.text) for message in assembly.messages]


@pytest.mark.parametrize("entry", ["a.yaml#messages", "a.yaml#messages.0.content"])
def test_a_list_of_records_is_a_request_and_each_has_its_own_syntax(entry):
    text = "messages:\n- role: system\n  content: Be {tone}.\n- role: user\n  content: '{% if q %}{{ q }}{% endif %}'\n"
    assert said(render({"a.yaml": text}, {"tone": "kind", "q": "Why?"}, entry=entry)) == [
        ("system", "Be kind."),
        ("user", "Why?"),
    ]
    assert {slot.name for slot in project_of({"a.yaml": text}, entry=entry).slots} == {"tone", "q"}


def test_records_in_code_take_constants_and_computed_contents():
    assembly = render({"a.py": CODE}, {"name": "Ann", "question": "Why?"}, entry="a.py#ask.messages")
    assert said(assembly) == [
        ("system", "You are Ann."),
        ("user", "Say {{hi}}"),
        ("assistant", "{{hi}}"),
        ("user", "Why?"),
    ]


def test_a_later_record_is_previewed_alone():
    assert said(render({"a.py": CODE}, entry="a.py#ask.messages.1.content")) == [("system", "Say {{hi}}")]


@pytest.mark.parametrize("entry", ["tokenizer_config.json#chat_template", "chat_template.jinja"])
def test_a_chat_template_has_its_tokenizers_special_tokens(entry):
    template = "{{ bos_token }}{% for m in messages %}\n{{ m.content }}{{ eos_token }}{% endfor %}"
    config = {"bos_token": "<s>", "eos_token": {"content": "</s>"}, "pad_token": None, "chat_template": template}
    files = {"tokenizer_config.json": json.dumps(config), "chat_template.jinja": template}
    assert render(files, {"messages": [{"role": "user", "content": "Hi"}]}, entry=entry).text == "<s>Hi</s>"
    assert render(files, entry=entry, samples=True).text.startswith("<s>‹You are")
