import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.why.branch_search import coverage_of

MANIFEST = "entry: main.j2\nmodes: {mode: [a, b]}\nslots: {flag: {type: switch}}\n"


def tree_of(main, manifest=MANIFEST, **others):
    files = {"main.j2": main, "workbench.yaml": manifest, **{f"{name}.j2": text for name, text in others.items()}}
    return MemoryTree({path: text.encode() for path, text in files.items()})


def dead(tree, selection=None):
    findings = coverage_of(tree, selection or Selection()).findings
    return [tree.text(finding.file)[finding.start : finding.end] for finding in findings]


@pytest.mark.parametrize(
    ("main", "tag"),
    [
        ('{% if mode == "typo" %}x{% endif %}', '{% if mode == "typo" %}'),
        ('{% if mode == "a" %}x{% elif mode == "b" %}y{% else %}z{% endif %}', "{% else %}"),
        ('{% if mode == "a" %}x{% elif mode == "a" %}y{% endif %}', '{% elif mode == "a" %}'),
        ("{% if flag %}{% if not flag %}x{% endif %}{% endif %}", "{% if not flag %}"),
        ('{% if notes %}{{ notes }}{% if mode == "typo" %}x{% endif %}{% endif %}', '{% if mode == "typo" %}'),
        ("🌊{% if false %}{% if flag %}x{% endif %}{% endif %}", "{% if false %}"),
    ],
)
def test_a_branch_that_the_modes_and_switches_rule_out_is_reported_once(main, tag):
    assert dead(tree_of(main)) == [tag]


@pytest.mark.parametrize(
    "main",
    [
        "{% if notes %}{{ notes }}{% endif %}",
        "{% if notes | length > 4000 %}long{% endif %}",
        '{% if mode == "b" and user.age > 99999 %}x{% endif %}',
        "{% for item in items %}{% if loop.index == 50 %}x{% endif %}{% endfor %}",
        '{% macro say(mode) %}{% if mode == "z" %}x{% endif %}{% endmacro %}{{ say(word) }}',
        '{% set mode = word %}{% if mode == "z" %}x{% endif %}',
        '{% for mode in words %}{% include "part.j2" %}{% endfor %}',
        "{% if flag is not defined %}x{% endif %}",
    ],
)
def test_a_branch_that_hangs_on_a_free_value_is_not_dead(main):
    assert dead(tree_of(main, part='{% if mode == "z" %}x{% endif %}')) == []


def test_a_fragment_is_judged_under_every_include_that_leads_to_it():
    part, once = '{% if mode == "b" %}x{% endif %}', '{% if mode == "a" %}{% include "part.j2" %}{% endif %}'
    assert dead(tree_of(once, part=part)) == ['{% if mode == "b" %}']
    assert dead(tree_of(once + '{% if n * n == 1369 %}{% include "part.j2" %}{% endif %}', part=part)) == []
    assert dead(tree_of(once, part=part, other='{% include "part.j2" %}')) == []


def test_pinning_a_mode_kills_no_branch():
    tree = tree_of('{% if mode == "a" %}x{% else %}y{% endif %}')
    assert coverage_of(tree, Selection(values={"mode": "a"})).summary() == "Branches reached: 2 of 2"


def test_an_inferred_mode_may_hold_any_value():
    main = '{% if m == "a" %}1{% elif m == "b" %}2{% elif m.startswith("zz") %}3{% elif not m %}4{% endif %}'
    assert dead(tree_of(main, "entry: main.j2")) == []


def test_a_mode_of_numbers_is_compared_as_numbers():
    tree = tree_of("{% if n == 2 %}x{% elif n > 5 %}y{% endif %}", "entry: main.j2\nmodes: {n: [1, 2]}")
    assert dead(tree) == ["{% elif n > 5 %}"]
    assert coverage_of(tree, Selection()).reached == 1


def test_an_unreached_branch_names_the_slot_that_it_depends_on():
    [arm] = coverage_of(
        tree_of('{% if mode == "b" %}{% if n * n == 1369 %}x{% endif %}{% endif %}'), Selection()
    ).unreached
    assert arm.describe() == "{% if n * n == 1369 %} depends on n"


def test_every_branch_of_the_example_and_the_fixture_is_reached(example, plugin_tree):
    for folder in (example(), plugin_tree / "marketplace", plugin_tree / "cache"):
        coverage = coverage_of(DiskTree(folder), Selection())
        assert (coverage.unreached, coverage.total > 70) == ((), True)


TESTS = st.sampled_from(['mode == "a"', 'mode != "a"', 'mode == "z"', "flag", "not flag", 'flag and mode == "b"'])
BODIES = st.recursive(
    st.just("x"),
    lambda body: st.builds(
        "{{% if {} %}}{}{{% elif {} %}}{}{{% else %}}{}{{% endif %}}".format, TESTS, body, TESTS, body, body
    ),
    max_leaves=8,
)


@given(BODIES)
def test_over_modes_and_switches_the_dead_arms_are_those_that_no_render_takes(main):
    tree = tree_of(main)
    selections = [Selection(values={"mode": mode, "flag": flag}) for mode in "ab" for flag in (True, False)]
    branches = [branch for selection in selections for branch in assemble(tree, selection).branches]
    never = {branch.start for branch in branches} - {branch.start for branch in branches if branch.taken}
    unreached = coverage_of(tree, Selection()).unreached
    assert {arm.start for arm in unreached} == {arm.start for arm in unreached if arm.dead} == never


def test_a_first_combination_that_fails_to_render_hides_no_other_branch():
    tree = tree_of('{% if mode == "a" %}{% include "gone.j2" %}{% endif %}{% if flag %}x{% else %}y{% endif %}')
    assert [(arm.tag, arm.dead) for arm in coverage_of(tree, Selection()).unreached] == [
        ('{% if mode == "a" %}', False)
    ]
