from dataclasses import replace

import pytest

from workbench.assembly.assemble import assemble
from workbench.assembly.freezing import freeze
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.why.showing import NotShown, Shown, carry_assumed, show_text

START = Selection(entry="main.j2")


def tree_of(main, manifest=None, **others):
    files = {"main.j2": main, **{f"{name}.j2": text for name, text in others.items()}}
    if manifest:
        files["workbench.yaml"] = "entry: main.j2\n" + manifest
    return MemoryTree({path: text.encode() for path, text in files.items()})


def show(tree, start=START):
    path = next(path for path in tree.paths() if "GOAL" in tree.text(path))
    offset = tree.text(path).index("GOAL")
    result = show_text(tree, start, path, offset, offset + 4)
    if isinstance(result, Shown):
        assert "GOAL" in assemble(tree, result.selection).text.upper()
    return result


@pytest.mark.parametrize(
    ("main", "values"),
    [
        ("GOAL {{ x }}", {}),
        ("{% if a %}{% if not b %}GOAL{% endif %}{% endif %}", {"a": True}),
        ("{% if 'git' in tools %}GOAL{% endif %}{{ tools | join }}", {"tools": ["git"]}),
        ("{% macro m() %}GOAL{% endmacro %}{% if a %}{{ m() }}{% endif %}", {"a": True}),
        ("{% set t %}GOAL{% endset %}{% if a %}{{ t }}{% endif %}", {"a": True}),
        ("{% if a %}{% filter lower %}GOAL{% endfilter %}{% endif %}", {"a": True}),
        ("{{ 'GOAL' if a else 'other' }}", {"a": True}),
        ("{% if b %}{% set t = 'GOAL' %}{% endif %}{% if a %}{{ t }}{% endif %}", {"a": True, "b": True}),
        ("{% set big = n > 40 %}{% if big %}GOAL{% endif %}", {"n": 41}),
        ("{% if 'a' in can and 'b' in can %}GOAL{% endif %}", {"can": "a b"}),
    ],
)
def test_real_values_are_preferred(main, values):
    result = show(tree_of(main))
    assert (result.values, result.assumed, result.selection.samples) == (values, (), False)


def test_a_scenario_comes_before_made_up_values():
    tree = tree_of("{% if notes %}GOAL {{ notes }}{% endif %}", "scenarios: {busy: {values: {notes: Hi}}}")
    assert show(tree).selection.scenario == "busy"


def test_a_macro_is_followed_through_a_renaming_import():
    main = "{% from 'lib.j2' import m as n %}{% if a %}{{ n() }}{% endif %}"
    assert show(tree_of(main, lib="{% macro m() %}GOAL{% endmacro %}")).values == {"a": True}


def test_a_block_needs_the_conditions_round_it_in_its_parent():
    base = "{% if a %}{% block b %}{% endblock %}{% endif %}"
    assert show(tree_of("{% extends 'base.j2' %}{% block b %}GOAL{% endblock %}", base=base)).values == {"a": True}


@pytest.mark.parametrize("dialect", ["jinja", "nunjucks"])
@pytest.mark.parametrize(
    ("main", "assumed"),
    [
        ("{% if a %}{% if n * n == 1369 %}GOAL{% endif %}{% endif %}", "n * n == 1369"),
        ("{% if true %}x{% elif false %}GOAL{% endif %}", "false"),
        ("{% if 1 < 2 %}x{% else %}GOAL{% endif %}", "not (1 < 2)"),
        ("{% for x in [] %}GOAL {{ x.a.b }}{% endfor %}", "[] has an item"),
        ("{% for k, v in [] %}GOAL {{ k }}{{ v }}{% endfor %}", "[] has an item"),
        ("{% for x in [1] %}{% else %}GOAL{% endfor %}", "[1] is empty"),
    ],
)
def test_only_what_no_values_reach_is_assumed(main, assumed, dialect):
    assert show(tree_of(main), replace(START, dialect=dialect)).assumed == (assumed,)


@pytest.mark.parametrize(
    ("main", "other", "kind"),
    [
        ("x", "GOAL {{ x }}", "not-included"),
        ("{% import 'other.j2' as o %}", "{% macro m() %}GOAL{{ m() }}{% endmacro %}", "uncalled-macro"),
        ("{% extends 'other.j2' %}{% block b %}{% endblock %}", "{% block b %}GOAL{% endblock %}", "overridden-block"),
        ("{% if a %}GOAL{% include 'gone.j2' %}{% endif %}", "", "error"),
        ("{% import 'other.j2' as o %}{{ 'goal' }}", "{% macro m() %}GOAL{% endmacro %}", "uncalled-macro"),
        ("{# GOAL #}", "", "other"),
    ],
)
def test_what_cannot_be_shown_has_its_reason(main, other, kind):
    result = show(tree_of(main, other=other))
    assert isinstance(result, NotShown)
    assert result.kind == kind


def test_assumptions_follow_their_tags_into_another_version():
    old, new = tree_of("{% if false %}old{% endif %}"), tree_of("{{ x }}{% if false %}GOAL{% endif %}")
    assert assemble(old, carry_assumed(show(new).selection, new, old)).text == "old"


def test_a_snapshot_never_holds_an_assumed_branch():
    tree = tree_of("x{% if false %}GOAL{% endif %}")
    assert "GOAL" not in freeze(tree, show(tree).selection)
