"""Scoring a collection's items against a message, and the `when` and `not_when` clauses of their headers."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from workbench.files.headers import as_list
from workbench.i18n import tr

if TYPE_CHECKING:
    from workbench.project.manifest.value_keys import Weights


def score_terms(item: Mapping[str, Any], message: str, weights: "Weights") -> tuple[tuple[str, float], ...]:
    message = message.strip().lower()
    if not message:
        return ((tr("empty message"), 1),)
    name, terms = str(item.get("name", "")).lower(), []
    if name == message:
        terms.append((tr("name is the message"), weights.name_equals))
    elif message in name:
        terms.append((tr("name contains the message"), weights.name_contains))
    for word in as_list(item.get("triggers")):
        if word.lower() in message:
            terms.append((tr("trigger “{word}”", word=word), weights.trigger))
    for word in as_list(item.get("tags")):
        if word.lower() in message:
            terms.append((tr("tag “{word}”", word=word), weights.tag))
    if message in str(item.get("description") or "").lower():
        terms.append((tr("description contains the message"), weights.description))
    return tuple(terms)


def clauses(item: Mapping[str, Any], key: str) -> list[str]:
    given = item.get(key)
    return [f"{name}={value}" for name, value in given.items()] if isinstance(given, Mapping) else as_list(given)


def excluded(item: Mapping[str, Any], value_of: Callable[[str], Any]) -> str:
    """Why the item's clauses rule it out, or nothing. `value_of` takes a name in any case."""
    for clause in clauses(item, "when"):
        if not _holds(clause, value_of):
            return tr("needs {clause}", clause=clause)
    return next((tr("not when {clause}", clause=c) for c in clauses(item, "not_when") if _holds(c, value_of)), "")


def _holds(clause: str, value_of: Callable[[str], Any]) -> bool:
    name, equals, wanted = (part.strip().lower() for part in clause.partition("="))
    value = value_of(name)
    actual = "" if value is None else str(value).strip().lower()
    return bool(actual) and value is not False if wanted == "*" or not equals else actual == wanted
