"""The text changes behind `yaml_edit`: one value replaced, or one entry added, removed or moved."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from workbench.files.lines import line_end, line_start
from workbench.files.text_changes import change_between
from workbench.files.yaml import spelling
from workbench.files.yaml.node_tree import Node, column, starts_line


def replaced(text: str, parent: Node, node: Node, value: Any) -> Iterator[str]:
    """Ways to put `value` in the place of `node`, the one that changes least first."""
    if isinstance(value, str) and node.kind == "scalar" and "\n" in text[node.start : node.end]:
        yield from _reworded(text, node, value)
    if parent.flow:
        yield put(text, node, spelling.inline(value, True, node.style))
        return
    if not node.flow:
        below = re.search(r"\n( +)\S", text[node.start : node.end]) if node.style in ("|", ">") else None
        indent = len(below[1]) if below else column(text, node.opening) + 2
        yield put(text, node, *spelling.block(value, indent, node.style))
    yield put(text, node, spelling.inline(value, quote=node.style))


def put(text: str, node: Node, head: str, lines: str = "") -> str:
    """Write `head` where the value starts, and `lines` below it. A comment on that line stays."""
    start, end, rest = node.start, node.end, line_end(text, node.end)
    if node.kind != "scalar" and not node.flow and node.lead and "\n" in text[node.lead : node.children[0].opening]:
        start = end = node.lead
    elif node.style in ("|", ">") and (indicator := re.compile(r"[|>][-+0-9]*").search(text, start)):
        end = indicator.end()
    elif not lines:
        rest = end
    gap = " " if head and text[start - 1 : start] in (":", "-") and start == node.lead else ""
    before = text[:start] if head else text[:start].rstrip(" ")
    return before + gap + head + text[end : min(line_end(text, end), rest)] + lines + text[rest:]


def _reworded(text: str, node: Node, value: str) -> Iterator[str]:
    """A text that is wrapped over several lines keeps its line breaks where only some words change."""
    if not node.style and not spelling.is_plain(value):
        return
    old, change = node.value, change_between(node.value, value)
    first = line_end(text, node.start) if node.style in ("|", ">") else node.start + bool(node.style)
    visible = [offset for offset in range(first, node.end) if not text[offset].isspace()]

    def source(offset: int) -> int | None:
        """Folding changes only white space, so visible characters pair up in order."""
        count = len("".join(old[:offset].split()))
        if offset < len(old) and not old[offset].isspace():
            return visible[count] if count < len(visible) else None
        return visible[count - 1] + 1 if 0 < count <= len(visible) else None

    start, end = source(change.start), source(change.old_end)
    if start is not None and end is not None and "\n" not in (words := value[change.start : change.new_end]):
        yield text[:start] + words + text[end:]


def spelled_like(text: str, parent: Node, key: str | None, value: Any) -> str:
    """A new entry or item, in the style of the last one."""
    last = parent.children[-1] if parent.children else None
    quote = last.style if last and key is None and last.style in ("'", '"') else None
    if parent.flow or last is None:
        return ("" if key is None else spelling.inline(key, True) + ": ") + spelling.inline(value, True, quote)
    if key is not None:
        return spelling.entry(key, value, column(text, last.opening))
    if last.flow and isinstance(value, Mapping | list) and len(spelling.inline(value)) < 100:
        return "- " + spelling.inline(value)
    return spelling.item(value, column(text, last.opening), quote)


def added(text: str, parent: Node, index: int, spelled: str) -> str:
    children = parent.children
    if not children:
        inside = text.index("{" if parent.kind == "mapping" else "[", parent.start) + 1
        return text[:inside] + spelled + text[inside:]
    near = children[min(index, len(children) - 1)]
    margin = "\n" + " " * column(text, near.opening)
    if parent.flow:
        own_line = starts_line(text, near.opening)
        margin = "\n" + text[line_start(text, near.opening) : near.opening] if own_line else " "
        if index < len(children):
            return f"{text[: near.opening]}{spelled},{margin}{text[near.opening :]}"
        comment = re.compile(r"(,?)([ \t]+#.*)").match(text, near.end)
        if comment and own_line:
            return f"{text[: near.end]},{comment[2]}{margin}{spelled}{comment[1]}{text[comment.end() :]}"
        return f"{text[: near.end]},{margin}{spelled}{text[near.end :]}"
    if index < len(children):
        start = _with_comments(text, parent, index)
        return text[:start] + spelled + margin + text[start:]
    end = line_end(text, near.end)
    return text[:end] + margin + spelled + text[end:]


def removed(text: str, parent: Node, node: Node, is_root: bool) -> str:
    index = next(n for n, child in enumerate(parent.children) if child is node)
    following = parent.children[index + 1] if index + 1 < len(parent.children) else None
    if parent.flow:
        return _removed_from_brackets(text, parent, index)
    if len(parent.children) == 1 and not is_root:
        return put(text, parent, "{}" if parent.kind == "mapping" else "[]")
    if following and not starts_line(text, node.opening):
        return text[: node.opening] + text[line_end(text, node.end) :].lstrip()
    rest = text[: line_start(text, node.opening)] + text[line_end(text, node.end) + 1 :]
    return rest + "[]\n" if parent.kind == "list" and len(parent.children) == 1 else rest


def _removed_from_brackets(text: str, parent: Node, index: int) -> str:
    node, last = parent.children[index], index == len(parent.children) - 1
    comma = re.compile(r"(?:\s|#.*\n)*+,").match(text, node.end)
    start, end = node.opening, comma.end() if comma else node.end
    if starts_line(text, start) and re.fullmatch(r"\s*(?:#.*)?", text[end : line_end(text, end)]):
        start, end = line_start(text, start), line_end(text, end) + 1
    elif not last:
        end += len(text[end:]) - len(text[end:].lstrip(" "))
    before = text[:start]
    if last and index and not comma:
        previous = parent.children[index - 1].end
        gap = text[previous:start].replace(",", "", 1)
        before = text[:previous] + (gap if "\n" in gap else "")
    return before + text[end:]


def moved(text: str, parent: Node, old: int, new: int) -> str:
    """Items take their comments along; what lies between items stays in place."""
    spans = [
        (node.start, node.end) if parent.flow else (_with_comments(text, parent, index), line_end(text, node.end))
        for index, node in enumerate(parent.children)
    ]
    pieces = [text[start:end] for start, end in spans]
    pieces.insert(new, pieces.pop(old))
    for (start, end), piece in reversed(list(zip(spans, pieces, strict=True))):
        text = text[:start] + piece + text[end:]
    return text


def _with_comments(text: str, parent: Node, index: int) -> int:
    """Where an entry starts, counting the comment lines straight above it at its own indentation."""
    start = parent.children[index].opening
    floor = parent.children[index - 1].end if index else parent.lead
    marker = " " * column(text, start) + "#"
    while starts_line(text, start) and (own := line_start(text, start)) > floor:
        above = line_start(text, own - 1)
        if above < floor or not text.startswith(marker, above):
            break
        start = above + len(marker) - 1
    return start
