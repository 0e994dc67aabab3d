"""The container for each file ending. A parser is imported when its first file is met."""

from functools import cache, lru_cache

from workbench.containers.container import Container, Contents, Fault
from workbench.files.entry_names import CONTAINER_ENDINGS


def is_container(path: str) -> bool:
    return "." in path and _ending(path) in CONTAINER_ENDINGS


def container_of(path: str) -> Container:
    """For a path that `is_container`."""
    return _container(_ending(path))


def contents_of(path: str, text: str) -> Contents:
    return _contents(_ending(path), text)


def _ending(path: str) -> str:
    return path.rpartition(".")[2].lower()


@lru_cache(maxsize=64)
def _contents(ending: str, text: str) -> Contents:
    try:
        return _container(ending).read(text)
    except RecursionError:
        return Contents(fault=Fault(0, "nested too deeply"))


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
