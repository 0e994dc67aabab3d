"""Keeping a fault in an override of a Qt method from ending the process.

PySide crashes on an error that C code raised and no `except` has seen yet, if Python called the Qt method that
called the override. Passing through an `except` completes the error, which then reaches the exception hook.
"""

from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject


def guard_overrides() -> None:
    """Holds for the classes that are defined from now on."""
    QObject.__init_subclass__ = classmethod(_guard_class)  # type: ignore[method-assign, assignment]


def _guard_class(cls: type) -> None:
    qt_classes = [vars(base) for base in cls.__mro__ if base.__module__.startswith("PySide6")]
    for name, value in list(vars(cls).items()):
        if isinstance(value, FunctionType) and name[0] != "_" and any(name in known for known in qt_classes):
            setattr(cls, name, _guarded(value))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except Exception:
            raise

    return call
