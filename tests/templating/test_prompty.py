"""Prompty files, beside what the makers' package made of them."""

import json

import pytest

from tests.compare_prompty import BESIDE, cases
from tests.conftest import FIXTURES
from tests.prompts import attempt, project_of, render
from workbench.model.selection import Selection
from workbench.model.slot_states import slot_states

SAMPLED = (
    "---\nsample:\n  who: {name: Ann, age: 3}\n  key: ${env:HOME}\n---\nsystem:\n{{ who.name }} {{ who.age }} {{ key }}"
)


def said(assembly):
    return [[message.role, message.text] for message in assembly.messages if message.text]


@pytest.mark.parametrize("major", ["0", "2"])
def test_the_messages_are_the_packages(major):
    recorded = json.loads((FIXTURES / f"prompty-{major}.json").read_text(encoding="utf-8"))
    for text, expected in zip(cases(major), recorded, strict=True):
        assembly = attempt({"a.prompty": text, **BESIDE}, entry="a.prompty")
        assert said(assembly) == [message for message in expected or () if message[1]], text


def test_values_beat_the_sample_key_by_key_and_env_is_never_resolved():
    assert render({"a.prompty": SAMPLED}, {"who.name": "Li"}, entry="a.prompty").text == "Li 3 ${env:HOME}"


@pytest.mark.parametrize(
    "saved", [SAMPLED.replace("\n", "\r\n").encode(), SAMPLED.encode("utf-8-sig"), SAMPLED.encode("utf-16")]
)
def test_a_file_saved_another_way_gives_the_same_text(saved):
    assert render({"a.prompty": saved}, entry="a.prompty").text == "Ann 3 ${env:HOME}"


@pytest.mark.parametrize("name", ["gone.json", ".env"])
def test_a_sample_file_that_is_missing_or_private_is_an_error_at_its_line(name):
    error = attempt({"a.prompty": f"---\nsample: ${{file:{name}}}\n---\nHi", ".env": "K=1"}, entry="a.prompty").error
    assert (error.file, error.line) == ("a.prompty", 2) and name in error.message


def test_a_broken_header_is_an_error_at_its_line():
    error = attempt({"a.prompty": "---\nname: a\nx: y: z\n---\nHi"}, entry="a.prompty").error
    assert (error.file, error.line) == ("a.prompty", 3)


def test_a_base_lends_its_blocks_and_its_sample():
    files = {
        "p/base.prompty": "---\nsample: {name: Ann}\n---\nsystem:\nHi {{ name }}. {% block more %}{% endblock %}",
        "p/a.prompty": '---\nbase: base.prompty\n---\n{% extends "base.prompty" %}{% block more %}Go.{% endblock %}',
    }
    assert render(files, entry="p/a.prompty").text == "Hi Ann. Go."


def test_the_second_version_refuses_a_role_line_from_a_value():
    files = {"a.prompty": "---\nname: a\n---\nsystem:\n{{ q }}\n"}
    assert "comes from a value" in attempt(files, {"q": "x\nuser:\ny"}, entry="a.prompty").error.message


def test_a_mustache_prompty_is_named_and_not_rendered():
    files = {"a.prompty": "---\ntemplate:\n  format:\n    kind: mustache\n---\n{{#a}}x{{/a}}"}
    assert project_of(files, entry="a.prompty").dialect.name == "mustache"


def test_the_slots_show_the_sample_as_their_default():
    files = {"a.prompty": SAMPLED}
    states = slot_states(project_of(files), Selection(), render(files))
    assert (states[0].slot.name, states[0].origin, states[0].value) == ("who.name", "default", "Ann")


def test_a_users_message_follows_the_files_own():
    assert said(render({"a.prompty": SAMPLED}, {"message": "Hi"}))[1:] == [["user", "Hi"]]
