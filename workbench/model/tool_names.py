"""A name under `tools` in a header: `Defer(X)` loads X on demand, and `NoDefer(X)` overrides that."""

import re

_WRAPPED = re.compile(r"(No)?Defer\((.*)\)")


def read_tool_name(item: str) -> tuple[str, bool | None]:
    """The name, and whether it is deferred. That is None where the item doesn't say."""
    wrapped = _WRAPPED.fullmatch(item)
    return (wrapped[2].strip(), not wrapped[1]) if wrapped else (item, None)


def spell_tool_name(name: str, deferred: bool) -> str:
    return f"Defer({name})" if deferred else name
