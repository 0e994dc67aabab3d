import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import click, labels, named, wait_until
from workbench.gui import theme
from workbench.gui.panes.diff.side_by_side import SideBySide

LINES = "".join(f"Line {number}.\n" for number in range(200))


@pytest.fixture
def compare(qtbot):
    theme.apply("light")
    widget = SideBySide()
    qtbot.addWidget(widget)
    widget.resize(800, 400)

    def show(old, new):
        widget.compare(old, new, "<b>Theirs</b>", "Yours")
        widget.show()
        widget.grab()
        return widget

    return show


def place(canvas, index, side, offset):
    """The point in the viewport just inside a character of a strip."""
    sheet = canvas.sheet
    x, y, _, height = next(sheet.layout(index, side, sheet.strips[index].cells[side]).boxes(offset, offset + 1))
    top = sheet.tops[index] - canvas.verticalScrollBar().value()
    return QPoint(int(sheet.text_left(side) + x + 1), int(top + y + height / 2))


def test_a_line_that_grows_wraps_and_the_next_stays_aligned(compare):
    line = "word " * 80
    canvas = compare(f"{line}\nNext.\n", f"{line}{'more ' * 40}\nNext.\n").canvas
    left, right = (canvas.sheet.layout(0, side, canvas.sheet.strips[0].cells[side]).height for side in (0, 1))
    assert canvas.sheet.pitch < left < right
    assert right < place(canvas, 1, 0, 0).y() == place(canvas, 1, 1, 0).y()


def test_marks_and_clicks_land_on_the_right_characters_after_astral_ones(compare):
    canvas = compare("🌊🌊𠮷 ebb and rest", "🌊🌊𠮷 flood and rest").canvas
    image = canvas.viewport().grab().toImage()
    above_the_letters = QPoint(2, 3 - canvas.sheet.pitch // 2)
    colours = [image.pixelColor(place(canvas, 0, 1, offset) + above_the_letters) for offset in (4, 6, 10)]
    assert colours == [theme.colour(token) for token in ("added_strong", "added_strong", "added_bg")]
    QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=place(canvas, 0, 1, 5))
    QTest.mouseDClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=place(canvas, 0, 1, 5))
    assert canvas.selected_text() == "flood"


def test_copying_gives_the_original_characters_and_the_folded_lines(compare):
    new = f"5\u00a0m\u2028<b>\n{LINES}End\t."
    canvas = compare(f"5 m\n{LINES}Stop", new).canvas
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=place(canvas, 0, 1, 0))
    QTest.mouseMove(canvas.viewport(), place(canvas, len(canvas.sheet.strips) - 1, 1, 4))
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton)
    QTest.keyClick(canvas, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == new[:-1]


def test_a_click_opens_a_fold_and_next_scrolls_to_the_change(compare):
    widget = compare(f"A\n{LINES}B\n", f"X\n{LINES}Y\n")
    canvas = widget.canvas
    QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(100, canvas.sheet.tops[3] + 5))
    assert len(canvas.sheet.strips) == 202
    click(widget, "Next change (N)")
    assert {"Change 2 of 2", "<b>Theirs</b>"} <= set(labels(widget).split("\n"))
    assert canvas.viewport().rect().contains(place(canvas, 201, 1, 0))
    QTest.mouseClick(named(widget, "Overview of the changes"), Qt.MouseButton.LeftButton, pos=QPoint(4, 1))
    assert canvas.verticalScrollBar().value() == 0


def test_the_end_of_a_huge_line_can_be_reached(compare):
    text = "潮汐 and tide " * 10_000
    canvas = compare(text + "old", text + "new").canvas
    QTest.keyClick(canvas, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    canvas.grab()
    last = len(canvas.sheet.strips) - 1
    assert canvas.viewport().rect().contains(place(canvas, last, 1, canvas.sheet.strips[last].cells[1].marks[0][0]))


def test_two_empty_texts_have_no_changes(compare):
    widget = compare("", "")
    QTest.mouseClick(widget.canvas.viewport(), Qt.MouseButton.LeftButton)
    QTest.keyClick(widget.canvas, Qt.Key.Key_N)
    assert "No changes" in labels(widget)


def press(canvas, *keys):
    for key in keys:
        QTest.keySequence(canvas, key)


def test_text_is_selected_by_keyboard_on_either_side(compare):
    canvas = compare("Same.\n🌊 ebb and rest\nEnd.", "Same.\n🌊 涨潮 now\nEnd.").canvas
    press(canvas, "N", "Shift+Right")
    assert canvas.selected_text() == "🌊"
    press(canvas, "Shift+End", "Ctrl+C")
    assert QApplication.clipboard().text() == "🌊 涨潮 now"
    press(canvas, "L", "Right", "Right", "Ctrl+Shift+Right")
    assert canvas.selected_text() == "ebb "
    press(canvas, "Home", "Left", "Home", "Shift+Down", "Shift+Down")
    assert canvas.selected_text() == "Same.\n🌊 ebb and rest\n"


def test_a_keyboard_selection_takes_in_the_folds_that_it_crosses(compare):
    canvas = compare(f"Old.\n{LINES}Old.", f"New.\n{LINES}New.").canvas
    press(canvas, *["Shift+Down"] * 5, "Shift+End")
    assert canvas.selected_text() == f"New.\n{LINES}New."
    assert canvas.current == 1


def test_the_caret_walks_through_wrapped_rows_and_stays_in_sight(compare):
    text = "word " * 400 + "\n\n" + "字" * 300
    canvas = compare(text, text).canvas
    press(canvas, *["Down"] * 80)
    assert canvas.selection.cursor == len(text) and canvas.verticalScrollBar().value() > 0
    press(canvas, *["Up"] * 80)
    assert (canvas.selection.cursor, canvas.verticalScrollBar().value()) == (0, 0)


def test_the_caret_goes_to_the_side_that_has_the_change_and_an_empty_diff_takes_keys(compare):
    canvas = compare("A\nGone.\nB\n", "A\nB\n").canvas
    press(canvas, "N", "Shift+End")
    assert canvas.selected_text() == "Gone."
    canvas.set_sections(())
    press(canvas, "Down", "Shift+Right", "L", "Ctrl+Shift+End")
    assert canvas.selected_text() == ""


def test_a_large_diff_shows_its_start_at_once_and_can_be_stepped_through_meanwhile(compare):
    old = "".join(f"Line {number}.\n" for number in range(9_000))
    canvas = compare(old, old.replace("0.\n", "0!\n")).canvas
    assert canvas.layout_job.busy and canvas.sheet.strips
    canvas.step(-1)
    wait_until(lambda: not canvas.layout_job.busy)
    assert canvas.selection.cursor == old.index("Line 8990.")
