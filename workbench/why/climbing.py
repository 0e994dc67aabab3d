"""Reaching a place one arm at a time, by rendering: for conditions on what templates set, loop over or pass on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

from workbench.model.assembly import Assembly
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.model.values import lookup
from workbench.sweep.render_cache import render_of
from workbench.templating.outline import ANY_KEY, EACH, Path, dotted
from workbench.templating.placeholders import holds_made_up
from workbench.templating.shapes import Shape, sample_for, texts_of
from workbench.why.include_graph import IncludeGraph, Route, tests_of
from workbench.why.origins import Trail
from workbench.why.solver import with_changes
from workbench.why.subjects import Subject

_LONGEST_LIST, _LONGEST_TEXT = 200, 20_000


class _Move(NamedTuple):
    """A new value for a slot or mode, or for the part of it that `inside` leads to."""

    name: str
    inside: Path
    value: Any


def climb(graph: IncludeGraph, subject: Subject, route: Route, start: Selection, renders: int) -> Selection | None:
    """A selection with the subject in it, if that many renders find one."""
    tests = [test for test in tests_of(route) if test.arm]
    arms = list(dict.fromkeys((test.file, test.arm) for test in tests))

    def attempt(selection: Selection) -> tuple[int, Selection, Assembly]:
        assembly = render_of(graph.tree, selection).assembly
        if assembly.error and not selection.samples:
            return attempt(replace(selection, samples=True))
        taken = assembly.taken_arms
        height = next((number for number, arm in enumerate(arms) if arm not in taken), len(arms))
        return len(arms) + 1 if subject.is_in(assembly) else height, selection, assembly

    height, selection, assembly = attempt(start)
    while height <= len(arms):
        # Past the last arm, the place's own tag may hold a condition.
        tags = _own_tag(graph, route)
        if height < len(arms):
            tags = [(test.file, test.site) for test in tests if (test.file, test.arm) == arms[height]]
        for moves in islice(_trials(graph.project, Trail(graph, route, tags), assembly.values), renders):
            renders -= 1
            changes = _changes(graph.project, moves, assembly.values)
            if (tried := attempt(with_changes(graph.project, selection, changes)))[0] > height:
                height, selection, assembly = tried
                break
        else:
            return None
    return selection


def _own_tag(graph: IncludeGraph, route: Route) -> list[tuple[str, int]]:
    place = route[-1]
    source = graph.source(place.file)
    sites = source.sites if source else ()
    return [(place.file, site) for site in sites if source and source.tag(site).start == place.offset]


def _trials(project: Project, trail: Trail, values: Mapping[str, Any]) -> Iterator[Sequence[_Move]]:
    """Each part's likeliest value alone, then all of those at once, then the other values, and last pairs."""
    roots = dict.fromkeys(project.aliases.get(root, root) for root in (name.partition(".")[0] for name in trail.inputs))
    found = (moves for root in roots for moves in _moves(project, trail, (root,), project.shapes.get(root, Shape())))
    parts = [[move for move in moves if move.inside or lookup(values, move.name) != move.value] for moves in found]
    parts = [moves for moves in parts if moves]
    likeliest = [moves[0] for moves in parts]
    # The innermost first: a change to one part keeps the rest of a real value.
    yield from ([move] for move in sorted(likeliest, key=lambda move: -len(move.inside)))
    if len(likeliest) > 1:
        changed_inside = {move.name for move in likeliest if move.inside}
        yield [move for move in likeliest if move.inside or move.name not in changed_inside]
    yield from ([move] for moves in parts for move in moves[1:])
    yield from (pair for pair in combinations(chain(*parts), 2) if pair[0][:2] != pair[1][:2])


