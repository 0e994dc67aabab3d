"""A name under `tools` in a header: `Defer(X)` loads X on demand, and `NoDefer(X)` overrides that."""

import re

_WRAPPED = re.compile(r"(No)?Defer\((.*)\)")


def read_tool_name(item: str) -> tuple[str, bool | None]:
    """The name, and whether it is deferred. That is None where the item doesn't say."""
    wrapped = _WRAPPED.fullmatch(item)
    return (wrapped[2].strip(), not wrapped[1]) if wrapped else (item, None)


def read_declared_tool(item: str) -> tuple[str, bool | None]:
    """The same for the tool that a model is offered: in `Bash(git log:*)`, the brackets hold a permission rule."""
    name, deferred = read_tool_name(item)
    return (name.partition("(")[0].strip() or name) if name.endswith(")") else name, deferred


def spell_tool_name(name: str, deferred: bool) -> str:
    return f"Defer({name})" if deferred else name
