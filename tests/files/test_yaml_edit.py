import copy
import json
import random
import re

import pytest
import yaml

from workbench.errors import FileError
from workbench.files.yaml.loading import load_yaml
from workbench.files.yaml.yaml_edit import append, insert, move, remove, set_value


@pytest.mark.parametrize(
    ("before", "path", "value", "after"),
    [
        ("", ["a", "b"], 1, "a:\n  b: 1\n"),
        ("# only\n", ["a"], "x", "# only\na: x\n"),
        ("a: 1  # why\nb: 010\n", ["a"], 2, "a: 2  # why\nb: 010\n"),
        ("a: 'x'\n", ["a"], "it's", "a: 'it''s'\n"),
        ('a: "x"', ["a"], "潮", 'a: "潮"'),
        ("a: no\n", ["a"], "no", "a: no\n"),
        ("a:\nb: 1\n", ["a"], "x", "a: x\nb: 1\n"),
        ("a: # why\nb: 1\n", ["a", "c"], "x", "a: # why\n  c: x\nb: 1\n"),
        ("a: {b: 1}\n", ["a", "c"], "x, y", 'a: {b: 1, c: "x, y"}\n'),
        ("a: {}\n", ["a", "c"], 1, "a:\n  c: 1\n"),
        ("a:\n    b: 1\n\n# next\nc: 2\n", ["a", "d"], 3, "a:\n    b: 1\n    d: 3\n\n# next\nc: 2\n"),
        ("a: x # why\n", ["a"], "one\ntwo", "a: |- # why\n  one\n  two\n"),
        ("a: >\n    one two\n    three\nb: 1\n", ["a"], "one 2 three\n", "a: >\n    one 2\n    three\nb: 1\n"),
        ("a:\n- x # first\n- 'z'\n", ["a"], ["x", "w", "z"], "a:\n- x # first\n- 'w'\n- 'z'\n"),
        ("\ufeffa: 1\r\nb: 2\r\n", ["c"], 3, "\ufeffa: 1\r\nb: 2\r\nc: 3\r\n"),
        ("a: 🌊𠮷\nb: 1\n", ["b"], True, "a: 🌊𠮷\nb: true\n"),
        ("a: &x 1\nb: *x\n", ["b"], 2, "a: &x 1\nb: 2\n"),
    ],
)
def test_setting_a_value_changes_only_its_bytes(before, path, value, after):
    assert set_value(before, path, value) == after


@pytest.mark.parametrize(
    "word", ["no", "on", "y", "010", "1.10", "1e3", "12:30", "2026-01-01", "a: b", "a #b", "*", "", "~"]
)
def test_a_word_that_a_host_would_misread_is_quoted(word):
    assert set_value("a: x\n", ["a"], word) == f'a: "{word}"\n'


def test_list_items_are_added_in_the_style_of_their_neighbours():
    assert append("a:\n  - {id: x}\n", ["a"], {"id": "z"}) == "a:\n  - {id: x}\n  - {id: z}\n"
    assert append("a:\n- id: x\n", ["a"], {"id": "z", "k": 1}) == "a:\n- id: x\n- id: z\n  k: 1\n"
    assert insert("a: [x, z]\n", ["a"], 1, "w") == "a: [x, w, z]\n"
    assert append("format: 1\n", ["lint", "ignore"], "x") == "format: 1\nlint:\n  ignore: [x]\n"


def test_a_moved_item_takes_its_comments_along():
    assert move("a:\n  - x\n  # about z\n  - z # last\n", ["a"], 1, 0) == "a:\n  # about z\n  - z # last\n  - x\n"


def test_removing_leaves_the_neighbours():
    assert remove("a: [x, w, z]\n", ["a", 2]) == "a: [x, w]\n"
    assert remove("a:\n  - x\nb: 1\n", ["a", 0]) == "a: []\nb: 1\n"
    assert remove("- a: 1\n  b: 2\n", [0, "a"]) == "- b: 2\n"
    assert remove("a: 1\n", ["missing", "key"]) == "a: 1\n"


def test_json_stays_json():
    text = set_value('{\n\t"a": [1],\n\t"b": "x"\n}', ["c"], {"zh": "潮"}, as_json=True)
    assert text == '{\n\t"a": [1],\n\t"b": "x",\n\t"c": {"zh": "潮"}\n}'
    assert json.loads(remove(text, ["c"], as_json=True)) == {"a": [1], "b": "x"}


@pytest.mark.parametrize(
    ("text", "path", "words"),
    [
        ("a: &x {k: 1}\nb: *x\n", ["a", "k"], "other values"),
        ("a: x\n", ["a", "k"], "no place"),
        ("a: [", ["a"], "valid"),
    ],
)
def test_an_edit_that_cannot_be_made_safely_is_refused(text, path, words):
    with pytest.raises(FileError, match=words) as caught:
        set_value(text, path, 2, file="workbench.yaml")
    assert caught.value.file == "workbench.yaml"


WORDS = [
    "a",
    "no",
    "1.10",
    "x: y",
    "潮汐🌊",
    "it's",
    '"q"',
    "two\nlines",
    "end\n",
    " pad ",
    "",
    "- d",
    "[b]",
    "\u2028",
    3,
    1.5,
]
SAMPLE = """\
# top
format: 1   # one
text: >
  folded over
  two lines
modes:
    role: [a, 'b', "c"]   # flow
    empty:
layers:
- id: x
  first_of:
    - {id: own, file: SOUL.md}
    - - nested
      - list
- |
  literal
wide: [
  one,
  two
]
# bottom
"""


def some_value(rng, depth=0):
    kind = rng.random() if depth < 2 else 1
    if kind < 0.15:
        return [some_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    if kind < 0.3:
        return {rng.choice(["k", "on", "a b", "键"]): some_value(rng, depth + 1) for _ in range(rng.randrange(3))}
    return rng.choice([*WORDS, True, None])


def containers(data, path=()):
    if isinstance(data, dict | list):
        yield path, data
        for step, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from containers(part, (*path, step))


@pytest.mark.parametrize("seed", range(25))
def test_random_edits_give_the_same_data_to_a_yaml_1_1_host(seed):
    rng, text = random.Random(seed), SAMPLE
    data = load_yaml(text)
    for _ in range(8):
        path, holder = rng.choice(list(containers(data)))
        steps = list(holder) if isinstance(holder, dict) else list(range(len(holder)))
        action, value = rng.choice(["set", "add", "remove", "move"]) if steps else "add", some_value(rng)
        if action == "add" and isinstance(holder, list):
            index = rng.randrange(len(holder) + 1)
            text = insert(text, path, index, value)
            holder.insert(index, copy.deepcopy(value))
        elif action == "move" and isinstance(holder, list):
            old, new = rng.choice(steps), rng.choice(steps)
            text = move(text, path, old, new)
            holder.insert(new, holder.pop(old))
        elif action == "remove":
            text = remove(text, (*path, step := rng.choice(steps)))
            del holder[step]
        else:
            step = rng.choice(["new", "off"]) if action == "add" else rng.choice(steps)
            text = set_value(text, (*path, step), value)
            holder[step] = copy.deepcopy(value)
        assert (yaml.safe_load(text) or {}) == data
        assert re.findall("# top|# bottom", text) == ["# top", "# bottom"]
