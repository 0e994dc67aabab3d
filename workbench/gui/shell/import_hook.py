"""Doing without PySide's hook on `import`."""

import builtins

import PySide6.QtCore  # noqa: F401  (importing it puts the hook in)


def remove_import_hook() -> None:
    """The hook serves `from __feature__ import`, which we don't use. It reads and keeps the source of every module."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
