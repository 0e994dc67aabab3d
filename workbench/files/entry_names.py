"""How an entry is named: a file's path, `path#key` for a string inside a container, or `host:NAME` for a stack."""

import re

CONTAINER_ENDINGS = ("py", "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "yaml", "yml", "toml", "json")
_IN_CONTAINER = re.compile(rf"(.+?\.(?:{'|'.join(CONTAINER_ENDINGS)}))#(.+)", re.IGNORECASE | re.DOTALL)
_STACK = "host:"


def split_entry(entry: str) -> tuple[str, str]:
    """The file and the key, which is empty for a whole file. A `#` elsewhere, as in `C#/rules.md`, is no separator."""
    found = _IN_CONTAINER.fullmatch(entry) if "#" in entry else None
    return (found[1], found[2]) if found else (entry, "")


def file_of(entry: str) -> str:
    return split_entry(entry)[0]


def stack_entry(host: str, agent: str = "") -> str:
    """A sub-agent's is `host:NAME/AGENT`."""
    return f"{_STACK}{host}/{agent}" if agent else _STACK + host


def host_named_by(entry: str) -> str:
    """Empty unless the entry is a host's stack."""
    return entry.removeprefix(_STACK).partition("/")[0] if entry.startswith(_STACK) else ""


def ending_of(path: str) -> str:
    return path.rpartition(".")[2].lower()


def is_container(path: str) -> bool:
    return "." in path and ending_of(path) in CONTAINER_ENDINGS
