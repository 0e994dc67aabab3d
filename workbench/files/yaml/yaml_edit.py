"""Lossless edits of YAML text by key path: comments, order, quoting and spelling stay.

Each function takes text and returns text. A path is a sequence of keys and list indexes. Every result is parsed
again, and an edit that would change anything else raises `FileError`. `file` is what an error calls the text.
With `as_json`, the text is JSON and stays JSON.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.errors import FileError, WorkbenchError
from workbench.files.decoding import from_raw_text
from workbench.files.yaml import spelling, splices
from workbench.files.yaml.loading import load_json, load_yaml
from workbench.files.yaml.node_tree import Node, locate
from workbench.i18n import tr

KeyPath = Sequence[str | int]
_ABSENT: Any = object()


def set_value(text: str, path: KeyPath, value: Any, *, file: str = "", as_json: bool = False) -> str:
    """Missing parents are created. A list or mapping that replaces another changes only the parts that differ."""
    return _edit(text, file, as_json, lambda source: source.set(tuple(path), _plain(value)))


def remove(text: str, path: KeyPath, *, file: str = "", as_json: bool = False) -> str:
    """Remove a key or a list item, if it is there."""
    return _edit(text, file, as_json, lambda source: source.remove(tuple(path)))


def append(text: str, path: KeyPath, value: Any, *, file: str = "", as_json: bool = False) -> str:
    """Add an item to the list at `path`, which is created if it is missing."""
    return _edit(text, file, as_json, lambda source: source.insert(tuple(path), None, _plain(value)))


def insert(text: str, path: KeyPath, index: int, value: Any, *, file: str = "", as_json: bool = False) -> str:
    return _edit(text, file, as_json, lambda source: source.insert(tuple(path), index, _plain(value)))


def move(text: str, path: KeyPath, old: int, new: int, *, file: str = "", as_json: bool = False) -> str:
    """Move item `old` of the list at `path`, with its comments, so that it becomes item `new`."""
    return _edit(text, file, as_json, lambda source: source.move(tuple(path), old, new))


def _edit(text: str, file: str, as_json: bool, change: Callable[["_Source"], "_Source"]) -> str:
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    original = from_raw_text(text[len(bom) :])
    before = _Source.parse(original.text, file, as_json)
    after = change(before)
    return bom + original.edited(after.text).raw_text


@dataclass(frozen=True)
class _Source:
    text: str
    data: Any
    file: str
    as_json: bool

    @staticmethod
    def parse(text: str, file: str, as_json: bool) -> "_Source":
        return _Source(text, _plain(load_json(text, file) if as_json else load_yaml(text, file)), file, as_json)

    def set(self, path: KeyPath, value: Any) -> "_Source":
        old = _get(self.data, path)
        if _same(old, value):
            return self
        nodes = self._nodes(path)
        if len(nodes) > len(path) and old and value and type(old) is type(value) and nodes[-1].kind != "scalar":
            return self._merge(path, old, value)
        known = path[: max(len(nodes) - 1, 0)]
        holder = _get(self.data, known)
        if len(known) < len(path) and isinstance(holder, list) and path[len(known)] == len(holder):
            return self.insert(known, None, _nest(path[len(known) + 1 :], value))
        wanted = self._with(self.data, path, value)
        if not nodes:
            return self._confirm(path, wanted, self._first_content(wanted))
        if len(known) < len(path) and nodes[-1].kind == "mapping":
            key = str(path[len(known)])
            if nodes[-1].children or self.as_json or (len(nodes) > 1 and nodes[-2].flow) or len(nodes) == 1:
                text = self._add(nodes[-1], len(nodes[-1].children), key, _get(wanted, (*known, key)))
                return self._confirm(path, wanted, [text])
        return self._confirm(path, wanted, self._replace(nodes, _get(wanted, known)))

    def _merge(self, path: KeyPath, old: Any, new: Any) -> "_Source":
        source = self
        if isinstance(old, dict):
            for key, value in new.items():
                source = source.set((*path, key), value)
            for key in [key for key in old if key not in new]:
                source = source.remove((*path, key))
            return source
        shortest = min(len(old), len(new))
        head = next((n for n in range(shortest) if not _same(old[n], new[n])), shortest)
        tail = next((n for n in range(shortest - head) if not _same(old[-1 - n], new[-1 - n])), shortest - head)
        for index in range(head, shortest - tail):
            source = source.set((*path, index), new[index])
        for index in range(shortest - tail, len(new) - tail):
            source = source.insert(path, index, new[index])
        for _ in range(len(old) - shortest):
            source = source.remove((*path, shortest - tail))
        return source

    def remove(self, path: KeyPath) -> "_Source":
        if not path or _get(self.data, path) is _ABSENT:
            return self
        wanted, nodes = self._with(self.data, path, _ABSENT), self._nodes(path)
        if len(nodes) <= len(path):
            raise self._refusal(path)
        return self._confirm(path, wanted, [splices.removed(self.text, nodes[-2], nodes[-1], len(path) == 1)])

    def insert(self, path: KeyPath, index: int | None, value: Any) -> "_Source":
        old, nodes = _get(self.data, path), self._nodes(path)
        if old is _ABSENT or old is None or old == []:
            if old == [] and len(nodes) > len(path) and not isinstance(value, dict | list):
                return self._confirm(path, self._with(self.data, path, [value]), [self._add(nodes[-1], 0, None, value)])
            return self.set(path, [value])
        items = self._list(path)
        index = len(items) if index is None else max(0, min(index, len(items)))
        items.insert(index, value)
        if len(nodes) <= len(path) or nodes[-1].kind != "list":
            return self.set(path, items)
        return self._confirm(path, self._with(self.data, path, items), [self._add(nodes[-1], index, None, value)])

    def move(self, path: KeyPath, old: int, new: int) -> "_Source":
        items, nodes = self._list(path), self._nodes(path)
        if not (0 <= old < len(items) and 0 <= new < len(items)):
            raise self._no_place((*path, new if 0 <= old < len(items) else old))
        if len(nodes) <= len(path) or nodes[-1].kind != "list":
            raise self._refusal(path)
        items.insert(new, items.pop(old))
        return self._confirm(path, self._with(self.data, path, items), [splices.moved(self.text, nodes[-1], old, new)])

    def _nodes(self, path: KeyPath) -> list[Node]:
        """The root, and the nodes along as much of `path` as is written."""
        # JSON may be indented with tabs, which YAML forbids.
        node = locate(self.text.replace("\t", " ") if self.as_json else self.text)
        nodes = [node] if node else []
        for step in path:
            if not node or not (node := node.child(step)):
                break
            nodes.append(node)
        return nodes

    def _first_content(self, value: Any) -> Iterable[str]:
        head, lines = spelling.block(value, 0)
        content = (head + lines).lstrip("\n") + "\n"
        yield self.text + ("\n" if self.text and not self.text.endswith("\n") else "") + content

    def _replace(self, nodes: list[Node], value: Any) -> Iterable[str]:
        if self.as_json:
            yield self.text[: nodes[-1].start] + json.dumps(value, ensure_ascii=False) + self.text[nodes[-1].end :]
        elif len(nodes) == 1:
            yield splices.put(self.text, nodes[0], spelling.inline(value))
        else:
            parent, node = nodes[-2:]
            if node.flow and not node.children and not parent.flow:
                # Empty brackets are only how an empty block is spelled.
                node.flow = False
                node.kind = "scalar"
            yield from splices.replaced(self.text, parent, node, value)

    def _add(self, parent: Node, index: int, key: str | None, value: Any) -> str:
        if self.as_json:
            spelled = ("" if key is None else spelling.quoted(key) + ": ") + json.dumps(value, ensure_ascii=False)
        else:
            spelled = splices.spelled_like(self.text, parent, key, value)
        return splices.added(self.text, parent, index, spelled)

    def _confirm(self, path: KeyPath, wanted: Any, candidates: Iterable[str]) -> "_Source":
        for candidate in candidates:
            # A block of text that comes to stand last needs a line end after it.
            for text in (candidate, candidate + "\n"):
                try:
                    source = _Source.parse(text, self.file, self.as_json)
                except WorkbenchError:
                    break
                if _same(source.data, wanted) or (source.data is None and wanted == {}):
                    return source
        raise self._refusal(path)

    def _with(self, data: Any, path: KeyPath, value: Any, depth: int = 0) -> Any:
        """A copy of `data` with `value` at `path`, or without what is there."""
        if depth == len(path):
            return value
        step = path[depth]
        if isinstance(data, list) and isinstance(step, int) and 0 <= step < len(data):
            part = self._with(data[step], path, value, depth + 1)
            return [*data[:step], *([] if part is _ABSENT else [part]), *data[step + 1 :]]
        if data is None and (step == 0 or isinstance(step, str)):
            part = self._with(None, path, value, depth + 1)
            return [part] if step == 0 else {step: part}
        if not isinstance(data, dict):
            raise self._no_place(path[: depth + 1])
        changed = {**data, str(step): self._with(data.get(str(step)), path, value, depth + 1)}
        return {key: part for key, part in changed.items() if part is not _ABSENT}

    def _list(self, path: KeyPath) -> list[Any]:
        if not isinstance(items := _get(self.data, path), list):
            cause = tr("{key} isn't a list.", key=_dotted(path))
            raise FileError(cause, tr("Write it as a list, such as [a, b]."), file=self.file, rule="yaml")
        return list(items)

    def _no_place(self, path: KeyPath) -> FileError:
        cause = tr("There is no place for {key}: what stands there has another shape.", key=_dotted(path))
        return FileError(cause, tr("Edit it in the source."), file=self.file, rule="yaml")

    def _refusal(self, path: KeyPath) -> FileError:
        cause = tr("{key} can't be changed without changing other values too.", key=_dotted(path))
        return FileError(cause, tr("Edit it in the source."), file=self.file, rule="yaml")


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return value if value is None or isinstance(value, str | bool | int | float) else str(value)


def _get(data: Any, path: KeyPath) -> Any:
    for step in path:
        if isinstance(data, list) and isinstance(step, int) and 0 <= step < len(data):
            data = data[step]
        else:
            data = data.get(str(step), _ABSENT) if isinstance(data, dict) else _ABSENT
    return data


def _nest(path: KeyPath, value: Any) -> Any:
    for step in reversed(path):
        value = [value] if isinstance(step, int) else {step: value}
    return value


def _same(one: Any, other: Any) -> bool:
    """Unlike `==`, this tells `true` from `1`."""
    return one is not _ABSENT and json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def _dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))
