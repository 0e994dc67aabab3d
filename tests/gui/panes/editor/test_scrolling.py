"""With lines unwrapped and both bars scrolled, the text may get shorter in any way."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driving import editor, settle, wait_until

LONG = "".join(f"Line {number}: {'tide ' * 90}\n" for number in range(120))


def scrolled_both_ways(window, path, line):
    """Returns the bar's later values. A bar that runs away is silenced, so that the test fails and doesn't hang."""
    window.model.commands.trigger("view.wrap")
    window.model.reveal(path, line=line)
    settle(window)
    QTest.keyClick(editor(window), Qt.Key.Key_End)
    bar, values = editor(window).verticalScrollBar(), []
    bar.setValue(bar.value() + 1)
    settle(window)
    assert bar.value() and editor(window).horizontalScrollBar().value()
    bar.valueChanged.connect(lambda value: values.append(value) or (len(values) > 10 and bar.blockSignals(True)))
    return values


def test_closing_a_tab_of_the_example_does_not_hang(open_window, example):
    folder = example()
    window = open_window(folder)
    values = scrolled_both_ways(window, next(folder.rglob("design/prompt.tpl")).relative_to(folder).as_posix(), 19)
    window.model.commands.trigger("file.close")
    assert values == [0]


def _delete_all(window):
    editor(window).selectAll()
    QTest.keyClick(editor(window), Qt.Key.Key_Delete)


def _shorten_on_disk(window):
    (window.model.folder / "main.j2").write_text("Short.")
    wait_until(lambda: editor(window).blockCount() == 1)


@pytest.mark.parametrize(
    "shorten",
    [
        lambda window: window.model.reveal("short.md"),
        lambda window: window.model.documents.open("main.j2").set_text("Short."),
        lambda window: window.model.documents.trash("main.j2"),
        _delete_all,
        _shorten_on_disk,
    ],
    ids=["another tab", "replaced", "deleted", "emptied", "on disk"],
)
def test_the_view_goes_straight_to_the_top_of_a_shorter_text(open_window, make_folder, shorten):
    window = open_window(make_folder({"main.j2": LONG, "short.md": "Short."}))
    values = scrolled_both_ways(window, "main.j2", 40)
    shorten(window)
    settle(window)
    assert values[-1] == 0 and len(values) < 4


def test_a_tab_comes_back_where_it_was_left(open_window, make_folder):
    window = open_window(make_folder({"main.j2": LONG, "short.md": "Short."}))
    scrolled_both_ways(window, "main.j2", 40)
    top = editor(window).firstVisibleBlock().blockNumber()
    window.model.reveal("short.md")
    window.model.reveal("main.j2")
    assert editor(window).firstVisibleBlock().blockNumber() == top
