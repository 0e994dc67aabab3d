"""What the window works out for a key is what a fresh render gives, in every field."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.prompts import tree_of
from tests.templating.test_stock_jinja import OPTIONS, templates, values
from workbench.assembly.assemble import assemble
from workbench.assembly.freezing import freeze
from workbench.assembly.prose_edit import after_prose_edit
from workbench.files.tree import OverlayTree
from workbench.model.choices import effective
from workbench.model.selection import Selection
from workbench.project.discovery import discover

ROOT = Path(__file__).parents[2]
KEYS = [*"xxxx  潮🌊-{}%#$<>`:\t\n\ufeff\xa0", "", "", "", "--", "{{", "CACHE", "</data>", "You are a ", "endraw"]


def type_at_random(source, selection, keys, seed=1):
    """Runs of keys at places that are printed. Returns how many needed no render."""
    rng, tree = random.Random(seed), tree_of(source)
    selection = effective(discover(tree, selection), selection)
    saved = tree, assemble(tree, selection)
    assembly, derived, path, at = saved[1], 0, "", 0
    for _ in range(keys):
        if assembly.error:
            (tree, assembly), path = saved, ""
        spans = [span for message in assembly.messages for span in message.spans if span.kind == "text"]
        if not spans:
            break
        if not path or rng.random() < 0.5:
            span = rng.choices(spans, [min(span.end - span.start, 30) for span in spans])[0]
            size = span.end - span.start
            path, at = span.file, span.offset + rng.choice([0, 1, size - 1, size, *rng.choices(range(size), k=3)])
        old, key = tree.text(path), rng.choice(KEYS)
        new = old[:at] + key + old[at + (not key or rng.random() < 0.2) :]
        tree, at = OverlayTree(tree, {path: new}), at + len(key)
        quick, assembly = after_prose_edit(assembly, path, old, new), assemble(tree, selection)
        if quick:
            assert vars(quick) == vars(assembly), (path, old, new)
            derived += 1
    return derived


def with_ends(files, ending):
    return {path: text.replace("\n", ending) for path, text in files.items()}


@settings(max_examples=25)
@given(templates(), templates(1), templates(2), OPTIONS)
def test_generated_templates(main, first, second, options):
    files = {"main.j2": f"Lead in {main}", "part1.j2": first, "part2.j2": second}
    files["macros.j2"] = "{% macro box(x) %}[{{ x }}: {{ caller() }}]{% endmacro %}"
    type_at_random(files, Selection("main.j2", values(), dialect="jinja", jinja={**options, "roots": ["."]}), 15)


TEMPLATES = {
    "main.j2": "You help {{ name }} here.\n{% for n in [1, 2] %} Round {{ n }} of two. "
    "{% include 'part.md' %}{% endfor -%}\n"
    "  After it {{ empty }} all.\n{% if on %}It is on."
    "{% elif name %}It is named.{% else %}{% include 'off.md' %}{% endif %}\n"
    "{% macro said() %}Said in a macro.{% endmacro %}{{ said() }} has {{ said() | length }}.\n"
    "{% include 'measured.md' %}{% set kept %}{% include 'measured.md' %}{% endset %}{{ kept | length }}\n"
    "{% raw %}Raw {%\nendr aw\n%} text{% endraw %} {# {{ noted }} #} {% if [] %}Never{% endif %} The last words.\n",
    "part.md": "---\ntools: [Read]\n---\n# A part\n\nIts first line.\nIts last line.\n",
    "off.md": "Off.\n",
    "measured.md": "Printed and measured. {% include 'inner.md' %}\n",
    "inner.md": "So is this one.\n",
}
STACK = {
    "workbench.yaml": """format: 1
cache_marker: <<CACHE>>
slots:
  notes: {file: notes.md}
layers:
  - {template: top.j2, wrap: rules}
  - {file: notes.md}
  - {file: plain.md}
  - {file: cut.md, budget: {chars: 20}}
  - {file: roomy.md, budget: {tokens: 200}}
  - {file: data.md, untrusted: true, wrap: data}
  - {first_of: [{file: blank.md}, {file: second.md}]}
  - {file: turn.md, place: turn}
