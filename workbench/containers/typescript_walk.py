"""TypeScript's and JavaScript's statements and expressions, as far as they make strings."""

from tree_sitter import Node

from workbench.containers import code_expressions as shared
from workbench.containers import lists
from workbench.containers.code_walk import CodeWalk, Spot
from workbench.containers.container import Import
from workbench.containers.expressions import Expression, Joined, Literal, Trim, Trimmed
from workbench.containers.scoped_walk import children

RAW = "String.raw`"
_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
_TRIMS = {"trim": Trim("strip", _SPACE), "trimStart": Trim("lstrip", _SPACE), "trimEnd": Trim("rstrip", _SPACE)}
_DEDENTS = ("dedent", "outdent", "stripIndent")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_FUNCTIONS = (
    *("function_declaration", "generator_function_declaration", "method_definition"),
    *("arrow_function", "function_expression", "generator_function"),
)
_CLASSES = ("class_declaration", "abstract_class_declaration", "class")
_REPEATED = ("for_statement", "for_in_statement", "while_statement", "do_statement", "catch_clause", "switch_case")
_TYPES = ("type_alias_declaration", "interface_declaration", "ambient_declaration", "type_annotation", "type_arguments")


class TypeScriptWalk(CodeWalk):
    own_names = ("this",)

    def statement(self, node: Node) -> None:
        kind, field = node.type, node.child_by_field_name
        if kind in ("variable_declarator", "public_field_definition"):
            target, value = field("name"), field("value")
            self.assign(target, value) if target and value else self.forget(target)
        elif kind.endswith("assignment_expression"):
            self._assignment(node)
        elif kind in _FUNCTIONS or kind in _CLASSES:
            self._definition(node, (*self.keys, self.code(field("name")) or "default"))
        elif kind == "if_statement":
            self._if(node, node.end_byte)
        elif kind == "return_statement":
            for value in children(node):
                self.value(value, self._returned())
        elif kind in ("import_statement", "export_statement"):
            self._import_or_export(node)
        elif kind in _REPEATED or kind == "switch_default":
            with self.any_number_of_times(node):
                self.forget(field("left") or field("parameter"))
                self.block(children(node))
        elif kind in _TYPES:
            return
        elif kind.endswith(("_statement", "_declaration", "_clause", "_block", "_body", "_module", "ERROR")):
            self.block(children(node))
        elif not (kind == "call_expression" and self.changes_list(node)):
            self.value(node, Spot(self.keys, "other"))

    def _returned(self) -> Spot:
        return Spot(self.keys, "return", self.keys[-1] if self.keys else "")

    def _assignment(self, node: Node) -> None:
        target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target and value and node.type == "assignment_expression":
            self.assign(target, value, self.place == "local" and self.code(target) not in self.scopes[-1])
        elif target and value:
            self.append(target, value, shared.operator_of(node))

    def _definition(self, node: Node, keys: tuple[str, ...]) -> None:
        field = node.child_by_field_name
        for parameter in children(field("parameters")):
            if default := parameter.child_by_field_name("value"):
                name = self.dotted(parameter.child_by_field_name("pattern")) or "options"
                self.value(default, Spot(keys, "argument").inner(name, "argument"))
        with self.scope(keys, "attribute" if node.type in _CLASSES else "local"):
            self.forget(field("parameters") or field("parameter"))
            body = field("body")
            if body and body.type in ("statement_block", "class_body"):
                self.block(children(body))
            elif body:
                self.value(body, self._returned())

    def _if(self, node: Node | None, end: int) -> bool:
        if node is None or node.type != "if_statement":
            return node is not None and self.arm(node)
        field = node.child_by_field_name
        condition, other = (next(iter(children(field(name))), None) for name in ("condition", "alternative"))
        return self.branch(condition, field("consequence"), lambda: self._if(other, end), end)

    def _import_or_export(self, node: Node) -> None:
        field, imports = node.child_by_field_name, self.contents.imports
        if declaration := field("declaration"):
            self.block([declaration])
        elif value := field("value"):
            self.item(value, Spot(("default",), "constant", "default", constant="default"))
        module = self.code(field("source"))[1:-1]
        if module and any(child.type == "*" for child in node.children):
            self.contents.star_imports.append(module)
        clauses = [child for child in children(node) if child.type.endswith("port_clause")]
        for item in (item for clause in clauses for item in children(clause)):
            if item.type == "identifier":
                imports[self.code(item)] = Import(module, "default")
            elif item.type == "namespace_import":
                imports[self.code(item.children[-1])] = Import(module, "")
            for specifier in children(item) if item.type == "named_imports" else [item]:
                name, alias = (self.code(specifier.child_by_field_name(part)) for part in ("name", "alias"))
                if module and name:
                    imports[alias or name] = Import(module, name)
                elif alias:
                    self.contents.constants[alias] = self.contents.constants.get(name)

    def expression(self, node: Node) -> Expression:
        kind = node.type
        if kind in ("string", "template_string"):
            return self._string(node, self.text[node.start_byte])
        if kind in ("identifier", "member_expression", "subscript_expression"):
            return self.reference(node)
        count, inner = len(self.inside), children(node)
        made: Expression | None = None
        if kind in _WRAPPERS and inner:
            return self.expression(inner[0])
        if kind == "ternary_expression" and len(inner) == 3:
            made = shared.conditional(node, self.code(inner[0]), (inner[1], inner[2]), self.expression)
        elif kind == "binary_expression" and shared.operator_of(node) == "+":
            parts = tuple(map(self.expression, shared.summands(node)))
            made = Joined(parts) if shared.is_concatenation(parts) else None
        elif kind == "call_expression":
            made = self._call(node)
        if made is not None and shared.is_text(made):
            return made
        del self.inside[count:]
        return self.computed(node)

    def _string(self, node: Node, style: str) -> Expression:
        start, end = node.start_byte, node.end_byte
        holes = [hole for hole in node.named_children if hole.type == "template_substitution"]
        filled = [(hole, self.expression(next(iter(children(hole)), hole))) for hole in holes]
        return shared.with_holes(Literal(start + 1, max(start + 1, end - 1), start, end, style), filled)

    def _call(self, node: Node) -> Expression | None:
        function, given = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        name, arguments = self.code(function).rpartition(".")[2], children(given)
        if given and given.type == "template_string":
            if self.code(function) == "String.raw":
                return self._string(given, RAW)
            return Trimmed(self._string(given, "`"), Trim("unindent")) if name in _DEDENTS else None
        if name in _DEDENTS and len(arguments) == 1:
            return Trimmed(self.expression(arguments[0]), Trim("unindent"))
        owner = function and function.child_by_field_name("object")
        if owner and name in _TRIMS:
            return Trimmed(self.expression(owner), _TRIMS[name])
        if owner and name == "join" and owner.type == "array" and len(arguments) == 1:
            return shared.joined_by(self.expression(arguments[0]), map(self.expression, children(owner)))
        if owner and name == "join" and len(arguments) == 1:
            return lists.joined(self.scopes[-1].get(self.code(owner)), self.expression(arguments[0]))
        if owner and name == "repeat" and owner.type == "string" and self.code(given)[1:-1].isdecimal():
            count = int(self.code(given)[1:-1][:9])
            return Joined((self.expression(owner),) * count) if count <= shared.MOST_REPEATS else None
        return None

    def look_inside(self, node: Node, spot: Spot) -> None:
        kind = node.type
        if kind in _TYPES or not self.has_quotes(node):
            return
        if kind in _FUNCTIONS or kind in _CLASSES:
            self._definition(node, spot.keys)
        elif kind == "object":
            self._object(node, spot)
        elif kind == "array":
            self.sequence(children(node), spot)
        elif kind in ("call_expression", "new_expression"):
            self._arguments(node, spot._replace(constant=""))
        elif not kind.startswith("jsx_"):
            for child in children(node)[:1] if kind == "subscript_expression" else children(node):
                self.value(child, spot._replace(constant=""))

    def _object(self, node: Node, spot: Spot) -> None:
        pairs = []
        for member in children(node):
            key = member.child_by_field_name("key") or member.child_by_field_name("name")
            if key:
                name = self.plain_string(key) or self.code(key).strip("[]")
                pairs.append((name, member.child_by_field_name("value") or member))
        self.record(pairs, spot, "item")

    def _arguments(self, node: Node, spot: Spot) -> None:
        field = node.child_by_field_name
        function, given = field("function") or field("constructor"), field("arguments")
        if function and (owner := function.child_by_field_name("object")) and self.has_quotes(owner):
            self.value(owner, spot)
        self.call(function, [given] if given and given.type == "template_string" else children(given), spot)
