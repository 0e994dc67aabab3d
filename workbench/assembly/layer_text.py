"""Evaluating the plan: each layer's text, or the reason why it has none."""

from collections.abc import Iterable, Mapping
from typing import Any

from workbench.assembly.budgets import cut
from workbench.assembly.conditions import expression_condition, unmet_reason
from workbench.assembly.file_text import Locator, body_of
from workbench.assembly.layer_plan import Plan, Step
from workbench.assembly.scope import Scope
from workbench.files.entry_names import split_entry
from workbench.findings import Finding
from workbench.hosts.file_kinds import sent_from
from workbench.i18n import tr
from workbench.model.assembly import Layer
from workbench.model.project import MANIFEST
from workbench.project.expressions import names_in
from workbench.templating.traced_text import ValueOwner, concat, from_origin, verbatim
from workbench.templating.tracer import Node, check_output, claim

LayerText = tuple[str, Node]


def layer_node(layer: Layer, children: Iterable[Node] = ()) -> Node:
    return Node(ValueOwner(layer.kind, layer.name, layer.file), children=dict(enumerate(children)), layer=layer)


def joined(pieces: Iterable[LayerText], separator: str) -> str:
    """Each separator points at the layer that follows it. An empty text gets none, but keeps its marks."""
    chunks: list[str] = []
    for text, node in pieces:
        if text and any(chunks):
            origin = node.layer.origin or node.layer.file
            chunks.append(from_origin(separator, "join", origin, node.layer.offset, "", node))
        chunks.append(text)
    check_output(sum(map(len, chunks)), MANIFEST)
    return concat(chunks)


def entry_text(scope: Scope, path: str, layer: Layer) -> LayerText:
    """A file that isn't a template is its own prompt, verbatim, less a header that is meant for its host."""
    project, renderer = scope.project, scope.renderer
    if scope.stack:
        top = scope.stack.system
        top.layer = layer._replace(name=project.label(path), file="")
        return scope.stack.sent[top].text, top
    container, key = split_entry(path)
    locked = layer.locked or container in project.locked
    layer = layer._replace(file=container, key=key, name=project.label(path), locked=locked)
    file, known = renderer.read_to_print(container), project.files.get(path)
    has_tags = any(start in file.text for start in project.dialect.tag_starts)
    among_templates = bool(project.includes)
    start = sent_from(known, file.text) if known else 0
    if key or (not start and ((known.template if known else has_tags) or (among_templates and not has_tags))):
        text, node = renderer.render(path, scope.values)
        node.layer = layer
    else:
        node = layer_node(layer)
        text = verbatim(file, path, start, len(file.text), False, "", node)
    return text.strip() if project.dialect.strip_result else text, node


