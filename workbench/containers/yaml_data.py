"""YAML as a container."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from workbench.containers.container import Contents, Edit, Fault
from workbench.containers.data_values import DataContainer, add_value, with_roles
from workbench.containers.expressions import Computed, Definition, Literal, Reference
from workbench.containers.segments import Segment, text_of, unescape, verbatim
from workbench.files.lines import line_end, line_start
from workbench.files.yaml.loading import Loader
from workbench.files.yaml.spelling import quoted

_STRING_TAG = "tag:yaml.org,2002:str"
_PROPERTIES = re.compile(r"(?:[&!]\S*(?:\s|(?<=\s)#.*)*)*")
_FOLD = r"[ \t]*\n[ \t\n]*"
_ESCAPES = {
    "": re.compile(_FOLD),
    "'": re.compile(f"''|{_FOLD}"),
    '"': re.compile(rf"\\\n[ \t\n]*|\\x\w\w|\\u\w{{4}}|\\U\w{{8}}|\\.|{_FOLD}"),
}
_BLOCKS = ("|", ">")


class Yaml(DataContainer):
    language = "YAML"

    def read(self, text: str) -> Contents:
        # libyaml is many times quicker, and our loader takes a few things that it refuses.
        for loader in (getattr(yaml, "CSafeLoader", yaml.SafeLoader), Loader):
            try:
                return with_roles(_Reader(text, yaml.parse(text, loader)).read(), text)
            except (yaml.YAMLError, ValueError) as error:
                mark = getattr(error, "problem_mark", None)
                fault = Fault(mark.index if mark else 0, getattr(error, "problem", None) or "")
        return Contents(fault=fault)

    def decode(self, path: str, text: str, literal: Literal) -> list[Segment]:
        if literal.style in _BLOCKS:
            segments = _block_segments(path, text, literal)
        else:
            segments = unescape(path, text, literal.start, literal.end, _ESCAPES[literal.style], _meaning)
        if text_of(segments) == literal.value:
            return segments
        # Rare line breaks, such as U+0085, leave the parser's value without a finer map.
        return [Segment("escape", literal.value, path, literal.start, literal.end)] if literal.value else []

    def spellings(self, text: str, literal: Literal, edit: Edit, wanted: str) -> Iterator[Edit]:
        if literal.style in _BLOCKS:
            yield from _block_spellings(text, literal, edit, wanted)
            return
        if literal.style == '"':
            yield edit._replace(text=quoted(edit.text)[1:-1])
        elif not re.search(r"[\n\t]", edit.text):  # PyYAML refuses a tab in a plain value
            yield edit._replace(text=edit.text.replace("'", "''")) if literal.style else edit
        yield Edit(literal.opening, literal.closing, quoted(wanted))


class _Reader:
    def __init__(self, text: str, events: Iterator[Any]) -> None:
        self._text, self._events = text, events
        self._contents = Contents()
        self._anchors: dict[str, Definition | None] = {}
        self._resolver = yaml.resolver.Resolver()

    def read(self) -> Contents:
        documents = 0
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                self._node(event, (documents,) if documents else ())
                documents += 1
        return self._contents

    def _node(self, event: Any, keys: tuple[str | int, ...]) -> None:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            if target := self._anchors.get(event.anchor or ""):
                name = event.anchor or ""
                add_value(self._contents, keys, Reference(name, Computed(start, end, name), target), start, end)
            return
        definition, index = None, 0
        if isinstance(event, yaml.ScalarEvent):
            if self._is_string(event):
                definition = add_value(self._contents, keys, self._literal(event, start, end), start, end)
        else:
            while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
                if isinstance(event, yaml.MappingStartEvent):
                    if isinstance(inner, yaml.CollectionStartEvent):
                        self._node(inner, (*keys, "?"))
                    self._node(next(self._events), (*keys, getattr(inner, "value", "?")))
                else:
                    self._node(inner, (*keys, index))
                index += 1
        if event.anchor:
            self._anchors[event.anchor] = definition

    def _is_string(self, event: Any) -> bool:
        tag = event.tag or self._resolver.resolve(yaml.ScalarNode, event.value, event.implicit)  # type: ignore[no-untyped-call]
        return bool(tag == _STRING_TAG)

    def _literal(self, event: Any, start: int, end: int) -> Literal:
        style = event.style or ""
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(self._text, start, end)):
            start = properties.end()
        if style in _BLOCKS:
            return Literal(min(end, line_end(self._text, start) + 1), end, start, end, style, event.value)
        return Literal(start + len(style), end - len(style), start, end, style, event.value)


def _meaning(escape: str) -> str:
    if "\n" in escape:
        return "\n" * (escape.count("\n") - 1) or ("" if escape[0] == "\\" else " ")
    if escape == "''":
        return "'"
    return yaml.SafeLoader.ESCAPE_REPLACEMENTS.get(escape[1]) or chr(int(escape[2:], 16))


def _indent(text: str, literal: Literal) -> int | None:
    """Of a block's lines, if it has any that aren't empty."""
    written = re.search(r"^( *)[^ \n]", text[literal.start : literal.end], re.MULTILINE)
    meant = re.search(r"^( *)[^ \n]", literal.value or "", re.MULTILINE)
    return len(written[1]) - len(meant[1]) if written and meant else None


def _block_segments(path: str, text: str, literal: Literal) -> list[Segment]:
    """A line break is one escape with the indentation after it."""
    value, indent = literal.value or "", _indent(text, literal) or 0
    segments: list[Segment] = []
    position, gap = 0, literal.start
    lines = re.compile(rf"^ {{{indent}}}([^\n]+)", re.MULTILINE).finditer(text, literal.start, literal.end)
    for start, end in [*(line.span(1) for line in lines), (literal.end, literal.end)]:
        breaks = [index for index in range(gap, start) if text[index] == "\n"]
        count = 0
        while count < len(breaks) and value.startswith("\n", position + count):
            count += 1
        if count:
            # Folding drops one break, and chomping the last ones.
            ends = [*breaks[1:count], start if start < end else breaks[count - 1] + 1]
            for low, high in zip(breaks, ends, strict=False):
                segments.append(Segment("text" if high - low == 1 else "escape", "\n", path, low, high))
        elif breaks and start < end:
            segments.append(Segment("escape", " ", path, gap, start))
            count = 1
        segments += verbatim(path, text, start, end)
        position, gap = position + count + end - start, end
    return segments


def _block_spellings(text: str, literal: Literal, edit: Edit, wanted: str) -> Iterator[Edit]:
    head = text[line_start(text, literal.opening) : literal.opening]
    parent = len(head) - len(head.lstrip(" -"))
    indent = _indent(text, literal) or parent + 2
    margin = " " * indent
    yield edit.indented(text, margin)
    if literal.style == ">":
        yield edit._replace(text=re.sub(r"\n+", r"\g<0>\n", edit.text)).indented(text, margin)

    # The string now starts or ends in a way that its indicator can't say.
    body = wanted.rstrip("\n")
    breaks = len(wanted) - len(body)
    comment = re.sub(r"^\S*", "", text[literal.opening : line_end(text, literal.opening)])
    written = text[literal.opening : literal.end]
    blank_lines = written[len(written.rstrip()) :].partition("\n")[2].lstrip(" ")
    chomping, ending = ("+", "\n" * breaks) if breaks > 1 else ("" if breaks else "-", "\n" + blank_lines)
    lines = "\n".join(margin + line if line else "" for line in body.split("\n"))
    for width in ("", indent - parent, indent - parent + 2):
        yield Edit(literal.opening, literal.closing, f"|{width}{chomping}{comment}\n{lines}{ending}")
    yield Edit(literal.opening, literal.closing, f"{quoted(wanted)}{comment}\n")
