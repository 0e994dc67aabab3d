"""What a walk types, and the keys that it presses."""

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

# None of these leads out of a folder, alone or after another.
WORDS = (
    *("a", "tide", "12", "0", "-1", "notes.md", "parts/new.j2", "潮汐", "😀", " ", "\n", "<b>&", "(", "[a", "*", "\\1"),
    *("{{ name }}", "{{ ", "{% if mode %}", "{% endif %}", "{% include 'a.md' %}", "{#", "---\n", "- item", "key: "),
)
KEYS = (
    *("Up", "Down", "Left", "Right", "Home", "End", "PgUp", "PgDown", "Tab", "Shift+Tab", "Return", "Esc", "Space"),
    *("Backspace", "Del", "F2", "Shift+Down", "Shift+End", "Ctrl+End", "Ctrl+Home", "Ctrl+A", "Ctrl+C", "Ctrl+V"),
    *("Ctrl+X", "Ctrl+Z", "Ctrl+Y", "Alt+Up", "Alt+Down", "Alt+Del", "Ctrl+Down", "Down", "Return"),
)
CARET_KEYS = ("Left", "Down", "End", "Shift+Left", "Backspace", "Del", "Ctrl+Backspace", "Ctrl+X", "Ctrl+Z", "Ctrl+Y")


def press(target, keys):
    combination = QKeySequence(keys)[0]
    QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
