"""Making a render take an arm whatever its condition says, or note the values that its conditions see."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from jinja2 import Undefined, nodes
from jinja2.utils import Namespace

from workbench.templating.outline import Outline
from workbench.templating.placeholders import placeholder

_MOST_SEEN = 6  # values of one name at one tag


class Assumptions:
    """What templates ask at each `if` and `for`, once `open_to_assumptions` has rewritten them."""

    def __init__(self) -> None:
        # (file, site) → whether the arm is taken. The arms before an assumed one are not.
        self._outcomes: dict[tuple[str, int], bool] = {}
        self.watching = False
        self.seen: dict[tuple[str, int], dict[str, list[Any]]] = {}  # each tag's dotted names, and their values

    def add(self, path: str, outline: Outline, sites: Iterable[int]) -> None:
        for site in sorted(sites):
            self._outcomes.update({(path, earlier): False for earlier in outline.arms[site].chain if earlier < site})
            self._outcomes[path, site] = True

    def decides(self, path: str, site: int, roots: Mapping[str, Any]) -> bool:
        """`roots` holds, for each dotted name in the tag, the value of its first part."""
        for name, root in roots.items() if self.watching else ():
            for value in _reached(root, name):
                seen = self.seen.setdefault((path, site), {}).setdefault(name, [])
                if len(seen) < _MOST_SEEN and value not in seen:
                    seen.append(value)
        return (path, site) in self._outcomes

    def outcome(self, path: str, site: int) -> bool:
        return self._outcomes[path, site]

    def items(self, path: str, site: int, roots: Mapping[str, Any], given: Any, names: list[str], unpacks: bool) -> Any:
        """What a loop runs over: an assumed one has at least one item."""
        if not self.decides(path, site, roots):
            return given
        if not self.outcome(path, site):
            return []
        if isinstance(given, Iterable) and not isinstance(given, Undefined) and (items := list(given)):
            return given if isinstance(given, dict) else items
        made = [placeholder(name) for name in names]
        return [made] if unpacks else made


def _reached(value: Any, name: str) -> Iterator[Any]:
    """A dotted name's value as plain data, if it is data. Nothing is computed, and no iterator is used up."""
    for key in name.split(".")[1:]:
        if isinstance(value, dict):
            value = value.get(key)
        elif type(value) is Namespace:
            value = getattr(value, key, None)
        elif not (isinstance(value, Undefined | None) or (isinstance(value, str) and key == "value")):
            return
    if isinstance(value, Undefined | None):
        yield None
    elif isinstance(value, str | int | float):
        yield value
    elif isinstance(value, list | tuple | dict):
        yield ({"": ""} if value else {}) if isinstance(value, dict) else [""] * min(len(value), 1)


def _roots(expression: nodes.Node) -> nodes.Dict:
    names = dict.fromkeys(_dotted_names(expression))
    return nodes.Dict([nodes.Pair(nodes.Const(name), nodes.Name(name.partition(".")[0], "load")) for name in names])


def _dotted_names(node: nodes.Node) -> Iterator[str]:
    keys: list[str] = []
    while isinstance(node, nodes.Getattr):
        keys, node = [node.attr, *keys], node.node
    if isinstance(node, nodes.Name):
        yield ".".join([node.name, *keys])
    for child in node.iter_child_nodes():
        is_method = isinstance(node, nodes.Call) and child is node.node
        yield from _dotted_names(child.node if is_method and isinstance(child, nodes.Getattr) else child)


def open_to_assumptions(template: nodes.Template, path: str) -> None:
    """Rewrite a syntax tree in place, so that one compiled form serves every set of assumptions."""

    def asked(method: str, site: int, *more: nodes.Node) -> nodes.Call:
        arguments = [nodes.Const(path), nodes.Const(site), *more]
        return nodes.Call(nodes.EnvironmentAttribute(f"assumptions.{method}"), arguments, [], None, None, lineno=site)

    def decided(test: nodes.Node, site: int) -> nodes.CondExpr:
        return nodes.CondExpr(asked("decides", site, _roots(test)), asked("outcome", site), test, lineno=site)

    branching: list[nodes.If | nodes.For] = [*template.find_all(nodes.If), *template.find_all(nodes.For)]
    for node in branching:
        # An arm's first statement is the parser's marker, which has its site.
        site = node.body[0].lineno
        if node.test:
            node.test = decided(node.test, site)
        if isinstance(node, nodes.For):
            unpacks = isinstance(node.target, nodes.Tuple)
            names = [getattr(name, "name", "item") for name in getattr(node.target, "items", [node.target])]
            node.iter = asked("items", site, _roots(node.iter), node.iter, nodes.Const(names), nodes.Const(unpacks))
