"""Finding the strings of parsed code, and following the names that hold them. Each language adds its own syntax."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node, Parser

from workbench.containers import bindings
from workbench.containers.bindings import Names
from workbench.containers.code_expressions import is_text
from workbench.containers.container import Contents, Fault
from workbench.containers.expressions import Computed, Definition, Expression, Literal, Place, Reference

# With one byte for each character, the parser's offsets are ours. It would also refuse `\users` in a raw template.
_MASKED = re.compile(r"[^\x01-\x7f]+|\\[ux]")
_QUOTE = re.compile("[\"'`]")
_DOTTED = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_CONSTANT_SUBSCRIPT = re.compile(r"""\[(["'])(\w+)\1\]""")


class Spot(NamedTuple):
    """Where a value stands. `constant` is the dotted name by which other code reaches it, if any does."""

    keys: tuple[str, ...]
    place: Place
    name: str = ""
    callee: str = ""
    method: str = ""
    role: str = ""
    constant: str = ""

    def inner(self, key: str | int, place: Place, role: str = "") -> "Spot":
        constant = f"{self.constant}.{key}" if self.constant and place == "item" else ""
        name = key if isinstance(key, str) else self.name
        return Spot((*self.keys, str(key)), place, name, self.callee, "", role, constant)


class CodeWalk(ABC):
    """Reads a file's statements in order."""

    own_names: tuple[str, ...]  # what a method calls its object or class

    def __init__(self, parser: Parser, text: str) -> None:
        self.text = text
        self.contents = Contents()
        self.keys: tuple[str, ...] = ()  # of the classes and functions that the walk is in
        self.place: Place = "constant"  # of a variable that is assigned here
        self.scopes: list[Names] = [self.contents.constants]
        self.inside: list[Node] = []  # the computed parts of the expression that is being read
        self._class = ""
        self._statement: Node | None = None
        self._uncertain = False  # the statement may not run
        self._changed: set[str] = set()  # the module's names that functions assign
        masked = _MASKED.sub(lambda run: "\\_" if run[0][0] == "\\" else "_" * len(run[0]), text)
        self._root = parser.parse(masked.encode()).root_node

    @abstractmethod
    def statement(self, node: Node) -> None: ...

    @abstractmethod
    def expression(self, node: Node) -> Expression:
        """What isn't understood is `computed`."""

    @abstractmethod
    def look_inside(self, node: Node, spot: Spot) -> None:
        """Find the strings in something that is no string itself."""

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

    # Values

    def value(self, node: Node, spot: Spot) -> Definition | None:
        """Note the string that stands here, or those inside what stands here."""
        if not (spot.constant or spot.role or spot.place in ("local", "return") or self.has_quotes(node)):
            return None
        self.inside = []
        expression = self.expression(node)
        inside, definition = self.inside, None
        if is_text(expression) or (spot.role and not self.has_quotes(node)):
            supersedes = bool(spot.constant) and not self._uncertain
            definition = self.contents.add(self.definition(node, expression, spot), supersedes)
            spot = Spot((*spot.keys, "part"), "other", spot.name, spot.callee)
        for part in inside:
            self.look_inside(part, spot)
        return definition

    def item(self, node: Node, spot: Spot) -> None:
        definition = self.value(node, spot)
        if spot.constant:
            self.contents.constants[spot.constant] = definition

    def definition(self, node: Node, expression: Expression, spot: Spot) -> Definition:
        key, start, end = ".".join(spot.keys) or "value", node.start_byte, node.end_byte
        broken_at = self._broken_at() if self.contents.fault else None
        return Definition(
            key, expression, start, end, spot.place, spot.name, spot.callee, spot.method, spot.role, broken_at
        )

    def has_quotes(self, node: Node) -> bool:
        return bool(_QUOTE.search(self.text, node.start_byte, node.end_byte))

    def computed(self, node: Node) -> Computed:
        self.inside.append(node)
        return Computed(node.start_byte, node.end_byte, " ".join(self.code(node).split()))

    def record(self, pairs: list[tuple[str, Node]], spot: Spot, place: Place) -> None:
        """The values of a dict, an object or a call's keywords."""
        role = next((self.plain_string(node) for key, node in pairs if key == "role"), "")
        for key, node in pairs:
            self.item(node, spot.inner(key, place, role if key == "content" else ""))

    def sequence(self, items: list[Node], spot: Spot) -> None:
        role = self.plain_string(items[0]) if len(items) == 2 else ""
        role = role if role in ("system", "developer", "user", "human", "assistant", "ai") else ""
        for index, node in enumerate(items):
            self.item(node, spot.inner(index, "item", role if index else ""))

    def call(self, callee: Node | None, positional: list[Node], spot: Spot) -> Spot:
        """The first argument goes by the name of what the call gives. Returns the spot for keywords."""
        written = self.code(callee)
        name = re.split(r"[^\w$]+", written)[-1] or "call"
        keys = (*spot.keys, name) if spot.keys == self.keys and spot.place == "other" else spot.keys
        spot = Spot(keys, "argument", spot.name, written if _DOTTED.fullmatch(written) else name)
        for index, node in enumerate(positional):
            self.value(node, spot.inner(index, "argument") if index else spot)
        return spot

    def plain_string(self, node: Node) -> str:
        """The text of a short string without escapes, such as a key."""
        found = re.fullmatch(r"""(["'`])([^"'`\\\n]*)\1""", self.code(node))
        return found[2] if found else ""

    # Names

    def dotted(self, node: Node | None) -> str:
        """`a.b["c"]` is `a.b.c`. Empty for anything but names and constant keys."""
        name = _CONSTANT_SUBSCRIPT.sub(r".\2", self.code(node))
        return name if _DOTTED.fullmatch(name) else ""

    def reference(self, node: Node) -> Expression:
        name = self.dotted(node)
        if not name:
            return self.computed(node)
        hole, (root, _, rest) = Computed(node.start_byte, node.end_byte, self.code(node)), name.partition(".")
        if root in self.own_names:
            # Other attributes are defaults, which an object may change.
            return Reference(f"{self._class}.{rest}", hole) if self._class and rest.isupper() else hole
        # A function runs after the whole module has.
        for scope in reversed(self.scopes[1:] if self.place == "local" else self.scopes):
            if name in scope or root in scope:
                target = scope.get(name)
                return Reference(name, hole, target) if target else hole
        return Reference(name, hole)

    def assign(self, target: Node, node: Node, is_outer: bool = False) -> None:
        """`is_outer` if a function assigns a variable that isn't its own."""
        name = self.dotted(target)
        root, _, rest = name.partition(".")
        if not name:
            self.forget(target)
            self.value(node, Spot(self.keys, "other"))
        elif root in self.own_names and rest:
            self.value(node, Spot((*filter(None, [self._class]), rest), "attribute", rest))
        elif is_outer:
            self._changed.add(name)
            self.value(node, Spot((*self.keys, name), "local", name))
        else:
            keys = (*self.keys, name)
            constant = "" if self.place == "local" else ".".join(keys)
            definition = self.value(node, Spot(keys, self.place, name.rpartition(".")[2], constant=constant))
            self.scopes[-1][name] = definition or self._number(node, keys)
            if self.place == "attribute":
                self.contents.constants[constant] = self.scopes[-1][name]

    def append(self, target: Node, node: Node, operator: str) -> None:
        """`name += …`, and its kin."""
        name = self.dotted(target)
        earlier = self.scopes[-1].get(name)
        if earlier and operator == "+=" and not bindings.is_number(earlier):
            added = self.definition(node, self.expression(node), Spot((*self.keys, name), self.place, name))
            self.scopes[-1][name] = bindings.extended(self.contents, earlier, added)
        else:
            self.value(
                node, Spot((*self.keys, name), self.place, name.rpartition(".")[2]) if name else Spot((), "other")
            )
            if name in self.scopes[-1]:
                self.scopes[-1][name] = None
            else:
                self._changed.add(name)

    def forget(self, pattern: Node | None) -> None:
        """The names in a pattern now hold what only the running program knows."""
        if pattern and pattern.type.endswith(("identifier", "identifier_pattern")):
            self.scopes[-1][self.code(pattern)] = None
        elif pattern and pattern.type not in ("subscript", "subscript_expression"):
            skipped = [pattern.child_by_field_name(field) for field in ("type", "value", "right")]
            for child in pattern.named_children:
                if child not in skipped or pattern.type == "pair_pattern":
                    self.forget(child)

    def changes(self, name: str) -> None:
        self._changed.add(name)

    def _number(self, node: Node, keys: tuple[str, ...]) -> Definition | None:
        """A module's whole number is no entry, but a string can embed it."""
        start, end = node.start_byte, node.end_byte
        if self.place != "local" and re.fullmatch(r"0|[1-9][0-9]{0,14}", self.code(node)):
            return self.definition(node, Literal(start, end, start, end, bindings.NUMBER), Spot(keys, self.place))
        return None

    # Control flow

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
