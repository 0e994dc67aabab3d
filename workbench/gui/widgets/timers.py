"""A timer that runs once each time it is started."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, SignalInstance


def timer(parent: QObject, milliseconds: int, run: Callable[[], object] | SignalInstance) -> QTimer:
    made = QTimer(parent, singleShot=True, interval=milliseconds)
    made.timeout.connect(run)
    return made
