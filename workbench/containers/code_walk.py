"""Finding the strings of parsed code, and giving each its key. Each language adds its own syntax."""

import re
from abc import abstractmethod
from typing import NamedTuple

from tree_sitter import Node

from workbench.containers import bindings, lists
from workbench.containers.code_expressions import is_text
from workbench.containers.expressions import Computed, Definition, Expression, Literal, Place, Reference
from workbench.containers.scoped_walk import DOTTED, ScopedWalk, children

_QUOTE = re.compile("[\"'`]")


class Spot(NamedTuple):
    """Where a value stands. `constant` is the dotted name by which other code reaches it, if any does."""

    keys: tuple[str, ...]
    place: Place
    name: str = ""
    callee: str = ""
    role: str = ""
    constant: str = ""

    def inner(self, key: str | int, place: Place, role: str = "") -> "Spot":
        constant = f"{self.constant}.{key}" if self.constant and place == "item" else ""
        name = key if isinstance(key, str) else self.name
        return Spot((*self.keys, str(key)), place, name, self.callee, role, constant)


class CodeWalk(ScopedWalk):
    inside: list[Node]  # the computed parts of the expression that is being read

    @abstractmethod
    def expression(self, node: Node) -> Expression:
        """What isn't understood is `computed`."""

    @abstractmethod
    def look_inside(self, node: Node, spot: Spot) -> None:
        """Find the strings in something that is no string itself."""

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
        return Definition(key, expression, start, end, spot.place, spot.name, spot.callee, spot.role, broken_at)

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
        spot = Spot(keys, "argument", spot.name, written if DOTTED.fullmatch(written) else name)
        for index, node in enumerate(positional):
            self.value(node, spot.inner(index, "argument") if index else spot)
        return spot

    def plain_string(self, node: Node) -> str:
        """The text of a short string without escapes, such as a key."""
        found = re.fullmatch(r"""(["'`])([^"'`\\\n]*)\1""", self.code(node))
        return found[2] if found else ""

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
                return Reference(name, hole, target) if target and target.place != "list" else hole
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
        elif self.place == "local" and node.type in ("list", "array") and not rest:
            spot = Spot((*self.keys, name), "local", name)
            items = [self._listed(item, spot.inner(index, "item")) for index, item in enumerate(children(node))]
            self.scopes[-1][name] = self.definition(node, lists.of_items(items), spot._replace(place="list"))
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
        if earlier and operator == "+=" and not bindings.is_number(earlier) and earlier.place != "list":
            self.inside = []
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

    def changes_list(self, call: Node) -> bool:
        """Follow `parts.append(…)` or `parts.push(…)`. Any other method leaves the list unknown."""
        name, _, method = self.dotted(call.child_by_field_name("function")).rpartition(".")
        earlier = self.scopes[-1].get(name)
        if earlier is None or earlier.place != "list":
            return False
        if method not in ("append", "push"):
            self.scopes[-1][name] = None
            return False
        spot = Spot((*self.keys, name, method), "item", name)
        items = [self._listed(item, spot) for item in children(call.child_by_field_name("arguments"))]
        added = self.definition(call, lists.of_items(items), spot)
        self.scopes[-1][name] = bindings.extended(self.contents, earlier, added)
        return True

    def _listed(self, node: Node, spot: Spot) -> Expression:
        """An item with text of its own is a string by itself, which the joined one embeds."""
        hole = Computed(node.start_byte, node.end_byte, " ".join(self.code(node).split()))
        if not self.has_quotes(node):
            return self.reference(node) if self.dotted(node) else hole
        definition = self.value(node, spot)
        return Reference(definition.key, hole, definition) if definition else hole

    def _number(self, node: Node, keys: tuple[str, ...]) -> Definition | None:
        """A module's whole number is no entry, but a string can embed it."""
        start, end = node.start_byte, node.end_byte
        if self.place != "local" and re.fullmatch(r"0|[1-9][0-9]{0,14}", self.code(node)):
            return self.definition(node, Literal(start, end, start, end, bindings.NUMBER), Spot(keys, self.place))
        return None
