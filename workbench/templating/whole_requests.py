"""What a syntax may offer beyond `Syntax`, if its files bring their own values or hold several messages."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, runtime_checkable

from workbench.files.decoding import TextFile
from workbench.files.tree import Tree


class Files(Protocol):
    """The workspace's files, through a reader that records what a render depends on."""

    tree: Tree

    def read(self, path: str) -> TextFile: ...

    def exists(self, path: str) -> bool: ...


class Said(NamedTuple):
    role: str
    text: str  # with its sources


@runtime_checkable
class BringsValues(Protocol):
    def own_values(self, entry: str, files: Files) -> Mapping[str, Any]:
        """What the entry's slots hold unless the user says otherwise. Raises `WorkbenchError`."""


@runtime_checkable
class HoldsMessages(Protocol):
    def messages(self, entry: str, files: Files, text: str, values: Mapping[str, Any]) -> list[Said]:
        """The rendered `text`, cut into messages. Raises `WorkbenchError`."""
