import pytest

from workbench.assembly.assemble import assemble
from workbench.errors import WorkbenchError
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.project.discovery import implied_stack
from workbench.project.manifest import edit_layers as edits

MANIFEST = """\
format: 1
layers:
  # who it is
  - {id: role, text: 'Role.'}   # keep short
  - {text: Clock., place: turn}
  - id: rules
    group:
      - {text: One.}
      - {id: two, text: Two.}
  - {use: two}
"""


def render(manifest, **files):
    tree = MemoryTree({"workbench.yaml": manifest.encode(), **{path: text.encode() for path, text in files.items()}})
    assembly = assemble(tree, Selection())
    assert assembly.error is None
    return assembly


def test_every_declared_row_of_the_tree_leads_to_its_key():
    keys = [edits.key_of(MANIFEST, layer) for layer in render(MANIFEST).layers if edits.is_declared(layer)]
    rules = ("layers", 2)
    assert keys == [("layers", 0), rules, (*rules, "group", 0), (*rules, "group", 1), ("layers", 3), ("layers", 1)]


def test_a_move_passes_layers_of_another_place_and_takes_the_comments_along():
    text, key = edits.move_layer(MANIFEST, ("layers", 0), 1)
    assert key == ("layers", 2)
    assert render(text).text == "One.\n\nTwo.\n\nRole.\n\nTwo."
    assert sorted(text.splitlines()) == sorted(MANIFEST.splitlines())
    assert "# who it is\n  - {id: role" in text


@pytest.mark.parametrize(("key", "step"), [(("layers", 0), -1), (("layers", 1), 1), (("layers", 2, "group", 1), 1)])
def test_a_layer_stays_within_its_group_and_place(key, step):
    assert not edits.can_move(MANIFEST, key, step)
    assert edits.move_layer(MANIFEST, key, step) == (MANIFEST, key)


def test_disabling_and_enabling_gives_the_same_bytes():
    off = edits.configure_layer(MANIFEST, ("layers", 0), {"disabled": True})
    assert "Role." not in render(off).text
    assert edits.configure_layer(off, ("layers", 0), {"disabled": None}) == MANIFEST


def test_a_layer_is_added_last_below_or_inside():
    for where, inside, wanted in (
        (None, False, "Role. One. Two. Two. New."),
        (("layers", 0), False, "Role. New. One. Two. Two."),
        (("layers", 2), True, "Role. One. Two. New. Two."),
    ):
        text, key = edits.add_layer(MANIFEST, {"text": "New."}, where, inside=inside)
        assert " ".join(render(text).text.split()) == wanted
        assert edits.specs_of(text)[key] == {"text": "New."}


def test_a_new_id_is_followed_by_what_reuses_the_layer():
    text = edits.configure_layer(MANIFEST, ("layers", 2, "group", 1), {"id": "second"})
    assert text == MANIFEST.replace("two", "second")


def test_the_first_layer_keeps_the_entry():
    tree = MemoryTree({"main.j2": b"Hello {{ 1 + 1 }}."})
    text = edits.with_stack("format: 1\n", implied_stack(tree, Selection()))
    text, _ = edits.add_layer(text, {"text": "Bye."})
    assert edits.specs_of(text)["layers", 0] == {"entry": True}
    assert render(text, **{"main.j2": "Hello {{ 1 + 1 }}."}).text == "Hello 2.\n\nBye."


def test_the_first_layer_keeps_a_data_folders_reminders():
    files = {
        "plugins/marketplaces/own/welcomemode/work/prompt.tpl": "Work.",
        "SOUL.md": "Calm.",
        "rules/units.md": "---\nalwaysApply: true\n---\nMetric.",
    }
    tree = MemoryTree({path: text.encode() for path, text in files.items()})
    before = assemble(tree, Selection()).messages[1].text
    text, _ = edits.add_layer(edits.with_stack("format: 1\n", implied_stack(tree, Selection())), {"text": "New."})
    after = render(text, **files)
    assert "Metric." in before
    assert [message.text for message in after.messages] == ["Work.\n\nNew.", before]


def test_removing_the_last_layer_leaves_no_empty_stack():
    assert edits.remove_layer("format: 1\nlayers:\n  - {entry: true}\n", ("layers", 0)) == "format: 1\n"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda: edits.remove_layer(MANIFEST, ("layers", 2)), "reuses two"),
        (lambda: edits.configure_layer(MANIFEST, ("layers", 1), {"id": "role"}), "Two layers"),
        (lambda: edits.configure_layer(MANIFEST, ("layers", 1), {"when": "a =="}), "Jinja can't read"),
        (lambda: edits.add_layer(MANIFEST, {"cache_boundary": True, "place": "turn"})[0], "cache boundary"),
    ],
)
def test_an_edit_that_would_break_the_render_is_refused(change, message):
    with pytest.raises(WorkbenchError, match=message):
        edits.check_edit(MANIFEST, change())


@pytest.mark.parametrize("name", ["middleware-agent", "portfolio-agent"])
def test_every_layer_of_an_example_moves_and_toggles_back_to_the_same_bytes(example, name):
    tree = DiskTree(example(name))
    text = tree.text("workbench.yaml")
    for key in {edits.key_of(text, layer) for layer in assemble(tree, Selection()).layers if edits.is_declared(layer)}:
        moved, there = edits.move_layer(text, key, 1)
        assert there == key or edits.move_layer(moved, there, -1) == (text, key)
        off = edits.configure_layer(text, key, {"disabled": True})
        assert edits.configure_layer(off, key, {"disabled": None}) == text != off
