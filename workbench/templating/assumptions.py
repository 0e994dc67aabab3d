"""Making a render take an arm whatever its condition says."""

from collections.abc import Iterable
from typing import Any

from jinja2 import Undefined, nodes

from workbench.templating.outline import Outline
from workbench.templating.placeholders import placeholder


class Assumptions:
    """What templates ask at each `if` and `for`, once `open_to_assumptions` has rewritten them."""

    def __init__(self) -> None:
        # (file, site) → whether the arm is taken. The arms before an assumed one are not.
        self._outcomes: dict[tuple[str, int], bool] = {}

    def add(self, path: str, outline: Outline, sites: Iterable[int]) -> None:
        for site in sorted(sites):
            self._outcomes.update({(path, earlier): False for earlier in outline.arms[site].chain if earlier < site})
            self._outcomes[path, site] = True

    def decides(self, path: str, site: int) -> bool:
        return (path, site) in self._outcomes

    def outcome(self, path: str, site: int) -> bool:
        return self._outcomes[path, site]

    def items(self, path: str, site: int, given: Any, names: list[str], unpacks: bool) -> Any:
        """What a loop runs over: an assumed one has at least one item."""
        if not self.decides(path, site):
            return given
        if not self.outcome(path, site):
            return []
        if isinstance(given, Iterable) and not isinstance(given, Undefined) and (items := list(given)):
            return given if isinstance(given, dict) else items
        made = [placeholder(name) for name in names]
        return [made] if unpacks else made


def open_to_assumptions(template: nodes.Template, path: str) -> None:
    """Rewrite a syntax tree in place, so that one compiled form serves every set of assumptions."""

    def asked(method: str, site: int, *more: nodes.Node) -> nodes.Call:
        arguments = [nodes.Const(path), nodes.Const(site), *more]
        return nodes.Call(nodes.EnvironmentAttribute(f"assumptions.{method}"), arguments, [], None, None, lineno=site)

    def decided(test: nodes.Node, site: int) -> nodes.CondExpr:
        return nodes.CondExpr(asked("decides", site), asked("outcome", site), test, lineno=site)

    for node in list(template.find_all((nodes.If, nodes.For))):
        # An arm's first statement is the parser's marker, which has its site.
        site = node.body[0].lineno
        if node.test:
            node.test = decided(node.test, site)
        if isinstance(node, nodes.For):
            unpacks = isinstance(node.target, nodes.Tuple)
            names = [getattr(name, "name", "item") for name in getattr(node.target, "items", [node.target])]
            node.iter = asked("items", site, node.iter, nodes.Const(names), nodes.Const(unpacks))
