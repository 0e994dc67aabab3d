"""Where a word stands in a folder's Python and JavaScript. A file is parsed when a word is first found in it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from tree_sitter import Node, Parser

from workbench.containers.registry import container_of, contents_of
from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree
from workbench.hosts.code_scan import code_of

_PARSED = (".py", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_LARGEST_PARSED = 500_000
STRINGS = ("string", "template_string")
FUNCTIONS = (
    "function_definition",
    "function_declaration",
    "method_definition",
    "arrow_function",
    "function_expression",
)
CALLS = ("call", "call_expression", "new_expression")
MEMBERS = ("attribute", "member_expression")


class Place(NamedTuple):
    path: str
    node: Node


class CodeIndex:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._roots: dict[str, Node] = {}
        self._holders: dict[str, list[str]] = {}
        self._data: dict[str, bytes] = {}

    @cached_property
    def files(self) -> Mapping[str, bytes]:
        code = code_of(self._tree)
        return {path: data for path, data in code.items() if path.endswith(_PARSED) and len(data) < _LARGEST_PARSED}

    @cached_property
    def names(self) -> Counter[str]:
        """How many of the folder's files have each name."""
        return Counter(path.rpartition("/")[2] for path in self._tree.paths())

    def data(self, path: str) -> bytes:
        """As UTF-8 with plain line ends, however it was saved."""
        if path not in self._data:
            text = self._tree.text(path) if path.endswith(_PARSED) and not self._tree.is_private(path) else None
            self._data[path] = (text or "").encode(errors="replace")
        return self._data[path]

    def holders(self, word: str) -> list[str]:
        """The files that hold this text."""
        if word not in self._holders:
            spelling = word.encode(errors="replace")
            self._holders[word] = [path for path, data in self.files.items() if spelling in data]
        return self._holders[word]

    def node_at(self, path: str, start: int, end: int) -> Node | None:
        """The smallest that holds these bytes."""
        if path not in self._roots:
            self._roots[path] = _parsed(container_of(path).parser, self.data(path))  # type: ignore[attr-defined]
        return self._roots[path].named_descendant_for_byte_range(start, end)

    def string_at(self, entry: str) -> Place | None:
        """The expression of a string in code."""
        path, key = split_entry(entry)
        text = self._tree.text(path) or ""
        definition = contents_of(path, text).definitions.get(key)
        if definition is None or not self.data(path):
            return None
        start, end = (len(text[:offset].encode(errors="replace")) for offset in (definition.start, definition.end))
        node = self.node_at(path, start, end)
        return Place(path, node) if node else None

    def places(self, path: str, word: str, within: Node | None = None) -> Iterator[Place]:
        """Each name that is spelled so, and each string that holds it as a word."""
        data = self.data(path)
        start, end = within.byte_range if within else (0, len(data))
        for found in _whole_word(word).finditer(data, start, end):
            node = self.node_at(path, *found.span())
            if node and node.type in ("string_content", "string_fragment"):
                node = node.parent
            if node and (node.type in STRINGS or node.type.endswith("identifier")):
                yield Place(path, node)


@lru_cache(maxsize=2)
def index_of(tree: Tree) -> CodeIndex:
    return CodeIndex(tree)


@lru_cache(maxsize=64)
def _parsed(parser: Parser, data: bytes) -> Node:
    """Every save brings a new tree, with nearly all of its code as it was."""
    return parser.parse(data).root_node


@lru_cache(maxsize=1024)
def _whole_word(word: str) -> re.Pattern[bytes]:
    spelling = re.escape(word.encode(errors="replace"))
    # With the word first, the search is for plain bytes, and quick.
    return re.compile(spelling + rb"(?<!\w" + spelling + rb")(?!\w)")


def spelled(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def quoted(node: Node | None) -> str:
    """What stands between a string's quotes, as it is written. Empty for anything else."""
    return spelled(node).lstrip("rRfFbBuU").strip("\"'`") if node and node.type in STRINGS else ""


def field(node: Node | None, *names: str) -> Node | None:
    """The grammars name the same part differently."""
    return next(filter(None, map(node.child_by_field_name, names)), None) if node else None


def last_name(node: Node | None) -> str:
    """`c` in `a.b.c`, in `a.b["c"]` and in `a.c()`."""
    if node is None or node.type in STRINGS:
        return quoted(node)
    if node.type.endswith("identifier"):
        return spelled(node)
    return last_name(field(node, "attribute", "property", "subscript", "index", "function", "constructor", "name"))


def enclosing(node: Node, kinds: tuple[str, ...]) -> Node | None:
    parent = node.parent
    while parent and parent.type not in kinds:
        parent = parent.parent
    return parent


def arguments(call: Node) -> list[Node]:
    listed = field(call, "arguments")
    return [node for node in listed.named_children if node.type != "comment"] if listed else []


def keywords(call: Node) -> dict[str, Node]:
    """Python's keyword arguments, or the keys of a JavaScript options object."""
    given = arguments(call)
    given += [pair for node in given if node.type == "object" for pair in node.named_children]
    pairs = (node for node in given if node.type in ("keyword_argument", "pair"))
    return {last_name(field(pair, "name", "key")): value for pair in pairs if (value := field(pair, "value"))}
