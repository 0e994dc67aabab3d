import json

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QPlainTextEdit

from tests.gui.driving import button, choose, click, dialog, labels, menu_items, named, settle, shown, type_text

FILES = {
    "clock.j2": "It is noon.",
    "system.j2": "<rules>5\u00a0m</rules>{% if tone == 'terse' %}{{ 1 // 0 }}{% endif %}",
    "workbench.yaml": """\
modes: {tone: [warm, terse]}
layers:
  - {id: base, template: system.j2}
  - {cache_boundary: true}
  - {id: late, text: Late.}
  - {id: rules, text: Mind the tide., place: first_message}
  - {id: clock, template: clock.j2, place: turn}
""",
}


@pytest.fixture
def window(open_window, make_folder):
    window = open_window(make_folder(FILES))
    window.model.show("request")
    settle(window)
    return window


def request_text(window):
    return named(window, "Request", QPlainTextEdit).toPlainText()


def test_the_whole_request_is_shown_in_order_and_follows_the_message(window):
    assert "no user message" in labels(window) and "cache nothing below 1,024" in labels(window)
    type_text(named(window, "User message", QLineEdit), "潮汐？")
    settle(window)
    text = request_text(window)
    pieces = ("System, block 1", "<rules>5", "cache boundary", "Late.", "Mind the tide.", "It is noon.", "潮汐？")
    assert sorted(pieces, key=text.index) == list(pieces)
    assert "no user message" not in labels(window) and "tokens (o200k)" in labels(window)


def test_copy_and_export_give_what_the_command_line_gives(window, cli, tmp_path):
    expected = json.loads(cli("render", window.model.folder, "--format", "anthropic")[1])
    click(window, "Copy")
    (menu,) = shown(window, QMenu)
    menu_items(menu)["Anthropic Messages"].trigger()
    menu.close()
    assert json.loads(QApplication.clipboard().text()) == expected and "5\u00a0m" in QApplication.clipboard().text()

    choose(button(window, "Request format"), "Anthropic Messages")
    assert '"cache_control": {' in request_text(window)
    click(window, "Export…")
    dialog().findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "request.json"))
    dialog().accept()
    assert json.loads((tmp_path / "request.json").read_bytes()) == expected


def test_a_broken_combination_does_not_show_anothers_request(window):
    click(window, "terse")
    settle(window)
    assert request_text(window) == "" and not button(window, "Export…").isEnabled()
    click(window, "warm")
    settle(window)
    assert "<rules>" in request_text(window)
