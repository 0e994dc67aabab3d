"""What the gallery shows of each persona, skill and rule."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from workbench.containers.agent_records import agents_in
from workbench.errors import WorkbenchError
from workbench.files.headers import body_start, data_format
from workbench.files.tree import Tree
from workbench.files.yaml.loading import json_mapping
from workbench.i18n import language as interface_language
from workbench.model.listings import Listing
from workbench.model.project import Project
from workbench.personas.experts import listing_of
from workbench.personas.field_values import all_fields
from workbench.personas.persona_parser import parse
from workbench.personas.twins import in_language, language_of
from workbench.tokens import DEFAULT_TOKENIZER, count

KINDS = ("persona", "skill", "rule")
_NAMES = ("displayname", "name", "名字", "名称", "姓名", "title")
_DESCRIPTIONS = ("displaydescription", "description", "profession", "vibe", "描述", "简介", "role", "type")
_EMOJI = ("emoji", "icon", "avatar", "表情")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
_FILE_TITLE = re.compile(r"^(?:SOUL|IDENTITY|AGENTS|USER)(?:\.md)?\s*(?:[-–—:：]\s*|$)")
_VAGUE = ("soul", "identity", "skill", "agents", "user")


@dataclass(frozen=True)
class Summary:
    """`avatar` holds a picture's bytes. `tokens` counts the body, and is None until it is counted."""

    path: str
    kind: str
    name: str
    description: str = ""
    emoji: str = ""
    avatar: bytes = b""
    tokens: int | None = None
    origin: str = ""  # its plugin, or what else tells it from a namesake
    other_names: str = ""  # its names and titles in every language, for searching

    @property
    def tag(self) -> str:
        """What tells it from a file of the same name: its language, or its part in a persona of several files."""
        stem = posixpath.basename(self.path).partition(".")[0]
        part = stem if stem.lower() in _VAGUE and self.kind != "skill" and stem != self.name else ""
        return " ".join(filter(None, (part, language_of(self.path), self.origin)))

    def matches(self, query: str) -> bool:
        said = f"{self.name} {self.description} {self.path} {self.emoji} {self.other_names}".casefold()
        return all(word in said for word in query.casefold().split())


def listed(project: Project) -> dict[str, str]:
    """Path → kind, with personas first and twins together."""
    kinds = {path: file.kind for path, file in project.files.items() if file.kind in KINDS}
    kinds.update(dict.fromkeys((*project.personas, *project.agent_files), "persona"))
    # The other agents of a plugin have the same form, though none can be chosen.
    kinds.update({path: "persona" for path in project.listings if path not in kinds})

    def place(path: str) -> tuple[object, ...]:
        folder, name = posixpath.split(in_language(path, ""))
        later = path in project.listings and not project.listings[path].choosable
        return KINDS.index(kinds[path]), later, folder, not name.startswith("SOUL."), name.casefold(), language_of(path)

    return {path: kinds[path] for path in sorted(kinds, key=place)}


def unread(project: Project, path: str, kind: str) -> Summary:
    """What stands in until the file has been read."""
    listing, (folder, file) = project.listings.get(path), posixpath.split(path)
    name = (listing and listing.name_in(interface_language())) or file.partition(".")[0] or file
    return Summary(path, kind, posixpath.basename(folder) if name == "SKILL" and folder else name)


def summarize_personas(
    tree: Tree,
    kinds: Mapping[str, str],
    language: str = "en",
    tokenizer: str | None = DEFAULT_TOKENIZER,
    listings: Mapping[str, Listing] | None = None,
) -> list[Summary]:
    """Without a tokenizer nothing is counted, which spares the wait for a vocabulary."""
    listings = listings or {}
    return [_summary(tree, path, kind, language, tokenizer, listings.get(path)) for path, kind in kinds.items()]


