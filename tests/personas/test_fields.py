import pytest

from tests.personas.samples import AWKWARD
from workbench.errors import FileError
from workbench.files.headers import header_fields
from workbench.personas.field_values import set_named
from workbench.personas.fields import form_fields, toggle_deferred
from workbench.personas.header_edit import remove_field, set_field

INVALID = "---\nname: a # keep\ndescription: Two jobs: chart and warn\n# note\nglobs: **/*.ts\n---\nBody\n"
TOML = '+++\nname = \'a\' # keep\ntags = [\n  "x", # one\n]\n\n[title]\nen = "P # q"\n+++\nBody\n'
JSON = '{\n\t"name": "a",\n\t"title": {"en": "P"}\n}\nBody\n'


def field(text, *path):
    return next(field for field in form_fields(header_fields(text)) if field.path == path)


def test_each_value_gets_a_fitting_control():
    text = "---\na: x\nb: true\nc: [x]\ntools: Read\nd: {en: x, zh: y}\ne:\n- k: 1\n---\n"
    assert [(f.label, f.kind, f.language) for f in form_fields(header_fields(text))] == [
        ("a", "text", ""),
        ("b", "switch", ""),
        ("c", "chips", ""),
        ("Tools", "tools", ""),
        ("d", "text", "en"),
        ("d", "text", "zh"),
        ("e › 1 › k", "text", ""),
    ]


def test_comments_and_spellings_survive_a_change_of_name():
    assert set_named(AWKWARD, "name", "Ebb") == AWKWARD.replace("'Tide'", "'Ebb'")
    assert [field(AWKWARD, key).text for key in ("lang", "code", "version")] == ["no", "010", "1.10"]


@pytest.mark.parametrize(
    ("text", "name", "typed", "old", "new"),
    [
        (AWKWARD, "title.zh", "舵手, 甲", "领航员", '"舵手, 甲"'),
        (AWKWARD, "语气", "轻快", "平稳", "轻快"),
        (INVALID, "name", "b", "name: a", "name: b"),
        (INVALID, "description", "One: job", "Two jobs: chart and warn", '"One: job"'),
        (INVALID, "model", "x", "*.ts\n", "*.ts\nmodel: x\n"),
        (TOML, "name", "潮", "'a'", "'潮'"),
        (TOML, "title.en", "R", '"P # q"', '"R"'),
        (TOML, "title.zh", "舵", 'q"\n', 'q"\nzh = "舵"\n'),
        (TOML, "model", "x", "]\n\n", ']\nmodel = "x"\n\n'),
        (JSON, "title.en", "no", '"P"', '"no"'),
        ("---\nn: 3\non: false\n---\n", "n", "4", "3", "4"),
        ("---\nn: 3\non: false\n---\n", "on", "yes", "false", "true"),
        ("---\ntools: [A]\n---\n", "tools", "A, Defer(B)", "[A]", "[A, Defer(B)]"),
        ("# I\n\n- **Name:** A\n", "Emoji", "🌊", "A\n", "A\n- **Emoji:** 🌊\n"),
        ("Body\n", "name", "A", "Body", "---\nname: A\n---\n\nBody"),
    ],
)
def test_setting_a_field_changes_that_value_alone(text, name, typed, old, new):
    assert set_named(text, name, typed) == text.replace(old, new)


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        (INVALID, "description", "description: Two jobs: chart and warn\n"),
        (TOML, "name", "name = 'a' # keep\n"),
        (JSON, "name", '\t"name": "a",\n'),
        (AWKWARD, "code", "code: 010\n"),
    ],
)
def test_removing_a_field_removes_its_line(text, key, line):
    assert remove_field(text, (key,)) == text.replace(line, "")


@pytest.mark.parametrize(
    ("key", "written", "wanted"),
    [
        ("tools", "A,Bash(x, y)", "A,Bash(x, y),New"),
        ("tools", "A", "A, New"),
        ("tools", "['A']", "['A', 'New']"),
        ("tools", "\n  - A", "\n  - A\n  - New"),
        ("allowed-tools", "Bash(git add) Read", "Bash(git add) Read New"),
    ],
)
def test_chips_keep_the_spelling_of_the_file(key, written, wanted):
    text = f"---\n{key}: {written}\n---\n"
    chips = field(text, key)
    assert set_field(text, chips.path, chips.with_items([*chips.items, "New"])) == text.replace(written, wanted)


def test_the_deferred_toggle_wraps_and_unwraps():
    assert [toggle_deferred(tool) for tool in ("A", "Defer(A)", "NoDefer(A)")] == ["Defer(A)", "A", "Defer(A)"]


def test_a_value_cannot_end_the_header():
    assert header_fields(set_field(AWKWARD, ("note",), "a\n---\nb"))["note"] == "a\n---\nb"


def test_unreadable_toml_is_left_alone():
    with pytest.raises(FileError, match="source"):
        set_field("+++\nname = \n+++\n", ("name",), "a")


@pytest.mark.parametrize(
    ("old", "typed", "new"),
    [
        ("globs: **/*.ts", "**/*.ts,**/*.tsx", "globs: **/*.ts,**/*.tsx"),
        ("globs: src/*.ts", "*.ts", "globs: *.ts"),
        ("globs:", "*.ts", "globs: *.ts"),
        ('globs: "**/*.ts"', "**/*.js", 'globs: "**/*.js"'),
        ("globs: [a]", "a, b", "globs: [a, b]"),
    ],
)
def test_cursor_patterns_keep_the_spelling_that_the_file_has(old, typed, new):
    rule = "---\ndescription: Types\n{}\nalwaysApply: false\n---\nBody\n"
    assert set_named(rule.format(old), "globs", typed, "types.mdc") == rule.format(new)


TOML = '+++\n# Who\nname = \'A\'  # short\ntags = ["x", "y"]\n\n[meta]\nlevel = 1\n+++\nBody\n'


@pytest.mark.parametrize(
    ("path", "value", "old", "new"),
    [
        (("name",), "B", "'A'", "'B'"),
        (("name",), "it's", "'A'", '"it\'s"'),
        (("tags", 1), "z", '"y"', '"z"'),
        (("meta", "level"), 2, "level = 1", "level = 2"),
        (("meta", "tone"), "dry", "level = 1\n", 'level = 1\ntone = "dry"\n'),
    ],
)
def test_a_toml_edit_changes_that_value_alone(path, value, old, new):
    assert set_field(TOML, path, value) == TOML.replace(old, new)
