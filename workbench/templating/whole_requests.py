"""What a syntax may offer beyond `Syntax`, if its files bring their own values or hold several messages."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    from workbench.templating.rendering import Renderer


class Said(NamedTuple):
    role: str
    text: str  # with its sources


@runtime_checkable
class BringsValues(Protocol):
    def own_values(self, entry: str, files: "Renderer") -> Mapping[str, Any]:
        """What the entry's slots hold unless the user says otherwise. Raises `WorkbenchError`."""


@runtime_checkable
class HoldsMessages(Protocol):
    def messages(self, entry: str, files: "Renderer", text: str, values: Mapping[str, Any]) -> list[Said]:
        """The rendered `text`, cut into messages. Raises `WorkbenchError`."""
