import pytest

from workbench.assembly.assemble import assemble
from workbench.diff import whole_diff
from workbench.diff.outcome import TreeDiff
from workbench.diff.tree_diff import Side, compare_sides, compare_sources
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree, OverlayTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection

MAIN = 'Hello {{ name }}.\n{% include "a.md" %}\n{% include "b.md" %}\nBye.\n'
FILES = {"system.j2": MAIN, "a.md": "One.\nTwo.\n", "b.md": "Three.\n\nFour.\n"}
MODAL = "{% if role == 'lead' %}Lead.{% elif role == 'aide' %}Aide.{% else %}Other.{% endif %}"


def tree(changes=None, base=FILES):
    return MemoryTree({path: text.encode() for path, text in {**base, **(changes or {})}.items()})


def compare_combinations(*sides):
    return TreeDiff(whole_diff.compare_combinations(*sides))


def list_changes(*sides):
    return TreeDiff(whole_diff.list_changes(*sides))


def notes(old, new, left=None, right=None):
    result = compare_sides(Side(old, Selection(values=left or {})), Side(new, Selection(values=right or left or {})))
    return [note for section in result.render.messages for note in section.notes]


def test_adjacent_changes_from_two_files_each_name_their_own_line():
    found = notes(tree(), tree({"a.md": "One.\nTwo more.\n", "b.md": "Three more.\n\nFour.\n"}))
    assert [note.label for note in found] == ["a.md:2", "b.md:1"]


@pytest.mark.parametrize(
    "change",
    [
        {"a.md": "One.\nTwo, and more.\n"},
        {"a.md": "One.\n"},
        {"a.md": "Zero.\n\nOne.\nTwo.\n"},
        {"a.md": "🌊𠮷 One.\nTwo.\n"},
        {"b.md": "Three.\nFour.\n"},
        {"b.md": "Three.\n\nFour.\nFive.\n"},
        {"b.md": "Three. \n\nFour.\n"},
        {"system.j2": MAIN.replace("Hello", "Welcome,")},
        {"system.j2": MAIN.replace("Hello {{ name }}.\n", "")},
    ],
)
def test_a_change_to_prose_can_be_taken_back(change):
    (note,) = notes(tree(), tree(change), {"name": "Ada"})
    ((path, text),) = change.items()
    assert note.target.file == path
    assert apply_edits(text, note.undo) == FILES[path]


def test_taking_a_change_back_leaves_the_next_line_of_another_mode_alone():
    text = "{% if on %}Say A.{% endif %}\n{% if not on %}Say B.{% endif %}\n"
    edited = text.replace("Say", "Shout")
    (note,) = notes(tree(base={"system.j2": text}), tree(base={"system.j2": edited}), {"on": True})
    assert apply_edits(edited, note.undo) == text.replace("Say B", "Shout B")


def test_what_is_not_an_edit_to_prose_offers_no_undo():
    (value,) = notes(tree(), tree(), {"name": "Ada"}, {"name": "Bo"})
    assert (value.label, value.undo) == ("system.j2:1, through name", ())
    wrapped = tree({"system.j2": MAIN.replace("Bye.\n", "{% if true %}So long.\nEnd.{% endif %}\n")})
    assert [note.undo for note in notes(tree(), wrapped)] == [()]
    modal = tree(base={"system.j2": MODAL})
    assert [note.undo for note in notes(modal, modal, {"role": "lead"}, {"role": "aide"})] == [()]


def test_text_from_a_file_keeps_its_source_through_a_slot():
    base = {
        "system.j2": "Notes: {{ memo }}",
        "workbench.yaml": "format: 1\nslots: {memo: {file: m.md}}",
        "m.md": "详细",
    }
    (note,) = notes(tree(base=base), tree({"m.md": "简短"}, base))
    assert note.label == "m.md:1, through memo"
    assert apply_edits("简短", note.undo) == "详细"


def test_an_old_tree_renders_with_its_own_settings():
    base = {"system.j2": "{% if true %}\nText.{% endif %}"}
    trimmed = tree({"workbench.yaml": "format: 1\njinja: {trim_blocks: true}"}, base)
    (found,) = compare_combinations(tree(base=base), trimmed, Selection())
    assert found.sections[0].diff.texts == ("\nText.", "Text.")