class Layering:
    def __init__(self, plan: Plan, scope: Scope, entry: str) -> None:
        self._plan, self._scope, self._entry = plan, scope, entry
        self._using: list[str] = []

    def make(self, step: Step, alternative: bool = False) -> LayerText:
        """Among `first_of` alternatives, a missing file is no error."""
        spec, layer, scope = step.spec, step.layer, self._scope
        if spec.disabled:
            return self.left_out(step, tr("disabled"))
        if spec.owner in scope.without:
            return self.left_out(step, tr("{name} is off", name=spec.owner))
        if spec.when:
            layer = layer._replace(conditions=(expression_condition(scope, spec.when, (*step.key, "when")),))
            if reason := unmet_reason(layer.conditions):
                return self.left_out(step, reason, layer)
        if step.winner:
            text, node = self._replaced(step, step.winner, layer)
        elif layer.file and not scope.renderer.exists(layer.file):
            if not (alternative or spec.optional):
                cause = tr("The layer's file {file} doesn't exist.", file=layer.file)
                self._plan.fail(step, cause, tr("Create it, correct its name, or add optional: true."))
            return self.left_out(step, tr("no such file"), layer)
        else:
            text, node = self._content(step, layer, alternative)
        node.children.update({("loser", n): layer_node(loser) for n, loser in enumerate(step.losers)})
        return self._finished(step, text, node), node

    def left_out(self, step: Step, reason: str, layer: Layer | None = None) -> LayerText:
        below = [self.left_out(child, reason)[1] for child in [*step.children, *filter(None, [step.winner])]]
        return "", layer_node((layer or step.layer)._replace(included=False, reason=reason), below)

    def _replaced(self, step: Step, winner: Step, layer: Layer) -> LayerText:
        if not winner.spec.source:
            reason = tr("disabled by {author}", author=winner.layer.author)
            return "", layer_node(layer._replace(included=False, reason=reason))
        text, node = self.make(winner)
        reason = tr("replaced by {author}", author=winner.layer.author)
        original = step.layer._replace(id=layer.id + ":original", included=False, reason=reason)
        won = layer._replace(kind="group", file="", author=winner.layer.author, note=reason)
        return text, layer_node(won, [node, layer_node(original)])

    def _content(self, step: Step, layer: Layer, alternative: bool) -> LayerText:
        spec, scope, node = step.spec, self._scope, layer_node(layer)
        if spec.entry:
            return entry_text(scope, self._entry, layer) if self._entry else ("", node)
        if spec.template:
            text, node = scope.renderer.render(layer.file, scope.values)
            node.layer = layer
            return text, node
        if spec.file:
            return body_of(scope.renderer.read_to_print(layer.file), layer.file, "", node), node
        if spec.text is not None:
            start = scope.project.offsets.get((*step.key, "text"), 0) + len("text:")
            return Locator(scope.renderer.tree.text(MANIFEST) or "", MANIFEST, start).trace(spec.text, "", node), node
        if spec.value:
            return self._value(step, spec.value, node), node
        if spec.use:
            return self._used(step, spec.use, layer, alternative)
        made: list[LayerText] = []
        for child in step.children:
            taken = next((n for text, n in made if text.strip()), None) if spec.first_of else None
            reason = tr("{name} comes first", name=taken.layer.name) if taken else ""
            made.append(self.left_out(child, reason) if taken else self.make(child, bool(spec.first_of)))
        shown = [piece for piece in made if piece[0].strip() or not spec.first_of]
        return joined(shown, spec.join), layer_node(layer, [child for _, child in made])

    def _value(self, step: Step, expression: str, node: Node) -> str:
        value = self._scope.evaluate(expression, (*step.key, "value"))
        node.names = names_in(expression)
        slot = next(iter(node.names), "")
        texts = [_as_text(item) for item in (value if isinstance(value, list) else [value])]
        claimed = [claim(node, text, slot, step.layer.origin, step.layer.offset, 0) for text in texts]
        return joined([(text, node) for text in claimed], step.spec.join)

    def _used(self, step: Step, name: str, layer: Layer, alternative: bool) -> LayerText:
        if name in self._using:
            circle = " → ".join([*self._using, name])
            self._plan.fail(step, tr("These layers use each other: {circle}.", circle=circle), tr("Remove one use."))
        self._using.append(name)
        text, node = self.make(self._plan.by_id[name], alternative)
        self._using.pop()
        conditions = layer.conditions + node.layer.conditions
        node.layer = node.layer._replace(id=layer.id, offset=layer.offset, frozen=layer.frozen, conditions=conditions)
        return text, node

    def _finished(self, step: Step, text: str, node: Node) -> str:
        spec = step.spec
        # The entry is the host's own output, so it is trimmed only on request.
        if spec.trim and (not spec.entry or "trim" in spec.model_fields_set):
            text = text.strip()
        budget = spec.budget.budget if spec.budget else None
        text, note = cut(text, budget, self._scope.tokenizer, self._scope.caps, step.layer.name)
        if note:
            node.layer = node.layer._replace(note=note)
        if not text and node.layer.included and not spec.cache_boundary:
            node.layer = node.layer._replace(included=False, reason=tr("empty"))
        if not (text and spec.wrap):
            return text
        before, after = (
            (f"<{spec.wrap}>\n", f"\n</{spec.wrap.partition(' ')[0]}>") if isinstance(spec.wrap, str) else spec.wrap
        )
        if node.layer.untrusted and after.strip() and after.strip() in text:
            cause = tr("Untrusted text holds {fence}, which ends its own fence.", fence=after.strip())
            line = self._scope.manifest_line(step.key)
            remedy = tr("Remove it from the text, or choose another wrapper.")
            self._plan.findings.append(Finding("broken-fence", "warning", cause, remedy, MANIFEST, line))
        ends = [from_origin(end, "marker", step.layer.origin, step.layer.offset, "", node) for end in (before, after)]
        return concat([ends[0], text, ends[1]])


def _as_text(value: Any) -> str:
    if isinstance(value, Mapping):
        value = value.get("body")
    return value if isinstance(value, str) else "" if value is None else str(value)
