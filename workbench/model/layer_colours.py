"""Which of the theme's layer colours each file gets."""

import zlib

from workbench.model.project import Project

COLOURS = 8
NEUTRAL = -1


def colour_indexes(project: Project) -> dict[str, int]:
    """Files in include order take the colours in turn. Namesakes share one, so a mode switch keeps it."""
    indexes = dict.fromkeys(project.entries[:1], NEUTRAL) | dict.fromkeys(project.entry_of.values(), NEUTRAL)
    for entry in project.entry_of.values():
        # A plugin's agent file only wraps its main template.
        if len(wrapped := project.includes.get(entry, ())) == 1:
            indexes[wrapped[0]] = NEUTRAL
    by_name: dict[str, int] = {}
    included = [path for parent in (*project.entries, *project.includes) for path in project.includes.get(parent, ())]
    # Namesakes that include each other are in one prompt, and have to be told apart.
    nested = {_name(path) for path, inner in project.includes.items() if _name(path) in map(_name, inner)}
    for path in (*included, *project.files):
        if path not in indexes:
            indexes[path] = by_name.setdefault(path if _name(path) in nested else _name(path), len(by_name) % COLOURS)
    return indexes


def colour_index(indexes: dict[str, int], name: str) -> int:
    """The colour of a file, or of any other name, such as a layer's id."""
    return indexes[name] if name in indexes else zlib.crc32(name.encode("utf-8", "replace")) % COLOURS


def _name(path: str) -> str:
    return path.rpartition("/")[2]
