"""How a file builds a string, in terms that hold for every language."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal as OneOf
from typing import NamedTuple

Place = OneOf["constant", "attribute", "local", "return", "item", "argument", "docstring", "value", "other", "list"]
"""`item` is in a dict, object or list of code, `value` is in a data file, and `local` is a function's variable.

A `list` is no string yet, and has no key.
"""


class Literal(NamedTuple):
    """`start:end` is what stands between the quotes, or between two holes. `opening:closing` has the quotes too."""

    start: int
    end: int
    opening: int
    closing: int
    style: str  # the opening quotes with their prefix, or a block scalar's indicator
    value: str | None = None  # if the parser has decoded it already


class Computed(NamedTuple):
    """A value that is only known at run time. `start:end` takes in a hole's braces."""

    start: int
    end: int
    expression: str
    conversion: str = ""


class Reference(NamedTuple):
    """A dotted name. Without a `target` it is looked up in the module; if it is no constant, it is the `hole`."""

    name: str
    hole: Computed
    target: "Definition | None" = None


class Joined(NamedTuple):
    parts: "tuple[Expression, ...]"


class Choice(NamedTuple):
    """The three ranges place the conditional's start, the step from `yes` to `no`, and its end."""

    condition: str
    yes: "Expression"
    no: "Expression"
    marks: tuple[tuple[int, int], tuple[int, int], tuple[int, int]]


class Trim(NamedTuple):
    """An operation that only drops characters. `characters` are those that a strip takes; None for whitespace."""

    name: OneOf["strip", "lstrip", "rstrip", "dedent", "cleandoc", "unindent"]
    characters: str | None = None


class Trimmed(NamedTuple):
    operand: "Expression"
    trim: Trim


Expression = Literal | Computed | Reference | Joined | Choice | Trimmed


@dataclass(eq=False)
class Definition:
    """A string of a file, and where it stands. `start:end` is its whole expression."""

    key: str
    expression: Expression
    start: int
    end: int
    place: Place
    name: str  # of its variable, function, keyword or key
    callee: str = ""  # the innermost call that it is an argument of, as written
    role: str = ""  # in a `{role, content}` record or a `(role, content)` pair
    broken_at: int | None = None  # where its statement can't be parsed
    added: tuple[tuple[int, int], ...] = ()  # if `+=` builds it: the first expression, then each that is added

    @property
    def ranges(self) -> tuple[tuple[int, int], ...]:
        """What spells the string, without any statements between."""
        return self.added or ((self.start, self.end),)


def parts_of(expression: Expression) -> tuple[Expression, ...]:
    return expression.parts if isinstance(expression, Joined) else (expression,)


def leaves(expression: Expression) -> Iterator[Literal | Computed | Reference]:
    """In the order of the text. Other constants aren't entered."""
    if isinstance(expression, Joined):
        for part in expression.parts:
            yield from leaves(part)
    elif isinstance(expression, Choice):
        yield from leaves(expression.yes)
        yield from leaves(expression.no)
    elif isinstance(expression, Trimmed):
        yield from leaves(expression.operand)
    else:
        yield expression


def literals(expression: Expression) -> list[Literal]:
    """Each once, in the order of the file."""
    return sorted({leaf for leaf in leaves(expression) if isinstance(leaf, Literal)}, key=lambda leaf: leaf.start)


def trims_around(expression: Expression, literal: Literal) -> list[Trim]:
    """The trims that apply to one of its literals."""
    if isinstance(expression, Trimmed):
        return [expression.trim, *trims_around(expression.operand, literal)]
    inner = (expression.yes, expression.no) if isinstance(expression, Choice) else parts_of(expression)
    holder = next((part for part in inner if part is not expression and literal in leaves(part)), None)
    return [] if holder is None else trims_around(holder, literal)
