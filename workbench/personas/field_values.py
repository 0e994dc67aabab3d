"""A persona's fields by name, whether they stand in its header or in `- **Name:** …` bullets."""

from dataclasses import replace
from typing import Any

from workbench.errors import UsageError
from workbench.files.headers import as_list, header_fields
from workbench.i18n import tr
from workbench.personas.fields import Field, blank_value, form_fields
from workbench.personas.header_edit import set_field
from workbench.personas.persona import Persona
from workbench.personas.persona_parser import parse
from workbench.personas.row_edits import add_row, set_label, set_row

_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def bullet_fields(persona: Persona) -> dict[str, tuple[int, int]]:
    """Name → card and row. Of two with the same name, the first counts."""
    places: dict[str, tuple[int, int]] = {}
    for card_index, card in enumerate(persona.cards):
        for index, row in enumerate(card.rows):
            if row.name:
                places.setdefault(row.name, (card_index, index))
    return places


def all_fields(text: str) -> dict[str, Any]:
    """The header's fields, then the bullets'."""
    persona, fields = parse(text), dict(header_fields(text))
    for name, (card, index) in bullet_fields(persona).items():
        fields.setdefault(name, persona.cards[card].rows[index].value)
    return fields


def set_named(text: str, name: str, typed: str, file: str = "") -> str:
    """Set a field from text, keeping its type and spelling. `a.b` names a nested one; a missing one is added."""
    persona, header = parse(text), header_fields(text)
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
        index = persona.cards[card].family(index).stop
        return set_label(add_row(persona, card, index, typed), card, index, name).text
    new = replace(form_fields({name: blank_value(name)})[0], path=tuple(name.split(".")))
    value = _SWITCH[typed] if typed in ("true", "false") else _typed(new, typed, file)
    return set_field(text, new.path, value, file)


def _is_identity(persona: Persona) -> bool:
    return any(name.casefold() in ("name", "名字", "名称", "姓名") for name in bullet_fields(persona))


def _typed(field: Field, typed: str, file: str) -> Any:
    if field.kind == "switch":
        if typed.lower() not in _SWITCH:
            cause = tr("{name} is a switch, and {value} is neither on nor off.", name=field.path[-1], value=repr(typed))
            raise UsageError(cause, tr("Use true or false."), file=file)
        return _SWITCH[typed.lower()]
    if isinstance(field.value, list):
        inside = typed[1:-1] if typed.startswith("[") and typed.endswith("]") else typed
        return field.with_items([item.strip("\"'") for item in as_list(inside)])
    return field.with_text(typed)
