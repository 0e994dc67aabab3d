"""From the recorded nodes to the list of layers, with what was left out put in its place."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain

from workbench.assembly.conditions import ArmConditions, spelled_values, state_values, unmet_reason
from workbench.assembly.scope import Scope
from workbench.i18n import tr
from workbench.model.assembly import Branch, Condition, Layer, LayerKind
from workbench.templating.contained.contained_source import ContainedSource
from workbench.templating.outline import Include
from workbench.templating.source import Source
from workbench.templating.tracer import Node

_KINDS: dict[str, LayerKind] = {"fragment": "fragment", "slot": "slot", "persona": "persona", "item": "item"}


class Flattening:
    """`index` maps each node to its place in `layers`. A `brief` list has only what the templates brought in."""

    def __init__(self, scope: Scope, brief: bool) -> None:
        self._brief = brief
        self._scope, self._project = scope, scope.project
        self.layers: list[Layer] = []
        self.index: dict[Node, int] = {}
        self._ids: dict[str, int] = {}
        self._taken: dict[Source, set[int]] = {}
        self._listed: set[str] = set()
        self._volatile = {slot.name for slot in scope.project.slots if slot.volatile}

    def add(self, node: Node, parent: int = -1, layer: Layer | None = None) -> None:
        here = self.index[node] = self._append(layer or node.layer, parent)
        source = node.source
        if source is None or self._brief:
            for child in node.children.values():
                self.add(child, here, self._layer_of(child, self.layers[here].origin, self.layers[here].offset, ()))
            self._add_losers(node.names, here)
            return
        self._taken.setdefault(source, set()).update(node.taken)
        arms, outline = ArmConditions(node, self._scope), source.outline
        guards = {tag.site: tag.guards for tag in outline.includes} | {
            s: tag.guards for s, tag in outline.prints.items()
        }
        absent = sorted(self._absent(node, source, arms), key=lambda layer: layer.offset, reverse=True)
        for child in node.children.values():
            offset = source.tag(child.site).start
            while absent and absent[-1].offset < offset:
                self._append(absent.pop(), here)
            around = outline.arms_before(child.site) if child.embedding else guards.get(child.site, ())
            self.add(child, here, self._layer_of(child, source.path, offset, arms.of(around)))
        for row in reversed(absent):
            self._append(row, here)
        if self._scope.candidates:
            self._add_losers(outline.inputs, here)

    def _append(self, layer: Layer, parent: int) -> int:
        name = (
            layer.id
            or f"{self.layers[parent].id}/{layer.file if layer.kind == 'fragment' and not layer.key else layer.name}"
        )
        self._ids[name] = seen = self._ids.get(name, 0) + 1
        name = name if seen == 1 else f"{name}#{seen}"
        if parent < 0:
            self.layers.append(layer._replace(id=name))
            return len(self.layers) - 1
        outer = self.layers[parent]
        self.layers.append(
            layer._replace(
                id=name,
                parent=parent,
                included=layer.included and outer.included,
                reason=layer.reason or outer.reason,
                place=outer.place,
                author=layer.author or outer.author,
                owner=layer.owner or outer.owner,
                untrusted=layer.untrusted or outer.untrusted,
                frozen=outer.frozen,
                locked=layer.locked
                or layer.file in self._project.locked
                or (outer.locked and layer.kind == "fragment"),
            )
        )
        return len(self.layers) - 1

    def _layer_of(self, node: Node, origin: str, offset: int, conditions: tuple[Condition, ...]) -> Layer | None:
        if node.layer:
            return None
        if node.embedding:
            file, key, origin, offset, _ = node.embedding
            return Layer("", "fragment", key, file=file, origin=origin, offset=offset, conditions=conditions, key=key)
        value_owner, present = node.value_owner, node.filled or node.source is not None
        return Layer(
            "",
            _KINDS[value_owner.kind],
            self._project.label(value_owner.file) if node.source else value_owner.name,
            file=value_owner.file or self._scope.files.get(value_owner.name, ""),
            included=present,
            reason="" if present else tr("empty"),
            origin=origin,
            offset=offset,
            conditions=conditions,
            volatile=value_owner.name in self._volatile,
            untrusted=value_owner.untrusted,
            note=value_owner.note,
        )

    def _absent(self, node: Node, source: Source, arms: ArmConditions) -> Iterator[Layer]:
        def absent(
            kind: LayerKind, name: str, file: str, offset: int, reason: str, tests: tuple[Condition, ...]
        ) -> Layer:
            return Layer("", kind, name, -1, file, False, reason, source.path, offset, tests)

        loaded = {(child.site, child.value_owner.file) for child in node.children.values()}
        for include in source.outline.includes:
            for path, exists in self._targets(include, source.path):
                if (include.site, path) not in loaded:
                    tests = arms.of(include.guards)
                    reason = unmet_reason(tests) or (
                        self._passed_over(include, node, source) if exists else tr("no such file")
                    )
                    yield absent(
                        "fragment", self._project.label(path), path, source.tag(include.site).start, reason, tests
                    )

        printed = {child.embedding for child in node.children.values()}
        for constant, site in source.constants if isinstance(source, ContainedSource) else ():
            tests = arms.of(source.outline.arms_before(site))
            if constant not in printed and (reason := unmet_reason(tests)):
                yield absent("fragment", constant.key, constant.file, constant.start, reason, tests)._replace(
                    key=constant.key
                )

        inputs, scope = self._scope.renderer.trace.inputs, self._scope
        shown = {child.value_owner.name for child in node.children.values()} | scope.candidates.keys()
        guarded = (
            (name, source.tag(tag.site).start, arms.of(tag.guards), "")
            for tag in source.outline.prints.values()
            for name in tag.names[:1]
            if name not in shown and tag.site not in node.reached
        )
        commented = ((name, offset, (), tr("inside a comment")) for name, offset in source.commented)
        for name, offset, tests, reason in chain(guarded, commented):
            reason = reason or unmet_reason(tests)
            if reason and name not in shown and (name.partition(".")[0] in inputs or not tests):
                shown.add(name)
                is_persona = name == self._project.persona_slot and scope.persona is not None
                yield absent(
                    "persona" if is_persona else "slot", name, scope.files.get(name, ""), offset, reason, tests
                )

    def _targets(self, include: Include, path: str) -> Iterator[tuple[str, bool]]:
        renderer = self._scope.renderer
        for name in include.names:
            # Asking the disk about every file that is left out would cost more than the render.
            paths = renderer.names.candidates(name)
            found = next(
                (known for known in paths if known in self._project.files or renderer.tree.exists(known)), None
            )
            yield found or name, found is not None
        for other in self._project.includes.get(path, ()) if include.patterns else ():
            if any(fnmatchcase(renderer.names.name_of(other) or "", pattern) for pattern in include.patterns):
                yield other, True

    def _passed_over(self, include: Include, node: Node, source: Source) -> str:
        if include.site not in node.reached:
            return tr("its block or macro isn't used")
        names = dict.fromkeys(use.name for use in source.outline.uses if use.site == include.site)
        return state_values(spelled_values(self._scope, names)) or tr("another file is chosen")

    def _add_losers(self, names: tuple[str, ...], parent: int) -> None:
        """The items that a collection dropped stand once, under the first layer that uses it."""
        for collection in dict.fromkeys(name.partition(".")[0] for name in names):
            if collection in self._scope.candidates and collection not in self._listed:
                self._listed.add(collection)
                for item in self._scope.candidates[collection]:
                    if not item.chosen:
                        self._append(Layer("", "item", item.name, -1, item.file, False, item.reason), parent)

    def branches(self) -> Iterator[Branch]:
        return chain.from_iterable(
            _branches(source, frozenset(taken)) for source, taken in self._taken.items() if source.outline.arms
        )


@lru_cache(maxsize=8)
def _branches(source: Source, taken: frozenset[int]) -> list[Branch]:
    """Typing in one file leaves the branches of all others as they were."""
    path, starts = source.path, source.tag_starts
    return [
        tuple.__new__(Branch, (path, site, starts[site - 1], starts[end - 1], site in taken, names))
        for site, end, names in source.skeleton.deciders
    ]
