"""An edit changes what was typed, and nothing else."""

import json
import random
import tomllib

import pytest
import yaml

from tests.personas.samples import AWKWARD
from workbench.errors import FileError
from workbench.files.headers import header_fields
from workbench.personas.field_values import all_fields, set_named
from workbench.personas.fields import form_fields
from workbench.personas.header_edit import set_field
from workbench.personas.persona_parser import parse
from workbench.personas.row_edits import paste_items, set_row

YAML = "# 说明\nname: 'a'  # short\nnote: >\n  one\n  two\ntitle: {en: P, zh: 甲}\n"
YAML += "argument-hint: [port name]\ntags:\n- x\n"
TOML = "# 说明\nname = 'a'  # short\nnote = '''\none\n'''\ntags = ['x']\n\n[title]\nen = \"P\"\nzh = '甲'\n"
JSON = '{\n\t"name":"a",\n\t"note": "\\u7532",\n\t"tags": ["x"],\n\t"title": {"en": "P", "zh": "甲"}\n}\n'
BODY = "\n# Voice\n\n- **Vibe:** calm\n- Two\n"
DOCUMENTS = {
    "a.yaml": (YAML, yaml.safe_load),
    "a.toml": (TOML, tomllib.loads),
    "plugin.json": (JSON, json.loads),
    "yaml.md": (f"---\n{YAML}---\n{BODY}", lambda text: yaml.safe_load(text[4:].removesuffix(f"---\n{BODY}"))),
    "toml.md": (f"+++\n{TOML}+++\n{BODY}", lambda text: tomllib.loads(text[4:].removesuffix(f"+++\n{BODY}"))),
    "loose.md": (f"---\ndescription: a: b\n{YAML}model：x\n---\n{BODY}", header_fields),
}
PIECES = [
    *"a:#'\"[]{}-*&!|>%@`\\,，=\t\n 潮🌊\xa0\u2028",
    "no",
    "null",
    "1.10",
    ": ",
    " #",
    "---",
    "+++",
    "\n\n",
    "{{ x }}",
]


def flat(fields):
    return {".".join(map(str, field.path)): field.text for field in form_fields(fields)}


@pytest.mark.parametrize("file", DOCUMENTS)
def test_whatever_is_set_is_read_back_by_another_parser_and_the_rest_stays(file):
    rng, (text, load) = random.Random(file), DOCUMENTS[file]
    before = flat(load(text))
    for _ in range(120):
        name = rng.choice([*(key for key in before if key not in ("tags", "model")), "summary", "title.ja"])
        typed = "".join(rng.choices(PIECES, k=rng.randint(0, 4))).rstrip("\n")
        edited = set_named(text, name, typed, file)
        assert flat(load(edited)) == {**before, name: typed}, (name, typed)
        assert all(edited.count(kept) == text.count(kept) for kept in ("# 说明", "# short", BODY)), (name, typed)


@pytest.mark.parametrize(
    ("file", "text", "old", "new"),
    [
        ("plugin.json", '{"name": "a", "v": 1.10}', '"a"', '"x"'),
        ("plugin.json", JSON.replace("\n", "\r\n"), '"a"', '"x"'),
        ("a.yml", "---\n" + YAML, "'a'", "'x'"),
        ("a.TOML", TOML, "'a'", "'x'"),
    ],
)
def test_set_edits_the_value_of_a_data_file(cli, make_folder, file, text, old, new):
    path = make_folder({file: text}) / file
    status, out, err = cli("persona", path, "--set", "name=x", "--format", "json")
    assert (status, err, json.loads(out)["fields"]["name"], json.loads(out)["sections"]) == (0, "", "x", [])
    assert path.read_bytes() == text.replace(old, new).encode()


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("a.json", '{"name": "a",}', "valid JSON"),
        ("a.json", "[1]", "no named fields"),
        ("a.toml", "name =", "valid TOML"),
        ("a.py", "NAME = 'a'\n", "would break"),
        ("SKILL.md", "<!-- built by make -->\n---\nname: a\n---\n", "must come first"),
        ("a.md", "---\nname: a\n\n# Voice\n\nBe calm.\n\n---\nMore.\n", "no closing"),
        ("a.md", "---\nname: a\n description: b\n---\n", "other values"),
    ],
)
def test_set_refuses_a_file_that_it_would_harm(cli, make_folder, file, text, said):
    path = make_folder({file: text}) / file
    status, _, err = cli("persona", path, "--set", "name=x")
    assert status != 0 and said in err and file in err
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("old", "typed", "new"),
    [
        ("argument-hint: [port name]", "argument-hint=[port] [date]", 'argument-hint: "[port] [date]"'),
        ("argument-hint: [port name]", "argument-hint=<port>", "argument-hint: <port>"),
        ("argument-hint: [port name]", "argument-hint=[port name]", "argument-hint: [port name]"),
        ("tags: [a]", "tags=[b] [c]", 'tags: ["[b] [c]"]'),
        ("tags: [a]", 'tags=["b, c", d]', 'tags: ["b, c", "d"]'),
        ("tags: [a]", 'tags=the captains\', say "hi"', 'tags: [the captains\', say "hi"]'),
        ("tags: [a]", "tags=*.{ts,js}, Bash(a, b)", 'tags: ["*.{ts,js}", "Bash(a, b)"]'),
        ("a: b", "maxTurns=50", "a: b\nmaxTurns: 50"),
        ("a: b", "name=true", 'a: b\nname: "true"'),
        ("name: a\ndescription：b", "name=c", "name: c\ndescription：b"),
        ("name: a\ndescription：b", "description=c", "name: a\ndescription: c"),
    ],
)
def test_a_value_is_set_as_it_was_typed(old, typed, new):
    assert set_named(f"---\n{old}\n---\n", *typed.split("=", 1)) == f"---\n{new}\n---\n"


