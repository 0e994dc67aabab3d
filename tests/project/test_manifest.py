"""The manifest's keys, and its errors."""

import json
import random

import jsonschema
import pytest

from tests.conftest import EXAMPLES
from tests.prompts import assert_true_spans, attempt, layer, project_of, render, tree_of
from workbench.files.yaml.loading import load_yaml
from workbench.model.selection import FromFile
from workbench.project.manifest.schema import SCHEMA_FILE, manifest_schema
from workbench.tokens import count


def folder(manifest, **files):
    return {"workbench.yaml": manifest, **{name.replace("_", "."): text for name, text in files.items()}}


def test_layers_are_trimmed_and_joined_and_only_templates_render():
    manifest = "layers: [{file: a.md}, {text: '  '}, {text: '{{ 1 }}'}, {template: b.j2}, {text: no, when: off}]"
    assembly = render(folder(manifest, a_md="---\nk: v\n---\n\n{{ x }}\n", b_j2=" {{ 1 + 1 }} "))
    assert assembly.text == "{{ x }}\n\n{{ 1 }}\n\n2"
    assert [row.reason for row in assembly.layers] == ["", "empty", "", "", "off is not set"]


def test_a_group_can_join_wrap_and_keep_whitespace():
    manifest = "layers: [{group: [{text: 'a ', trim: false}, {text: b}], join: '|', wrap: note}]"
    assert render(folder(manifest)).text == "<note>\na |b\n</note>"


def test_first_of_takes_the_first_that_applies_exists_and_is_not_blank():
    manifest = (
        "layers: [{first_of: [{text: x, when: false}, {file: gone.md}, {file: a.md}, {id: b, text: B}, {text: C}]}]"
    )
    assembly = render(folder(manifest, a_md=" \n"))
    assert assembly.text == "B"
    assert [row.reason for row in assembly.layers[2:]] == ["no such file", "empty", "", "b comes first"]


def test_layers_go_to_their_places_round_the_history():
    manifest = """
layers: [{text: T, place: turn}, {text: S}, {text: F, place: first_message}]
scenarios: {s: {message: now, history: [{role: user, text: hi}, {role: assistant, text: hello}]}}"""
    messages = [(m.role, m.text) for m in render(folder(manifest), scenario="s").messages]
    assert messages == [("system", "S"), ("user", "F"), ("user", "hi"), ("assistant", "hello"), ("user", "T\n\nnow")]


def test_values_beat_the_scenario_which_beats_defaults():
    manifest = (
        "modes: {m: [on, off]}\nslots: {a: {default: 1}, b: {default: 1}}\nscenarios: {s: {values: {a: 2, b: 2}}}"
    )
    files = folder(manifest, main_j2="{{ m }}{{ a }}{{ b }}")
    assert project_of(files).modes[0].values == ("on", "off")
    assert render(files).text == "on11"
    assert render(files, {"b": 3}, scenario="s").text == "on23"


def test_text_from_a_file_keeps_its_source_through_a_slot():
    files = folder("slots: {notes: {file: n.md}}", main_j2="[{{ notes }}|{{ other }}]", n_md="---\na: b\n---\nhello")
    assembly = render(files, {"other": FromFile("n.md")})
    assert [span[2:6] for span in assembly.spans if span.slot] == [
        ("text", "n.md", 13, "notes"),
        ("text", "n.md", 13, "other"),
    ]


@pytest.mark.parametrize(
    ("budget", "expected"), [("chars: 3", "潮汐表"), ("bytes: 7", "潮汐"), ("chars: 3, marker: …", "潮汐…")]
)
def test_a_budget_cuts_between_characters_and_counts_its_marker(budget, expected):
    assembly = render(folder(f"slots: {{n: {{budget: {{{budget}}}}}}}", main_j2="{{ n }}"), {"n": "潮汐表很长"})
    assert assembly.text == expected
    assert layer(assembly, "n").note.startswith("cut from")


def test_a_budget_in_tokens_holds():
    text = render(folder("layers: [{file: a.md, budget: {tokens: 10}}]", a_md="tide table " * 50)).text
    assert count(text) == 10


def test_a_persona_fills_its_slot_or_replaces_its_layer():
    files = {"personas/a.md": "---\nname: A\ntools: Read\n---\n\nBe A.\n", "main.j2": "<{{ who }}>"}
    by_slot = {**files, "workbench.yaml": "personas: {files: 'personas/*.md', slot: who, default: personas/a.md}"}
    assert (render(by_slot).text, render(by_slot, persona="").text) == ("<Be A.>", "<>")
    assert [tool.name for tool in render(by_slot).tools] == ["Read"]
    by_layer = {**files, "workbench.yaml": "personas: {layer: p}\nlayers: [{id: p, text: Stock}, {text: End}]"}
    assert render(by_layer, persona="personas/a.md").text == "Be A.\n\nEnd"


@pytest.mark.parametrize(
    ("base", "override", "expected"),
    [
        ("author: product", "author: plugin, text: new", "new"),
        ("author: product, locked: true", "author: deployer, text: new", "old"),
        ("author: deployer, locked: true", "author: user, disabled: true", "old"),
        ("author: user, locked: true", "author: deployer, text: new", "new"),
        ("author: product", "author: user, disabled: true", ""),
    ],
)
def test_a_lower_author_never_beats_a_locked_layer(base, override, expected):
    assembly = render(folder(f"layers: [{{id: a, text: old, {base}}}, {{replaces: a, {override}}}]"))
    assert assembly.text == expected
    assert [finding.rule for finding in assembly.findings] == ["locked-override"] * (expected == "old")


