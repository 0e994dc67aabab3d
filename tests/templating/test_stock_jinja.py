"""The traced engine gives what stock Jinja2 gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import DictLoader, FileSystemLoader
from jinja2.sandbox import SandboxedEnvironment

from tests.prompts import assert_true_spans, attempt, tree_of


def values():
    return {"a": "潮汐 <b>", "on": True, "off": False, "xs": [3, 1, 2], "d": {"k": " v\nw "}, "mode": "plan"}


def agree(files, options=None, given_values=values, entry="main.j2", loader=None):
    """Returns whether stock Jinja2 rendered it."""
    stock = SandboxedEnvironment(loader=loader or DictLoader(files), **(options or {}))
    tree = tree_of(files)
    ours = attempt(tree, given_values(), entry=entry, dialect="jinja", jinja={**(options or {}), "roots": ["."]})
    try:
        expected = stock.get_template(entry).render(given_values())
    except Exception:
        assert ours.error is not None
        return False
    assert (ours.error, ours.text) == (None, expected)
    assert_true_spans(ours, tree)
    return True


PROSE = st.sampled_from(["", " ", "\n", "  \n  ", "word", "潮🌊𠮷\n", "\n\n x ", "} %", "\t", "a\u2028b\xa0"])
EXPRESSIONS = st.sampled_from(
    [
        *["a", "missing", "xs", "d.k", "d.k | trim", "a ~ on", "a + '!'", "xs | sort | join(',')", "a[1:4]", "1 + 2"],
        *["d | tojson", "a | upper", "a if on else 'no'", "'x' if off", "kept", "kept | trim", "kept | indent(2)"],
        *["kept | default('') | indent(1, true, true)", "kept ~ a", "[kept, a] | join('-')", "kept | length", "item"],
        *["(kept | default('abc'))[1:-1]", "(kept | default(' a ')).strip()", "'<' | safe + a", "kept | e", "none"],
    ]
)
TESTS = st.sampled_from(["on", "off", "mode == 'plan'", "missing", "xs", "not xs", "item == 1"])


@st.composite
def templates(draw, level=0, depth=0):
    def tag(words):
        return (
            "{%"
            + draw(st.sampled_from(["", "", "-", "+"]))
            + f" {words} "
            + draw(st.sampled_from(["", "", "-"]))
            + "%}"
        )

    def body():
        return draw(templates(level, depth + 1))

    simple = [
        lambda: (
            "{{" + draw(st.sampled_from(["", "-"])) + f" {draw(EXPRESSIONS)} " + draw(st.sampled_from(["", "-"])) + "}}"
        ),
        lambda: "{# note " + draw(st.sampled_from(["", "-"])) + "#}",
        lambda: tag("raw") + " {{ kept }} " + tag("endraw"),
        lambda: tag(f"include 'part{level + 1}.j2' ignore missing" + draw(st.sampled_from(["", " with context"]))),
    ]
    nested = [
        lambda: tag(f"if {draw(TESTS)}") + body() + tag("endif"),
        lambda: (
            tag(f"if {draw(TESTS)}")
            + body()
            + tag(f"elif {draw(TESTS)}")
            + body()
            + tag("else")
            + body()
            + tag("endif")
        ),
        lambda: (
            tag("for item in " + draw(st.sampled_from(["xs", "[]"]))) + body() + tag("else") + body() + tag("endfor")
        ),
        lambda: tag("set kept") + body() + tag("endset"),
        lambda: tag("filter " + draw(st.sampled_from(["upper", "trim", "indent(2)"]))) + body() + tag("endfilter"),
        lambda: tag(f"macro m{depth}(item)") + body() + tag("endmacro") + f"{{{{ m{depth}(a) }}}}",
        lambda: tag("from 'macros.j2' import box") + tag("call box(a)") + body() + tag("endcall"),
        lambda: tag("with a = 'inner'") + body() + tag("endwith"),
        lambda: tag("autoescape true") + body() + tag("endautoescape"),
    ]
    makers = simple + (nested if depth < 2 else [])
    pieces = [makers[n]() for n in draw(st.lists(st.integers(0, len(makers) - 1), max_size=3))]
    return "".join(draw(PROSE) + piece for piece in pieces) + draw(PROSE)


OPTIONS = st.fixed_dictionaries(dict.fromkeys(["trim_blocks", "lstrip_blocks", "keep_trailing_newline"], st.booleans()))


@settings(max_examples=200)
@given(templates(), templates(1), templates(2), templates(), st.booleans(), OPTIONS)
def test_generated_trees_render_as_in_stock_jinja(main, first, second, block, inherits, options):
    files = {"main.j2": main, "part1.j2": first, "part2.j2": second}
    files["macros.j2"] = "{% macro box(x) %}[{{ x }}: {{ caller() }}]{% endmacro %}"
    if inherits:
        files["base.j2"] = main + "{% block b %} base {{ a }}{% endblock %}\n"
        files["main.j2"] = "lead {% extends 'base.j2' %} lost {% block b %}" + block + "{{ super() }}{% endblock %}"
    agree(files, options)


@settings(max_examples=150)
@given(
    templates(),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.sampled_from("x\n -{}%#潮")), max_size=8),
    OPTIONS,
)
def test_each_keystroke_gives_what_a_fresh_render_gives(text, keys, options):
    agree({"main.j2": text}, options)
    for where, removed, key in keys:
        position = int(where * len(text))
        text = text[:position] + key + text[position + removed :]
        agree({"main.j2": text}, options)


@pytest.mark.parametrize(
    "text",
    [
        'Reply {"a": {"b": 1}}',
        "n=${#xs[@]}\nprose\n{# note #} end",
        "{% for x in [[1, [2]], 3] recursive %}<{{ loop(x) if x is iterable else x }}>{% endfor %}",
        "{% set ns = namespace(n=0) %}{% for x in xs %}{% set ns.n = ns.n + x %}{% endfor %}{{ ns.n }}",
        "{{ xs.append(9) }}{{ xs }}",
        "{{ '%s|%s' % (a, on) }} {{ '{}'.format(a) }} {{ 1, 2 }}",
        "{% set t %}{0}!{% endset %}{{ t.format(a) }} {{ t | pprint }} {{ {t: 1} }} {{ t is string }} {{ t * 2 }}",
        "{% import 'macros.j2' as m %}{{ m.hello('x') | trim }}{{ m }}",
        "{% block one %}1{% endblock %}{{ self.one() }}",
        "{% include ['no.j2', 'macros.j2'] %}{% include 'macros.j2' without context %}",
        "{% if off %}{{ a | unheard_of }}{% endif %}ok",
        "{% autoescape on %}<{{ a }}{% endautoescape %}",
    ],
)
def test_unusual_templates_render_as_in_stock_jinja(text):
    assert agree({"main.j2": text, "macros.j2": "top {% macro hello(n) %} hi {{ n }} {% endmacro %}"})


@pytest.mark.parametrize("options", [{}, {"trim_blocks": True, "lstrip_blocks": True}])
def test_corpus_templates_render_as_in_stock_jinja(corpus, options):
    rendered = 0
    for folder in sorted(corpus.glob("jinja-*")):
        tree = tree_of(folder)
        for path in tree.paths():
            if path.endswith((".md", ".j2", ".jinja2")):
                rendered += agree(tree, options, dict, path, FileSystemLoader(folder))
    assert rendered > 60
