"""A persona's fields and sections as plain values, and edits of its file, for scripts and the command line."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.errors import FileError
from workbench.files.decoding import TextFile
from workbench.files.disk import DiskTree
from workbench.files.lines import line_at
from workbench.files.write_plan import write_named_file
from workbench.personas.field_values import all_fields, parts_of, set_named


@dataclass(frozen=True)
class Section:
    """Text before the first heading has no title, and level 0. `items` are its list items, nested ones too."""

    title: str
    level: int
    line: int
    text: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Outline:
    fields: Mapping[str, Any]
    sections: tuple[Section, ...]


def outline(text: str, file: str = "") -> Outline:
    _, persona = parts_of(text, file)
    sections = [
        Section(
            card.title,
            card.level,
            line_at(text, persona.span(index)[0]),
            card.text[len(card.heading) :].rstrip(),
            tuple(row.label + row.value for row in card.rows if row.kind == "item"),
        )
        for index, card in enumerate(persona.cards)
        if card.text
    ]
    return Outline(all_fields(text, file), tuple(sections))


def read_persona(path: Path) -> TextFile:
    """Raises `WorkbenchError`."""
    real = Path(os.path.realpath(path))
    try:
        return DiskTree(real.parent).read(real.name)
    except FileError as error:
        error.file = str(path)
        raise


def edit_persona(path: Path, values: Mapping[str, str]) -> TextFile:
    """Set fields from text and save the file as it was saved before. If one can't be set, nothing is written."""
    file = read_persona(path)
    text = file.text
    for name, typed in values.items():
        text = set_named(text, name, typed.replace("\r\n", "\n").replace("\r", "\n"), str(path))
    if text != file.text:
        file = file.edited(text)
        write_named_file(path, file.to_bytes(str(path)))
    return file
