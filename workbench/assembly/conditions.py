"""The conditions on the way to a layer, with their actual values, and the short reason that they give."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from workbench.i18n import language, tr
from workbench.model.assembly import Condition
from workbench.model.project import MANIFEST, KeyPath
from workbench.model.values import lookup, spell
from workbench.project.expressions import conjuncts, names_in
from workbench.templating.environment import Lazy
from workbench.templating.rendering import Renderer
from workbench.templating.source import Source
from workbench.templating.tracer import Node

if TYPE_CHECKING:
    from workbench.assembly.scope import Scope

_EQUALS = re.compile(r"""([\w.]+) ?== ?("[^"]*"|'[^']*')""")
_BARE = re.compile(r"(not )?([\w.]+)")


def spelled_values(scope: "Scope", names: Iterable[str]) -> tuple[tuple[str, str | None], ...]:
    found = []
    for name in names:
        root = name.partition(".")[0]
        if root in scope.values or root in scope.renderer.trace.inputs:
            values = scope.computed if isinstance(scope.values.get(root), Lazy) else scope.values
            value, slot = lookup(values, name), scope.project.slot(name)
            # A host may spell a switch as "true" or as nothing.
            found.append((name, spell(False if value == "" and slot and slot.type == "switch" else value)))
    return tuple(found)


def expression_condition(scope: "Scope", text: str, key: KeyPath) -> Condition:
    """The values that decide a failed condition come first, because a narrow row shows only the start."""
    holds, names = bool(scope.evaluate(text, key)), names_in(text)
    if not holds and len(parts := conjuncts(text)) > 1:
        failed = next((part for part in parts[:-1] if not scope.evaluate(part, key)), parts[-1])
        names = tuple(dict.fromkeys(names_in(failed) + names))
    return Condition(text, MANIFEST, scope.project.offsets.get(key, 0), holds, True, spelled_values(scope, names))


class ArmConditions:
    """The conditions that guard the tags of one template's run."""

    def __init__(self, node: Node, scope: "Scope") -> None:
        assert node.source is not None
        self._source, self._taken, self._scope = node.source, node.taken, scope
        self._tests: dict[tuple[int, bool], Condition] = {}
        self._values: dict[tuple[str, ...], tuple[tuple[str, str | None], ...]] = {}

    def of(self, guards: tuple[int, ...]) -> tuple[Condition, ...]:
        """Outermost first, up to the first that isn't met: later ones were never evaluated."""
        conditions = []
        for guard in guards:
            arm = self._source.outline.arms[guard]
            earlier = [site for site in arm.chain if site < guard]
            if guard in self._taken:
                # In a loop, an earlier arm may have run in another round.
                tests = [self._test(site, False) for site in earlier]
                conditions += [test._replace(holds=False) if test.holds else test for test in tests]
                if arm.kind != "else":
                    conditions.append(self._test(guard, True))
                continue
            for site in earlier if arm.kind == "else" else [*earlier, guard]:
                conditions.append(self._test(site, site == guard))
                if site in self._taken:
                    break
            break
        return tuple(conditions)

    def _test(self, site: int, wanted: bool) -> Condition:
        if (site, wanted) not in self._tests:
            source = self._source
            names = source.outline.arms[site].names
            if names not in self._values:
                self._values[names] = spelled_values(self._scope, names)
            values = self._values[names]
            test = Condition(
                source.statement(site), source.path, source.tag(site).start, site in self._taken, wanted, values
            )
            self._tests[site, wanted] = test
        return self._tests[site, wanted]


def negated(text: str) -> str:
    """The opposite condition, in its plainest spelling."""
    parts = [_EQUALS.fullmatch(part) for part in text.split(" or ")]
    matches = [match for match in parts if match]
    if len(matches) == len(parts) and len({match[1] for match in matches}) == 1:
        name, values = matches[0][1], ", ".join(match[2] for match in matches)
        return f"{name} != {values}" if len(matches) == 1 else f"{name} not in [{values}]"
    if bare := _BARE.fullmatch(text):
        return bare[2] if bare[1] else f"not {text}"
    return f"not ({text})"


def assumed_conditions(renderer: Renderer) -> tuple[str, ...]:
    """What a render took as true, in the files that it ran."""
    sources = renderer.sources
    arms = ((sources[path], site) for path, site in sorted(renderer.assumed) if path in sources)
    return tuple(dict.fromkeys(_assumption(source, site) for source, site in arms if site in source.outline.arms))


def _assumption(source: Source, site: int) -> str:
    arm = source.outline.arms[site]
    if source.outline.arms[arm.chain[0]].kind == "for":
        items = source.statement(arm.chain[0]).partition(" in ")[2]
        return tr("{name} has an item", name=items) if arm.kind == "for" else tr("{name} is empty", name=items)
    if arm.kind == "else":
        return negated(" or ".join(source.statement(earlier) for earlier in arm.chain[:-1]))
    return source.statement(site)


def unmet_reason(conditions: Iterable[Condition]) -> str:
    """Such as `workMode is "plan"`; nothing if all are met."""
    unmet = next((condition for condition in conditions if condition.holds != condition.wanted), None)
    if unmet is None:
        return ""
    if unmet.values:
        return state_values(unmet.values)
    return (
        tr("{condition} holds", condition=unmet.text) if unmet.holds else tr("fails {condition}", condition=unmet.text)
    )


def state_values(values: Iterable[tuple[str, str | None]]) -> str:
    return _stated(tuple(values), language())


@lru_cache(maxsize=1024)
def _stated(values: tuple[tuple[str, str | None], ...], _language: str) -> str:
    return ", ".join(_state(name, value) for name, value in values)


def _state(name: str, value: str | None) -> str:
    if value is None:
        return tr("{name} is not set", name=name)
    if value in ("true", '"true"'):
        return tr("{name} is on", name=name)
    if value == "false":
        return tr("{name} is off", name=name)
    if value in ('""', "[]", "{}"):
        return tr("{name} is empty", name=name)
    if value in ("[…]", "{…}") or value.endswith('…"') or r"\n" in value.replace("\\\\", ""):
        return tr("{name} is filled", name=name)
    return tr("{name} is {value}", name=name, value=value)
