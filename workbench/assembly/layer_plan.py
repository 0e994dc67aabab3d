"""The manifest's layers as a tree with ids, inherited traits and overrides settled, before any is evaluated."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NoReturn

from workbench.errors import WorkbenchError, suggestion
from workbench.files.globs import clean_path, expand
from workbench.files.headers import header_fields
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import AUTHORS, Layer, LayerKind
from workbench.model.project import MANIFEST, KeyPath

if TYPE_CHECKING:
    from workbench.assembly.scope import Scope
    from workbench.project.manifest.layer_keys import LayerSpec

_KINDS: dict[str, LayerKind] = {
    "file": "file",
    "text": "text",
    "template": "template",
    "entry": "entry",
    "cache_boundary": "boundary",
}


@dataclass(eq=False)
class Step:
    """`layer` is its row in the tree. `winner` has taken its place; `losers` tried to, each with its reason."""

    spec: "LayerSpec"
    key: KeyPath
    layer: Layer
    children: list["Step"] = field(default_factory=list)
    winner: "Step | None" = None
    losers: list[Layer] = field(default_factory=list)

    def walk(self) -> Iterator["Step"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Plan:
    """Raises `WorkbenchError` for ids that clash or lead nowhere."""

    def __init__(self, specs: "tuple[LayerSpec, ...]", scope: "Scope") -> None:
        self._scope = scope
        self.findings: list[Finding] = []
        self.by_id: dict[str, Step] = {}
        self._overrides: list[Step] = []
        self.steps = self._steps(specs, ("layers",), Layer("", "group", "", author="product"))
        for step in [step for top in self.steps for step in top.walk()]:
            if step.spec.use and step.spec.use not in self.by_id:
                self.fail(
                    step,
                    tr("There is no layer with the id {id}.", id=step.spec.use),
                    suggestion(step.spec.use, self.by_id),
                )
        for override in [*self._overrides, *self._override_files()]:
            self._settle(override)

    def fail(self, step: Step, cause: str, remedy: str) -> NoReturn:
        raise WorkbenchError(cause, remedy, file=MANIFEST, line=self._scope.manifest_line(step.key), rule="manifest")

    def _steps(self, specs: "tuple[LayerSpec, ...]", key: KeyPath, outer: Layer) -> list[Step]:
        steps = [self._step(spec, (*key, index), outer) for index, spec in enumerate(specs)]
        self._overrides += [step for step in steps if step.spec.replaces]
        return [step for step in steps if not step.spec.replaces]

    def _step(self, spec: "LayerSpec", key: KeyPath, outer: Layer) -> Step:
        project, path = self._scope.project, spec.file or spec.template
        path = clean_path(path) if path else ""
        author = spec.author or outer.author
        name = spec.id or (path and project.label(path)) or spec.use or spec.value or spec.replaces or spec.source
        layer = Layer(
            spec.id or ".".join(map(str, key)),
            _KINDS.get(spec.source, "group"),
            name,
            file=path,
            origin=MANIFEST if key in project.offsets else "",
            offset=project.offsets.get(key, 0),
            locked=spec.locked or outer.locked or path in project.locked,
            author=author,
            owner=spec.owner or outer.owner,
            place=spec.place or outer.place,
            volatile=spec.volatile or outer.volatile,
            untrusted=spec.untrusted or outer.untrusted or author == "plugin",
            frozen=spec.frozen or outer.frozen,
            role=spec.role or outer.role,
        )
        step = Step(spec, key, layer)
        if len(key) > 2 and (spec.frozen or layer.place != outer.place):
            self.fail(
                step,
                tr("Only a top-level layer can have its own place, or be frozen."),
                tr("Move the key to its group."),
            )
        if spec.cache_boundary and (layer.frozen or layer.place != "system"):
            self.fail(step, tr("A cache boundary must be in the system prompt, outside frozen layers."), tr("Move it."))
        if spec.id and self.by_id.setdefault(spec.id, step) is not step:
            self.fail(
                step, tr("Two layers have the id {id}.", id=spec.id), tr("Rename one, or override it with replaces.")
            )
        step.children = self._steps(spec.group or spec.first_of or (), (*key, spec.source), layer)
        return step

    def _override_files(self) -> Iterator[Step]:
        from workbench.project.manifest.layer_keys import LayerSpec

        scope, manifest = self._scope, self._scope.manifest
        chosen = [(scope.persona, manifest.personas.layer, "user")] if manifest and manifest.personas else []
        if manifest and manifest.overrides:
            for path in expand(manifest.overrides.files, scope.renderer.tree.paths()):
                target = (
                    header_fields(scope.renderer.read(path).text).get("id")
                    or posixpath.basename(path).partition(".")[0]
                )
                chosen.append((path, str(target), manifest.overrides.author))
        for file, target, author in chosen:
            if file and target:
                step = self._step(
                    LayerSpec(file=file, replaces=target), ("overrides", file), Layer("", "group", "", author=author)
                )
                step.layer = step.layer._replace(kind="persona" if file == scope.persona else "file")
                yield step

    def _settle(self, override: Step) -> None:
        """A later override beats an earlier one, but never a locked layer of a higher author."""
        spec, name, scope = override.spec, override.spec.replaces or "", self._scope
        target = self.by_id.get(name)
        if target is None or target.spec.replaces:
            cause = tr("This overrides {id}, but no layer has that id.", id=name)
            self._report(override, "unknown-override", cause, suggestion(name, self.by_id))
            return
        if spec.owner in scope.without or (spec.when and not scope.evaluate(spec.when, (*override.key, "when"))):
            return
        if spec.disabled and spec.source:
            target.losers.append(override.layer._replace(included=False, reason=tr("disabled")))
            return
        standing = [*target.walk(), *([target.winner] if target.winner else [])]
        rank = AUTHORS.index(override.layer.author)
        guard = next((s.layer for s in standing if s.layer.locked and AUTHORS.index(s.layer.author) < rank), None)
        if guard:
            reason = tr("{id} is locked by {author}", id=guard.name, author=guard.author)
            target.losers.append(override.layer._replace(included=False, reason=reason))
            self._report(
                override,
                "locked-override",
                tr("This override has no effect: {reason}.", reason=reason),
                tr("Remove it."),
            )
            return
        if target.winner:
            reason = tr("replaced by {author}", author=override.layer.author)
            target.losers.append(target.winner.layer._replace(included=False, reason=reason))
        target.winner = override

    def _report(self, step: Step, rule: str, cause: str, remedy: str) -> None:
        file, line = (MANIFEST, self._scope.manifest_line(step.key)) if step.layer.origin else (step.layer.file, 1)
        self.findings.append(Finding(rule, "warning", cause, remedy, file, line))
