import re

import pytest

from workbench.assembly.assemble import assemble
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover

INTERNAL = re.compile(r"workbench\.|Traced|Placeholder|_Member|_Record|_Result|Undefined")


def tree_of(main, **others):
    files = {"main.j2": main, **{f"{name}.j2": text for name, text in others.items()}}
    return MemoryTree({path: text.encode() for path, text in files.items()})


def render(main, values=None, samples=True, **others):
    return assemble(tree_of(main, **others), Selection("main.j2", values or {}, samples=samples))


def slots(main, **others):
    return {slot.name: slot for slot in discover(tree_of(main, **others), Selection("main.j2")).slots}


@pytest.mark.parametrize(
    ("main", "text"),
    [
        ("{% macro m(t) %}{{ t.owner.name }}{% endmacro %}{{ m(tool) }}", "‹name›"),
        ("{% macro m(t) %}{{ t.a.b }}{% endmacro %}{% macro n(u) %}{{ m(t=u.x) }}{% endmacro %}{{ n(v) }}", "‹b›"),
        ("{% set u = a if c else b %}{{ u.plan.name }}", "‹b.plan.name›"),
        ("{% set ns = namespace(u=user) %}{{ ns.u.plan.name }}", "‹user.plan.name›"),
        ("{% set a, b, c = triple %}{{ c }}", "‹triple›"),
        ("{{ price * count }}", "9"),
        ("{{ '-' * width }}", "---"),
        ("{% set t = a + b %}{{ t / 2 }}", "3.0"),
        ("{{ a / (b - c) }}", "‹a / b - c›"),
        ("{{ a % b }}", "‹a % b›"),
        ("{{ '%.1f' % (cost() * 0) }}", "0.0"),
        ("{{ (end - start).total_seconds() }}", "‹end - start.total_seconds›"),
        ("{% if memory.count() > 0 %}some{% endif %}", "some"),
        ("{{ steps[at].goal.text }}{% for step in steps %}{% endfor %}", "‹text›"),
        ("{{ steps[at + 4].goal.text }}", "‹text›"),
        ("{{ table[key].goal.text }}", "‹text›"),
        ("{% for k in d %}{{ k }}={{ d[k].a }}{% endfor %}{{ x.y }}", "‹key›=‹a›‹x.y›"),
        ("{% for line in order.items %}{{ line.sku }}{% endfor %}", "‹sku›‹sku›"),
        ("{{ load().title }}", "‹load().title›"),
        ("{% for k, v in load() | items %}{{ k }}{% endfor %}", "‹key›"),
        ("{{ (raw | fromjson).a.b }}", "‹fromjson: .a.b›"),
        ("{% for t in tools %}{% include t.file %}{% endfor %}{{ x.y }}", "‹file›‹file›‹x.y›"),
        ("{% include 'a/' ~ x ~ '/' ~ y %}", "‹a/x/y›"),
        ("{{ mode }} {{ mode.value }}", "‹mode› ‹mode›"),
        ("{% if mode == 'plan' %}{{ mode }}{% endif %} {{ mode.value }}", "plan plan"),
    ],
)
def test_samples_fit_whatever_a_template_does_with_them(main, text):
    assembly = render(main)
    assert (assembly.error, assembly.text) == (None, text)


def test_a_macro_that_walks_a_tree_comes_to_an_end():
    main = "{% macro m(n) %}{{ n.a.b }}{% for c in n.children %}{{ m(c) }}{% endfor %}{% endmacro %}{{ m(top) }}"
    assert render(main).text.startswith("‹b›‹children 1.a.b›")


def test_a_slot_has_the_shape_that_an_imported_macro_needs():
    lib = "{% macro row(t) %}{{ t.name }}{{ t.cost / 2 }}{% endmacro %}"
    found = slots("{% from 'lib.j2' import row as r %}{% for t in tools %}{{ r(t) }}{% endfor %}", lib=lib)
    assert found["tools"].sample[0] == {"name": "‹name›", "cost": 3}


def test_a_slot_has_the_shape_that_a_fragment_needs_of_its_items():
    found = slots("{% for t in tools %}{% include 'a.j2' %}{% endfor %}", a="{% include 'b.j2' %}", b="{{ t.name }}")
    assert {name: slot.sample[0] for name, slot in found.items()} == {"tools": {"name": "‹name›"}}


def test_a_computed_include_is_offered_the_files_that_fit():
    others = {"a": "A {{ x.y }}", "b": "B {{ z }}", "outer": "{% include 'main.j2' %}", "broken": "{% if %}"}
    assert slots("{% include name %}", **others)["name"].choices == ("a.j2", "b.j2")
    assert render("{% include name %}", **others).text == "A ‹x.y›"


@pytest.mark.parametrize("samples", [False, True])
@pytest.mark.parametrize("given", ["plan", {"value": "plan"}])
def test_a_given_value_is_text_and_has_a_value(given, samples):
    main = "{{ mode.value | upper }} {{ mode }}{% if mode == 'plan' %}!{% endif %}"
    assert render(main, {"mode": given}, samples).text == "PLAN plan!"


def test_an_item_of_a_given_list_has_a_value():
    assert render("{% for r in roles %}{{ r.value }}{% endfor %}", {"roles": ["a", "b"]}, False).text == "ab"


def test_text_stays_plain_for_a_template_that_asks_whether_it_has_a_value():
    assert render("{% if x.value is defined %}enum{% else %}{{ x }}{% endif %}", {"x": "a"}).text == "a"


def test_a_sample_never_replaces_a_given_value():
    assert "wrong kind" in render("{{ user.plan.name }}", {"user": "Ann"}).error.message


@pytest.mark.parametrize(
    "main", ["{{ own / 2 }}", "{{ own.a.b }}", "{{ own.strip }}", "{{ own.title }}", "{{ own() }}", "{{ u | tojson }}"]
)
def test_no_internal_class_is_named(main):
    assembly = render("{% set own %}text{% endset %}" + main, samples=False)
    said = assembly.error.message if assembly.error else assembly.text
    assert said
    assert not INTERNAL.search(said)
