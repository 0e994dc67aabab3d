"""What a variable holds after `+=`, after an `if`, and after a loop."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.containers.container import Contents
from workbench.containers.expressions import Choice, Computed, Definition, Joined, Literal, Reference, parts_of

NUMBER = "0"
"""The style of a literal that is a whole number."""

Names = dict[str, Definition | None]
"""None for a name whose value is no string that we know."""


def is_number(definition: Definition) -> bool:
    return isinstance(definition.expression, Literal) and definition.expression.style == NUMBER


def extended(contents: Contents, earlier: Definition, added: Definition) -> Definition:
    """The longer string takes over the key. What embeds the earlier one keeps its text."""
    expression = Joined((*parts_of(earlier.expression), *parts_of(added.expression)))
    broken_at = added.broken_at if earlier.broken_at is None else earlier.broken_at
    ranges = tuple(sorted({*(earlier.ranges if earlier.key else earlier.added), *added.ranges}))
    longer = replace(earlier, expression=expression, end=added.end, broken_at=broken_at, added=ranges)
    if earlier.place == "list":
        return longer
    if not earlier.key:
        longer.key = added.key
        return contents.add(longer)
    contents.definitions[longer.key] = longer
    return longer


def merged(
    contents: Contents,
    before: Names,
    yes: Names,
    no: Names,
    condition: str,
    marks: tuple[tuple[int, int], tuple[int, int], tuple[int, int]],
) -> Names:
    """The names that the arms of an `if` leave different."""
    names: Names = {}
    for name in dict.fromkeys([*yes, *no]):
        earlier, one, other = before.get(name), yes.get(name), no.get(name)
        if one is other and name in no:
            continue
        if one is None or other is None:
            names[name] = None
        elif earlier and _extends(one, earlier) and _extends(other, earlier):
            count = len(parts_of(earlier.expression))
            tails = [Joined(parts_of(each.expression)[count:]) for each in (one, other)]
            choice = Choice(condition, tails[0], tails[1], marks)
            added = replace(one, expression=choice, end=marks[2][1], added=one.ranges + other.ranges)
            names[name] = extended(contents, earlier, added)
        elif "list" in (one.place, other.place):
            names[name] = None
        else:
            # Each arm is an entry already, so the choice between them has no key.
            first, second = (
                Reference(name, Computed(*mark, name), arm) for mark, arm in zip(marks, (one, other), strict=False)
            )
            choice = Choice(condition, first, second, marks)
            names[name] = replace(one, key="", expression=choice, start=marks[0][0], end=marks[2][1], added=())
    return names


def after_loop(
    contents: Contents, before: Names, after: Names, hole: Computed
) -> Iterator[tuple[str, Definition | None]]:
    for name, later in list(after.items()):
        earlier = before.get(name)
        if later and earlier and later is not earlier and _extends(later, earlier):
            yield name, extended(contents, earlier, replace(later, expression=hole, end=hole.end, added=later.ranges))
        elif later is not earlier:
            yield name, None


def _extends(later: Definition, earlier: Definition) -> bool:
    parts = parts_of(earlier.expression)
    return parts_of(later.expression)[: len(parts)] == parts
