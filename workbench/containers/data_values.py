"""What YAML, TOML and JSON share: values under a path of keys, and no imports."""

from collections.abc import Iterable, Sequence

from workbench.containers.container import Contents
from workbench.containers.expressions import Definition, Expression

KeyPath = Sequence[str | int]


class DataContainer:
    is_code = False

    def files_of(self, module: str, importer: str) -> Iterable[str]:
        return ()


def add_value(contents: Contents, keys: KeyPath, expression: Expression, start: int, end: int) -> Definition:
    """Of two values under one key, the last counts."""
    name = next((key for key in reversed(keys) if isinstance(key, str)), "")
    definition = Definition(".".join(map(str, keys)) or "value", expression, start, end, "value", name)
    return contents.add(definition, supersedes=True)


def with_roles(contents: Contents, text: str) -> Contents:
    """Give the `content` of each `{role, content}` record its role."""
    for key, definition in contents.definitions.items():
        if definition.name == "content" and (role := contents.definitions.get(key.removesuffix("content") + "role")):
            definition.role = text[role.start : role.end].strip("\"'")
    return contents
