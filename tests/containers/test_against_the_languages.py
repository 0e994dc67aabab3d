"""Generated literals mean to us what they mean to Python, PyYAML, tomllib and json."""

import inspect
import json
import random
import re
import textwrap
import tomllib
import warnings

import pytest
import yaml

from workbench.containers.encoding import encode_edit
from workbench.containers.expressions import literals
from workbench.containers.strings import read_string
from workbench.files.tree import MemoryTree

ROUNDS = 150
WORDS = [*"ab 你😀#:-,[]", "  ", "word", "\t", "\xa0", "é", "$", "%", "`", ": ", " #", "true", "12"]
TYPED = [*WORDS, *"\"'\\{}\n\n\r\0", '"""', "'''", "\n  ", "\\n", "${", "\u2028", "\x85", "\x7f"]
PYTHON_ESCAPES = [r"\n", r"\t", "\\\\", r"\'", r"\"", r"\x41", r"\u4f60", r"\U0001F600", r"\101", r"\0", r"\q", "\\\n"]
ESCAPE = re.compile(r"\\.+|\{\{|\}\}|''|\s+", re.DOTALL)


def some(rng, pieces, most=8):
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def python_literal(rng):
    prefix, quotes = rng.choice(["", "", "r", "f", "u", "R", "rf", "F"]), rng.choice(['"', "'", '"""', "'''"])
    pieces = [*WORDS, *PYTHON_ESCAPES, "'" if '"' in quotes else '"', "{{", "}}"]
    pieces += ["{BASE}"] if "f" in prefix.lower() else ["{", "}"]
    pieces += [] if "r" in prefix.lower() else [r"\N{BULLET}"]
    pieces += ["\n", "\n    ", "\n    ", "\n      ", "\n\t"] if len(quotes) == 3 else []
    return prefix + quotes + some(rng, pieces) + quotes


def python_expression(rng, depth=0):
    kind = rng.randrange(9) if depth < 2 else 0
    if kind < 3:
        return python_literal(rng)
    if kind == 3:
        return f"({python_literal(rng)}  # a note\n  {python_literal(rng)})"
    one, other = python_expression(rng, depth + 1), python_expression(rng, depth + 1)
    if kind < 6:
        return rng.choice([f"({one} + {other})", f"({one} + BASE)", f'", ".join([{one}, {other}])'])
    if kind == 6:
        return one + rng.choice([".strip()", ".lstrip()", ".rstrip()", r'.strip("\n")'])
    return f"{rng.choice(['textwrap.dedent', 'textwrap.dedent', 'inspect.cleandoc'])}({one})"


def python_file(rng):
    return f'BASE = " 基础\\n"\nkey = {python_expression(rng)}\nafter = "end"\n'


def python_values(text):
    """The text is generated above, and is ours to run."""
    names = {"textwrap": textwrap, "inspect": inspect}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(text, names)
    return names


def yaml_file(rng):
    breaks = ["\n    ", "\n\n    ", "  \n     ", "\n    \n    "]
    kind = rng.randrange(5)
    if kind == 0:
        value = "a" + some(rng, [*"ab 你😀-,'\"\\", *breaks]) + "z"
    elif kind == 1:
        value = "'" + some(rng, [*WORDS, "''", '"', "\\", *breaks]) + "'"
    elif kind == 2:
        escapes = [r"\n", r"\"", "\\\\", r"\x41", r"\u4f60", r"\ ", r"\_", "\\\n    ", "\\\n\n    ", "'"]
        value = '"' + some(rng, [*WORDS, *escapes, *breaks]) + '"'
    else:
        head = rng.choice("|>") + rng.choice(["", "-", "+", "2", "2-"]) + rng.choice(["", " # a note"])
        value = head + rng.choice(breaks[:2]) + "a" + some(rng, [*WORDS, *"'\"\\", *breaks]) + rng.choice(["", "\n"])
    return f"名: x\ntop:\n  key: {rng.choice(['', '', '&anchor ', '!!str '])}{value}\n  after: end\n"


def toml_file(rng):
    quotes = rng.choice(['"', "'", '"""', "'''"])
    pieces = [*WORDS, "'" if '"' in quotes else '"']
    pieces += [r"\n", r"\"", "\\\\", r"\u4f60", r"\U0001F600"] if '"' in quotes else ["\\"]
    pieces += ["\n", "\n  ", f"{quotes[0]}x"] if len(quotes) == 3 else []
    pieces += ["\\\n  ", "\\ \n\n"] if quotes == '"""' else []
    value = quotes + some(rng, pieces) + quotes
    forms = [f'[top]\nkey = {value} # "no"\nafter = "end"', f'top = {{ n = [1, "]"], "key" = {value}, after = "end" }}']
    return f"date = 1979-05-27 07:32:00\n{rng.choice(forms)}\n"


def json_file(rng):
    data = {"list": [1, "x", {"key": "other"}], "top": {"key": some(rng, TYPED), "after": "end"}}
    return json.dumps(data, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 2]))


LANGUAGES = {
    "a.py#key": (python_file, python_values),
    "a.yaml#top.key": (yaml_file, lambda text: yaml.safe_load(text)["top"]),
    "a.toml#top.key": (toml_file, lambda text: tomllib.loads(text)["top"]),
    "a.json#top.key": (json_file, lambda text: json.loads(text)["top"]),
}


def generated(entry):
    make, load = LANGUAGES[entry]
    rng, count = random.Random(16), 0
    while count < ROUNDS:
        text = make(rng)
        try:
            value = load(text)["key"]
        except (SyntaxError, ValueError, yaml.YAMLError):
            continue
        count += 1
        yield rng, text, value


def ours(entry, text):
    return read_string(MemoryTree({entry.partition("#")[0]: text.encode()}), entry)


@pytest.mark.parametrize("entry", LANGUAGES)
def test_a_string_has_its_languages_value_and_true_offsets(entry):
    for _, text, value in generated(entry):
        string = ours(entry, text)
        assert string.text == value, text
        for segment in string.segments:
            written = text[segment.start : segment.end]
            assert written == segment.text if segment.kind == "text" else ESCAPE.fullmatch(written), text


@pytest.mark.parametrize("entry", LANGUAGES)
def test_an_encoded_edit_gives_exactly_the_typed_text(entry):
    path, load, tried = entry.partition("#")[0], LANGUAGES[entry][1], 0
    for rng, text, value in generated(entry):
        string = ours(entry, text)
        # A trim may drop what is typed, and a separator stands more than once.
        if not value or any(word in text for word in ("strip", "dedent", "cleandoc", "join")):
            continue
        places = [
            (segment.start + index, segment.start + index + 1) if segment.kind == "text" else segment[3:5]
            for segment in string.segments
            for index in range(len(segment.text))
        ]
        low = rng.randrange(len(value))
        high = min(len(value), low + rng.choice([0, 0, 1, 3]))
        start, end = places[low][0], places[high - 1][1] if high > low else places[low][0]
        splits_an_escape = any(0 < at < len(value) and places[at] == places[at - 1] for at in (low, high))
        in_one_literal = any(each.start <= start <= end <= each.end for each in literals(string.definition.expression))
        if splits_an_escape or not in_one_literal or any(each.via for each in string.segments):
            continue
        typed = some(rng, TYPED, 3)
        edit = encode_edit(path, text, start, end, typed)
        assert edit, (text, start, end, typed)
        after = load(edit.applied_to(text))
        assert (after["key"], after["after"]) == (value[:low] + typed + value[high:], "end"), (text, edit)
        tried += 1
    assert tried > ROUNDS / 5
