"""Ranking names by how well they match what was typed."""

from collections.abc import Sequence


def rank(query: str, names: Sequence[str], limit: int) -> list[int]:
    """Indexes of the names that hold every word of the query, whole or as scattered letters, best first."""
    words = query.casefold().replace("\\", "/").split()
    costs = []
    for index, name in enumerate(names):
        parts = [_cost(word, name.casefold()) for word in words]
        if None not in parts:
            costs.append((sum(filter(None, parts)), index))
    return [index for _, index in sorted(costs)[:limit]]


def _cost(word: str, name: str) -> int | None:
    at = name.rfind(word)
    if at >= 0:
        inside_a_word = at > 0 and name[at - 1].isalnum()
        in_a_folder = "/" in name[at + len(word) :]
        return 2 * inside_a_word + in_a_folder
    first = at = name.find(word[0])
    for letter in word[1:]:
        at = name.find(letter, at + 1) if at >= 0 else at
    return None if at < 0 else 10 + at - first
