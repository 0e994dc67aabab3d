"""Naming a job without importing it."""

import importlib
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Job(Generic[T]):
    """A function that only the worker imports, which spares the parent Jinja's start-up time."""

    module: str
    name: str

    def __call__(self, *args: Any, **kwargs: Any) -> T:
        result: T = getattr(importlib.import_module(self.module), self.name)(*args, **kwargs)
        return result
