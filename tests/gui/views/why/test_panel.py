from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from tests.gui.driving import click, editor, labels, named, preview_text, settle, type_text, wait_until
from workbench.gui.core.features import all_features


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
