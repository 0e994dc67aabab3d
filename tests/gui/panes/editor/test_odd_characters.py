from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driving import editor, type_text

TEXT = "Answer in plain words. " * 20 + "Padded\0 by an export. {{ a }}"


def test_an_edit_leaves_a_null_character_elsewhere_in_the_file(open_window, make_folder):
    folder = make_folder({"main.j2": TEXT})
    window = open_window(folder)
    QTest.keyClick(editor(window), Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    type_text(editor(window), "!")
    window.model.commands.trigger("file.save")
    assert (folder / "main.j2").read_text() == TEXT + "!"
