"""Cutting a long text or list short for display."""

from collections.abc import Sequence


def shortened(text: str, most: int) -> str:
    """The first `most` characters, and an ellipsis if there are more."""
    return text if len(text) <= most else text[:most] + "…"


def first_items(items: Sequence[str], most: int) -> list[str]:
    """The first `most` items, and an ellipsis as a last item if there are more."""
    return list(items) if len(items) <= most else [*items[:most], "…"]
