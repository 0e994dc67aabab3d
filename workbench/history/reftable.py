"""Reading the refs of a repository that keeps them in reftables. Dulwich's reader misses some without a word."""

from collections.abc import Iterator
from pathlib import Path

_DELETED, _ID, _PEELED_ID = range(3)


def read_refs(folder: Path) -> dict[bytes, bytes]:
    """Each name, with an id in hex or `ref: ` and another name. Raises `OSError`, `ValueError` or `IndexError`."""
    refs: dict[bytes, bytes] = {}
    for name in (folder / "tables.list").read_text("ascii").split():
        refs.update(_records((folder / Path(name).name).read_bytes()))
    return {name: value for name, value in refs.items() if value}


def _records(table: bytes) -> Iterator[tuple[bytes, bytes]]:
    """A deleted ref has an empty value."""
    if table[:5] not in (b"REFT\1", b"REFT\2"):
        raise ValueError("unknown reftable version")
    id_size = 32 if table[4] == 2 and table[24:28] == b"s256" else 20
    block, at = 0, 24 if table[4] == 1 else 28  # the first block's length counts the file's header

    def take(size: int) -> bytes:
        nonlocal at
        at += size
        return table[at - size : at]

    def number() -> int:
        value = (byte := take(1)[0]) & 0x7F
        while byte & 0x80:
            value = (value + 1) << 7 | (byte := take(1)[0]) & 0x7F
        return value

    while take(1) == b"r":
        end = block + int.from_bytes(take(3))
        if end <= at:
            raise ValueError("damaged reftable")
        restarts, name = int.from_bytes(table[end - 2 : end]), b""
        while at < end - 2 - 3 * restarts:
            shared = number()
            size, kind = divmod(number(), 8)
            name = name[:shared] + take(size)
            number()  # when it was written; a later table wins in any case
            if kind == _DELETED:
                yield name, b""
            elif kind in (_ID, _PEELED_ID):
                yield name, take(id_size * kind)[:id_size].hex().encode()
            else:
                yield name, b"ref: " + take(number())
        at = end
        while table[at] == 0:
            at += 1
        block = at
