"""Prompt Workbench: see, trace and compare system prompts that are assembled from many files."""

from typing import TYPE_CHECKING, Any

from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.workspace import Workspace

__version__ = "0.1.0"
__all__ = ["WorkbenchError", "Workspace"]


def __getattr__(name: str) -> Any:
    # The worker and the window import this package too, and start sooner without the facade.
    if name == "Workspace":
        from workbench.workspace import Workspace

        return Workspace
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")