def test_a_bullet_field_takes_any_line_and_the_other_fields_stay():
    rng, before = random.Random(3), all_fields(AWKWARD)
    for _ in range(150):
        typed = "".join(rng.choices(PIECES, k=4)).replace("\n", "").strip() or "a"
        assert all_fields(set_named(AWKWARD, "语气", typed)) == {**before, "语气": typed}


def test_a_new_bullet_field_stands_beside_the_others():
    text = "- **Name:** A\n  - short\n- Other\n"
    assert set_named(text, "Vibe", "dry") == "- **Name:** A\n  - short\n- **Vibe:** dry\n- Other\n"


def test_toml_that_cannot_be_read_is_refused_not_replaced():
    with pytest.raises(FileError):
        set_named('+++\nname = "a"\n\nBody\n', "name", "b")


@pytest.mark.parametrize(
    ("text", "at", "pasted", "wanted"),
    [
        ("- a\n- \n- z\n", 0, "- 一\n- 二\n- 三\n", "- a\n- 一\n- 二\n- 三\n- z\n"),
        ("* a\n* \n", 0, "  - b\n    - c\n  - d", "* a\n* b\n  - c\n* d\n"),
        ("1. a\n2. \n3. z\n", 0, "- b\n- c", "1. a\n2. b\n3. c\n4. z\n"),
        ("- a\n  - x\n", 1, "- b\n- c", "- a\n  - x\n  - b\n  - c\n"),
        ("- a\n- one two\n", 3, "- b\n- c", "- a\n- one\n- b\n- c\n- two\n"),
        ("- a\n- \n", 0, "- **Name:** b", "- a\n- **Name:** b\n"),
        ("- a\n- \n", 0, "- b\n\n# More\n\nText.", "- a\n- b\n\n# More\n\nText.\n"),
    ],
)
def test_a_pasted_list_becomes_rows(text, at, pasted, wanted):
    assert paste_items(parse(text), 0, 1, at, at, pasted)[0].text == wanted


@pytest.mark.parametrize("pasted", ["- 5 degrees", "plain\nlines", "-5\n-6"])
def test_other_pasted_text_stays_in_its_row(pasted):
    assert paste_items(parse("- It is \n"), 0, 0, 5, 5, pasted) is None


@pytest.mark.parametrize(
    "text",
    [
        "---\ntools: A, B,C，D\n---\n",
        "---\ntools: >\n  A,\n  B\n---\n",
        "---\ntools:\n  - A  # reads\n  - 'B'\n---\n",
        "+++\ntools = [\n  'A',  # reads\n  'B',\n]\n+++\n",
    ],
)
def test_adding_a_chip_and_removing_it_gives_the_file_back(text):
    (before,) = form_fields(header_fields(text))
    added = set_field(text, before.path, before.with_items([*before.items, "New"]))
    (after,) = form_fields(header_fields(added))
    assert after.items == [*before.items, "New"]
    assert set_field(added, after.path, after.with_items(before.items)) == text


def test_a_row_that_is_typed_over_and_typed_back_gives_the_file_back():
    rng, persona = random.Random(7), parse(AWKWARD)
    places = [(card, index) for card, own in enumerate(persona.cards) for index in range(len(own.rows))]
    for _ in range(200):
        card, index = rng.choice(places)
        row, typed = persona.cards[card].rows[index], "".join(rng.choices(PIECES, k=4))
        edited = set_row(persona, card, index, typed)
        assert "".join(edited.text.split()) == "".join(
            AWKWARD.replace(row.text, row.marker + row.label + typed).split()
        )
        assert set_row(edited, card, index, row.value).text == AWKWARD
