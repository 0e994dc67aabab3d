"""Going through parsed code in order, keeping track of what each name holds."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from tree_sitter import Node, Parser

from workbench.containers import bindings
from workbench.containers.bindings import Names
from workbench.containers.container import Contents, Fault
from workbench.containers.expressions import Computed, Place

# With one byte for each character, the parser's offsets are ours. It would also refuse `\users` in a raw template.
_MASKED = re.compile(r"[^\x01-\x7f]+|\\[ux]")
DOTTED = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_CONSTANT_SUBSCRIPT = re.compile(r"""\[(["'])(\w+)\1\]""")


class ScopedWalk(ABC):
    """Reads a file's statements in order."""

    own_names: tuple[str, ...]  # what a method calls its object or class

    def __init__(self, parser: Parser, text: str) -> None:
        self.text = text
        self.contents = Contents()
        self.keys: tuple[str, ...] = ()  # of the classes and functions that the walk is in
        self.place: Place = "constant"  # of a variable that is assigned here
        self.scopes: list[Names] = [self.contents.constants]
        self._class = ""
        self._statement: Node | None = None
        self._uncertain = False  # the statement may not run
        self._changed: set[str] = set()  # the module's names that functions assign
        masked = _MASKED.sub(lambda run: "\\_" if run[0][0] == "\\" else "_" * len(run[0]), text)
        # The parser refuses a bare `&` in JSX text. In code, `|` is valid wherever `&` is.
        self._root = parser.parse(masked.replace("&", "|").encode()).root_node

    @abstractmethod
    def statement(self, node: Node) -> None: ...

    def read(self) -> Contents:
        if self._root.has_error:
            self.contents.fault = Fault(_first_error(self._root))
        self.block(self._root.named_children)
        self.contents.constants.update(dict.fromkeys(self._changed))
        return self.contents

    def code(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    def block(self, statements: Iterable[Node]) -> None:
        outer = self._statement
        for node in statements:
            self._statement = node
            self.statement(node)
        self._statement = outer

    def dotted(self, node: Node | None) -> str:
        """`a.b["c"]` is `a.b.c`. Empty for anything but names and constant keys."""
        name = _CONSTANT_SUBSCRIPT.sub(r".\2", self.code(node))
        return name if DOTTED.fullmatch(name) else ""

    def forget(self, pattern: Node | None) -> None:
        """The names in a pattern now hold what only the running program knows."""
        if pattern and pattern.type.endswith(("identifier", "identifier_pattern")):
            self.scopes[-1][self.code(pattern)] = None
        elif pattern and pattern.type.startswith("subscript"):
            name = self.code(pattern.children[0])
            if (held := self.scopes[-1].get(name)) and held.place == "list":
                self.scopes[-1][name] = None
        elif pattern:
            skipped = [pattern.child_by_field_name(field) for field in ("type", "value", "right")]
            for child in pattern.named_children:
                if child not in skipped or pattern.type == "pair_pattern":
                    self.forget(child)

    def changes(self, name: str) -> None:
        self._changed.add(name)

    @contextmanager
    def scope(self, keys: tuple[str, ...], place: Place) -> Iterator[None]:
        """A class (`attribute`) or a function (`local`)."""
        outer = self.keys, self.place, self.scopes, self._class, self._uncertain
        is_class = place == "attribute"
        # A method doesn't see its class's names.
        self.scopes = [*(self.scopes[:-1] if self.place == "attribute" else self.scopes), {}]
        self._class = ".".join(keys) if is_class else self._class
        self.keys, self.place, self._uncertain = keys, place, False
        yield
        self.keys, self.place, self.scopes, self._class, self._uncertain = outer

    def branch(self, condition: Node | None, yes: Node | None, no: Callable[[], bool], end: int) -> bool:
        """An `if` statement. `no` reads its other arm, and says like this whether that leaves the function."""
        if condition is None or yes is None:
            return no()
        names, was_uncertain = self.scopes[-1], self._uncertain
        before, self._uncertain = dict(names), True
        yes_leaves = self.arm(yes)
        if_true = dict(names)
        names.clear()
        names.update(before)
        no_leaves = no()
        self._uncertain = was_uncertain
        marks = (condition.start_byte, condition.end_byte), (yes.end_byte, yes.end_byte), (end, end)
        if no_leaves:
            names.update(if_true)
        elif not yes_leaves:
            test = " ".join(self.code(condition).split())
            names.update(bindings.merged(self.contents, before, if_true, names, test, marks))
        return yes_leaves and no_leaves

    def arm(self, node: Node) -> bool:
        """Read a block, and say whether it ends by leaving the function."""
        statements = children(node) if node.type.endswith("block") else [node]
        self.block(statements)
        return bool(statements) and statements[-1].type in ("return_statement", "raise_statement", "throw_statement")

    @contextmanager
    def any_number_of_times(self, node: Node) -> Iterator[None]:
        """A loop, a handler or a case: what it does to a string is computed."""
        before, was_uncertain = dict(self.scopes[-1]), self._uncertain
        self._uncertain = True
        yield
        self._uncertain = was_uncertain
        heading = self.code(node).partition("\n")[0].rstrip(" :{")
        hole = Computed(node.start_byte, node.end_byte, heading)
        self.scopes[-1].update(bindings.after_loop(self.contents, before, self.scopes[-1], hole))

    def _broken_at(self) -> int | None:
        node = self._statement
        near = (node, node.parent, node.next_sibling) if node else ()
        if node and node.has_error:
            return _first_error(node)
        return next((each.start_byte for each in near if each and each.is_error), None)


def children(node: Node | None) -> list[Node]:
    """Without punctuation and comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _first_error(node: Node) -> int:
    while not node.is_error and (inner := next((child for child in node.children if child.has_error), None)):
        node = inner
    return node.start_byte
