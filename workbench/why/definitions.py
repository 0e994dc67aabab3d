"""Stretches of a template that are printed from somewhere else: macros, blocks and `set` blocks."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from workbench.templating.source import Source


class Definition(NamedTuple):
    kind: str  # macro, block or set
    name: str
    site: int
    end: int  # the site of its end tag


def _words(source: Source, site: int) -> list[str]:
    return [value for _, value in source.skeleton.tags[site - 1][1:-1]]


@lru_cache(maxsize=256)
def definitions_in(source: Source) -> tuple[Definition, ...]:
    """Each comes before those that are round it."""
    found, opened = [], list[Definition]()
    for site in () if source.error else source.sites:
        if source.tag(site).kind == "block":
            keyword, *rest = _words(source, site)
            head = rest[: rest.index("|")] if "|" in rest else rest
            if keyword in ("macro", "block") or (keyword == "set" and "=" not in head):
                opened.append(Definition(keyword, rest[0], site, 0))
            elif opened and keyword == f"end{opened[-1].kind}":
                found.append(opened.pop()._replace(end=site))
    return tuple(found)


def definitions_at(source: Source, offset: int) -> list[Definition]:
    """Those round an offset, the innermost first."""
    return [each for each in definitions_in(source) if source.tag(each.site).end <= offset < source.tag(each.end).start]


def mentions(source: Source, name: str) -> Iterator[int]:
    """The sites of the tags that use a name, also as an import has renamed it."""
    names = {name}
    for site in () if source.error else source.sites:
        words = _words(source, site)
        keyword = words[0] if source.tag(site).kind == "block" else ""
        if keyword == "from":
            names.update(words[n + 2] for n, pair in enumerate(pairwise(words)) if pair == (name, "as"))
        elif keyword in ("import", "block", "endblock"):
            continue
        elif names.intersection(words[2:] if keyword in ("macro", "set") else words):
            yield site


def calls_super(source: Source, block: Definition) -> bool:
    return any(block.site < site < block.end for site in mentions(source, "super"))
