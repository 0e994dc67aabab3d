"""Walking a parsed template, with its scopes, to draw its Outline."""

from collections.abc import Iterable, Mapping
from typing import Any

from jinja2 import nodes

from workbench.templating.expression_uses import ExpressionWalker, Local
from workbench.templating.outline import (
    ANY_KEY,
    EACH,
    Arm,
    Include,
    Outline,
    Path,
    Print,
    parameter_root,
)


def draw_outline(template: nodes.Template, chains: Mapping[int, tuple[int, ...]]) -> Outline:
    """`chains` maps the site of each `if` and `for` to the sites of its arms and its end tag."""
    walker = _Walker(chains)
    walker.statements(template.body)
    uses = tuple(sorted(dict.fromkeys(walker.uses), key=lambda use: use.site))
    arms = dict(sorted(walker.arms.items()))
    return Outline(
        tuple(walker.includes),
        walker.prints,
        arms,
        uses,
        tuple(walker.calls),
        frozenset(walker.scope),
        walker.macros,
        tuple(dict.fromkeys(walker.parameter_uses)),
        tuple(walker.arguments),
    )


class _Walker(ExpressionWalker):
    def __init__(self, chains: Mapping[int, tuple[int, ...]]) -> None:
        super().__init__()
        self.chains = chains
        self.includes: list[Include] = []
        self.prints: dict[int, Print] = {}
        self.arms: dict[int, Arm] = {}
        self.macros: dict[str, tuple[str, ...]] = {}
        self.guards: tuple[int, ...] = ()

    def statements(self, body: Iterable[nodes.Node]) -> None:
        body = list(body)
        # A macro can call one that is defined further down.
        self.scope.update({node.name: Local() for node in body if isinstance(node, nodes.Macro)})
        for node in body:
            self.site = node.lineno or self.site
            self.statement(node)

    def statement(self, node: nodes.Node) -> None:
        match node:
            case nodes.Output():
                for child in node.nodes:
                    if not isinstance(child, nodes.TemplateData):
                        self.site = child.lineno
                        is_literal = isinstance(child, nodes.Const) and isinstance(child.value, str)
                        self.prints[self.site] = Print(
                            self.site, self.names_in(child, "print"), self.guards, is_literal
                        )
            case nodes.If():
                self.conditional(node)
            case nodes.For():
                self.loop(node)
            case nodes.Include() | nodes.Extends() | nodes.Import() | nodes.FromImport():
                self.include(node)
            case nodes.Assign():
                self.assign(node.target, node.node)
            case nodes.AssignBlock():
                self.nested([*filter(None, [node.filter]), *node.body])
                self.bind(node.target, Local())
            case nodes.With():
                outer = dict(self.scope)
                for target, value in zip(node.targets, node.values, strict=True):
                    self.assign(target, value)
                self.statements(node.body)
                self.scope = outer
            case nodes.Macro():
                self.macros[node.name] = names = tuple(argument.name for argument in node.args)
                for value in node.defaults:
                    self.expression(value)
                self.nested(node.body, {name: Local((parameter_root(node.name, name),)) for name in names})
            case nodes.CallBlock():
                for value in [*node.defaults, node.call]:
                    self.expression(value)
                self.nested(node.body, {argument.name: Local() for argument in node.args})
            case nodes.Expr():
                self.expression(node)
            case _:
                self.nested(node.iter_child_nodes())

    def nested(self, body: Iterable[nodes.Node], bound: Mapping[str, Local] | None = None) -> None:
        outer = self.scope
        self.scope = {**outer, **(bound or {})}
        self.statements(body)
        self.scope = outer

    def assign(self, target: nodes.Node, value: nodes.Node) -> None:
        path = self.path_of(value)
        names = self.names_in(value, "other")
        local = Local(path if isinstance(target, nodes.Name) else None, names, self.patterns_of(value))
        local.terms = self.terms_of(value) if isinstance(value, nodes.Add) else ()
        if isinstance(target, nodes.Tuple) and not isinstance(value, nodes.Tuple):
            self.use(path, "unpack", len(target.items))
        self.bind(target, local)

    def terms_of(self, node: nodes.Node) -> tuple[Path, ...]:
        if isinstance(node, nodes.Add):
            return self.terms_of(node.left) + self.terms_of(node.right)
        return tuple(filter(None, [self.path_of(node)]))

    def bind(self, target: nodes.Node, local: Local) -> None:
        for name in [target] if isinstance(target, nodes.Name) else target.find_all(nodes.Name):
            if self.guards and (earlier := self.scope.get(name.name) or self.as_input(name.name)):
                # Set under a condition, the name may keep its earlier value.
                patterns = dict.fromkeys(earlier.patterns + local.patterns)
                local = Local(local.path or earlier.path, dict.fromkeys(earlier.names + local.names), patterns)
            self.scope[name.name] = local

    def as_input(self, name: str) -> Local | None:
        """If the name has been read already, as in `if tools is not defined`."""
        return Local((name,), (name,)) if any(use.path[0] == name for use in self.uses) else None

    def arm(self, chain: tuple[int, ...], index: int, kind: str, names: tuple[str, ...], body: Any) -> None:
        self.arms[chain[index]] = Arm(chain[index], kind, chain[index + 1], chain[:-1], names, self.guards)
        self.guards += (chain[index],)
        self.statements(body)
        self.guards = self.guards[:-1]

    def conditional(self, node: nodes.If) -> None:
        chain = self.chains[node.lineno]
        for index, branch in enumerate([node, *node.elif_]):
            self.site = chain[index]
            self.arm(chain, index, "elif" if index else "if", self.names_in(branch.test, "test"), branch.body)
        if node.else_:
            self.arm(chain, len(chain) - 2, "else", (), node.else_)

    def loop(self, node: nodes.For) -> None:
        chain, outer = self.chains[node.lineno], dict(self.scope)
        path, names = self.path_of(node.iter), self.names_in(node.iter, "iterate")
        self.scope.update({name.name: Local(None, names) for name in node.target.find_all(nodes.Name)})
        owner, method = self.method_of(node.iter)
        if isinstance(node.target, nodes.Name):
            item = (*path, EACH) if path else (*owner, ANY_KEY) if owner and method == "values" else None
            written = node.iter.items if isinstance(node.iter, nodes.List | nodes.Tuple) else []
            patterns = [pattern for value in written for pattern in self.patterns_of(value)] or ["*"]
            self.scope[node.target.name] = Local(item, names, patterns)
        elif isinstance(node.target, nodes.Tuple) and node.target.items:
            if owner and method in ("items", "dictsort") and isinstance(last := node.target.items[-1], nodes.Name):
                self.scope[last.name] = Local((*owner, ANY_KEY), names)
            elif path:
                self.use((*path, EACH), "unpack", len(node.target.items))
        if node.test:
            names = tuple(dict.fromkeys(names + self.names_in(node.test, "test")))
        self.arm(chain, 0, "for", names, node.body)
        self.scope = outer
        if node.else_:
            self.arm(chain, 1, "else", (), node.else_)

    def include(self, node: nodes.Include | nodes.Extends | nodes.Import | nodes.FromImport) -> None:
        spellings = dict.fromkeys(self.patterns_of(node.template))
        patterns = tuple(spelling for spelling in spellings if "*" in spelling)
        known = len(self.uses)
        self.expression(node.template)
        if len(self.uses) == known + 1 and len(patterns) == 1 and patterns[0].count("*") == 1:
            self.use(self.uses[-1].path, "include", patterns[0])
        kind = {nodes.Include: "include", nodes.Extends: "extends"}.get(type(node), "import")
        names = tuple(spelling for spelling in spellings if "*" not in spelling)
        optional = getattr(node, "ignore_missing", False) or isinstance(node.template, nodes.List | nodes.Tuple)
        aliases = tuple((name, local.path) for name, local in self.scope.items() if local.path)
        bound = frozenset(self.scope)
        self.includes.append(Include(self.site, kind, names, patterns, optional, self.guards, bound, aliases))
        if isinstance(node, nodes.Import):
            self.scope[node.target] = Local()
        elif isinstance(node, nodes.FromImport):
            for macro, name in ((name, name) if isinstance(name, str) else name for name in node.names):
                self.scope[name] = Local()
                self.scope[name].macro = macro
