"""A template that needs values previews anyway."""

import pytest

from tests.prompts import attempt, project_of, render, tree_of

NEEDY = """{{ title }} {{ when.strftime('%Y') }} {{ count + 1 }} {{ lookup('x') }} {{ tone | default('calm') }}
{% for key, row in table.items() %}{{ key }}={{ row.size }}{% endfor %}
{% for tool in tools %}{{ tool.name }};{% endfor %} {{ options.get('depth') }} {{ tools[0].name | to_yaml }}"""


def test_without_samples_the_failure_names_the_slot_and_the_remedy():
    error = attempt({"m.j2": "{{ table.items() }}"}).error
    assert "table" in error.message
    assert "--samples" in error.remedy


def test_samples_fit_each_shape_and_are_marked():
    assembly = render({"m.j2": NEEDY}, samples=True)
    assert assembly.text == "‹title› 2030 4 ‹lookup()› calm\n‹key›=‹size›\n‹name›;‹name›; ‹depth› ‹to_yaml: ‹name››"
    assert set(assembly.samples) == {"title", "when", "count", "lookup", "table", "tools", "options", "to_yaml"}
    assert assembly.spans[0].kind == "sample"


def test_given_values_beat_samples():
    assembly = render({"m.j2": NEEDY}, {"title": "Mine", "when": "1999-05-01"}, samples=True)
    assert assembly.text.startswith("Mine 1999")
    assert "title" not in assembly.samples


def test_a_template_that_renders_without_samples_gets_none():
    assembly = render({"m.j2": "Hi {{ name }}."}, samples=True)
    assert (assembly.text, assembly.samples) == ("Hi .", ())


def test_a_chat_template_gets_a_conversation():
    text = "{% for m in messages %}{{ m.role }} {% endfor %}{{ tools }}"
    rendered = render({"c.jinja": text}, dialect="transformers", samples=True)
    assert rendered.text == "system user assistant user None"


KIMI = {"variable_start_string": "${", "variable_end_string": "}", "trim_blocks": True, "strict_undefined": True}


@pytest.mark.parametrize(
    ("pattern", "settings"),
    [
        ("jinja-*", {}),
        ("jinja-*", {"jinja": {"strict_undefined": True}}),
        ("edge-*", {}),
        ("edge-*", {"jinja": KIMI}),
        ("chat-*", {"dialect": "transformers"}),
    ],
)
def test_every_parseable_corpus_template_previews(corpus, pattern, settings):
    failures, seen = [], 0
    for tree in map(tree_of, corpus.glob(pattern)):
        for entry in project_of(tree, **settings).entries:
            error = attempt(tree, entry=entry, samples=True, **settings).error
            failures += [str(error)] if error and error.rule != "syntax" else []
            seen += error is None
    assert failures == []
    assert seen >= 12


def test_a_value_of_the_wrong_kind_is_not_called_missing():
    error = attempt({"main.j2": "{{ hosts.items() }}"}, {"hosts": "one"}).error
    assert error.message.startswith("hosts has a value of the wrong kind")
