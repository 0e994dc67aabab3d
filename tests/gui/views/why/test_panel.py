from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.driving import click, editor, labels, named, preview_text, settle, type_text, wait_until
from workbench.gui.core.features import all_features
from workbench.gui.panes.preview.copy_export import copy_prompt
from workbench.why.answers import Question


def ask(window, name):
    window.model.commands.trigger("why.ask")
    field = named(window, "What to explain", QLineEdit)
    type_text(field, name)
    field.completer().popup().hide()
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle(window)


def test_the_button_switches_to_values_that_bring_a_fragment_in(open_window, example):
    window = open_window(example())
    ask(window, "windows-shell.md")
    assert "common/windows-shell.md is not in this prompt" in labels(window)
    click(window, "Switch to IsWindows on")
    settle(window)
    assert "PowerShell" in preview_text(window)
    assert "common/windows-shell.md is in this prompt" in labels(window)
    click(window, "prompt.tpl:28")
    assert editor(window).textCursor().block().text().startswith("{% if IsWindows %}")

    ask(window, "<img src=x>")
    assert "There is no file, slot, skill, tool or layer named <img src=x>." in labels(window)


def test_it_follows_the_cursor_until_a_layer_is_asked_about(open_window, example):
    window = open_window(example())
    model = window.model
    model.reveal("welcomemode/work/prompt.tpl", line=5)
    model.commands.trigger("why.line")
    settle(window)
    assert "work/prompt.tpl:5 is not in this prompt" in labels(window)
    QTest.keyClick(editor(window), Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: "work/prompt.tpl:1 is in this prompt" in labels(window))

    layer = next(layer for layer in model.assembly.layers if layer.name == "expert/tool-use.md")
    items = [item for actions in all_features().layer_actions for item in actions(model, layer)]
    next(item for item in items if item.title == "Why is this left out?").run()
    QTest.keyClick(editor(window), Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    model.set_values({"workMode": "plan"})
    settle(window)
    assert 'It needs workMode == "expert", but workMode is "plan".' in labels(window)


def test_a_branch_that_no_values_reach_is_shown_as_assumed_and_never_handed_on(open_window, tmp_path):
    folder = tmp_path / "prompts"
    folder.mkdir()
    (folder / "main.j2").write_text("Always.\n{% if 1 > 2 %}\nNever.\n{% endif %}")
    window = open_window(folder)
    model = window.model
    ask(window, "main.j2:3")
    click(window, "Show it anyway")
    settle(window)
    assert "Never." in preview_text(window)
    assert "Not the real prompt: the preview assumes 1 > 2." in labels(window)
    assert "main.j2:3 is not in this prompt" in labels(window)
    assert model.selection.assumed == frozenset()
    QApplication.clipboard().setText("before")
    copy_prompt(model)
    assert QApplication.clipboard().text() == "before"

    click(window, "Stop assuming")
    settle(window)
    assert "Never." not in preview_text(window)


def test_it_says_that_it_is_working_until_the_first_answer(open_window, example, monkeypatch):
    window = open_window(example())
    monkeypatch.setattr(window.model.lanes.background, "run", lambda *args, **kwargs: None)
    window.model.show("why", Question("IsWindows"))
    wait_until(lambda: "Finding out about IsWindows." in labels(window))
    assert "Nothing asked yet" not in labels(window)
