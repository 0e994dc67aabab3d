"""A file as the parts that matter to a diff: prose, tags, comments, and the keys and values of data."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import yaml

from workbench.errors import WorkbenchError
from workbench.files.headers import read_header
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.model.project import KeyPath, Project
from workbench.project.template_source import source_of
from workbench.templating.source import Source

YAML_ENDINGS = (".json", ".yaml", ".yml")  # JSON is read as YAML

_MOST_PARSED = 300_000  # characters. Larger data is one value, as finding its keys would take seconds

PartKind = Literal["prose", "comment", "tag", "key", "value"]


class Part(NamedTuple):
    kind: PartKind
    start: int
    end: int
    site: int = 0  # of a tag
    key: KeyPath = ()  # where a key or value stands in its data


class FileParts(NamedTuple):
    """What lies between the `parts` is punctuation of data, or whitespace that a tag eats."""

    text: str
    parts: tuple[Part, ...]
    source: Source | None = None  # of a template that parses
    error: Finding | None = None  # of one that doesn't


def parts_of_file(tree: Tree, project: Project, path: str) -> FileParts:
    """A file that doesn't parse is prose throughout, so that none of its lines is passed over."""
    text, known = tree.text(path) or "", project.files.get(path)
    if text and known and known.template:
        try:
            source = source_of(tree, project, path)
        except WorkbenchError as error:
            return FileParts(text, (Part("prose", 0, len(text)),), error=error.finding)
        if source.error:
            return FileParts(text, (Part("prose", 0, len(text)),), error=source.error)
        return FileParts(text, (*_front(text, source.start), *_template(source)), source)
    if path.lower().endswith(YAML_ENDINGS):
        return FileParts(text, _data(text, 0, len(text)))
    if header := read_header(text):
        return FileParts(text, (*_front(text, header.body_start), Part("prose", header.body_start, len(text))))
    return FileParts(text, (Part("prose", 0, len(text)),))


def _front(text: str, end: int) -> tuple[Part, ...]:
    """The parts of what stands above a file's body."""
    header = read_header(text) if end else None
    if header is None:
        return (Part("value", 0, end),) if end else ()
    fences = Part("key", 0, header.start), Part("key", header.end, end)
    return fences[0], *_data(text, header.start, header.end), fences[1]


def _template(source: Source) -> Iterator[Part]:
    sites = {start: site for site, start in enumerate(source.tag_starts, 1)}
    for kind, start, end in source.pieces:
        if kind in ("text", "comment"):
            yield Part("prose" if kind == "text" else "comment", start, end)
        else:
            yield Part("tag", start, end, sites.get(start, 0))


def _data(text: str, start: int, end: int) -> tuple[Part, ...]:
    if end - start > _MOST_PARSED:
        return (Part("value", start, end),)
    try:
        # JSON is YAML, but for its tabs.
        found = list(_scalars(text[start:end].replace("\t", " "), start))
    except yaml.YAMLError:
        return (Part("value", start, end),)
    edges = [start, *(edge for part in found for edge in (part.start, part.end)), end]
    comments = (
        Part("comment", *match.span())
        for low, high in zip(edges[::2], edges[1::2], strict=True)
        for match in re.compile(r"[ \t]*#.*").finditer(text, low, high)
    )
    return tuple(sorted([*found, *comments], key=lambda part: part.start))


def _scalars(text: str, shift: int) -> Iterator[Part]:
    """From events rather than nodes, so that an alias is never expanded."""
    # For each open collection: the present key or index, and whether a mapping's key comes next.
    path: list[str | int] = []
    wants_key: list[bool | None] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            del path[-1], wants_key[-1]
        if not isinstance(event, yaml.NodeEvent):
            continue
        is_key = bool(wants_key and wants_key[-1])
        if is_key:
            path[-1] = getattr(event, "value", "")
        if wants_key and wants_key[-1] is None:
            path[-1] = int(path[-1]) + 1
        elif wants_key:
            wants_key[-1] = not is_key
        if isinstance(event, yaml.CollectionStartEvent):
            path.append(-1)
            wants_key.append(isinstance(event, yaml.MappingStartEvent) or None)
        elif event.start_mark and event.end_mark and event.start_mark.index < event.end_mark.index:
            span = shift + event.start_mark.index, shift + event.end_mark.index
            yield Part("key" if is_key else "value", *span, key=tuple(path))
