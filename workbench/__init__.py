"""Prompt Workbench: see, trace and compare system prompts that are assembled from many files."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.errors import WorkbenchError
    from workbench.workspace import Workspace

__version__ = "0.1.0"
__all__ = ["WorkbenchError", "Workspace"]


def __getattr__(name: str) -> Any:
    # Every process imports this package first, and the worker can't be started until it has.
    if name == "WorkbenchError":
        from workbench.errors import WorkbenchError

        return WorkbenchError
    if name == "Workspace":
        from workbench.workspace import Workspace

        return Workspace
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")
