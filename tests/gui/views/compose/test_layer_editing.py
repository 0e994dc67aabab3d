import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.driving import click, dialog, labels, menu_items, named, settle, type_text

MANIFEST = (
    "format: 1\r\nlayers:\r\n  # first\r\n  - {text: One.}\r\n  - {text: Two.}\r\n"
    "  - {id: manual, text: Three., locked: true, wrap: ['[', ']']}\r\n"
)
MOVE = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def window(open_window, make_folder):
    return open_window(make_folder({"workbench.yaml": MANIFEST}), background=False)


def pick(window, id):
    tree = named(window, "layers")
    tree.setCurrentItem(tree.rows[id][1])
    tree.setFocus()
    return tree


def run(window, id, title):
    tree = pick(window, id)
    actions = {text.partition("\t")[0]: a for text, a in menu_items(tree.menu_for(tree.rows[id][0])).items()}
    actions[title].trigger()
    settle(window)


def saved(window):
    return (window.model.folder / "workbench.yaml").read_bytes().decode()


def prompt(window):
    settle(window, background=False)
    return " ".join(window.model.assembly.text.split())


def test_quick_keys_move_the_same_layer_and_undo_restores_the_bytes(window):
    tree = pick(window, "layers.0")
    QTest.keyClick(tree, Qt.Key.Key_Down, MOVE)
    QTest.keyClick(tree, Qt.Key.Key_Down, MOVE)
    settle(window)
    assert prompt(window) == "Two. [Three.] One."
    assert saved(window).endswith("  # first\r\n  - {text: One.}\r\n")
    window.model.commands.trigger("layer.undo")
    window.model.commands.trigger("layer.undo")
    assert saved(window) == MANIFEST


def test_a_locked_layer_changes_only_after_an_unlock(window):
    run(window, "manual", "Disable")
    click(dialog(), "Cancel")
    assert saved(window) == MANIFEST
    run(window, "manual", "Disable")
    click(dialog(), "Unlock")
    assert prompt(window) == "One. Two."
    run(window, "manual", "Enable")
    assert saved(window) == MANIFEST


def test_the_form_writes_only_what_was_changed_and_keeps_a_refused_answer(window):
    run(window, "manual", "Configure…")
    click(dialog(), "Unlock")
    form = dialog()
    type_text(form.when, "1 ==")
    click(form, "Apply")
    assert "Jinja can't read" in labels(form)
    assert saved(window) == MANIFEST
    type_text(form.when, " 2")
    click(form, "Apply")
    assert saved(window) == MANIFEST.replace("']']}", "']'], when: 1 == 2}")
    assert prompt(window) == "One. Two."


def test_a_removal_is_one_step_of_the_editors_undo(window):
    run(window, "layers.1", "Remove from the stack")
    assert prompt(window) == "One. [Three.]"
    window.model.documents.open("workbench.yaml").qt.undo()
    assert prompt(window) == "One. Two. [Three.]"


def test_a_form_does_not_overwrite_what_changed_behind_it(window):
    run(window, "layers.1", "Configure…")
    window.model.documents.open("workbench.yaml").replace(0, 0, "# new\n")
    type_text(dialog().id, "two")
    click(dialog(), "Apply")
    assert "changed in the meantime" in labels(dialog())
    click(dialog(), "Cancel")


def test_the_first_layer_of_a_plain_folder_keeps_the_entry_and_creates_its_file(open_window, make_folder):
    folder = make_folder({"main.j2": "Hi {{ 2 }}."})
    window = open_window(folder, background=False)
    window.model.commands.trigger("layer.add")
    settle(window)
    form = dialog()
    click(form, "Add")
    assert "no content" in labels(form)
    type_text(form.content, "../out.md")
    click(form, "Add")
    assert "out of the workspace" in labels(form)
    assert not (folder / "workbench.yaml").exists()
    form.content.setEditText("rules/语气.md")
    click(form, "Add")
    window.model.documents.open("rules/语气.md").set_text("简短。")
    assert prompt(window) == "Hi 2. 简短。"
    assert "entry: true" in saved(window)
    assert (folder / "rules/语气.md").exists()


def test_a_snapshots_rows_offer_no_way_round_the_lock(window):
    window.model.commands.trigger("snapshot.freeze")
    settle(window)
    run(window, "manual", "Disable")
    assert "Release it to change the layers" in labels(window)
    assert saved(window) == MANIFEST


def drag(window, id, onto, height):
    tree = named(window, "layers")
    start, end = (tree.visualItemRect(tree.rows[key][1]) for key in (id, onto))
    goal = QPoint(end.center().x(), end.top() + round(height * (end.height() - 1)))
    QTest.mousePress(tree.viewport(), Qt.MouseButton.LeftButton, pos=start.center())
    QTest.mouseMove(tree.viewport(), goal)
    return tree, lambda: QTest.mouseRelease(tree.viewport(), Qt.MouseButton.LeftButton, pos=goal)


def test_a_layer_is_dragged_past_several_others_and_back(window):
    drag(window, "layers.0", "manual", 1)[1]()
    assert prompt(window) == "Two. [Three.] One."
    drag(window, "layers.2", "layers.0", 0)[1]()
    settle(window)
    assert saved(window) == MANIFEST


def test_escape_calls_a_drag_off(window):
    tree, release = drag(window, "layers.0", "manual", 1)
    QTest.keyClick(tree, Qt.Key.Key_Escape)
    release()
    assert prompt(window) == "One. Two. [Three.]"
