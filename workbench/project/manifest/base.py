"""The base of every part of the manifest."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Strict(BaseModel):
    """Refuses unknown keys, so that a typing mistake is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)


def one_or_many(value: Any) -> Any:
    """A list of one may be written without its brackets."""
    return value if isinstance(value, list | tuple) else [value]
