"""Driving the window as a user would: by visible text, keys and clicks."""

import time

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QPlainTextEdit, QWidget


def wait_until(condition, seconds=60):
    """Run the event loop until the condition holds, and return its value."""
    deadline = time.monotonic() + seconds
    loop, look = QEventLoop(), QTimer(singleShot=True, interval=5)
    look.timeout.connect(loop.quit)
    while True:
        look.start()
        loop.exec()
        if value := condition():
            return value
        assert time.monotonic() < deadline, "The window never reached the expected state."


def settle(window, background=True):
    """Wait until the preview is up to date and, with `background`, until every job that followed it is done."""
    model = window.model
    wait_until(lambda: model.ready and not (model.busy if background else model.rendering))
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def shown(parent, kind, name=""):
    """The visible widgets of a class, optionally by object name or accessible name."""
    widgets = parent.findChildren(kind)
    return [w for w in widgets if w.isVisible() and (not name or name in (w.objectName(), w.accessibleName()))]


def named(parent, name, kind=QWidget):
    widgets = shown(parent, kind, name)
    assert widgets, f"No visible widget is named {name!r}."
    return widgets[0]


def button(parent, text):
    buttons = shown(parent, QAbstractButton)
    matches = [b for b in buttons if text in (b.text(), b.accessibleName())]
    assert matches, f"No button reads {text!r}; there are {[b.text() for b in buttons]}."
    return matches[0]


def click(parent, text):
    button(parent, text).click()


def menu_items(menu):
    """A menu's actions by their text, as they would be if it opened now."""
    menu.aboutToShow.emit()
    return {action.text(): action for action in menu.actions() if action.text()}


def choose(menu_button, text):
    menu_items(menu_button.menu())[text].trigger()


def dialog():
    """The dialog that is open."""
    dialogs = [w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()]
    assert len(dialogs) == 1, f"Open dialogs: {[d.windowTitle() for d in dialogs]}"
    return dialogs[0]


def labels(parent):
    """All the visible labels' text."""
    return "\n".join(label.text() for label in shown(parent, QLabel))


def editor(window):
    return named(window, "editor", QPlainTextEdit)


def preview_text(window, message=None):
    """A message as the widget holds it, less its marks; without an index, the first one that has text."""
    view = named(window, "preview", QPlainTextEdit)
    screen, request = view.toPlainText(), view.request
    if message is None:
        message = next((index for index in request.indexes if request.messages[index].text), request.indexes[0])
    first = request.offset((message, 0))
    start = view.shown.from_exact(first, past_marks=True)
    end = view.shown.from_exact(first + len(request.messages[message].text))
    pieces = []
    for low, high, mark in view.shown.placed:
        if start <= low and high <= end:
            pieces.append(screen[start : low - len(mark.before)])
            start = high + len(mark.after)
    return "".join([*pieces, screen[start:end]])


def type_text(widget, text):
    """Keys for ASCII, and an input method for the rest, which would abort `QTest.keyClicks`."""
    for character in text:
        if character == "\n":
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif character.isascii():
            QTest.keyClicks(widget, character)
        else:
            event = QInputMethodEvent()
            event.setCommitString(character)
            QApplication.sendEvent(widget, event)


def save_as(path):
    """Answer the file dialog that is open."""
    chooser = dialog()
    chooser.fileSelected.emit(str(path))
    chooser.reject()


def empty_clipboard():
    """Off screen, Qt frees what was copied only after Python has ended, and crashes if Python made it."""
    QApplication.clipboard().clear()
