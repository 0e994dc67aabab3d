"""One window's commands as actions, and the handlers bound to them."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from workbench.gui.core.features import Command
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.gui.core.window_model import Model


class Commands(QObject):
    """A `WorkbenchError` that a command raises is shown to the user."""

    def __init__(self, model: "Model", table: Iterable[Command]) -> None:
        super().__init__(model)
        self._model = model
        self.table: dict[str, Command] = {}
        self._actions: dict[str, QAction] = {}
        self._handlers: dict[str, Callable[[], object]] = {}
        for command in table:
            self.add(command)

    def add(self, command: Command) -> QAction:
        action = QAction(tr(command.title), self)
        action.setObjectName(command.id)
        action.setShortcuts([QKeySequence(keys) for keys in command.keys_on(sys.platform)])
        action.setCheckable(command.checkable)
        action.setEnabled(bool(command.run or command.show))
        action.triggered.connect(partial(self._run, command.id))
        self.table[command.id] = command
        self._actions[command.id] = action
        return action

    def action(self, id: str) -> QAction:
        """For a button or a context menu, or to enable, disable or check the command."""
        return self._actions[id]

    def bind(self, id: str, handler: Callable[[], object]) -> None:
        self._handlers[id] = handler
        self._actions[id].setEnabled(True)

    def trigger(self, id: str) -> None:
        self._actions[id].trigger()

    def keys(self, id: str) -> str:
        """The first shortcut, as this system spells it."""
        return self._actions[id].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def _run(self, id: str, _checked: bool = False) -> None:
        command = self.table[id]
        self._model.acting.emit()
        with self._model.reporting():
            if command.show:
                self._model.show(command.show)
            if command.run:
                command.run(self._model)
            elif id in self._handlers:
                self._handlers[id]()
