"""A list of strings that a function builds up, to join it at the end."""

from workbench.containers.expressions import Choice, Computed, Definition, Expression, Joined, parts_of

SEPARATOR = Computed(-1, -1, "")
"""Stands before each item, until the list is joined."""


def of_items(items: list[Expression]) -> Joined:
    return Joined(tuple(part for item in items for part in (SEPARATOR, item)))


def joined(listed: Definition | None, separator: Expression) -> Expression | None:
    """None unless the first item is always there: else only the running program knows where separators stand."""
    if listed is None or listed.place != "list" or parts_of(listed.expression)[:1] != (SEPARATOR,):
        return None
    return _separated(Joined(parts_of(listed.expression)[1:]), separator)


def _separated(expression: Expression, separator: Expression) -> Expression:
    if isinstance(expression, Joined):
        return Joined(tuple(_separated(part, separator) for part in expression.parts))
    if isinstance(expression, Choice):
        return expression._replace(yes=_separated(expression.yes, separator), no=_separated(expression.no, separator))
    return separator if expression is SEPARATOR else expression
