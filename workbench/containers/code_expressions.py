"""The ways of building a string that Python and JavaScript share."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from workbench.containers.expressions import Choice, Computed, Expression, Joined, Literal, Reference, leaves

MOST_REPEATS = 1000  # of a string that is multiplied, such as a rule of dashes


def is_text(expression: Expression) -> bool:
    """Whether it may hold literal text, of its own or through a name."""
    return any(not isinstance(leaf, Computed) for leaf in leaves(expression))


def operator_of(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def summands(node: Node) -> list[Node]:
    """The operands of `a + b + c`, however many they are."""
    found: list[Node] = []
    while operator_of(node) == "+" and (left := node.child_by_field_name("left")):
        found += filter(None, [node.child_by_field_name("right")])
        node = left
    return [node, *reversed(found)]


def is_concatenation(parts: Iterable[Expression]) -> bool:
    """`count + 1` is arithmetic; with a quoted literal, or with names alone, a sum may be a string."""
    found = [leaf for part in parts for leaf in leaves(part)]
    return any(isinstance(leaf, Literal) for leaf in found) or all(isinstance(leaf, Reference) for leaf in found)


def joined_by(separator: Expression, items: Iterable[Expression]) -> Joined:
    return Joined(tuple(part for item in items for part in (separator, item))[1:])


def conditional(node: Node, condition: str, arms: tuple[Node, Node], read: Callable[[Node], Expression]) -> Choice:
    yes, no = arms
    marks = (node.start_byte, yes.start_byte), (yes.end_byte, no.start_byte), (no.end_byte, node.end_byte)
    return Choice(" ".join(condition.split()), read(yes), read(no), marks)


def in_hole(expression: Expression, start: int, end: int) -> Expression:
    """Widen the place of what fills a hole to the hole's braces."""
    if isinstance(expression, Computed):
        return expression._replace(start=start, end=end)
    if isinstance(expression, Reference):
        return expression._replace(hole=expression.hole._replace(start=start, end=end))
    if isinstance(expression, Choice):
        opening, middle, closing = expression.marks
        return expression._replace(marks=((start, opening[1]), middle, (closing[0], end)))
    return expression


def with_holes(whole: Literal, holes: Iterable[tuple[Node, Expression]]) -> Expression:
    """A literal, cut at its holes."""
    parts: list[Expression] = []
    start = whole.start
    for node, expression in holes:
        parts += [whole._replace(start=start, end=node.start_byte), in_hole(expression, node.start_byte, node.end_byte)]
        start = node.end_byte
    return Joined((*parts, whole._replace(start=start))) if parts else whole
