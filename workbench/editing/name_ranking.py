"""Ranking names by how well they match what was typed."""

from collections.abc import Sequence


def rank(query: str, names: Sequence[str], limit: int) -> list[int]:
    """Indexes of the names that hold every word of the query, whole or as scattered letters, best first."""
    words = _words(query)
    costs = []
    for index, name in enumerate(names):
        parts = [_cost(word, name.casefold()) for word in words]
        if None not in parts:
            costs.append((sum(filter(None, parts)), index))
    return [index for _, index in sorted(costs)[:limit]]


def matched_ranges(query: str, name: str) -> list[tuple[int, int]]:
    """The stretches of a name that `rank` matches with the query's words."""
    # One letter for one, so that the offsets hold for the name itself.
    folded = "".join(letter.casefold()[0] for letter in name)
    ranges = []
    for word in _words(query):
        at = folded.rfind(word)
        ranges += [(at, at + len(word))] if at >= 0 else [(each, each + 1) for each in _scattered(word, folded)]
    return sorted(set(ranges))


def _words(query: str) -> list[str]:
    return query.casefold().replace("\\", "/").split()


def _cost(word: str, name: str) -> int | None:
    at = name.rfind(word)
    if at >= 0:
        inside_a_word = at > 0 and name[at - 1].isalnum()
        in_a_folder = "/" in name[at + len(word) :]
        return 2 * inside_a_word + in_a_folder
    letters = _scattered(word, name)
    return 10 + letters[-1] - letters[0] if letters else None


def _scattered(word: str, name: str) -> list[int]:
    """Where the word's letters stand, in order and as close together as they can. Empty unless all do."""
    best: list[int] = []
    start = 0
    while letters := _letters_from(word, name, start):
        if not best or letters[-1] - letters[0] <= best[-1] - best[0]:
            best = letters
        start = letters[0] + 1
    return best


def _letters_from(word: str, name: str, start: int) -> list[int]:
    found, at = [], start - 1
    for letter in word:
        if (at := name.find(letter, at + 1)) < 0:
            return []
        found.append(at)
    return found
