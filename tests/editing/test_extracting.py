import pytest
from jinja2 import DictLoader, Environment

from workbench.editing.extract_fragment import plan_extraction
from workbench.errors import UsageError
from workbench.files.disk import DiskTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection


def extract(make_folder, marked, **options):
    text = marked.replace("«", "").replace("»", "")
    tree = DiskTree(make_folder({"main.j2": text}))
    selection = Selection("main.j2", {"x": True}, jinja=options)
    plan = plan_extraction(tree, selection, "main.j2", marked.index("«"), marked.index("»") - 1, "part.md")
    return text, apply_edits(text, [plan.edit]), plan.text


@pytest.mark.parametrize("options", [{}, {"trim_blocks": True, "lstrip_blocks": True}, {"keep_trailing_newline": True}])
@pytest.mark.parametrize(
    "marked",
    [
        "🌊\n«b {{ x }}\nc\n»\nd",
        "a «b» c",
        "a\n  «b»\nc",
        "a\n  «{% if x %}\nb\n{% endif %}»\nc",
        "a \n«{%- if x %}b{% endif -%}»\n c",
        "a\n  «{{ x }}»\nc",
        "a\n  «{# n #}b{# n #}»\nc",
        "{% for n in [1, 2] %}«<{{ n }}>»\n{% endfor %}",
    ],
)
def test_stock_jinja_gives_the_same_prompt(make_folder, marked, options):
    before, after, fragment = extract(make_folder, marked, **options)
    stock = Environment(loader=DictLoader({"part.md": fragment}), **options)
    assert 'include "part.md"' in after
    for x in (True, False):
        assert stock.from_string(after).render(x=x) == stock.from_string(before).render(x=x)


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("a« \n»b", "Nothing"),
        ("{{ «x }} a»", "cuts through"),
        ("«{% if x %}a»{% endif %}", "cuts through"),
        ("{% raw %}«a»{% endraw %}", "cuts through"),
        ("«{% set y = 1 %}»{{ y }}", "sets y"),
        ("{% for n in [1] %}«{{ loop.index }}»{% endfor %}", "loop"),
        ("«a»{% if", "has an error"),
        ("{% set n = namespace(a=1) %}«{% block b %}B{% endblock %}»{{ self.b() }}", "would change"),
    ],
)
def test_what_would_change_the_prompt_is_refused(make_folder, marked, cause):
    with pytest.raises(UsageError, match=cause):
        extract(make_folder, marked)


def test_in_a_plugin_tree_the_include_names_the_plugin(plugin_tree):
    tree = DiskTree(plugin_tree / "marketplace")
    entry = "welcomemode/work/prompt.tpl"
    fragment = entry.replace("prompt.tpl", "fragments/intro.md")
    plan = plan_extraction(tree, Selection(), entry, 0, tree.text(entry).index("\n"), fragment)
    assert plan.edit.text == '{% include "welcomemode-work/fragments/intro.md" %}'