""",
    "top.j2": "The top of it, which is long enough <<CACH>> for it.<<CACHE>>And {{ notes | length }} more after.\n",
    **{
        f"{name}.md": f"The {name} file says this.\nAnd then it says a little more.\n"
        for name in ("notes", "cut", "roomy")
    },
    **{
        f"{name}.md": f"--\nname: {name}\n---\nThe {name} file </dat> says this.\n"
        for name in ("plain", "data", "turn")
    },
    "blank.md": " \n",
    "second.md": "The second choice is taken, as the first is blank.\n",
}
BOUNDED = {**STACK, "workbench.yaml": STACK["workbench.yaml"].replace("cache_marker: <<CACHE>>\n", "")}
BOUNDED["workbench.yaml"] += "  - {cache_boundary: true}\n  - {file: second.md}\n"
FIELDS = {"prompt.tpl": "Hello {name} and ${name} $name, or %(name)s.\nA {{ brace }} and {{na me}} stay.\nGood bye.\n"}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("files", "entry", "dialect"),
    [
        (TEMPLATES, "main.j2", "jinja"),
        (TEMPLATES, "main.j2", "nunjucks"),
        (STACK, None, None),
        (BOUNDED, None, None),
        *((FIELDS, "prompt.tpl", dialect) for dialect in ("format", "dollar", "percent", "replace")),
    ],
)
def test_templates_and_manifests(files, entry, dialect, ending):
    selection = Selection(entry, {"name": "Tern", "empty": ""}, dialect=dialect)
    assert type_at_random(with_ends(files, ending), selection, 80) > 0


@pytest.mark.parametrize(
    "folder", ["templates/office-agent-zh", "templates/companion", "tests/fixtures/plugin-tree/cache"]
)
def test_whole_folders(folder):
    assert type_at_random(ROOT / folder, Selection(samples=True), 40) > 0


@pytest.mark.parametrize(
    ("files", "selection"),
    [
        ({"AGENTS.md": "Run the tests first.\nThen say so.\n"}, Selection(host="codex")),
        (
            {"agent.py": 'SYSTEM_PROMPT = """You are a careful helper.\nSay so."""\n'},
            Selection("agent.py#SYSTEM_PROMPT"),
        ),
        ({"a.prompty": "---\nname: a\n---\nsystem:\nBe brief.\nuse r:\nHello there.\n"}, Selection("a.prompty")),
        (ROOT / "templates/openclaw-garden", Selection()),
    ],
)
def test_what_reads_its_text_as_a_whole_is_rendered(files, selection):
    assert assemble(tree_of(files), selection).instruction_text
    assert type_at_random(files, selection, 10) == 0


@pytest.mark.parametrize(
    ("files", "path", "before", "after"),
    [
        (TEMPLATES, "main.j2", "in a macro", "in one macro"),
        (TEMPLATES, "measured.md", "and", "or"),
        (TEMPLATES, "inner.md", "this", "that"),
        (TEMPLATES, "part.md", "Read", "Write"),
        (STACK, "top.j2", "CACH>", "CACHE>"),
        (STACK, "notes.md", "then it", "then that"),
        (BOUNDED, "roomy.md", "then it", "then that"),
        (BOUNDED, "data.md", "dat>", "data>"),
        (BOUNDED, "plain.md", "says this.", "says this. "),
        (BOUNDED, "second.md", "The second", " The second"),
        (BOUNDED, "plain.md", "--\nname", "---\nname"),
    ],
)
def test_an_edit_that_does_more_is_rendered(files, path, before, after):
    assembly = assemble(tree_of(files), Selection("main.j2" if "main.j2" in files else None))
    assert assembly.free_prose
    assert after_prose_edit(assembly, path, files[path], files[path].replace(before, after)) is None


def test_a_file_with_two_names_is_rendered(tmp_path):
    (tmp_path / "main.j2").write_text("{% include 'one.md' %} and {% include 'two.md' %}")
    (tmp_path / "one.md").write_text("Some words.")
    (tmp_path / "two.md").symlink_to("one.md")
    assert set(assemble(tree_of(tmp_path), Selection("main.j2")).free_prose) == {"main.j2"}


def test_a_snapshot_is_rendered():
    tree = tree_of(BOUNDED)
    assert not assemble(tree, Selection(snapshot=freeze(tree, Selection()))).free_prose
