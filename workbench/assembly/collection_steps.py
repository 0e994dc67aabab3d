"""Running a collection's steps: filter, score, sort, group, limit and cut."""

from collections.abc import Container, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from workbench.assembly.budgets import cut
from workbench.assembly.collection_items import Item, file_item, read_items
from workbench.assembly.file_text import collapsed, owned
from workbench.assembly.item_scores import excluded, score_terms
from workbench.i18n import tr
from workbench.model.assembly import Candidate
from workbench.templating.traced_text import ValueOwner

if TYPE_CHECKING:
    from workbench.assembly.scope import Scope
    from workbench.project.manifest.value_keys import CollectionSpec


def collect(name: str, spec: "CollectionSpec", scope: "Scope") -> tuple[list[Any], list[Candidate]]:
    """The collection's value, and the fate of every item."""
    key = ("collections", name)
    folder = scope.evaluate(spec.walk.to, (*key, "walk")) if spec.walk else ""
    items = list(read_items(spec, scope.renderer, str(folder or "")))
    items += _from_host(name, scope, {item.file for item in items})
    for item in items:
        if spec.owner in scope.without:
            item.reason = tr("{name} is off", name=spec.owner)
        elif spec.where and not item.reason and not scope.evaluate(spec.where, (*key, "where"), item=item.fields):
            item.reason = tr("fails {condition}", condition=spec.where)
    if spec.match:
        _score(items, str(scope.evaluate(spec.match, (*key, "match")) or ""), spec, scope)
    for field in reversed(spec.sort):
        items.sort(key=lambda item: _order(item.fields.get(field.lstrip("-"))), reverse=field.startswith("-"))

    groups: dict[str, list[Item]] = {group: [] for group in spec.order} if spec.group else {"": []}
    for item in items:
        if not item.reason:
            groups.setdefault(str(item.fields.get(spec.group, "")) if spec.group else "", []).append(item)
    result = []
    for group, members in groups.items():
        entries = [_present(item, name, spec, scope) for item in members[: spec.top]]
        for rank, item in enumerate(members[len(entries) :], len(entries) + 1):
            item.reason = tr("ranked {rank}; the top {top} stay", rank=rank, top=spec.top)
        result.append({"name": group, "entries": entries, "total": len(members), "more": len(members) - len(entries)})
    candidates = []
    for item in items:
        score = None if item.terms is None else item.score
        candidates.append(Candidate(name, item.name, item.file, not item.reason, item.reason, score, item.terms or ()))
    return (result if spec.group else entries), candidates


def _from_host(name: str, scope: "Scope", present: Container[str]) -> Iterator[Item]:
    """What the host adds to a collection from its plugins."""
    project = scope.project
    for path, listing in project.listings.items():
        if listing.collection == name and path not in present:
            item = file_item(path, scope.renderer)
            if listing.needs_persona not in ("", scope.persona):
                item.reason = tr("it comes with the persona {name}", name=project.label(listing.needs_persona))
            yield item


def _score(items: list[Item], message: str, spec: "CollectionSpec", scope: "Scope") -> None:
    from workbench.project.manifest.value_keys import Weights

    weights = spec.weights or Weights()
    for item in items:
        item.terms = score_terms(item.fields, message, weights)
        item.fields["score"] = item.score
        unmatched = "" if item.score > 0 else tr("nothing matches the message")
        item.reason = item.reason or excluded(item.fields, scope.value_in_any_case) or unmatched
    items.sort(key=lambda item: -item.score)


def _order(value: Any) -> tuple[int, float, str]:
    return (0, value, "") if isinstance(value, int | float) else (1, 0, "" if value is None else str(value))


def _present(item: Item, collection: str, spec: "CollectionSpec", scope: "Scope") -> Any:
    fields, note = dict(item.fields), ""
    if isinstance(text := fields.get(spec.field), str):
        budget = spec.budget.budget if spec.budget else None
        text = collapsed(text) if spec.collapse else text
        fields[spec.field], note = cut(text, budget, scope.tokenizer, scope.caps, item.name)
    return _own(fields, ValueOwner("item", item.name, item.file, note, spec.untrusted), collection)


def _own(value: Any, value_owner: ValueOwner, collection: str) -> Any:
    if isinstance(value, Mapping):
        return {key: _own(part, value_owner, collection) for key, part in value.items()}
    if isinstance(value, list):
        return [_own(part, value_owner, collection) for part in value]
    return owned(value, value_owner, collection) if isinstance(value, str) else value
