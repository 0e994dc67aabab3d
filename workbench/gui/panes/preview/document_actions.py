"""What the mouse, F12 and the context menu do in the document."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from workbench.editing.preview_patches import Mark, Placed
from workbench.editing.request_text import cut_key
from workbench.editing.source_places import describe_place
from workbench.files.lines import line_at
from workbench.gui.core.navigation import RevealRequest
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.traced_view import TracedText
from workbench.gui.services.outline import Outline
from workbench.gui.widgets.buttons import add_item, context_menu
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr
from workbench.why.answers import Question

FOLLOW_MS = 200


class DocumentActions(QObject):
    """The editor follows the caret without taking the focus. Only "Go to source" goes there."""

    def __init__(self, model: Model, view: TracedText) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self._pressed_sign = False
        self._follow = timer(self, FOLLOW_MS, self._follow_caret)
        view.viewport().setMouseTracking(True)
        view.viewport().installEventFilter(self)
        view.installEventFilter(self)
        view.caret_moved.connect(self._follow.start)
        view.gutter.tip_wanted.connect(self._show_tip)
        view.gutter.clicked.connect(self._click_gutter)

    def go_to_source(self, offset: int) -> None:
        if source := self._view.request.source_at(offset):
            self._model.show("compose", RevealRequest(*source))

    def use(self, mark: Mark) -> None:
        view, omission = self._view, mark.omission
        if omission and mark.kind == "empty_slot":
            self._model.show("compose", omission)
        elif omission and mark.link:
            view.opened_cuts ^= {cut_key(omission)}
            view.renew_marks()
        elif mark.hides:
            view.folds.toggle(mark.key)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_F12:
            if event.type() == QEvent.Type.KeyPress:
                self.go_to_source(self._view.selected_range()[0])
            event.accept()
            return True
        if event.type() == QEvent.Type.Leave:
            self._view.folds.hover(None)
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and watched is not self._view:
            self._show_tip(event.pos(), event.globalPos())
            return True
        if isinstance(event, QContextMenuEvent):
            self._show_menu(event)
            return True
        return isinstance(event, QMouseEvent) and watched is not self._view and self._mouse(event)

    def _mouse(self, event: QMouseEvent) -> bool:
        view, point = self._view, event.position().toPoint()
        line = view.line_at(point)
        sign = view.folds.arrow_at(line, point) if line else None
        if event.type() == QEvent.Type.MouseMove and not event.buttons():
            shapes = Qt.CursorShape
            view.folds.hover(line)
            view.viewport().setCursor(
                shapes.PointingHandCursor if sign or self._usable_at(point) else shapes.IBeamCursor
            )
        elif event.button() != Qt.MouseButton.LeftButton:
            return False
        elif event.type() != QEvent.Type.MouseButtonRelease:
            self._pressed_sign = sign is not None
            if sign:
                view.folds.toggle(sign.key)
                return True
        elif not self._pressed_sign:
            view.mouseReleaseEvent(event)
            if not view.textCursor().hasSelection():
                self._click(point, event.modifiers())
            return True
        return False

    def _click(self, point: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        if placed := self._usable_at(point):
            self._follow.stop()
            self.use(placed.mark)
        elif modifiers & Qt.KeyboardModifier.ControlModifier:
            self.go_to_source(self._view.offset_at(point))
        else:
            self._follow_offset(self._view.offset_at(point))

    def _usable_at(self, point: QPoint) -> Placed | None:
        placed = self._view.mark_at(point)
        return placed if placed and (placed.mark.link or not placed.mark.whole_line) else None

    def _show_tip(self, point: QPoint, where: QPoint) -> None:
        view, placed = self._view, self._view.mark_at(point)
        text = "" if placed else describe_place(view.request, view.offset_at(point), self._model.tree())
        if placed and placed.mark.kind == "empty_slot":
            text = tr("This slot printed nothing. Click to fill it.")
        QToolTip.showText(where, tooltip(text) if text else "", view)

    def _click_gutter(self, point: QPoint) -> None:
        offset = self._view.offset_at(point)
        self._view.setFocus()
        self._view.setTextCursor(self._view.cursor_for(offset))
        self._follow_offset(offset)

    def _follow_caret(self) -> None:
        if self._view.hasFocus() and not self._view.textCursor().hasSelection():
            self._follow_offset(self._view.selected_range()[0])

    def _follow_offset(self, offset: int) -> None:
        """The offsets of a text that is out of date would lead to the wrong place."""
        self._follow.stop()
        source = self._view.request.source_at(offset)
        if source and not self._model.behind and self._model.tree().exists(source[0]):
            self._model.reveal(*source, focus=False, show=False)

    def _show_menu(self, event: QContextMenuEvent) -> None:
        model, view, menu = self._model, self._view, context_menu(self._view)
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        point = view.viewport().mapFromGlobal(event.globalPos()) if by_mouse else view.cursorRect().center()
        offset = view.offset_at(point) if by_mouse else view.selected_range()[0]
        if source := view.request.source_at(offset):
            why = Question(file=source[0], line=line_at(model.tree().text(source[0]) or "", source[1]))
            add_item(menu, tr("Go to source"), partial(self.go_to_source, offset))
            add_item(menu, tr("Why is this here?"), lambda: model.show("why", why))
        for section in view.folds.around(offset)[-1:]:
            title = tr("Unfold {title}") if section.key in model.service(Outline).folded else tr("Fold {title}")
            add_item(menu, title.format(title=section.title), partial(view.folds.toggle, section.key))
        # The keyboard's way to the marks of the caret's line, and of the line below.
        block = view.cursorForPosition(point).block()
        start = view.positions.from_qt(block.position())
        for _, _, mark in view.shown.marks_in(start, start + len(block.text()) + 1):
            if mark.omission and mark.kind == "empty_slot":
                add_item(menu, tr("Fill in {name}", name=mark.omission.label), partial(self.use, mark))
            elif mark.link:
                add_item(menu, tr("Show or hide what was cut"), partial(self.use, mark))
        menu.addSeparator()
        selected = view.textCursor().hasSelection()
        add_item(menu, tr("Cut"), view.cut, enabled=selected)
        add_item(menu, tr("Copy selection"), view.copy, enabled=selected)
        add_item(menu, tr("Paste"), view.paste, enabled=view.canPaste())
        add_item(menu, tr("Select all"), view.selectAll)
        menu.addSeparator()
        menu.addActions(
            [model.commands.action(id) for id in ("preview.find", "preview.copy", "preview.copy_all", "preview.export")]
        )
        menu.popup(event.globalPos())
