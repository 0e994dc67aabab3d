import random

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.driving import (
    button,
    choose,
    click,
    dialog,
    editor,
    labels,
    named,
    preview_text,
    settle,
    type_text,
    wait_until,
)
from workbench.gui.panes.preview.patched_text import PatchedText

LONG = "".join(f"Line {number} of the rules.\n" for number in range(400))


def test_patching_keeps_the_document_and_its_offsets_true(qtbot):
    view, rng, text = PatchedText(), random.Random(3), ""
    qtbot.addWidget(view)
    pieces = [
        "a",
        "潮",
        "🌊",
        "\n",
        "\r\n",
        "\r",
        "\u00a0",
        "\u2028",
        "\u2029",
        "\ufeff",
        "\0",
        "\ufdd0",
        "x" * 900 + "\n",
    ]
    for _ in range(300):
        for _ in range(rng.randint(1, 3)):
            start = rng.randint(0, len(text))
            text = (
                text[:start] + "".join(rng.choices(pieces, k=rng.randint(0, 4))) + text[start + rng.randint(0, 600) :]
            )
        view.set_text(text)
        assert view.document().toRawText().replace("\u2029", "\n") == view.shown.text
        view.selectAll()
        assert view.offset_of(view.textCursor().selectionEnd()) == len(text)
        for offset in (n for n, character in enumerate(text) if character == "🌊"):
            assert view.cursor_for(offset, offset + 1).selectedText() == "🌊"


def test_copy_and_export_keep_every_character(open_window, make_folder, tmp_path):
    text = "5\u00a0m\u2028<img src=x>"
    window = open_window(make_folder({"main.j2": text + "{{ v }}"}), background=False)
    window.model.set_values({"v": "\r\n🌊"})
    click(window, "Copy")
    settle(window, background=False)
    assert QApplication.clipboard().text() == text + "\r\n🌊"
    QApplication.clipboard().clear()
    named(window, "preview").selectAll()
    QTest.keyClick(named(window, "preview"), Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == text + "\r\n🌊"
    window.model.commands.trigger("preview.export")
    dialog().findChild(QLineEdit).setText(str(tmp_path / "out.md"))
    dialog().accept()
    assert (tmp_path / "out.md").read_bytes() == (text + "\r\n🌊").encode()


def test_the_same_line_stays_on_top_through_edits_and_toggles(open_window, make_folder):
    template = "Top.\n{% if more %}" + "Extra.\n" * 900 + "{% endif %}" + LONG + "{{ more }}"
    window = open_window(make_folder({"main.j2": template}), background=False)
    view = named(window, "preview")
    view.verticalScrollBar().setValue(200)
    top = view.firstVisibleBlock().text()
    window.model.reveal("main.j2", 2)
    type_text(editor(window), "new\nlines\n")
    settle(window)
    assert view.firstVisibleBlock().text() == top != "Tonew"
    for more in (True, False):
        window.model.set_values({"more": more})
        settle(window, background=False)
        assert view.firstVisibleBlock().text() == top


def test_find_steps_through_matches(open_window, make_folder):
    window = open_window(make_folder({"main.j2": LONG}), background=False)
    view = named(window, "preview")
    view.setFocus()
    QTest.keyClick(view, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    field = named(window, "Find in the prompt")
    type_text(field, "line 39")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert "2 of 11" in labels(window)
    start, end = view.visible_range()
    assert "Line 390 " in view.shown.exact[start:end]
    QTest.keyClick(field, Qt.Key.Key_Escape)
    assert not field.isVisible()
    assert not view.marks.matches


def test_the_count_names_its_tokenizer(open_window, make_folder):
    window = open_window(make_folder({"main.j2": "回答要简短，表格优先。" * 20}))
    tokens = button(window, "Tokens")
    first = tokens.text()
    choose(tokens, "cl100k")
    settle(window)
    assert first.endswith("o200k")
    assert tokens.text().endswith("cl100k")
    assert int(tokens.text().split()[0]) > int(first.split()[0])


def test_tools_boundary_and_messages_stay_out_of_the_prompt(open_window, make_folder):
    manifest = """\
capabilities: [web]
tools: [{name: read}, {name: draw, deferred: true}, {name: browse, owner: web}]
layers:
  - {id: rules, text: Keep it short.}
  - {cache_boundary: true}
  - {id: clock, text: It is noon.}
  - {id: memo, text: Remember the tide., place: first_message}
scenarios: {offline: {without: [web]}}
"""
    window = open_window(make_folder({"workbench.yaml": manifest}), background=False)
    choose(button(window, "Scenario"), "offline")
    settle(window)
    assert preview_text(window) == "Keep it short.\n\nIt is noon."
    assert named(window, "preview").marks.boundaries == {14: "Cache boundary · 4 tokens above"}
    assert preview_text(window, 1) == "Remember the tide."
    window.model.show("tools")
    tools = named(window, "tools")
    groups = [tools.topLevelItem(n) for n in range(tools.topLevelItemCount())]
    assert [(group.text(0), group.child(0).text(0)) for group in groups] == [
        ("Loaded at the start (1)", "read"),
        ("Deferred: loaded on demand (1)", "draw"),
        ("Dropped (1)", "browse"),
    ]


def test_a_huge_prompt_is_shown_in_part_and_copied_whole(open_window, make_folder):
    window = open_window(make_folder({"main.j2": "{{ 'word ' * 600000 }}"}), background=False)
    wait_until(lambda: "Only the first 2,000,000" in labels(window))
    click(window, "Copy")
    assert len(QApplication.clipboard().text()) == 3_000_000
