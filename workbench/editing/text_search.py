"""Finding and replacing, in one text or across a workspace."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from workbench import limits
from workbench.errors import UsageError
from workbench.files.prose import blank_out
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.project import Project

MOST_HITS = 2000
_FILES_A_TURN = 200
_BEFORE, _AFTER = 16, 160
_HIDDEN = "\0"
_GAP = re.compile(f"…?{_HIDDEN}+")
# Chinese has no spaces, so only letters of alphabets continue a word.
_LETTER = r"[^\W\u2e80-\u9fff\U00020000-\U0003ffff]"


@dataclass(frozen=True)
class Query:
    """With `regex`, the replacement may name groups (`\\1`), and the search belongs in a worker."""

    text: str
    case: bool = False
    words: bool = False
    regex: bool = False
    replacement: str | None = None


class Match(NamedTuple):
    start: int
    end: int
    replacement: str


class Hit(NamedTuple):
    """A match with its line number, and as much of that line as a list has room for."""

    match: Match
    line: int
    before: str
    text: str
    after: str


def find_matches(text: str, query: Query, path: str = "") -> list[Match]:
    """Raises `UsageError` for a pattern or replacement that isn't valid."""
    with limits.timed(path):
        return list(_matches(text, query))


def search_tree(
    tree: Tree, query: Query, first: tuple[str, ...] = (), without_tags: Project | None = None
) -> Iterator[list[tuple[str, list[Hit]]]]:
    """Batches of `(path, hits)`, with the files in `first` first. It stops after `MOST_HITS`.

    The tags of the templates of a project `without_tags` are neither matched nor quoted.
    """
    left = MOST_HITS
    batch: list[tuple[str, list[Hit]]] = []
    for count, path in enumerate(dict.fromkeys((*first, *tree.paths())), 1):
        text = tree.text(path) or ""
        with limits.timed(path):
            matches = list(islice(_matches(text, query), left))
        if matches and without_tags and (known := without_tags.files.get(path)) and known.template:
            text = _with_hidden_tags(tree, without_tags, path)
            matches = [match for match in matches if _HIDDEN not in text[match.start : match.end]]
        hits = _hits(text, matches)
        if hits:
            batch.append((path, hits))
            left -= len(hits)
        if not left:
            break
        if count % _FILES_A_TURN == 0:
            yield batch
            batch = []
    yield batch


def _with_hidden_tags(tree: Tree, project: Project, path: str) -> str:
    from workbench.project.template_source import source_of  # the find bars load no template engine

    source = source_of(tree, project, path)
    tags = (piece for piece in source.pieces if piece.kind not in ("text", "escape"))
    return blank_out(source.text, ((tag.start, tag.end) for tag in tags), _HIDDEN)


def _matches(text: str, query: Query) -> Iterator[Match]:
    if not query.text:
        return
    source = query.text if query.regex else re.escape(query.text)
    if query.words:
        source = f"(?<!{_LETTER})(?:{source})(?!{_LETTER})"
    replacement = query.replacement or ""
    try:
        for found in re.finditer(source, text, re.MULTILINE | (0 if query.case else re.IGNORECASE)):
            yield Match(*found.span(), found.expand(replacement) if query.regex and replacement else replacement)
    except (re.error, IndexError, OverflowError, RecursionError) as error:
        cause = tr("This isn't a valid regular expression: {reason}.", reason=getattr(error, "msg", error))
        raise UsageError(cause, tr("Correct it, or switch regular expressions off.")) from None


def _hits(text: str, matches: list[Match]) -> list[Hit]:
    hits, line, counted = [], 1, 0
    for match in matches:
        start, end, _ = match
        line, counted = line + text.count("\n", counted, start), start
        before = text[max(0, start - _BEFORE - 1) : start].rpartition("\n")[2]
        before = "…" + before[1:].lstrip() if len(before) > _BEFORE else before.lstrip()
        found = text[start : min(end, start + _AFTER)].replace("\n", "⏎")
        after = text[end : end + _AFTER].partition("\n")[0]
        hits.append(Hit(match, line, _GAP.sub("…", before), found, _GAP.sub("…", after)))
    return hits
