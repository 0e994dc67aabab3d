"""Spelling typed text for the string that it is typed into."""

from workbench.containers.container import Edit
from workbench.containers.expressions import Definition, Literal, literals, trims_around
from workbench.containers.registry import container_of, contents_of
from workbench.containers.segments import HOLE, offset_of, position_of, text_of
from workbench.containers.trims import DEDENTS, margin_of
from workbench.files.entry_names import is_container
from workbench.files.text_changes import change_between


def encode_edit(path: str, text: str, start: int, end: int, typed: str) -> Edit | None:
    """The edit of a container's `text` after which its string reads `typed` where `start:end` of the file stood.

    It may reach further, as when a plain YAML value needs quotes. It is checked by parsing the result. None if
    `start:end` doesn't lie within one literal, or if that literal has no spelling for the text.
    """
    found = literal_at(path, text, start, end)
    if found is None:
        return None
    definition, literal = found
    container, own = container_of(path), literals(definition.expression)
    try:
        segments = container.decode(path, text, literal)
        values = [text_of(container.decode(path, text, each)) for each in own]
    except ValueError:
        return None
    edit, index = Edit(start, end, typed), own.index(literal)
    for trim in trims_around(definition.expression, literal):
        if trim.name in DEDENTS:
            edit = edit.indented(text, margin_of(trim, HOLE.join(values)))
            break
    old = values[index]
    values[index] = old[: position_of(segments, edit.start)] + edit.text + old[position_of(segments, edit.end) :]
    for spelled in dict.fromkeys(container.spellings(text, literal, edit, values[index])):
        if _literal_text(path, spelled.applied_to(text), definition.key) == "".join(values):
            return spelled
    return None


def encode_value(path: str, text: str, key: str, value: str) -> Edit | None:
    """The least edit after which a string that is one literal reads `value`."""
    definition = contents_of(path, text).definitions.get(key)
    if definition is None or not isinstance(literal := definition.expression, Literal):
        return None
    segments = container_of(path).decode(path, text, literal)
    start, old_end, new_end = change_between(text_of(segments), value)
    # An escape of several characters is replaced whole.
    low, high = offset_of(segments, start, literal.start), offset_of(segments, old_end, literal.start, past=True)
    first, last = position_of(segments, low), position_of(segments, high)
    return encode_edit(path, text, low, max(low, high), value[first : new_end + last - old_end])


def literal_at(path: str, text: str, start: int, end: int) -> tuple[Definition, Literal] | None:
    """The literal that holds `start:end` of a file, with the string that it is part of."""
    for definition in contents_of(path, text).definitions.values() if is_container(path) else ():
        if definition.start <= start and end <= definition.end:
            for literal in literals(definition.expression):
                if literal.start <= start <= end <= literal.end:
                    return definition, literal
    return None


def _literal_text(path: str, text: str, key: str) -> str | None:
    definition = contents_of(path, text).definitions.get(key)
    if definition is None or definition.broken_at is not None:
        return None
    try:
        return "".join(text_of(container_of(path).decode(path, text, each)) for each in literals(definition.expression))
    except ValueError:
        return None
