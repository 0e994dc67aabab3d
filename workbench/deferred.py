"""Naming a function or class without importing its module."""

import importlib
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Deferred:
    """Stands for a dotted name, which is imported when it is called. Its attributes stand for the names below it."""

    _name: str

    def __getattr__(self, part: str) -> "Deferred":
        if part.startswith("_"):
            raise AttributeError(part)
        return Deferred(f"{self._name}.{part}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return load(self._name)(*args, **kwargs)

    def __str__(self) -> str:
        return self._name


def load(name: str) -> Any:
    module, _, member = name.rpartition(".")
    return getattr(importlib.import_module(module), member)
