"""A persona's fields by name, whether they stand in its header or in `- **Name:** …` bullets."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.errors import UsageError, WorkbenchError
from workbench.files.headers import TEXT_KEYS, data_format, fields_in
from workbench.files.yaml.loading import load_yaml
from workbench.i18n import tr
from workbench.personas.fields import Field, blank_value, form_fields
from workbench.personas.header_edit import set_field
from workbench.personas.persona import Persona
from workbench.personas.persona_parser import parse
from workbench.personas.row_edits import add_beside, set_label, set_row

_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def bullet_fields(persona: Persona) -> dict[str, tuple[int, int]]:
    """Name → card and row. Of two with the same name, the first counts."""
    places: dict[str, tuple[int, int]] = {}
    for card_index, card in enumerate(persona.cards):
        for index, row in enumerate(card.rows):
            if row.name:
                places.setdefault(row.name, (card_index, index))
    return places


def parts_of(text: str, file: str = "") -> tuple[dict[str, Any], Persona]:
    """The header's fields, and the cards. A JSON, YAML or TOML file is all fields."""
    header = fields_in(text, file)
    return dict(header.fields) if header else {}, Persona() if data_format(file) else parse(text)


def all_fields(text: str, file: str = "") -> dict[str, Any]:
    """The header's fields, then the bullets'."""
    fields, persona = parts_of(text, file)
    for name, (card, index) in bullet_fields(persona).items():
        fields.setdefault(name, persona.cards[card].rows[index].value)
    return fields


def set_named(text: str, name: str, typed: str, file: str = "") -> str:
    """Set a field from text, keeping its type and spelling. `a.b` names a nested one; a missing one is added."""
    header, persona = parts_of(text, file)
    fields = {".".join(map(str, field.path)): field for field in form_fields(header)}
    bullets = bullet_fields(persona)
    known = next((key for key in (*fields, *bullets) if key == name), None)
    known = known or next((key for key in (*fields, *bullets) if key.casefold() == name.casefold()), None)
    if known in fields:
        return set_field(text, fields[known].path, _typed(fields[known], typed, file), file)
    if known:
        return set_row(persona, *bullets[known], typed).text
    if inner := [key for key in fields if key.startswith(name + ".")]:
        cause = tr("{name} holds several values.", name=name)
        raise UsageError(cause, tr("Set one of them: {names}.", names=", ".join(inner[:8])), file=file)
    if not persona.head and _is_identity(persona):
        card, index = list(bullets.values())[-1]
        persona, index = add_beside(persona, card, index, typed)
        return set_label(persona, card, index, name).text
    new = replace(form_fields({name: blank_value(name)})[0], path=tuple(name.split(".")))
    return set_field(text, new.path, _typed(new, typed, file), file)


def _is_identity(persona: Persona) -> bool:
    return any(name.casefold() in ("name", "名字", "名称", "姓名") for name in bullet_fields(persona))


def _typed(field: Field, typed: str, file: str) -> Any:
    if field.kind == "switch":
        if typed.lower() not in _SWITCH:
            cause = tr("{name} is a switch, and {value} is neither on nor off.", name=field.path[-1], value=repr(typed))
            raise UsageError(cause, tr("Use true or false."), file=file)
        return _SWITCH[typed.lower()]
    if isinstance(field.value, list) and field.kind != "text":
        return field.with_items(_items(typed))
    if field.value in (None, "") and field.path[-1] not in TEXT_KEYS and field.path[-1] != "version":
        # Nothing says what type the field has, so it gets the one that it would have if it were typed into the file.
        if typed in ("true", "false"):
            return _SWITCH[typed]
        return replace(field, value=0).with_text(typed)
    return field.with_text(typed)


def _items(typed: str) -> list[str]:
    """`a, b` or `[a, b]`, with quotes round an item that holds a comma."""
    bracketed = re.fullmatch(r"\s*\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\s*", typed)
    inside = bracketed[1] if bracketed else typed
    quoted = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')"""
    items = []
    for item in re.finditer(rf"\s*({quoted})\s*(?:[,，]|$)|(?:\([^()]*\)|\{{[^{{}}]*\}}|\[[^\[\]]*\]|[^,，])+", inside):
        items.append(_unquoted(item[1]) if item[1] else item[0].strip())
    return [item for item in items if item]


def _unquoted(item: str) -> str:
    with suppress(WorkbenchError):
        return str(load_yaml(item))
    return item[1:-1]
