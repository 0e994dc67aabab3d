"""The messages, headings and XML-like sections of a request, and the tokens of each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from workbench.editing.preview_patches import SHOWN_CHARS
from workbench.editing.prompt_markup import HEADING
from workbench.editing.request_text import RequestText, message_title
from workbench.files.lines import line_end
from workbench.files.prose import XML_TAG, fenced_blocks, is_within
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Message
from workbench.templating.spans import Span, span_at
from workbench.tokens import count_each

MOST_SECTIONS = 1000
_MOST_SIGNS = 10_000  # headings and tags that are looked at in one message
_DEEPEST = 8
_TITLE_CHARS = 80
_SIGN = re.compile(r"^[ \t]*[#<]|</", re.MULTILINE)
_INK = re.compile(r"\S")


class Section(NamedTuple):
    """`start:end` counts in its message's text. A section is listed before those within it."""

    key: str  # the same in every render, for as long as its title is
    kind: str  # message, heading, tag, or prose for what lies between the others
    title: str
    depth: int
    message: int
    start: int
    end: int
    lines: int  # how many a fold would hide
    tokens: int | None = None


class _Found(NamedTuple):
    start: int
    end: int
    kind: str
    title: str
    level: int = 0  # of a heading


def sections_of(assembly: Assembly) -> list[Section]:
    """Without their tokens."""
    sections: list[Section] = []
    for index in RequestText(assembly).indexes if assembly.messages else ():
        message, seen = assembly.messages[index], Counter[str]()
        text, title = message.text, message_title(message)
        lines = text.count("\n") + bool(text)
        sections.append(Section(str(index), "message", title, 0, index, 0, len(text), lines))
        nested = _nested(message)
        namesakes = Counter(each.title for _, each in nested if each.kind == "tag")
        for depth, (start, end, kind, title, _) in _with_prose(text, nested):
            if len(sections) >= MOST_SECTIONS:
                break
            name = "" if kind == "prose" else title
            seen[name] += 1
            key, lines = f"{index}/{name}/{seen[name]}", 0 if kind == "prose" else text.count("\n", start, end)
            if kind == "tag" and namesakes[title] > 1:
                words = XML_TAG.sub("", text[start : min(end, start + 4 * _TITLE_CHARS)]).strip().partition("\n")[0]
                title = f"{title} {words[:_TITLE_CHARS]}".strip()
            sections.append(Section(key, kind, title, depth, index, start, end, lines))
    return sections


def count_sections(assembly: Assembly, tokenizer: str) -> list[Section]:
    sections = sections_of(assembly)
    texts = [assembly.messages[each.message].text[each.start : each.end] for each in sections]
    return [each._replace(tokens=tokens) for each, tokens in zip(sections, count_each(texts, tokenizer), strict=True)]


def sections_around(sections: Sequence[Section], message: int, position: int) -> list[Section]:
    """From the outermost to the innermost."""
    return [each for each in sections if each.message == message and each.start <= position <= each.end]


def _signs(text: str, spans: Sequence[Span]) -> list[_Found]:
    """Headings, which end with their line here, and tags that start a line and are closed on a later one."""
    fences, found, opened = fenced_blocks(text), list[_Found](), list[tuple[str, int, str]]()
    for sign in islice(_SIGN.finditer(text), _MOST_SIGNS):
        start = sign.start()
        if is_within(fences, start):
            continue
        if heading := HEADING.match(text, start):
            found.append(_heading(heading, span_at(spans, start)))
        elif not (tag := XML_TAG.match(text, text.find("<", start, sign.end()))) or tag[0].endswith("/>"):
            continue
        elif not tag[1]:
            opened.append((tag[2], start, tag[0][:_TITLE_CHARS]))
        elif (back := next((n for n, each in enumerate(reversed(opened[-50:]), 1) if each[0] == tag[2]), 0)) > 0:
            _, first, title = opened[-back]
            del opened[-back:]
            if text.find("\n", first, tag.start()) >= 0:
                found.append(_Found(first, tag.end(), "tag", title))
    return sorted(found)


def _heading(sign: re.Match[str], span: Span | None) -> _Found:
    """One that a host writes stands above all those of the files. If it is a path, the file's name will do."""
    end = line_end(sign.string, sign.start())
    title, level = sign.string[sign.end() : end], len(sign[1])
    if span and span.kind == "host":
        title, level = title.rpartition("/")[2] or title, 0
    title = title[:_TITLE_CHARS].replace("**", "").strip()
    return _Found(sign.start(), end, "heading", re.sub(r"\s+#+$", "", title), level)


def _nested(message: Message) -> list[tuple[int, _Found]]:
    """Each with its depth. A heading reaches to the next as high, to a tag of another file, or to its tag's end."""
    text = message.text[:SHOWN_CHARS]
    found = _signs(text, message.spans)
    around: list[int] = []  # indexes into `found`
    depths = []

    def close(at: int) -> None:
        each = found[index := around.pop()]
        if each.kind == "heading":
            limit = next((found[outer].end for outer in reversed(around) if found[outer].kind == "tag"), None)
            if limit is not None and limit <= at:
                at = text.rfind("<", 0, limit)
            found[index] = each._replace(end=max(each.end, each.start + len(text[each.start : at].rstrip())))

    def file_of(each: _Found) -> str:
        span = span_at(message.spans, each.start)
        return span.file if span else ""

    def is_ended(outer: _Found, each: _Found) -> bool:
        if outer.kind == "tag":
            return False
        return each.level <= outer.level if each.kind == "heading" else file_of(each) != file_of(outer)

    for index, each in enumerate(found):
        while any(found[n].kind == "tag" and found[n].end <= each.start for n in around[-_DEEPEST:]):
            close(each.start)
        while around and is_ended(found[around[-1]], each):
            close(each.start)
        depths.append(len(around) + 1)
        if len(around) < _DEEPEST:
            around.append(index)
    while around:
        close(len(text))
    return [(depth, each) for depth, each in zip(depths, found, strict=True) if depth <= _DEEPEST]


def _with_prose(text: str, nested: list[tuple[int, _Found]]) -> Iterator[tuple[int, _Found]]:
    """What lies between the outermost sections is listed too, under its first words."""
    done = 0
    for depth, each in [*nested, (1, _Found(len(text), len(text), "", ""))] if nested else ():
        if depth == 1:
            if ink := _INK.search(text, done, each.start):
                words = text[ink.start() : min(each.start, ink.start() + _TITLE_CHARS)].splitlines()[0]
                end = ink.start() + len(text[ink.start() : each.start].rstrip())
                yield 1, _Found(ink.start(), end, "prose", words if done else tr("Opening"))
            done = each.end
        if each.kind:
            yield depth, each
