"""Parsing Nunjucks's statements to Jinja's nodes. A `switch` becomes a chain of conditions."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from jinja2 import nodes

from workbench.templating.internals import ARM_MARKER
from workbench.templating.nunjucks.expression_parser import ExpressionParser
from workbench.templating.nunjucks.lexer import word_of
from workbench.templating.scan import Tag
from workbench.templating.syntax import Parsed

Read = TypeVar("Read")
Chain = TypeVar("Chain", nodes.If, nodes.For)

_ELSE_IF = ("elif", "elseif")
_ASYNCHRONOUS = ("asyncEach", "asyncAll", "ifAsync")
_PARTS = {*_ELSE_IF, "else", "case", "default"}


class NunjucksParser(ExpressionParser):
    includes_are_calls = True  # Nunjucks itself runs an include, as it does an import

    def __init__(self, tags: Sequence[Tag]) -> None:
        super().__init__(tags)
        self.chains: dict[int, tuple[int, ...]] = {}
        self._blocks: set[str] = set()
        self._statements: dict[str, Callable[[int], nodes.Node]] = {
            "if": self.conditional,
            "for": self._loop,
            "switch": self._switch,
            "set": self._set,
            "macro": self._macro,
            "call": self._call,
            "filter": self._filter_block,
            "block": self._block,
            "extends": lambda site: self._ended(nodes.Extends(self.expression())),
            "include": self._include,
            "import": self._import,
            "from": self._from,
        }

    def parsed(self) -> Parsed:
        return Parsed(nodes.Template(self._body(0), lineno=1), self.chains, tuple(self.notes))

    def _body(self, opened: int, *ends: str) -> list[nodes.Node]:
        """Read up to the tag with one of `ends` as its word, and leave that word to be taken."""
        body: list[nodes.Node] = []
        while True:
            self.next_tag()
            site = self.site
            body.append(nodes.Output([nodes.TemplateData(" ", lineno=site)], lineno=site))
            if site > len(self.tags):
                return self.fail(f"this tag is never closed by {ends[-1]}", opened) if ends else body
            if self.tags[site - 1][0][0] == "variable_begin":
                body.append(self._ended(nodes.Output([self.expression()], lineno=site)))
            elif word_of(self.tags[site - 1]) in ends:
                return body
            else:
                body.append(self._statement(ends))
                body[-1].lineno = body[-1].lineno or site

    def _statement(self, ends: tuple[str, ...]) -> nodes.Node:
        word = self.name()
        if word in _ASYNCHRONOUS:
            self.fail(f"the preview can't follow Nunjucks's {word}; use for or if")
        if word in _PARTS or word.removeprefix("end") in self._statements.keys() - {word}:
            self.fail(f"'{word}' doesn't belong here" + (f"; Nunjucks expects {ends[-1]}" if ends else ""))
        if word not in self._statements:
            self.fail(f"Nunjucks has no tag named '{word}'")
        return self._statements[word](self.site)

    def _end(self) -> None:
        if self.token[0] != self.tags[self.site - 1][0][0].replace("begin", "end"):
            self.unexpected()

    def _ended(self, read: Read) -> Read:
        self._end()
        return read

    def _closed_body(self, opened: int, end: str) -> list[nodes.Node]:
        self._end()
        body = self._body(opened, end)
        self.take()
        return self._ended(body)

    def _arm(self, sites: list[int], *ends: str) -> list[nodes.Node]:
        """Adds the site of the tag that ends it to `sites`."""
        self._end()
        marker = nodes.ExprStmt(nodes.EnvironmentAttribute(ARM_MARKER), lineno=self.site)
        body = [marker, *self._body(sites[0], *ends)]
        sites.append(self.site)
        return body

    def _chain(self, node: Chain, sites: list[int], other: str, end: str) -> Chain:
        """Read the last arm, if the tag at hand has the word `other`, and the end tag."""
        node.else_ = self._arm(sites, end) if self.skip(other) else []
        self.take()
        self.chains[sites[0]] = tuple(sites)
        return self._ended(node)

    def conditional(self, site: int) -> nodes.If:
        sites: list[int] = [site]
        branches: list[nodes.If] = []
        while not branches or any(map(self.skip, _ELSE_IF)):
            test = self.expression()
            branches.append(nodes.If(test, self._arm(sites, *_ELSE_IF, "else", "endif"), [], [], lineno=test.lineno))
        branches[0].elif_ = branches[1:]
        return self._chain(branches[0], sites, "else", "endif")

    def _switch(self, site: int) -> nodes.If:
        subject = self._ended(self.expression())
        self._body(site, "case")
        sites: list[int] = [self.site]
        branches: list[nodes.If] = []
        while self.skip("case"):
            test = nodes.Compare(subject, [nodes.Operand("case", self.expression())], lineno=self.site)
            body = self._arm(sites, "case", "default", "endswitch")
            branches.append(nodes.If(test, self._without_calls(body, "switch"), [], [], lineno=test.lineno))
        branches[0].elif_ = branches[1:]
        node = self._chain(branches[0], sites, "default", "endswitch")
        self._without_calls(node.else_, "switch")
        return node

    def _loop(self, site: int) -> nodes.For:
        target = self._targets()
        self.expect("in")
        items, sites = self.expression(), [site]
        if isinstance(items, nodes.CondExpr) and items.expr2 is None:
            self.note("loop-filter")
        if isinstance(items, nodes.Tuple):
            self.note("round-list")
        loop = nodes.For(target, items, self._arm(sites, "else", "endfor"), [], None, False, lineno=site)
        self._without_calls(self._chain(loop, sites, "else", "endfor").else_, "the else of a loop")
        return loop

    def _without_calls(self, body: list[nodes.Node], place: str) -> list[nodes.Node]:
        """Nunjucks generates broken code for these."""
        for node in body:
            is_include = isinstance(node, nodes.Include) and self.includes_are_calls
            if is_include or isinstance(node, nodes.Import | nodes.FromImport | nodes.Block | nodes.Extends):
                self.fail(f"Nunjucks fails on this tag directly inside {place}; use if instead", node.lineno)
        return body

    def _targets(self) -> nodes.Expr:
        names = [nodes.Name(self.name(), "store")]
        while self.skip(","):
            names.append(nodes.Name(self.name(), "store"))
        return names[0] if len(names) == 1 else nodes.Tuple(names, "store")

    def _set(self, site: int) -> nodes.Node:
        target = self._targets()
        if self.skip("="):
            return self._ended(nodes.Assign(target, self.expression()))
        return nodes.AssignBlock(target, None, self._closed_body(site, "endset"))

    def _parameters(self) -> tuple[list[nodes.Name], list[nodes.Expr]]:
        placed, named = self.arguments()
        names = [argument.name for argument in placed if isinstance(argument, nodes.Name)]
        if len(names) < len(placed):
            self.fail("Nunjucks expects a name for each parameter")
        names += [argument.key for argument in named]
        return [nodes.Name(name, "param") for name in names], [argument.value for argument in named]

    def _macro(self, site: int) -> nodes.Node:
        name = self.name()
        self.expect("(")
        return nodes.Macro(name, *self._parameters(), self._closed_body(site, "endmacro"))

    def _call(self, site: int) -> nodes.Node:
        parameters = self._parameters() if self.skip("(") else ([], [])
        if not isinstance(call := self.operand(), nodes.Call):
            self.fail("Nunjucks expects a call of a macro")
        return nodes.CallBlock(call, *parameters, self._closed_body(site, "endcall"))

    def _filter_block(self, site: int) -> nodes.Node:
        applied = self.filter(None)
        return nodes.FilterBlock(self._closed_body(site, "endfilter"), applied)

    def _block(self, site: int) -> nodes.Node:
        name = self._ended(self.name())
        if name in self._blocks:
            self.fail(f"block '{name}' is defined twice")
        if not name.replace("$", "_").isidentifier():
            self.fail(f"Nunjucks fails on a block named '{name}'")
        self._blocks.add(name)
        body = self._body(site, "endblock")
        self.take()
        self.skip(name)
        return self._ended(nodes.Block(name, body, False, False))

    def _include(self, site: int) -> nodes.Node:
        template, optional = self.expression(), self.skip("ignore")
        if optional:
            self.expect("missing")
        return self._ended(nodes.Include(template, True, optional))

    def _with_context(self) -> bool:
        wanted = self.skip("with")
        if wanted or self.skip("without"):
            self.expect("context")
        return wanted

    def _import(self, site: int) -> nodes.Node:
        template = self.expression()
        self.expect("as")
        return self._ended(nodes.Import(template, self.name(), self._with_context()))

    def _from(self, site: int) -> nodes.Node:
        template = self.expression()
        self.expect("import")
        names: list[tuple[str, str]] = []
        while not names or self.skip(","):
            if (name := self.name()).startswith("_"):
                self.fail("a name that starts with _ can't be imported")
            names.append((name, self.name() if self.skip("as") else name))
        return self._ended(nodes.FromImport(template, names, self._with_context()))
