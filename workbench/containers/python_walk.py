"""Python's statements and expressions, as far as they make strings."""

import re

from tree_sitter import Node

from workbench.containers import code_expressions as shared
from workbench.containers import lists
from workbench.containers.code_walk import CodeWalk, Spot
from workbench.containers.container import Import
from workbench.containers.expressions import Computed, Expression, Joined, Literal, Trim, Trimmed
from workbench.containers.scoped_walk import children

_STRIPS = {"strip": Trim("strip"), "lstrip": Trim("lstrip"), "rstrip": Trim("rstrip")}
_DEDENTS = {"dedent": Trim("dedent"), "cleandoc": Trim("cleandoc")}
_REPEATED = ("for_statement", "while_statement", "except_clause", "case_clause")


class PythonWalk(CodeWalk):
    own_names = ("self", "cls")

    def statement(self, node: Node) -> None:
        kind, field = node.type, node.child_by_field_name
        if kind in ("assignment", "augmented_assignment"):
            self._assignment(node)
        elif kind in ("function_definition", "class_definition"):
            self._definition(node)
        elif kind == "if_statement":
            self._if([node, *node.children_by_field_name("alternative")], node.end_byte)
        elif kind == "return_statement":
            for value in children(node):
                self.value(value, Spot(self.keys, "return", self.keys[-1] if self.keys else ""))
        elif kind in ("import_statement", "import_from_statement"):
            self._import(node)
        elif kind == "global_statement":
            for name in children(node):
                self.changes(self.code(name))
        elif kind in _REPEATED:
            with self.any_number_of_times(node):
                self.forget(field("left"))
                self.block(children(node))
        elif kind == "delete_statement":
            self.forget(node)
        elif kind == "as_pattern":
            self.forget(field("alias"))
        elif kind == "expression_statement":
            for inner in children(node):
                if inner.type == "string":
                    self.value(inner, Spot((*self.keys, "__doc__"), "docstring"))
                else:
                    self.statement(inner)
        elif kind.endswith(("_statement", "_clause")) or kind in (
            "block",
            "decorated_definition",
            "with_item",
            "ERROR",
        ):
            self.block(children(node))
        elif not (kind == "call" and self.changes_list(node)):
            self.value(node, Spot(self.keys, "other"))

    def _assignment(self, node: Node) -> None:
        target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        if value and value.type == "assignment":
            self._assignment(value)
            value = value.child_by_field_name("left")
        if target and value and node.type == "assignment":
            self.assign(target, value)
        elif target and value:
            self.append(target, value, shared.operator_of(node))

    def _definition(self, node: Node) -> None:
        field = node.child_by_field_name
        keys = (*self.keys, self.code(field("name")))
        for parameter in children(field("parameters")):
            if default := parameter.child_by_field_name("value"):
                name = self.code(parameter.child_by_field_name("name"))
                self.value(default, Spot(keys, "argument").inner(name, "argument"))
        with self.scope(keys, "attribute" if node.type == "class_definition" else "local"):
            self.forget(field("parameters"))
            self.block(children(field("body")))

    def _if(self, arms: list[Node], end: int) -> bool:
        if not arms:
            return False
        field = arms[0].child_by_field_name
        if body := field("body"):
            return self.arm(body)
        return self.branch(field("condition"), field("consequence"), lambda: self._if(arms[1:], end), end)

    def _import(self, node: Node) -> None:
        module = self.code(node.child_by_field_name("module_name"))
        if any(child.type == "wildcard_import" for child in node.children):
            self.contents.star_imports.append(module)
        for item in node.children_by_field_name("name"):
            name = self.code(item.child_by_field_name("name") or item)
            alias = self.code(item.child_by_field_name("alias")) or name
            self.contents.imports[alias] = Import(module, name) if module else Import(name, "")

    def expression(self, node: Node) -> Expression:
        kind = node.type
        if kind == "string":
            return self._string(node)
        if kind in ("identifier", "attribute", "subscript"):
            return self.reference(node)
        count, inner = len(self.inside), children(node)
        made: Expression | None = None
        if kind == "concatenated_string":
            made = Joined(tuple(map(self.expression, inner)))
        elif kind == "parenthesized_expression" and len(inner) == 1:
            return self.expression(inner[0])
        elif kind == "conditional_expression" and len(inner) == 3:
            made = shared.conditional(node, self.code(inner[1]), (inner[0], inner[2]), self.expression)
        elif kind == "binary_operator" and len(inner) == 2:
            made = self._operation(node, *inner)
        elif kind == "call":
            made = self._call(node)
        if made is not None and shared.is_text(made):
            return made
        del self.inside[count:]
        return self.computed(node)

    def _string(self, node: Node) -> Expression:
        opening, *inner, closing = node.children if node.child_count > 1 else (node, node)
        style = self.code(opening)
        if not re.fullmatch("[rRfFuU]*[\"']+", style):  # bytes, and t-strings
            return Computed(node.start_byte, node.end_byte, self.code(node))
        # In a raw string, the parser takes backslashes before the closing quotes for a part of those.
        end = max(opening.end_byte, closing.end_byte - len(style.lstrip("rRfFuU")))
        whole = Literal(opening.end_byte, end, node.start_byte, node.end_byte, style)
        return shared.with_holes(whole, [(hole, self._hole(hole)) for hole in inner if hole.type == "interpolation"])

    def _hole(self, node: Node) -> Expression:
        value = node.child_by_field_name("expression") or node
        conversion = self.text[value.end_byte : node.end_byte - 1].lstrip()
        if conversion in ("", "!s"):
            return self.expression(value)
        return self.computed(value)._replace(conversion=conversion)

    def _operation(self, node: Node, left: Node, right: Node) -> Expression | None:
        operator = shared.operator_of(node)
        if operator == "+":
            parts = tuple(map(self.expression, shared.summands(node)))
            return Joined(parts) if shared.is_concatenation(parts) else None
        if operator == "*" and left.type == "string" and self.code(right).isdecimal():
            count = int(self.code(right)[:9])
            return Joined((self.expression(left),) * count) if count <= shared.MOST_REPEATS else None
        return None

    def _call(self, node: Node) -> Expression | None:
        function, arguments = node.child_by_field_name("function"), children(node.child_by_field_name("arguments"))
        owner = function and function.child_by_field_name("object")
        name = self.code(function).rpartition(".")[2]
        if name in _DEDENTS and len(arguments) == 1:
            return Trimmed(self.expression(arguments[0]), _DEDENTS[name])
        if owner and name in _STRIPS:
            characters = self.code(arguments[0]) if arguments else ""
            if characters and not re.fullmatch(r"""(["'])(?:[^\\"']|\\[nrt])*\1""", characters):
                return None
            stripped = characters[1:-1].replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t")
            return Trimmed(self.expression(owner), _STRIPS[name]._replace(characters=stripped if characters else None))
        if owner and name == "join" and len(arguments) == 1 and arguments[0].type in ("list", "tuple"):
            return shared.joined_by(self.expression(owner), map(self.expression, children(arguments[0])))
        if owner and name == "join" and len(arguments) == 1:
            return lists.joined(self.scopes[-1].get(self.code(arguments[0])), self.expression(owner))
        return None

    def look_inside(self, node: Node, spot: Spot) -> None:
        kind, field = node.type, node.child_by_field_name
        if not self.has_quotes(node):
            return
        if kind == "dictionary":
            pairs = [(pair.child_by_field_name("key"), pair.child_by_field_name("value")) for pair in children(node)]
            keyed = [
                (self.plain_string(key) or self.dotted(key) or "item", item) for key, item in pairs if key and item
            ]
            self.record(keyed, spot, "item")
        elif kind in ("list", "tuple", "set", "expression_list"):
            self.sequence(children(node), spot)
        elif kind == "call":
            self._arguments(node, spot._replace(constant=""))
        elif kind == "subscript":
            self.value(field("value") or node.children[0], spot._replace(constant=""))
        else:
            for child in children(node):
                self.value(child, spot._replace(constant=""))

    def _arguments(self, node: Node, spot: Spot) -> None:
        function, arguments = node.child_by_field_name("function"), children(node.child_by_field_name("arguments"))
        if function and (owner := function.child_by_field_name("object")) and self.has_quotes(owner):
            self.value(owner, spot)
        keywords = [each for each in arguments if each.type == "keyword_argument"]
        spot = self.call(function, [each for each in arguments if each not in keywords], spot)
        self.record([(self.code(each.children[0]), each.children[-1]) for each in keywords], spot, "argument")
