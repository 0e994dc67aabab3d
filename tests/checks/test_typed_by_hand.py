"""Slips in a tool's schema or a manifest that would change a request without a word."""

import pytest

from tests.checks.checking import found
from workbench.errors import FileError
from workbench.files.yaml.loading import load_json


def schema_faults(make_folder, days):
    tools = f'[{{"name": "tide", "input_schema": {{"type": "object", "properties": {{"type": {days}}}}}}}]'
    folder = make_folder({"workbench.yaml": "layers: [{text: Go.}]\ntools: [{file: t.json}]", "t.json": tools})
    return [finding.message for finding in found(folder, "tool-schema")]


@pytest.mark.parametrize(
    ("days", "entry"),
    [
        ('{"type": "INTEGER"}', 'type: "INTEGER"'),
        ('{"items": {"anyOf": [{"type": ["null", "int"]}]}}', 'type: "int"'),
        ('{"maximum": NaN}', "maximum: NaN"),
        ('{"maximum": "14"}', 'maximum: "14"'),
    ],
)
def test_a_schema_that_providers_reject_is_named(make_folder, days, entry):
    assert schema_faults(make_folder, days) == [f"The schema of tide has {entry}, which isn't JSON Schema."]


def test_data_inside_a_schema_is_not_judged(make_folder):
    assert schema_faults(make_folder, '{"type": "object", "maximum": 1.5, "default": {"type": "Spring"}}') == []


@pytest.mark.parametrize("slot", ["Persona", "persona.", "ｐｅｒｓｏｎａ", "persona"])
def test_a_persona_slot_that_is_spelled_unlike_the_templates_is_named(make_folder, slot):
    manifest = f"personas: {{files: a.md, default: a.md, slot: {slot}}}"
    folder = make_folder({"workbench.yaml": manifest, "main.j2": "Go. {{ persona }}", "a.md": "Be brief."})
    remedies = [finding.remedy for finding in found(folder, "unknown-slot") if finding.file == "workbench.yaml"]
    assert remedies == ([] if slot == "persona" else ["Did you mean persona?"])


def test_an_empty_json_file_is_called_empty():
    with pytest.raises(FileError, match="The file is empty"):
        load_json("\n")
