import json

import pytest

from workbench.assembly.assemble import assemble
from workbench.cli.main import main
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.why.answers import Question
from workbench.why.explain import explain

TOOLS = [{"kind": "file", "cost": 1}, {"kind": "web", "cost": 5}]


def ask(text, values, **others):
    files = {"main.j2": text, **{f"{name}.j2": body for name, body in others.items()}}
    tree = MemoryTree({path: body.encode() for path, body in files.items()})
    path = next(path for path, body in files.items() if "GOAL" in body)
    line = files[path][: files[path].index("GOAL")].count("\n") + 1
    answer = explain(tree, Selection("main.j2", values), Question(file=path, line=line))
    if answer.way:
        assert "GOAL" in assemble(tree, answer.way.selection).text
    return answer


def origins(answer):
    return [step.text for step in answer.steps if step.kind == "origin"]


def test_a_set_variable_is_followed_to_its_input():
    answer = ask("{% set big = n > 2 %}{% set loud = big %}{% if loud %}\nGOAL\n{% endif %}", {"n": 1})
    assert answer.reason == "It is left out because loud is off, n is 1."
    assert origins(answer) == ["loud = big", "big = n > 2"]
    assert answer.way.label == "n = 3"


def test_a_loop_shows_each_value_and_the_switch_keeps_the_real_items():
    text = "{% for t in tools %}{% if t.kind == 'shell' %}\nGOAL\n{% endif %}{% endfor %}"
    answer = ask(text, {"tools": TOOLS})
    assert 't.kind is in turn "file", "web"' in answer.reason
    assert answer.way.selection.values["tools"] == [*TOOLS, {"kind": "shell"}]


def test_two_inputs_change_together_and_the_real_items_stay():
    text = "{% set wide = n > 2 %}{% for t in tools %}{% if wide and t.cost > 100 %}\nGOAL\n{% endif %}{% endfor %}"
    assert ask(text, {"n": 1, "tools": TOOLS}).way.label == 'n = 3, tools with the further item {"cost": 101}'


def test_a_flag_that_a_loop_sets_is_followed_to_the_loops_condition():
    text = (
        "{% set ns = namespace(dear=false) %}"
        "{% for t in tools %}{% if t.cost > 9 %}{% set ns.dear = true %}{% endif %}{% endfor %}"
        "{% if ns.dear %}\nGOAL\n{% endif %}"
    )
    answer = ask(text, {"tools": TOOLS})
    assert "ns.dear = true, if t.cost > 9" in origins(answer)
    assert answer.way.label == 'tools with the further item {"cost": 10}'


def test_a_macros_parameter_is_followed_to_the_call():
    lib = "{% macro card(name, wide=false) %}{% if wide %}\nGOAL\n{% endif %}{% endmacro %}"
    answer = ask("{% import 'lib.j2' as lib %}{{ lib.card('a', not brief) }}", {"brief": True}, lib=lib)
    assert origins(answer) == ["card(wide=not brief)"]
    assert answer.way.label == "brief off"


def test_a_name_that_the_including_file_sets_is_followed_there():
    part = "{% if strict %}\nGOAL\n{% endif %}"
    answer = ask("{% set strict = level == 'high' %}{% include 'part.j2' %}", {"level": "low"}, part=part)
    assert [(step.file, step.detail) for step in answer.steps if step.kind == "origin"] == [
        ("main.j2", 'level is "low"')
    ]
    assert answer.way.label == 'level = "high"'


def test_items_that_a_template_gathers_keep_their_shape():
    text = (
        "{% set off = [] %}{% for t in tools %}{% if not t.on %}{% set _ = off.append(t) %}{% endif %}{% endfor %}"
        "{% for t in off %}{% if t.hint %}\nGOAL\n{% endif %}{% endfor %}"
    )
    assert ask(text, {}).way.selection.values["tools"][0] == {"on": False, "hint": True}


def test_a_macro_that_nobody_calls_is_the_reason():
    answer = ask("{% macro m() %}\nGOAL\n{% endmacro %}x", {})
    assert (answer.reason, answer.way, answer.assumption) == ("Nothing in this prompt calls the macro m.", None, None)


@pytest.mark.parametrize(("line", "assumed"), [(2, ["1 > 2"]), (4, [])])
def test_the_command_names_what_would_have_to_be_assumed(tmp_path, capsys, line, assumed):
    (tmp_path / "main.j2").write_text("{% if 1 > 2 %}\nNever\n{% elif a %}\nMaybe\n{% endif %}")
    assert main(["explain", str(tmp_path), f"main.j2:{line}", "--format", "json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["assumed"], answer["appears_with"]) == (assumed, None if assumed else "a on")
