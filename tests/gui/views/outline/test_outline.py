import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import editor, labels, named, settle, type_text
from workbench.editing.prompt_outline import sections_of
from workbench.gui.services.outline import Outline
from workbench.model.assembly import Assembly, Message
from workbench.tokens import count

FILLER = "".join(f"Rule {number}.\n" for number in range(80))
MAIN = "Hi.\n# Work\n" + FILLER + "{% if care %}<safety>\nMind the gale.\n</safety>\n{% endif %}# 记忆\nTea.\n" + FILLER


def opened(open_window, make_folder, text=MAIN):
    window = open_window(make_folder({"main.j2": text}), background=False)
    window.model.set_values({"care": True})
    window.model.show("outline")
    settle(window)
    return window, named(window, "outline"), named(window, "preview")


def click_row(outline, title, x=120):
    row = [entry.title for entry in outline.entries].index(title)
    y = outline.visualItemRect(outline.item(row)).center().y()
    QTest.mouseClick(outline.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(x, y))


def unfolded(view):
    """The widget's lines below the divider, less the folds' chips."""
    return [line.partition("\u00a0")[0] for line in view.document().toRawText().split("\u2029")[1:]]


def test_a_row_shows_its_tokens_and_jumps(open_window, make_folder):
    _, outline, view = opened(open_window, make_folder)
    assert [entry.title for entry in outline.entries] == ["System", "Opening", "Work", "<safety>", "记忆"]
    assert outline.entries[3].figure == str(count("<safety>\nMind the gale.\n</safety>"))
    click_row(outline, "记忆")
    assert [line.block.text() for line in view.lines()][1] == "# 记忆"
    assert view.caret() == (0, view.assembly.text.index("# 记忆"))


def test_a_fold_hides_lines_but_not_from_copy_or_find(open_window, make_folder):
    window, outline, view = opened(open_window, make_folder)
    click_row(outline, "Work", x=24)
    assert unfolded(view)[:4] == ["Hi.", "# Work", "# 记忆", "Tea."]
    assert "<safety>" not in [entry.title for entry in outline.entries]
    view.selectAll()
    view.copy()
    assert QApplication.clipboard().text() == window.model.assembly.text
    view.set_caret((0, 0))
    window.model.commands.trigger("preview.find")
    type_text(named(window, "Find in the prompt"), "gale")
    assert "1 of 1" in labels(window)
    assert "Mind the gale." in [line.block.text() for line in view.lines()]


def test_the_signs_in_the_document_fold_and_unfold(open_window, make_folder):
    _, _, view = opened(open_window, make_folder)
    y = int(view.lines()[2].box.center().y())
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(6, y))
    assert unfolded(view)[1:3] == ["# Work", "# 记忆"]
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(130, y + 2))
    assert unfolded(view)[1:3] == ["# Work", "Rule 0."]


def test_a_fold_outlives_typing_and_a_toggle(open_window, make_folder):
    window, outline, view = opened(open_window, make_folder)
    click_row(outline, "<safety>", x=38)
    window.model.reveal("main.j2", MAIN.index("gale"))
    type_text(editor(window), "cold\nwet ")
    for care in (True, False, True):
        window.model.set_values({"care": care})
        settle(window)
        assert unfolded(view)[81:84] == ["Rule 79.", *(["<safety>", "# 记忆"] if care else ["# 记忆", "Tea."])]


def test_after_any_edit_exactly_the_folded_sections_are_hidden(open_window, make_folder):
    window, _, view = opened(open_window, make_folder)
    outline, rng = window.model.service(Outline), random.Random(5)
    outline.folded = {"0/A/1", "0/B/1", "0/B/2", "0/<t>/1"}
    text = "x\n# A\none\ntwo\n# B\n🌊\n# C\n<t>\nin\n</t>\nend"
    for _ in range(200):
        start = rng.randint(0, len(text))
        piece = rng.choice(["", "", "y", "y", " ", "🌊", "\n", "\n# A\n", "\n# B\nb", "\n# C\n", "\n<t>\nin\n</t>\n"])
        text = text[:start] + piece + text[start + rng.randint(0, len(text) // 12) :]
        assembly = Assembly(text=text, messages=(Message("system", text),))
        view.show_assembly(assembly)
        sections = sections_of(assembly)
        hidden = {
            text.count("\n", 0, each.start) + 1 + number
            for each in sections
            if each.key in outline.folded
            for number in range(each.lines)
        }
        wanted = [line for number, line in enumerate(text.split("\n")) if number not in hidden]
        assert unfolded(view) == wanted
