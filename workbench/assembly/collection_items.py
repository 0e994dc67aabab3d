"""Reading the items of a collection: from Markdown files, from records, or on a walk down the folders."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from workbench.assembly.file_text import Locator, body_of
from workbench.errors import FileError
from workbench.files.decoding import TextFile
from workbench.files.globs import clean_path, expand, is_outside, is_pattern
from workbench.files.headers import read_header
from workbench.files.yaml.loading import load_data
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.templating.rendering import Renderer
from workbench.templating.traced_text import from_origin

if TYPE_CHECKING:
    from workbench.project.manifest.value_keys import CollectionSpec


@dataclass
class Item:
    """`fields` is what templates see. The rest is filled in as the collection's steps run."""

    name: str
    file: str
    fields: dict[str, Any]
    reason: str = ""
    terms: tuple[tuple[str, float], ...] | None = None

    @property
    def score(self) -> float:
        return sum(points for _, points in self.terms or ())


def read_items(spec: "CollectionSpec", renderer: Renderer, working_folder: str) -> Iterator[Item]:
    if spec.walk:
        parts = [part for part in clean_path(working_folder or ".").split("/") if part not in ("", ".")]
        for depth in range(len(parts) + 1):
            paths = ("/".join([*parts[:depth], name]) for name in spec.walk.names)
            if path := next(filter(renderer.exists, paths), None):
                yield file_item(path, renderer)
    elif spec.files is not None:
        for path in _paths(spec.files, renderer):
            yield file_item(path, renderer)
    elif isinstance(spec.records, Mapping):
        for source, path in spec.records.items():
            yield from _records(clean_path(path), source, renderer)
    else:
        for path in _paths(spec.records or (), renderer):
            yield from _records(path, posixpath.splitext(posixpath.basename(path))[0], renderer)


def _paths(patterns: Iterable[str], renderer: Renderer) -> Iterable[str]:
    """A file that is named in full counts even if it is ignored, or lies in a folder that the user allows."""
    found: list[str] = []
    for pattern in map(clean_path, patterns):
        if not is_pattern(pattern):
            found += filter(renderer.exists, [pattern])
        elif is_outside(pattern):
            cause = tr("The pattern {pattern} leads out of the workspace.", pattern=pattern)
            raise FileError(
                cause, tr("Name each file in full, or link to their folder."), file=MANIFEST, rule="manifest"
            )
        else:
            found += expand([pattern], renderer.tree.paths())
    return dict.fromkeys(found)


def file_item(path: str, renderer: Renderer) -> Item:
    folder, name = posixpath.split(path)
    name = posixpath.basename(folder) if name == "SKILL.md" and folder else posixpath.splitext(name)[0]
    try:
        file = renderer.read(path)
    except FileError as error:
        if error.rule != "not-text":
            raise
        return Item(name, path, {}, error.cause)
    fields = _fields_of(path, file, name)
    return Item(str(fields["name"]), path, dict(fields))


@lru_cache(maxsize=1024)
def _fields_of(path: str, file: TextFile, name: str) -> Mapping[str, Any]:
    """A key changes one file at most, so the others needn't be traced again."""
    header = read_header(file.text)
    fields = Locator(file.text, path, header.start, header.end).trace(header.fields) if header else {}
    fields = {"name": from_origin(name, "inline", path), **fields, "body": body_of(file, path).strip()}
    fields["path"] = from_origin(path, "inline", path)
    return fields


def _records(path: str, source: str, renderer: Renderer) -> Iterator[Item]:
    if not renderer.exists(path):
        return
    text = renderer.read(path).text
    data = Locator(text, path).trace(load_data(text, path) if text.strip() else [])
    if isinstance(data, dict):
        lists = [value for value in data.values() if isinstance(value, list)]
        by_id = [{"id": key, **value} for key, value in data.items() if isinstance(value, dict)]
        data = [record for records in lists for record in records] if lists else by_id
    if not isinstance(data, list) or not all(isinstance(record, dict) for record in data):
        raise FileError(tr("This file holds no list of records."), tr("Write a list of mappings."), file=path)
    for number, record in enumerate(data, 1):
        name = next((record[key] for key in ("name", "id", "title") if record.get(key)), number)
        yield Item(f"{source}:{name}", path, {"source": source, **record})
