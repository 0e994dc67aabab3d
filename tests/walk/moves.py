"""What a user might do next. Each move says what it is about to do, and then does it."""

import os
from collections import Counter

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from tests.gui.driving import shown, type_text
from tests.walk.prompt_moves import PromptMoves
from tests.walk.strokes import KEYS, WORDS, press
from workbench.gui.core.features import all_features

# These restyle or replace the whole window, which takes as long as dozens of other steps.
_SLOW = ("theme.", "zoom.", "folder.open", "folder.new")
_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
_PLAIN = Qt.KeyboardModifier.NoModifier


class Moves:
    def __init__(self, chance, say, folder):
        self.chance, self.say, self.folder = chance, say, folder
        self._tried = Counter()

    def make_one(self, window):
        self.window = window
        self.front = front = QApplication.activePopupWidget() or QApplication.activeModalWidget() or window
        if isinstance(front, QFileDialog):
            weights = {self.answer_file_dialog: 3, self.escape: 1}
        elif isinstance(front, QMenu):
            weights = {self.choose_from_menu: 8, self.escape: 1}
        elif isinstance(front, QDialog):
            weights = {self.click: 4, self.press_button: 5, self.type: 4, self.key: 2, self.escape: 1}
        elif front is not window:
            weights = {self.click: 3, self.key: 3, self.escape: 1}
        else:
            weights = {self.command: 14, self.show_page: 10, self.click: 28, self.press_button: 14, self.key: 12}
            weights |= {self.type: 8, self.drag: 4, self.scroll: 4, self.point: 2, self.open_file: 3}
            weights |= {self.change_disk: 2, self.resize: 1, self.use_host_bar: 4}
            weights |= PromptMoves(self.chance, self.say, window).weights()
        if front is window or isinstance(front, QDialog):
            front.activateWindow()
            QApplication.processEvents()
        self.chance.choices(list(weights), list(weights.values()))[0]()

    def command(self):
        commands = self.window.model.commands
        ids = sorted(id for id in commands.table if commands.action(id).isEnabled() and commands.action(id).isVisible())
        id = self._fresh({id: 1 if id.startswith(_SLOW) else 4 for id in ids})
        self.say(f"command {id}")
        commands.trigger(id)

    def show_page(self):
        features, model = all_features(), self.window.model
        tabs = (*features.side_tabs, *features.bottom_tabs, *features.preview_tabs)
        page = self.chance.choice([*features.views * 2, *(tab for tab in tabs if not tab.when or tab.when(model))])
        self.say(f"show {page.id}")
        model.show(page.id)

    def open_file(self):
        if path := self._file():
            name, line = path.relative_to(self.window.model.folder).as_posix(), self.chance.randrange(60)
            self.say(f"open {name}:{line}")
            self.window.model.reveal(name, line=line)

    def click(self):
        kind = self.chance.choices(["click", "double-click", "right-click", "Ctrl+click"], [4, 3, 2, 1])[0]
        widget, point = self._spot(kind)
        self.say(f"{kind} {_name(widget)} at {point.x()},{point.y()}")
        act = QTest.mouseDClick if kind == "double-click" else QTest.mouseClick
        held = Qt.KeyboardModifier.ControlModifier if kind == "Ctrl+click" else _PLAIN
        act(self.front.windowHandle(), _RIGHT if kind == "right-click" else _LEFT, held, self._in_front(widget, point))

    def press_button(self):
        self._press_one([button for button in self._widgets(QAbstractButton) if button is not self.front])

    def use_host_bar(self):
        self._press_one(
            [button for button in self._widgets(QAbstractButton) if self.window.host_bar.isAncestorOf(button)]
        )

    def _press_one(self, buttons):
        if buttons:
            name = self._fresh(dict.fromkeys(map(_name, buttons), 1))
            button = self.chance.choice([each for each in buttons if _name(each) == name])
            self.say(f"press {_name(button)}")
            if menu := getattr(button, "menu", lambda: None)():
                menu.popup(button.mapToGlobal(QPoint()))  # a click would return only when the menu closes
            else:
                button.click()

    def drag(self):
        widget, start = self._spot("drag")
        end = self._point_in(widget)
        self.say(f"drag {_name(widget)} from {start.x()},{start.y()} to {end.x()},{end.y()}")
        handle, start, end = self.front.windowHandle(), self._in_front(widget, start), self._in_front(widget, end)
        QTest.mousePress(handle, _LEFT, _PLAIN, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(handle, point)
        QTest.mouseRelease(handle, _LEFT, _PLAIN, end)

    def scroll(self):
        if areas := self._widgets(QAbstractScrollArea):
            area, turn = self.chance.choice(areas), self.chance.choice([-2400, -120, 120, 2400])
            delta = QPoint(turn, 0) if self.chance.random() < 0.25 else QPoint(0, turn)
            self.say(f"scroll {_name(area)} by {delta.x()},{delta.y()}")
            at, phase = QPointF(area.viewport().rect().center()), Qt.ScrollPhase.NoScrollPhase
            event = QWheelEvent(at, at, QPoint(), delta, Qt.MouseButton.NoButton, _PLAIN, phase, False)
            QApplication.sendEvent(area.viewport(), event)

    def point(self):
        widget, point = self._spot("point")
        self.say(f"point at {_name(widget)} at {point.x()},{point.y()}")
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, point, widget.mapToGlobal(point)))
        QTest.mouseMove(self.front.windowHandle(), self._in_front(widget, point))

    def key(self):
        keys, target = self.chance.choice(KEYS), QApplication.focusWidget()
        if not _holds_a_place(target):
            self.say(f"key {keys} in {_name(target or self.front)}")
            press(self.front.windowHandle(), keys)

    def type(self):
        fields = [field for kind in (QLineEdit, QPlainTextEdit, QTextEdit) for field in self._widgets(kind)]
        if fields := [field for field in fields if not (field.isReadOnly() or _holds_a_place(field))]:
            field, word = self.chance.choice(fields), self.chance.choice(WORDS)
            self.say(f"type {word!r} into {_name(field)}")
            field.setFocus()
            type_text(field, word)

    def escape(self):
        self.say(f"close {_name(self.front)}")
        self.front.close()

    def choose_from_menu(self):
        menu = self.front
        if not (actions := [a for a in menu.actions() if a.isEnabled() and a.isVisible() and not a.isSeparator()]):
            return self.escape()
        action = self.chance.choice(actions)
        self.say(f"choose {action.text()!r}")
        menu.setActiveAction(action)
        return QTest.keyClick(menu, Qt.Key.Key_Return)

    def answer_file_dialog(self):
        """Its own controls could lead anywhere, so they are left alone."""
        chooser = self.front
        if chooser.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            place = self.folder / self.chance.choice(["export.txt", "export.json", "export.html", "missing/export.md"])
        elif chooser.fileMode() == QFileDialog.FileMode.Directory:
            skills = sorted(self.window.model.folder.rglob("SKILL.md"))
            place = self.chance.choice([*skills[:2], self._file() or self.folder / "none"]).parent
        else:
            place = self._file() or self.folder / "none"
        self.say(f"answer {chooser.windowTitle()!r} with {place.relative_to(self.folder).as_posix()}")
        chooser.fileSelected.emit(str(place))
        chooser.reject()

    def change_disk(self):
        """A file with unsaved edits is the likeliest, since that leads to a conflict."""
        model = self.window.model
        edited = [model.folder / name for name in model.documents.edits() if (model.folder / name).is_file()]
        if path := self.chance.choice([*edited * 2, self._file()]):
            how, data = self.chance.choice(["append to", "cut", "damage", "copy", "delete"]), path.read_bytes()
            self.say(f"on disk, {how} {path.relative_to(self.folder).as_posix()}")
            if how == "delete":
                path.unlink()
            elif how == "copy":
                path.with_stem(f"{path.stem}-2").write_bytes(data)
            else:
                path.write_bytes({"append to": data + b"\nMore.", "cut": data[:40], "damage": data + b"\x92"}[how])

    def resize(self):
        size = self.chance.choice([(1100, 640), (1280, 720), (1600, 1000), (700, 500)])
        self.say(f"resize to {size}")
        self.window.resize(*size)

    def _fresh(self, weights):
        """What the walk has tried is much less likely, or most steps would go to the bars that every view has."""
        choice = self.chance.choices(list(weights), [w / (1 + self._tried[key]) ** 3 for key, w in weights.items()])[0]
        self._tried[choice] += 1
        return choice

    def _file(self):
        files = sorted(path for path in self.window.model.folder.rglob("*") if path.is_file())
        return self.chance.choice(files) if files else None

    def _widgets(self, kind):
        found = (w for w in shown(self.front, kind) if w.isEnabled() and w.window() is self.front)
        return [widget for widget in found if not widget.visibleRegion().isEmpty()]

    def _spot(self, how):
        """Each class of widget is as likely as another, and lists and texts more so, since they hold more."""
        kinds = {}
        for widget in self._widgets(QWidget):
            holder = widget.parent()
            is_viewport = isinstance(holder, QAbstractScrollArea) and holder.viewport() is widget
            if is_viewport or not (widget.layout() or isinstance(widget, QAbstractScrollArea)):
                kind = _name(holder) if is_viewport else type(widget).__name__
                kinds.setdefault((how, kind, is_viewport), []).append(widget)
        if not kinds:
            return self.front, self._point_in(self.front)
        widget = self.chance.choice(kinds[self._fresh({kind: 12 if kind[2] else 1 for kind in sorted(kinds)})])
        return widget, self._point_in(widget)

    def _point_in(self, widget):
        """In a list, most points are on a row."""
        area, view = widget.visibleRegion().boundingRect(), widget.parent()
        for _ in range(6 if isinstance(view, QAbstractItemView) else 1):
            point = area.topLeft() + QPoint(*(int(self.chance.random() * side) for side in area.size().toTuple()))
            if isinstance(view, QAbstractItemView) and view.indexAt(point).isValid():
                break
        return point

    def _in_front(self, widget, point):
        return widget.mapTo(self.front, point)


def _holds_a_place(widget):
    """With a few characters deleted, an absolute path would lead out of the walk's folder."""
    return isinstance(widget, QLineEdit) and os.path.isabs(widget.text())


def _name(widget):
    if widget.objectName() == "qt_scrollarea_viewport":
        widget = widget.parent()
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    title = text or widget.accessibleName() or widget.windowTitle()
    return f"{type(widget).__name__} {title!r}" if title else type(widget).__name__
