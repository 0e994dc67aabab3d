"""Giving one string the spelling that it has in another version of its file."""

import re

from workbench.containers.container import Contents, Edit
from workbench.containers.encoding import encode_edit
from workbench.containers.expressions import Definition, Literal
from workbench.containers.registry import container_of, contents_of
from workbench.containers.strings import ContainedString, read_string
from workbench.errors import FileError, WorkbenchError
from workbench.files.entry_names import split_entry
from workbench.files.text_changes import change_between
from workbench.files.tree import OverlayTree, Tree
from workbench.i18n import tr


def transplant(source: Tree, tree: Tree, entry: str) -> str | None:
    """The text of the entry's file in `tree`, with that string as `source` has it. None if nothing is to be done.

    Raises `WorkbenchError` where that would take a change to the code round the string.
    """
    path, key = split_entry(entry)
    old_text, text = source.text(path), tree.text(path)
    if old_text is None or text is None or old_text == text or key not in contents_of(path, old_text).definitions:
        return None
    before, now = contents_of(path, old_text), contents_of(path, text)
    old, new = before.definitions[key], now.definitions.get(key)
    if new is None and not now.fault:
        raise _refusal(path, tr("The file no longer has this string."))
    wanted, present = read_string(source, entry), read_string(tree, entry)
    assert new is not None
    spellings = [old_text[start:end] for start, end in old.ranges]
    if spellings == [text[start:end] for start, end in new.ranges] or _own_text(wanted) == _own_text(present):
        return None
    if len(old.ranges) == len(new.ranges) and _namesakes(before, key) == _namesakes(now, key):
        candidates = [_replaced(text, new, spellings)]
        if isinstance(new.expression, Literal) and not container_of(path).is_code:
            # The value may have moved to another depth, where its old indentation is wrong.
            edit = encode_edit(path, text, new.expression.start, new.expression.end, wanted.text)
            candidates += [edit.applied_to(text)] if edit else []
        for candidate in candidates:
            if _fits(OverlayTree(tree, {path: candidate}), wanted, now):
                return candidate
    raise _refusal(path, tr("The code round this string has changed too much."))


def changes_one_string(path: str, old: str, new: str) -> bool:
    """Whether two texts of a container differ within one string at most. Files that don't parse may differ anywhere."""
    before, after = contents_of(path, old), contents_of(path, new)
    if before.fault and after.fault:
        return True
    start, old_end, _ = change_between(old, new)
    for key, one in before.definitions.items():
        other = after.definitions.get(key)
        if other and other.broken_at is None and one.start <= old_end and start <= one.end:
            rests = [_replaced(text, each, [""] * len(each.ranges)) for text, each in ((old, one), (new, other))]
            if rests[0].split() == rests[1].split():
                return True
    return False


def _refusal(path: str, cause: str) -> FileError:
    return FileError(cause, tr("Copy the old text from the comparison."), file=path)


def _replaced(text: str, definition: Definition, spellings: list[str]) -> str:
    for (start, end), spelling in reversed(list(zip(definition.ranges, spellings, strict=True))):
        # A block scalar takes in the line ends after it, which the next key needs in any case.
        gap = text[start:end][len(text[start:end].rstrip("\n")) :]
        if spelling.endswith("\n") and not gap:
            spelling = spelling.removesuffix("\n")
        text = Edit(start, end, spelling if spelling.endswith("\n") else spelling + gap).applied_to(text)
    return text


def _namesakes(contents: Contents, key: str) -> int:
    """A number in a key only finds the same string while there are as many like it."""
    pattern = re.compile(re.sub(r"\\\.\d+(?=\\\.|$)", r"\\.\\d+", re.escape(key.partition("~")[0])) + r"(~\d+)?")
    return sum(bool(pattern.fullmatch(other)) for other in contents.definitions)


def _own_text(string: ContainedString) -> tuple[object, ...]:
    """What the string says, with the names of its holes and constants. An `if` round it is code."""
    items: list[str] = []
    for segment in string.untrimmed:
        if segment.via:
            name = f"\0{segment.via[0].key}\0"
            items += [] if items[-1:] == [name] else [name]
        else:
            is_inside = any(start <= segment.start < end for start, end in string.definition.ranges)
            items.append(segment.text + (segment.expression + segment.conversion if is_inside else ""))
    return "".join(items), string.trims


def _fits(tree: Tree, wanted: ContainedString, before: Contents) -> bool:
    """The string reads as it did, and the file has neither a new fault nor lost any other string."""
    after = contents_of(wanted.file, tree.text(wanted.file) or "")
    others = (key for key in before.definitions if not key.startswith(f"{wanted.key}.part"))
    if (after.fault and not before.fault) or any(key not in after.definitions for key in others):
        return False
    try:
        return _own_text(read_string(tree, wanted.entry)) == _own_text(wanted)
    except WorkbenchError:
        return False