def _moves(project: Project, trail: Trail, path: Path, shape: Shape) -> Iterator[list[_Move]]:
    """For each part of an input that the trail names, the values worth trying."""
    modes = {mode.name: mode for mode in project.modes}
    keys = dotted(path).split(".")
    names = (".".join(keys[:depth]) for depth in range(len(keys), 0, -1))
    name = next((name for name in names if name in modes or project.slot(name)), "")
    inside, slot = path[name.count(".") + 1 :], project.slot(name)
    if name in modes:
        yield [_Move(name, (), value) for value in modes[name].values]
        return
    if slot is None:
        # A mapping whose keys are slots is set through one of them.
        below = [each for each in project.slots if each.name.startswith(f"{dotted(path)}.")]
        yield [_Move(each.name, (), each.sample) for each in below[:1]]
    elif not inside and slot.type in ("switch", "choice"):
        yield [_Move(name, (), value) for value in slot.choices or (slot.on, slot.off)]
    else:
        label = next(key for key in reversed(path) if key not in (EACH, ANY_KEY))
        values = _values(label, shape, list(trail.literals))
        if "optional" in shape.uses:
            values.insert(1, None)
        yield [_Move(name, inside, value) for value in values]
    for key, part in shape.parts.items():
        if key in (EACH, ANY_KEY) or key in trail.words:
            yield from _moves(project, trail, (*path, key), part)


def _values(name: str, shape: Shape, literals: list[str | int | float]) -> list[Any]:
    texts = [literal for literal in literals if isinstance(literal, str) and literal]
    numbers = [literal for literal in literals if not isinstance(literal, str)]
    numbers.sort(key=lambda number: number not in shape.uses.get("number", ()))
    sizes = [size for number in numbers for size in (int(number) + 1, int(number))]
    contained = [text for text in texts if text in shape.constants("contains")]
    sample = sample_for(name, shape)
    match shape.type:
        case "switch":
            return [True, False]
        case "number":
            return list(dict.fromkeys([*(number + step for number in numbers for step in (1, 0, -1)), sample, 0]))
        case "list":
            members = [[text] for text in contained] + ([contained] if len(contained) > 1 else [])
            return [*members, sample, *(sample[:1] * size for size in sizes if size <= _LONGEST_LIST), []]
        case "mapping":
            keyed = [{**sample, text: f"‹{text}›"} for text in contained]
            return [*keyed, sample, None]
    compared = [text for text in texts if text in texts_of(shape)]
    long = [f"‹{name.ljust(size, '…')}›" for size in sizes[::2] if "sized" in shape.uses and size <= _LONGEST_TEXT]
    return list(dict.fromkeys([*compared, *long, f"‹{name}›", *texts, " ".join(contained), ""]))


def _changes(project: Project, moves: Sequence[_Move], values: Mapping[str, Any]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for name, inside, value in moves:
        shape = Shape(parts=dict(project.shapes))
        for key in name.split("."):
            shape = shape.parts.get(key, Shape())
        changes[name] = _put(changes.get(name, lookup(values, name)), name, shape, inside, value)
    return changes


def _is_like(item: Any, made_up: Any) -> bool:
    return holds_made_up(item) or bool(item == made_up)


def _put(whole: Any, name: str, shape: Shape, inside: Path, value: Any) -> Any:
    """A copy with one part changed. Real items stay as they are, and get a made-up one beside them."""
    if not inside:
        return value
    key, rest, part = inside[0], inside[1:], shape.parts.get(inside[0], Shape())
    if shape.type == "list":
        items = list(whole if isinstance(whole, list) and whole else sample_for(name, shape))
        if holds_made_up(items[-1]) or items[-1] == sample_for(name, part):
            return [_put(item, name, part, rest, value) if _is_like(item, items[-1]) else item for item in items]
        return [*items, _put(sample_for(name, part), name, part, rest, value)]
    if shape.type != "mapping":
        return value if inside == ("value",) else whole
    fields = dict(whole if isinstance(whole, Mapping) and whole else sample_for(name, shape))
    key = next(reversed(fields), key) if key == ANY_KEY else key
    fields[key] = _put(fields.get(key), key, part, rest, value)
    return {field: item for field, item in fields.items() if item is not None}