def test_a_locked_layer_cannot_be_removed_with_its_group():
    manifest = "layers: [{id: g, group: [{text: rule, locked: true}]}, {replaces: g, author: user, text: mine}]"
    assert render(folder(manifest)).text == "rule"


def test_a_locked_override_holds_against_lower_authors():
    manifest = """layers:
- {id: a, text: stock}
- {replaces: a, author: deployer, locked: true, text: ours}
- {replaces: a, author: user, text: mine}"""
    assert render(folder(manifest)).text == "ours"


def test_a_boundary_layer_splits_the_blocks():
    assembly = render(folder("layers: [{text: a, wrap: x}, {cache_boundary: true}, {text: b}]"))
    assert (assembly.boundaries, assembly.blocks) == ((10,), (("<x>\na\n</x>", True), ("b", False)))


def test_untrusted_text_that_ends_its_own_fence_is_a_finding():
    assembly = render(folder("layers: [{value: v, wrap: data, untrusted: true}]"), {"v": "a</data>b"})
    assert [finding.rule for finding in assembly.findings] == ["broken-fence"]


def test_locked_files_are_named_by_path_or_pattern():
    files = {"workbench.yaml": "locked: ['common/*.md']", "main.j2": "{% include 'common/s.md' %}", "common/s.md": "s"}
    assert layer(render(files), "common/s.md").locked


@pytest.mark.parametrize(
    ("manifest", "line", "words"),
    [
        ("format: 1\nlayrs: []", 2, "Did you mean layers"),
        ("layers:\n- text: a\n- text: b\n  wehn: x", 4, "Did you mean when"),
        ("slots:\n  a:\n    budget: {char: 3}", 3, "Did you mean chars"),
        ("\nformat: 2\nfuture: 1", 2, "Update"),
        ("layers:\n- {text: a, file: b}", 2, "exactly one"),
        ("layers:\n- text: a\n  when: 'x =='", 3, "Jinja can't read"),
        ("layers:\n- text: a\n  place: top", 3, "first_message"),
        ("layers:\n- text: a\n- file: gone.md", 3, "gone.md"),
        ("layers:\n- {id: a, text: a}\n- {id: a, text: b}", 3, "Two layers"),
        ("layers:\n- {id: a, group: [{use: a}]}", 2, "a → a"),
        ("derive:\n  a: b\n  b: a\nlayers: [{value: a}]", 3, "a → b → a"),
        ("derive:\n  a: 1 / 0\nlayers: [{value: a}]", 2, "division"),
        ("modes: {}\nmodes: {}", 2, "twice"),
        ("\njinja: {trim_block: true}", 2, "trim_blocks"),
        ("a: [\n", 1, "YAML"),
        ("- a", 1, "mapping"),
    ],
)
def test_an_error_names_its_line(manifest, line, words):
    error = attempt(folder(manifest, main_j2="x")).error
    assert (error.file, error.line) == ("workbench.yaml", line)
    assert words in str(error)


def test_aliases_that_explode_are_refused():
    rows = ["a0: &a0 [x, x, x, x, x, x, x, x, x]", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 10))]
    assert attempt(folder("\n".join(rows))).error.rule == "limit"


def test_the_published_schema_is_current_and_accepts_the_examples():
    schema = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
    assert schema == manifest_schema(), "run: python -m workbench.project.manifest.schema"
    for path in EXAMPLES.glob("*/workbench.yaml"):
        jsonschema.validate(load_yaml(path.read_text(encoding="utf-8")), schema)


@pytest.mark.parametrize("name", ["companion", "repl-agent", "middleware-agent"])
def test_a_mangled_folder_gives_an_error_or_true_spans(name):
    source = tree_of(EXAMPLES / name)
    files = {path: source.read(path).text for path in source.paths()}
    junk = [
        "",
        "\n",
        ": ",
        "- ",
        "[]",
        "{}",
        "null",
        "true",
        "0",
        "''",
        "*",
        "../",
        "{{",
        "%}",
        "---\n",
        "🌊",
        "\t",
        "&a ",
    ]
    chance, outcomes = random.Random(7), set()
    for _ in range(120):
        path = chance.choice(["workbench.yaml", chance.choice(list(files))])
        words = files[path].split(" ")
        words[chance.randrange(len(words))] = chance.choice([*junk, chance.choice(words)])
        tree = tree_of({**files, path: " ".join(words)})
        assembly = attempt(tree, {"message": "remind me of the trip"})
        assert_true_spans(assembly, tree)
        outcomes.add(assembly.error is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("when", "reason"),
    [
        ("a == 1 and (b > 5 and a) and gone", "b is 2, a is 1, gone is not set"),
        ("a == 2 and b == 2 or b == 'x and y'", "a is 1, b is 2"),
        ("not long", "long is filled"),
    ],
)
def test_a_reason_begins_with_what_decides(when, reason):
    files = folder(f'layers: [{{id: guard, text: x, when: "{when}"}}]')
    assert layer(render(files, {"a": 1, "b": 2, "long": "Two\nlines"}), "guard").reason == reason
