"""Fixtures that open the real window. A Qt warning, an uncaught exception or a dialog left open fails the test."""

import gc

import pytest
from PySide6.QtCore import QEvent, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog

from tests.gui.driving import empty_clipboard, settle

# What the offscreen platform says about itself.
HARMLESS = ("This plugin does not support", "XDG_RUNTIME_DIR", "OpenType support missing", "Detected locale")


def pytest_collection_modifyitems(items):
    for item in items:
        if "strict_qt" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.no_qt_log)


@pytest.fixture(autouse=True)
def strict_qt(qtbot, home):
    """pytest-qt catches the exceptions; this catches the rest, and closes every main window."""
    warnings = []

    def listen(kind, _context, text):
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg) and not any(part in text for part in HARMLESS):
            warnings.append(text)

    previous = qInstallMessageHandler(listen)
    yield
    leaked = [w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()]
    titles = [dialog.windowTitle() for dialog in leaked]
    for dialog in leaked:
        dialog.reject()
    for widget in QApplication.topLevelWidgets():
        if widget.isVisible() or widget.inherits("QMainWindow"):
            widget.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    empty_clipboard()
    gc.collect()
    qInstallMessageHandler(previous)
    assert not titles, f"Dialogs were left open: {titles}"
    assert not warnings, f"Qt warned: {warnings}"


@pytest.fixture(autouse=True)
def short_pause(monkeypatch):
    """The window's heavy work waits for a pause in the typing, which every `settle` would sit out."""
    monkeypatch.setattr("workbench.gui.core.preview_schedule.SETTLE_MS", 70)


@pytest.fixture
def open_window():
    """`open_window(folder)` returns the shown, active window at 1280×720, once its first preview has settled.

    `background=False` returns as soon as the preview and the layers are up, without waiting for tokens and checks.
    """
    from workbench import gui

    def open_(folder, background=True):
        window = gui.open_window(folder)
        window.resize(1280, 720)
        window.activateWindow()
        settle(window, background)
        return window

    return open_


@pytest.fixture(autouse=True)
def no_system_trash(request, monkeypatch):
    """Only Linux lets a test have a trash of its own, so there is none unless it is marked `system_trash`."""
    if not request.node.get_closest_marker("system_trash"):
        monkeypatch.setattr("workbench.gui.core.documents.move_to_trash", lambda _path: False)
