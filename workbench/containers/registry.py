"""The container for each file ending. A parser is imported when its first file is met."""

from collections import deque
from functools import cache, lru_cache

from workbench.containers.container import Container, Contents, Fault
from workbench.containers.retyping import retyped
from workbench.files.entry_names import ending_of

_recent_code: deque[tuple[str, str, Contents]] = deque(maxlen=2)


def container_of(path: str) -> Container:
    """For a path that `is_container`."""
    return _container(ending_of(path))


def contents_of(path: str, text: str) -> Contents:
    return _contents(ending_of(path), text)


@lru_cache(maxsize=64)
def _contents(ending: str, text: str) -> Contents:
    container = _container(ending)
    earlier = [(old, contents) for kind, old, contents in tuple(_recent_code) if kind == ending]
    try:
        found = next(filter(None, (retyped(contents, old, text) for old, contents in earlier)), None)
        found = found or container.read(text)
    except RecursionError:
        return Contents(fault=Fault(0, "nested too deeply"))
    if container.is_code:
        _recent_code.appendleft((ending, text, found))
    return found


@cache
def _container(ending: str) -> Container:
    if ending == "py":
        from workbench.containers.python_code import Python

        return Python()
    if ending in ("yaml", "yml"):
        from workbench.containers.yaml_data import Yaml

        return Yaml()
    if ending == "toml":
        from workbench.containers.toml_data import Toml

        return Toml()
    if ending == "json":
        from workbench.containers.json_data import Json

        return Json()
    from workbench.containers.typescript_code import TypeScript

    return TypeScript(with_jsx=ending not in ("ts", "mts", "cts"))
