"""A manifest that was typed by hand is understood, or its error says what to change."""

import pytest

from tests.prompts import attempt, project_of, render
from workbench.files.yaml.loading import load_yaml
from workbench.files.yaml.yaml_edit import set_value


def folder(manifest):
    return {"workbench.yaml": manifest, "main.j2": "{{ v }}"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: {message: Who are you?}", {"a": {"message": "Who are you?"}}),
        ("a: [Why? Now?, http://host/?q=1]", {"a": ["Why? Now?", "http://host/?q=1"]}),
        ("a:\t1\t# note\n\t\nb: [x,\ty]", {"a": 1, "b": ["x", "y"]}),
    ],
)
def test_yaml_1_2_is_read(text, expected):
    assert load_yaml(text) == expected


def test_a_question_in_braces_survives_an_edit():
    assert set_value("a: {message: Who are you?, n: 1}\n", ("a", "n"), 2) == "a: {message: Who are you?, n: 2}\n"


@pytest.mark.parametrize(
    ("manifest", "line", "remedy"),
    [
        ("scenarios:\n  a: {message: Hello, world}", 2, "in quotes"),
        ("scenarios:\n  a:\n    message: Note: this", 3, "holds a colon"),
        ("modes:\n\trole: [a]", 2, "plain spaces"),
        ("modes:\n\u3000role: [a]", 2, "plain spaces"),
        ("modes:\n  role：[a, b]", 1, "full-width colon"),
        ("dialect:jinja", 1, "space after"),
        ("format:\xa01\nmodes:\n  v: [a]", 2, "plain space after"),
        ("format：1\nmodes:\n  v: [a]", 2, "full-width colon"),
        ("```yaml\nformat: 1\n```", 1, "code fence"),
        ("personas:\n  files: *.md", 2, "starts with a symbol"),
        ('entry: "parts\\main.j2"', 1, "backslash"),
        ('layers:\n  - text: a\n    when: "a" == v', 3, "other kind of quotes"),
        ('layers:\n  - text: a\n    when: "{{ v }}"', 3, "without braces"),
        ("slots:\n  v: {budget: 4000}", 2, "chars, bytes, tokens"),
        ("slots:\n  v:\n    budget:\n      chars: 4,000", 4, "digits"),
    ],
)
def test_a_slip_gets_its_own_remedy(manifest, line, remedy):
    error = attempt(folder(manifest)).error
    assert (error.file, error.line) == ("workbench.yaml", line)
    assert remedy in error.remedy
    assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("manifest", "warns"),
    [
        ("layers:\n  - text: Use # for headings", True),
        ("layers:\n  - text: 'Use # for headings'", False),
        ("layers:\n  - text: Be brief.   # a comment", False),
        ("modes:\n  v: [简短，详细]", True),
        ("modes:\n  v: [简短, '详细，完整']", False),
    ],
)
def test_valid_yaml_that_means_something_else_is_a_warning(manifest, warns):
    findings = project_of(folder(manifest)).findings
    assert [(finding.severity, finding.line) for finding in findings] == [("warning", 2)] * warns


def test_a_manifest_with_another_ending_is_pointed_out():
    (finding,) = project_of({"workbench.yml": "format: 1", "main.j2": "x"}).findings
    assert (finding.file, finding.remedy) == ("workbench.yml", "Rename it to workbench.yaml.")


def test_records_that_are_named_in_full_are_read_though_ignored(make_folder):
    files = {**folder("collections: {v: {records: state.json}}"), ".gitignore": "*.json", "state.json": '[{"id": 7}]'}
    assert "7" in render(make_folder(files)).text


@pytest.mark.parametrize(
    "manifest",
    [
        "layers: [{file: ../private/note.md}]",
        "layers: [{file: ..\\private\\note.md}]",
        "layers: [{file: ../private/absent.md, optional: true}]",
        "slots: {v: {file: ../private/note.md}}",
        "personas: {default: ../private/note.md, slot: v}",
        "collections: {v: {records: ../private/list.json}}",
        "collections: {v: {files: ../private/*.md}}",
        "collections: {v: {walk: {to: \"'../private'\", names: note.md}}}",
        "tools: [{file: ../private/list.json}]",
        "entry: ../private/note.md",
        "jinja: {roots: [../private]}\nentry: including.j2",
    ],
)
def test_no_key_reads_outside_the_workspace(make_folder, manifest):
    make_folder({"note.md": "Private.", "list.json": '[{"name": "Private"}]'}, "private")
    assembly = attempt(make_folder({**folder(manifest), "including.j2": "{% include 'note.md' %}"}))
    assert "out of the workspace" in assembly.error.message
    assert "Private" not in repr(assembly)


@pytest.mark.parametrize(
    ("records", "remedy"),
    [('[{"id": 1},\n]', "comma before"), ("// mine\n[]", "comment"), ("```json\n[]\n```", "fence"), ("[1 2]", "Check")],
)
def test_a_slip_in_json_gets_its_own_remedy(records, remedy):
    error = attempt({**folder("collections: {v: {records: r.json}}"), "r.json": records}).error
    assert (error.file, remedy in error.remedy) == ("r.json", True)
