"""What a host says about its files beyond their kind: how it lists those that it loads, and which it sets aside."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Listing:
    """A persona, skill, rule or agent as its host presents it."""

    group: str  # the gallery's heading, in the user's language
    origin: str = ""  # the plugin that brings it
    names: Mapping[str, str] = field(default_factory=dict)  # `en` or `zh` → the name that users see
    titles: Mapping[str, str] = field(default_factory=dict)  # the same for its job title
    folded: bool = False  # its group starts closed
    choosable: bool = False  # a persona that the user picks, unlike one that is always sent
    collection: str = ""  # the host adds it to this collection
    needs_persona: str = ""  # and only while this persona is chosen

    def name_in(self, language: str) -> str:
        return _in_language(self.names, language) or _in_language(self.titles, language)

    def title_in(self, language: str) -> str:
        return _in_language(self.titles, language)

    @property
    def all_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.names.values(), *self.titles.values())))


class Shelf(NamedTuple):
    """A folder that the host doesn't load. Its files open as any do, but aren't read, checked or kept in versions."""

    folder: str  # ends in `/`, as `live` does
    group: str  # the gallery's heading; this and `reason` are in the user's language
    reason: str
    live: str = ""  # the copy that the host loads in its place

    def live_copy(self, path: str) -> str:
        """Where the loaded copy of one of its files would be."""
        return self.live and self.live + path.removeprefix(self.folder)


def shelf_of(shelves: Iterable[Shelf], path: str) -> Shelf | None:
    """The innermost that holds a file."""
    holding = (shelf for shelf in shelves if path.startswith(shelf.folder))
    return max(holding, key=lambda shelf: len(shelf.folder), default=None)


def _in_language(texts: Mapping[str, str], language: str) -> str:
    return texts.get(language[:2]) or next(iter(texts.values()), "")
