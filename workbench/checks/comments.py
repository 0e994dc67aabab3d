"""Comments that hide a slot, or that swallow text which nobody meant as a comment."""

import re
from collections.abc import Iterator
from dataclasses import replace

from workbench.checks.places import Hit, Replacement, excerpt, in_file
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.templating.scan import Piece
from workbench.templating.source import Source

_HEADING_ID = re.compile(r"[\w:.-]+\}")


def commented_slots(source: Source, persona_slot: str = "") -> Iterator[Finding]:
    """A comment that mentions a name which its template uses anyway is documentation."""
    live = {name.partition(".")[0] for name in (*source.outline.inputs, *source.outline.defines)}
    for comment in (piece for piece in source.pieces if piece.kind == "comment" and source.commented):
        names = [name for name, offset in source.commented if comment.start < offset < comment.end]
        body = _body(source, comment).strip("-+").strip()
        hidden = [name for name in names if name.partition(".")[0] not in live and not _is_local(name, source)]
        if hidden and not _is_accident(source, comment):
            yield _commented(source, comment, body, hidden[0], persona_slot)


def _is_local(name: str, source: Source) -> bool:
    word, opens = re.escape(name.partition(".")[0]), re.escape(source.dialect.block_start_string)
    binding = rf"{opens}[-+]?\s*(?:for\s[\w\s,]*\b{word}\b[\w\s,]*\sin\s|set\s+{word}\b|macro\s[^\n]*\b{word}\b)"
    return word == "loop" or bool(re.search(binding, source.text))


def _commented(source: Source, comment: Piece, body: str, name: str, persona_slot: str) -> Finding:
    dialect = source.dialect
    if reason := source.syntax.commented_on_purpose.get(name):
        message = tr("{name} is inside a comment, so the persona isn't in the system prompt.", name=name)
        hit = Hit("commented-slot", comment.start, comment.end, message, tr(reason))
        return replace(in_file(hit, source.path, source.text), severity="hint")
    if name == persona_slot:
        message = tr("{name} is inside a comment, so the persona never reaches the prompt.", name=name)
    else:
        message = tr("{name} is inside a comment, so its value never reaches the prompt.", name=name)
    opens, closes = dialect.variable_start_string, dialect.variable_end_string
    only_the_tag = body.startswith(opens) and body.endswith(closes) and body.count(opens) == body.count(closes) == 1
    remedy = tr("Take it out of the comment, or delete the comment.")
    fix = Replacement(tr("Uncomment"), _as_tag(source, comment, body)) if only_the_tag else None
    return in_file(Hit("commented-slot", comment.start, comment.end, message, remedy, fix), source.path, source.text)


def _as_tag(source: Source, comment: Piece, tag: str) -> str:
    """The tag strips the whitespace that the comment stripped, and no other."""
    opens, closes = source.dialect.variable_start_string, source.dialect.variable_end_string
    inside, marked = tag[len(opens) : -len(closes)].strip("-+"), _body(source, comment)
    return opens + ("-" if marked.startswith("-") else "") + inside + ("-" if marked.endswith("-") else "") + closes


def swallowed_text(source: Source) -> Iterator[Finding]:
    opens = source.dialect.comment_start_string
    for comment in source.pieces:
        if comment.kind == "comment" and _is_accident(source, comment):
            lost = excerpt(_body(source, comment).partition(opens)[0], 60)
            end = _last_accident(source, comment) + len(opens)
            hit = Hit(
                "swallowed-text",
                comment.start,
                end,
                tr("{mark} opens a comment here, so “{text}” is missing from the prompt.", mark=opens, text=lost),
                tr("Print these characters from a string, or put the passage in a raw block."),
                Replacement(
                    tr("Keep as text"), source.text[comment.start : end].replace(opens, source.syntax.literal(opens))
                ),
            )
            yield in_file(hit, source.path, source.text)


def _last_accident(source: Source, comment: Piece) -> int:
    """Once the first opener is text, the next would open the comment in its place."""
    opens, last = source.dialect.comment_start_string, comment.start
    while (following := source.text.find(opens, last + 1, comment.end)) >= 0:
        if not _is_accident(source, comment._replace(start=following)):
            break
        last = following
    return last


def _is_accident(source: Source, comment: Piece) -> bool:
    """The shell's `${#list[@]}`, a heading's `{#id}`, Svelte's `{#if x}`: no space follows, and a `}` closes it."""
    body = _body(source, comment)
    if not body or body[0].isspace() or body[0] in "-+#" or source.dialect.comment_start_string != "{#":
        return False
    first_line = body.partition("\n")[0]
    after_dollar = source.text[comment.start - 1 : comment.start] == "$"
    return first_line.count("}") > first_line.count("{") - first_line.count("{#") and (
        after_dollar or "{#" in body or bool(_HEADING_ID.match(body))
    )


def _body(source: Source, comment: Piece) -> str:
    dialect = source.dialect
    return source.text[
        comment.start + len(dialect.comment_start_string) : comment.end - len(dialect.comment_end_string)
    ]
