import pytest

from workbench.editing.completion import complete_template
from workbench.editing.line_lexer import State, language_of
from workbench.editing.links import link_at
from workbench.editing.manifest_keys import complete_manifest
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover

MAIN = """{{ userName }} {{ user_city }} {% include "parts/rules.md" %}
{% if mode == "ask" %}a{% elif mode == "plan" %}b{% endif %}"""


@pytest.fixture
def tree(make_folder):
    return DiskTree(make_folder({"main.j2": MAIN, "parts/rules.md": "Rules."}))


@pytest.fixture
def project(tree):
    return discover(tree, Selection())


def accepted(text, offset, completion):
    start = offset - len(completion.typed)
    return [text[:start] + o.text + o.suffix + text[offset + completion.trailing :] for o in completion.offers]


@pytest.mark.parametrize(
    ("typed", "results"),
    [
        ("🌊 {{ us^ }}", ["🌊 {{ userName }}", "🌊 {{ user_city }}"]),
        ("{{ city^", ["{{ user_city"]),
        ('{% include "ru^', ['{% include "parts/rules.md" %}']),
        ("{% include 'pa^rts/old.md' %}", ["{% include 'parts/rules.md' %}"]),
        ('{% if mode == "p^', ['{% if mode == "plan"']),
        ("{%- endi^", ["{%- endif"]),
        ("{{ userName | toj^", ["{{ userName | tojson"]),
        ("{% for pet in x %}{{ pe^", ["{% for pet in x %}{{ pet"]),
        ("us^", []),
        ("{# us^", []),
        ("{{ a }} us^", []),
        ("{% if mode a^", []),
    ],
)
def test_templates(project, typed, results):
    text, offset = typed.replace("^", ""), typed.index("^")
    assert accepted(text, offset, complete_template(text, offset, State(), project, "main.j2")) == results


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("dial", "dialect: "),
        ("dialect: work", "workbuddy"),
        ("layers:\n  - id: a\n    first_o", "first_of: "),
        ("layers:\n- group:\n  - pla", "place: "),
        ("layers:\n  - {id: a, wrap: [x, y], place: fi", "first_message"),
        ("layers:\n  - file: ru", "parts/rules.md"),
        ("slots:\n  userN", "userName: "),
        ("slots:\n  notes: {budget: {ch", "chars: "),
        ("slots:\n  a:\n    type: text\n  b:\n    vol", "volatile: "),
        ("layers:\n  - text: a pla", None),
        ("# dial", None),
    ],
)
def test_the_manifest(project, text, first):
    offers = complete_manifest(text, len(text), project).offers
    assert (offers[0].text + offers[0].suffix if offers else None) == first


@pytest.mark.parametrize(
    ("line", "target"),
    [
        ('{% inc^lude "parts/rules.md" %}', ("parts/rules.md", True)),
        ('{% include ["gone.md", "par^ts/rules.md"] %}', ("parts/rules.md", True)),
        ('{% include "ne^w.md" %}', ("new.md", False)),
        ("See parts/ru^les.md.", ("parts/rules.md", True)),
        ('{% include "par^ts/" ~ name %}', None),
        ('{% include "parts/rules.md" %} pro^se', None),
    ],
)
def test_links(tree, project, line, target):
    syntax = language_of("main.j2", project)
    link = link_at(line.replace("^", ""), line.index("^"), State(), syntax, "main.j2", project, tree)
    assert (link and link[2:]) == target
