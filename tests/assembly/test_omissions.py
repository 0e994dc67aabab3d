import pytest

from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.model.assembly import Cap
from workbench.model.selection import Selection


@pytest.fixture
def assembled(make_folder):
    def run(files, **values):
        assembly = assemble(DiskTree(make_folder(files)), Selection(values=values, samples=False))
        assert assembly.error is None
        assert all(span.start < span.end for message in assembly.messages for span in message.spans)
        return assembly

    return run


def places(assembly):
    return [(each.kind, each.message, each.position, each.text or each.label) for each in assembly.omissions]


def test_an_empty_slot_is_marked_where_it_would_stand(assembled):
    template = "🌊 {{ model }}, {{ user }}.{% macro m() %}[{{ note }}]{% endmacro %}{{ m() }}{{ 'x' if flag }}"
    assembly = assembled({"main.j2": template}, user="Ann", note="")
    assert assembly.text == "🌊 , Ann.[]"
    assert places(assembly) == [("empty_slot", 0, 2, "model"), ("empty_slot", 0, 9, "note")]
    assert (assembly.omissions[0].file, assembly.omissions[0].start) == ("main.j2", 2)


def test_marks_follow_trimming_joins_and_cache_markers_into_each_message(assembled):
    manifest = """\
cache_marker: "<cache>"
layers:
  - {id: a, text: One<cache>.}
  - {id: b, template: b.j2}
  - {id: c, template: b.j2, place: turn}
"""
    history = [{"role": "user", "text": "Hi"}]
    assembly = assembled({"workbench.yaml": manifest, "b.j2": "Two\n\n{{ notes }}\n"}, history=history)
    assert [message.text for message in assembly.messages] == ["One.\n\nTwo", "Hi", "Two"]
    assert places(assembly) == [("empty_slot", 0, 9, "notes"), ("empty_slot", 2, 3, "notes")]


def test_a_layers_budget_gives_the_lost_text_and_a_cap(assembled):
    manifest = """\
layers:
  - {id: a, file: a.md, budget: {chars: 6, marker: "…"}, wrap: memo}
  - {id: b, file: b.md, budget: {bytes: 50}}
"""
    assembly = assembled({"workbench.yaml": manifest, "a.md": "---\nx: 1\n---\nKeep. Lose.", "b.md": "潮汐"})
    assert assembly.text == "<memo>\nKeep.…\n</memo>\n\n潮汐"
    assert places(assembly) == [("cut", 0, 13, " Lose.")]
    assert assembly.omissions[0][-3:] == ("a.md", 18, 24)
    assert assembly.caps == (Cap("a.md", 11, 6, "chars"), Cap("b.md", 6, 50, "bytes"))


def test_a_slots_budget_is_marked_where_the_slot_is_printed(assembled):
    manifest = "slots: {notes: {file: notes.md, budget: {chars: 3, marker: ''}}}\nentry: main.j2"
    assembly = assembled({"workbench.yaml": manifest, "main.j2": "[{{ notes | trim }}]", "notes.md": "ab cdef"})
    assert (assembly.text, places(assembly)) == ("[ab]", [("cut", 0, 3, "cdef")])
    assert assembly.caps == (Cap("notes.md", 7, 3, "chars"),)


def test_a_layer_that_is_one_empty_slot_is_marked_between_its_neighbours(assembled):
    manifest = "layers: [{id: a, value: first}, {id: b, text: One}, {id: c, template: c.j2}, {id: d, text: Two}]"
    assembly = assembled({"workbench.yaml": manifest, "c.j2": "{{ notes }}\n"})
    assert assembly.text == "One\n\nTwo"
    assert places(assembly) == [("empty_slot", 0, 0, "first"), ("empty_slot", 0, 3, "notes")]


def test_a_budget_on_text_without_a_file_is_a_cap_under_its_name(assembled):
    manifest = """\
slots: {notes: {budget: {chars: 3}}}
layers: [{id: a, value: notes}, {id: b, text: Inline, budget: {chars: 9}}]
"""
    assembly = assembled({"workbench.yaml": manifest}, notes="abcde")
    assert assembly.caps == (Cap("", 5, 3, "chars", name="notes"), Cap("", 6, 9, "chars", name="b"))


def test_a_groups_budget_is_shared_by_its_files(assembled):
    manifest = "layers:\n  - {id: g, budget: {chars: 99}, group: [{id: a, file: a.md}, {id: b, file: b.md}]}"
    assembly = assembled({"workbench.yaml": manifest, "a.md": "A", "b.md": "B"})
    assert assembly.caps == (Cap("", 4, 99, "chars", ("a.md", "b.md")),)