def _summary(tree: Tree, path: str, kind: str, language: str, tokenizer: str | None, known: Listing | None) -> Summary:
    text, (folder, file) = tree.text(path) or "", posixpath.split(path)
    if data_format(path):
        return _of_agents(path, kind, text)
    fields, title, opening = _outline(text)
    sources = [(fields, folder)]
    if listing := listing_of(tree, path):
        shown = {key.lower(): value for key, value in json_mapping(tree.text(listing) or "").items() if key != "name"}
        sources.insert(0, (shown, posixpath.dirname(folder)))
    if known and known.names:
        sources.insert(0, ({"displayname": known.names, "profession": known.titles}, folder))
    if file.upper().startswith("SOUL."):
        sources.append((_outline(tree.text(posixpath.join(folder, "IDENTITY.md")) or "")[0], folder))

    def values(keys: tuple[str, ...]) -> list[tuple[str, str]]:
        found = ((_in(source.get(key), language), base) for source, base in sources for key in keys)
        return [(value, base) for value, base in found if value]

    stem = file.partition(".")[0] or file
    fallback = title or (posixpath.basename(folder) if stem.lower() in _VAGUE else "") or stem
    faces = values(_EMOJI)
    name = next((value for value, _ in values(_NAMES)), fallback)
    return Summary(
        path,
        kind,
        name[:120],
        next((value for value, _ in values(_DESCRIPTIONS) if value != name), opening)[:400],
        next((value.split()[0] for value, _ in faces if len(value.split()[0]) <= 12 and value[0] > "\u2000"), ""),
        next(filter(None, (picture_named(tree, base, value) for value, base in faces)), b""),
        _tokens(text[body_start(text) :].strip(), tokenizer) if tokenizer else None,
        known.origin if known and not known.choosable else "",
        " ".join(_sides(source.get(key)) for source, _ in sources for key in (*_NAMES, "profession")),
    )


def _of_agents(path: str, kind: str, text: str) -> Summary:
    """A file with several agents goes by its own name, and lists theirs."""
    try:
        agents = agents_in(path, text)
    except WorkbenchError:
        agents = []
    stem = posixpath.basename(path).partition(".")[0]
    if len(agents) == 1:
        return Summary(path, kind, agents[0].name[:120] or stem, agents[0].description[:400])
    return Summary(path, kind, stem, ", ".join(agent.name for agent in agents)[:400])


@lru_cache(maxsize=4096)
def _tokens(text: str, tokenizer: str) -> int:
    return count(text, tokenizer)


@lru_cache(maxsize=4096)
def _outline(text: str) -> tuple[dict[str, Any], str, str]:
    """The fields, the title and the first prose. They stand near the top, so the rest isn't parsed."""
    text = text[: body_start(text) + 2000]
    cards = parse(text).cards
    headings = [card for card in cards if card.level]
    titled = headings and all(card.level > headings[0].level for card in headings[1:])
    rows = [row for card in cards for row in card.rows if row.kind != "code" and row.value]
    return (
        {key.lower(): value for key, value in reversed(all_fields(text).items())},
        _FILE_TITLE.sub("", headings[0].title) if titled else "",
        " ".join(re.sub(r"\*\*|^[>_*\s]+|[_*]$", "", rows[0].value).split()) if rows else "",
    )


def _sides(value: Any) -> str:
    return " ".join(_in(side, "") for side in (value.values() if isinstance(value, Mapping) else [value]))


def _in(value: Any, language: str) -> str:
    """One line of a value; of `{en, zh}`, the side in the user's language."""
    if isinstance(value, Mapping):
        own = [part for key, part in value.items() if str(key)[:2] == language[:2]]
        value = next(filter(None, [*own, *value.values()]), "")
    return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""


def picture_named(tree: Tree, folder: str, name: str) -> bytes:
    """Empty unless `name` leads from `folder` to a picture of the workspace."""
    if not name.lower().endswith(_PICTURES) or "://" in name:
        return b""
    try:
        return tree.read_bytes(posixpath.normpath(posixpath.join(folder, name)))
    except WorkbenchError:
        return b""
