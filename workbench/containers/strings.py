"""The strings of a container, decoded."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from workbench.containers.evaluation import Evaluation, trimmed, unreadable
from workbench.containers.expressions import Definition, Reference, Trim, Trimmed
from workbench.containers.registry import contents_of
from workbench.containers.segments import Segment, text_of
from workbench.errors import UsageError, WorkbenchError, suggestion
from workbench.files.entry_names import file_of, is_container, split_entry
from workbench.files.tree import Tree
from workbench.i18n import tr

_SUBSCRIPT = re.compile(r"""\[\s*['"]?(.*?)['"]?\s*\]""")


@dataclass(frozen=True, eq=False)
class ContainedString:
    """`untrimmed` is the string before the `trims` that end its expression."""

    file: str
    definition: Definition
    untrimmed: tuple[Segment, ...]
    trims: tuple[Trim, ...]
    texts: Mapping[str, str | None]  # of every path that was read or looked for
    handed_on: tuple[str, ...]  # as entries: the imports through which it reaches its constants
    is_approximate: bool  # JavaScript's `dedent` has more than plain text to work on

    @property
    def key(self) -> str:
        return self.definition.key

    @property
    def entry(self) -> str:
        return f"{self.file}#{self.key}"

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        """They tile `text`."""
        segments = list(self.untrimmed)
        for trim in self.trims:
            segments = trimmed(segments, trim)
        return tuple(segments)

    @cached_property
    def text(self) -> str:
        """With a `HOLE` for each hole, and round both arms of each conditional."""
        return text_of(self.segments)

    @property
    def files(self) -> tuple[str, ...]:
        """Its own, then those of the constants that it embeds."""
        return tuple(dict.fromkeys([self.file, *map(file_of, self.embedded)]))

    @property
    def embedded(self) -> tuple[str, ...]:
        """The constants in it, as entries, by each name that they have on the way."""
        constants = (f"{each.file}#{each.key}" for segment in self.untrimmed for each in segment.via)
        return tuple(dict.fromkeys([*constants, *self.handed_on]))

    @property
    def has_holes(self) -> bool:
        return not all(segment.is_literal for segment in self.untrimmed)


def strings_in(path: str, text: str, shortest: int = 0) -> list[ContainedString]:
    """In the order of the file. No other file is read, so an imported constant is a hole. Never raises.

    Left out are mere other names for a string, and those with fewer than `shortest` literal characters.
    """
    found = []
    for definition in contents_of(path, text).definitions.values() if is_container(path) else ():
        if not isinstance(definition.expression, Reference):
            with suppress(WorkbenchError):
                string = _evaluate(path, text, definition, lambda _: None)
                literal = [len(segment.text) for segment in string.untrimmed if segment.is_literal]
                if sum(literal) >= shortest and (literal or not string.untrimmed):
                    found.append(string)
    return sorted(found, key=lambda string: string.definition.start)


def read_string(tree: Tree, entry: str) -> ContainedString:
    """With the constants that it imports. Raises `WorkbenchError`."""
    path, key = split_entry(entry)
    text = tree.read(path).text
    contents = contents_of(path, text)
    definition = contents.definitions.get(key) or contents.definitions.get(_SUBSCRIPT.sub(r".\1", key).lstrip("."))
    if definition is None and contents.fault:
        raise unreadable(path, text, *contents.fault)
    if definition is None:
        cause = tr("This file has no string named {key}.", key=key)
        keys = [string.key for string in strings_in(path, text)]
        raise UsageError(cause, suggestion(key, keys) if keys else tr("It holds no strings at all."), file=path)
    return _evaluate(path, text, definition, partial(text_if_public, tree))


def has_entry(tree: Tree, entry: str) -> bool:
    """A half-typed file may still have the string."""
    path, key = split_entry(entry)
    if not (key and tree.exists(path)):
        return tree.exists(path)
    try:
        read_string(tree, entry)
    except WorkbenchError as error:
        return error.rule != "usage"
    return True


def embedded_in(tree: Tree, entry: str) -> tuple[str, ...]:
    try:
        return read_string(tree, entry).embedded
    except WorkbenchError:
        return ()


def fault_in(tree: Tree, path: str) -> WorkbenchError | None:
    """Why some of a container's strings can't be read."""
    try:
        text = tree.read(path).text
    except WorkbenchError as error:
        return error
    fault = contents_of(path, text).fault
    return unreadable(path, text, *fault) if fault else None


def text_if_public(tree: Tree, path: str) -> str | None:
    return tree.text(path) if tree.exists(path) and not tree.is_private(path) else None


def _evaluate(path: str, text: str, definition: Definition, read: Callable[[str], str | None]) -> ContainedString:
    evaluation = Evaluation(path, text, read)
    evaluation.check(path, definition)
    expression = definition.expression
    trims: list[Trim] = []
    while isinstance(expression, Trimmed) and expression.trim.name not in ("unindent", "cleandoc"):
        trims.insert(0, expression.trim)
        expression = expression.operand
    segments = tuple(evaluation.of(path, expression))
    texts, handed_on = evaluation.texts, tuple(evaluation.handed_on)
    return ContainedString(path, definition, segments, tuple(trims), texts, handed_on, evaluation.is_approximate)