def modal(modes, text=MODAL):
    return tree(base={"system.j2": text, "workbench.yaml": f"format: 1\nmodes: {modes}"})


def test_combinations_that_were_added_or_removed_are_listed():
    found = compare_combinations(modal("{role: [lead, aide]}"), modal("{role: [lead, guest]}"), Selection())
    assert [(each.label, each.summary) for each in found] == [("lead", ""), ("guest", "added"), ("aide", "removed")]


def test_a_new_mode_is_compared_with_the_old_combinations():
    new = modal("{role: [lead], tone: [dry, warm]}", MODAL + "{% if tone == 'warm' %} Smile.{% endif %}")
    found = compare_combinations(modal("{role: [lead]}"), new, Selection())
    assert [(each.label, each.summary) for each in found] == [("lead / dry", ""), ("lead / warm", "+2 tokens")]


def test_the_window_lists_every_combination_whatever_its_toggles(plugin_tree):
    disk = DiskTree(plugin_tree / "marketplace")
    selection = Selection(values={"workMode": "plan", "welcomeMode": "work", "ResponseLanguage": "English"})
    path = next(path for path in assemble(disk, selection).files if "/plan/" in path)
    found = list(list_changes(disk, OverlayTree(disk, {path: disk.text(path) + "More."}), selection))
    assert len(found) == 12
    assert [each.modes["workMode"] for each in found if each.changed] == ["plan"] * 3


def test_a_change_of_tools_alone_counts(plugin_tree):
    disk = DiskTree(plugin_tree / "marketplace")
    selection = Selection(values={"workMode": "plan", "welcomeMode": "work", "ResponseLanguage": "English"})
    path = assemble(disk, selection).tools[-1].file
    body = disk.text(path).split("---", 2)[2]
    (found,) = compare_combinations(disk, OverlayTree(disk, {path: f"---\ntools: [Abacus]\n---{body}"}), selection)
    assert (found.changed, found.render.text_changed) == (True, False)
    assert "Abacus" in found.sections[0].diff.lines[1]


def test_sources_show_added_files_and_changes_of_encoding():
    new = tree({"a.md": "\ufeffOne.\r\nTwo.\r\n", "c.md": "New.", "system.j2": MAIN + '{% include "c.md" %}'})
    headings = [section.heading for section in compare_sources(tree(), new, Selection())]
    assert headings == ["a.md · UTF-8 → UTF-8 BOM, LF → CRLF", "c.md · added", "system.j2"]


def test_two_real_releases_are_traced_to_their_files(corpus):
    old, new = (DiskTree(corpus / f"jinja-openhands-{name}") for name in ("old", "new"))
    found = notes(old, new)
    assert {note.origin.file for note in found} == {"system_prompt.j2", "security_risk_assessment.j2"}
    undone = OverlayTree(new, {"system_prompt.j2": apply_edits(new.text("system_prompt.j2"), found[0].undo)})
    assert len(notes(old, undone)) == len(found) - 1


def test_the_window_lists_each_prompt_that_reads_a_changed_file():
    old = tree({"review.j2": "Review {{ x }}."})
    new = tree({"review.j2": "Review {{ x }} twice.", "plan.j2": "Plan {{ x }}."})
    summaries = {each.label: each.summary for each in list_changes(old, new, Selection())}
    assert summaries == {"review.j2": "+2 tokens", "plan.j2": "added"}


def test_an_edit_that_changes_the_ranking_still_compares_one_entry_with_itself():
    base = {"east.j2": "East {{ x }}.\n" * 5, "west.j2": "West {{ x }}.\n"}
    old, new = tree(base=base), tree({"west.j2": "West {{ x }}.\n" * 50}, base)
    assert compare_sides(Side(old, Selection()), Side(new, Selection())).entries == ("west.j2", "west.j2")
    (found,) = compare_combinations(old, new, Selection())
    assert found.sections[0].diff.texts[0] == "West ."
