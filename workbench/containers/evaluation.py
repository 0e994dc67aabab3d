"""Working out the text of an expression, without running any of it."""

import re
from collections.abc import Callable, Iterator

from workbench import limits
from workbench.containers.expressions import Choice, Computed, Definition, Expression, Joined, Literal, Reference, Trim
from workbench.containers.registry import container_of, contents_of
from workbench.containers.segments import HOLE, Embedding, Segment, keep, text_of
from workbench.containers.trims import kept_ranges
from workbench.errors import FileError, LimitError
from workbench.files.lines import line_at
from workbench.i18n import tr

_MOST_STEPS = 20_000
_TAB = 8  # columns, to which `inspect.cleandoc` expands a tab

Via = tuple[Embedding, ...]


class Evaluation:
    """`texts` has every path that was read or looked for. `read` gives None for a file that isn't to be had."""

    def __init__(self, path: str, text: str, read: Callable[[str], str | None]) -> None:
        self.texts: dict[str, str | None] = {path: text}
        self.handed_on: dict[str, None] = {}  # as entries: the constants that a module only imports for others
        self.is_approximate = False
        self._read = read
        self._open: list[Definition] = []
        self._steps = self._size = 0

    def of(self, path: str, expression: Expression, via: Via = ()) -> list[Segment]:
        """Raises `FileError` or `LimitError`."""
        self._steps += 1
        if self._steps > _MOST_STEPS or self._size > limits.OUTPUT_CHARS or len(via) > limits.INCLUDE_DEPTH:
            cause = tr("This string is built from too many pieces.")
            raise LimitError(cause, tr("Look for a loop or a repetition that runs away."), file=path)
        if isinstance(expression, Literal):
            return self._literal(path, expression, via)
        if isinstance(expression, Computed):
            start, end, code, conversion = expression
            return [Segment("hole", HOLE, path, start, end, via, code, conversion)]
        if isinstance(expression, Reference):
            return self._reference(path, expression, via)
        if isinstance(expression, Joined):
            return [segment for part in expression.parts for segment in self.of(path, part, via)]
        if isinstance(expression, Choice):
            opening, middle, closing = expression.marks
            return [
                Segment("if", HOLE, path, *opening, via, expression.condition),
                *self.of(path, expression.yes, via),
                Segment("else", HOLE, path, *middle, via),
                *self.of(path, expression.no, via),
                Segment("endif", HOLE, path, *closing, via),
            ]
        segments = self.of(path, expression.operand, via)
        if expression.trim.name == "unindent":
            self.is_approximate |= any(segment.kind != "text" or segment.via != via for segment in segments)
        return trimmed(segments, expression.trim)

    def check(self, path: str, definition: Definition) -> None:
        if definition.broken_at is not None:
            raise unreadable(path, self.texts[path] or "", definition.broken_at)

    def _literal(self, path: str, literal: Literal, via: Via) -> list[Segment]:
        text = self.texts[path] or ""
        self._size += literal.end - literal.start
        try:
            segments = container_of(path).decode(path, text, literal)
        except ValueError as error:
            raise unreadable(path, text, literal.start, str(error)) from None
        return [segment._replace(via=via) for segment in segments] if via else segments

    def _reference(self, path: str, reference: Reference, via: Via) -> list[Segment]:
        found = (path, reference.target) if reference.target else self._look_up(path, reference.name, set())
        if found is None or found[1] in self._open:
            return self.of(path, reference.hole, via)
        file, definition = found
        self.check(file, definition)
        self._open.append(definition)
        embedding = Embedding(file, definition.key, path, reference.hole.start, reference.hole.end)
        segments = self.of(file, definition.expression, (*via, embedding))
        self._open.pop()
        # A name for what is computed says more than the computation does.
        is_computed = bool(segments) and all(segment.kind == "hole" for segment in segments)
        return self.of(path, reference.hole, via) if is_computed else segments

    def _look_up(self, path: str, name: str, seen: set[tuple[str, str]]) -> tuple[str, Definition] | None:
        if (path, name) in seen or len(seen) > limits.INCLUDE_DEPTH:
            return None
        is_imported = bool(seen)
        seen.add((path, name))
        contents, words = contents_of(path, self.texts[path] or ""), name.split(".")
        if name in contents.constants or words[0] in contents.constants:
            definition = contents.constants.get(name)
            return (path, definition) if definition else None
        text = self.texts[path] or ""
        if contents.fault and re.search(rf"^(?:export )?(?:const )?{re.escape(words[0])} ?[:=]", text, re.MULTILINE):
            raise unreadable(path, text, *contents.fault)  # the constant is half typed
        places = [(module, name) for module in reversed(contents.star_imports)]
        for count in range(1, len(words) + 1):
            if imported := contents.imports.get(".".join(words[:count])):
                module, inner = imported.module, [*filter(None, [imported.name]), *words[count:]]
                places = [(module, ".".join(inner))]
                if len(inner) > 1:  # the name may be that of a module in a package
                    places.append((f"{module.removesuffix('.')}.{inner[0]}", ".".join(inner[1:])))
        for module, inner_name in places:
            file = next(filter(self._has, container_of(path).files_of(module, path)), None)
            if file and (found := self._look_up(file, inner_name, seen)):
                if is_imported:
                    self.handed_on[f"{path}#{name}"] = None
                return found
        return None

    def _has(self, path: str) -> bool:
        if path not in self.texts:
            self.texts[path] = self._read(path)
        return self.texts[path] is not None


def trimmed(segments: list[Segment], trim: Trim) -> list[Segment]:
    if trim.name == "cleandoc":
        segments = list(_without_tabs(segments))
    if trim.name == "unindent":  # it works on the source, where an escape is no whitespace
        text = "".join(segment.text if segment.kind == "text" else "x" * len(segment.text) for segment in segments)
    else:
        text = text_of(segments)
    return keep(segments, kept_ranges(trim, text))


def _without_tabs(segments: list[Segment]) -> Iterator[Segment]:
    column = 0
    for segment in segments:
        for run in re.finditer(r"\t|[^\t]+", segment.text):
            part = segment.part(*run.span())
            if run[0] == "\t":
                part = part._replace(kind="escape", text=" " * (_TAB - column % _TAB))
            lines = re.split(r"[\r\n]", part.text)
            column = len(lines[-1]) + (0 if lines[1:] else column)
            yield part


def unreadable(path: str, text: str, offset: int, reason: str = "") -> FileError:
    language = container_of(path).language
    cause = tr("This isn't valid {language}.", language=language)
    if reason:
        cause = tr("This isn't valid {language}: {reason}.", language=language, reason=reason.rstrip("."))
    remedy = tr("Correct this line.") if reason else tr("Look for a quote or a bracket that isn't closed.")
    return FileError(cause, remedy, file=path, line=line_at(text, offset), rule="syntax")
