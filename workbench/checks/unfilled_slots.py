"""A slot that is spelled so that the template prints its name, and one that prints a method in place of a value."""

import re
from collections.abc import Collection, Iterator

from workbench.checks.places import Hit, Replacement, excerpt, first_few, in_file
from workbench.files.lines import line_end, line_start
from workbench.files.prose import without_code, without_fences
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Message
from workbench.templating.dialects import Dialect
from workbench.templating.source import Source

_NAME = r"(?P<name>[^\W\d]\w*(?:\.[^\W\d]\w*)*)"
_BRACED = re.compile(rf"(?<![{{｛\\])(?:\$?\{{(?: \{{)?|｛｛?) ?{_NAME} ?(?:\}}(?: ?\}})?|｝｝?)")
_BROKEN_TAG = re.compile(r"(?:\{ %|｛%|\{％|｛％)[-+]?\s*(?:if|elif|else|endif|for|endfor|include|set)\b")
_JOINS = re.compile(r"[~+]|\bformat\(|\bjoin\b")
_OBJECT = re.compile(
    r"<(?:built-in (?:method|function)|bound method|method-wrapper|function|generator object|Macro|class) [^<>\n]*"
    r"(?:<[^<>\n]*>[^<>\n]*)?>"
)


def unfilled_slots(source: Source, slots: Collection[str]) -> Iterator[Finding]:
    """`slots` are the names that the workspace sets, declares or reads."""
    if not source.error and source.dialect.has_blocks and source.syntax.literal("{a}") == "{a}":
        names = {*slots, *source.outline.defines}
        for hit in (*first_few(_in_prose(source, names)), *first_few(_in_strings(source, names))):
            yield in_file(hit, source.path, source.text)


def in_plain_text(path: str, text: str, slots: Collection[str], dialect: Dialect) -> Iterator[Finding]:
    """The slots in a file that joins the prompt without being rendered."""
    prose = without_code(text) if dialect.variable_start_string in text else ""
    for match in first_few(_slot_tag(dialect).finditer(prose)):
        if match["name"].partition(".")[0] in slots:
            message = tr("This file isn't a template, so {text} is sent as it stands.", text=match[0])
            remedy = tr("Include the file from a template, or write the value itself.")
            yield in_file(Hit("unfilled-slot", *match.span(), message, remedy), path, text)


def _slot_tag(dialect: Dialect) -> re.Pattern[str]:
    opens, closes = map(re.escape, (dialect.variable_start_string, dialect.variable_end_string))
    return re.compile(rf"{opens}\s*{_NAME}\s*{closes}")


def _in_prose(source: Source, names: Collection[str]) -> Iterator[Hit]:
    dialect, raw = source.dialect, False
    for kind, start, end in source.pieces:
        raw ^= kind == "raw"
        if kind != "text" or raw:
            continue
        for match in _BRACED.finditer(source.text, start, end):
            name = match["name"]
            owner = name.partition(".")[0]
            in_code = without_fences(source.text)[match.start()] == " "
            own = {*(use.path[0] for use in source.outline.uses), *_loop_names(source, match.start())}
            # In a sample sentence, another template's slot is a placeholder for the model.
            in_quotes = source.text.count('"', line_start(source.text, match.start()), match.start()) % 2
            if not in_code and (owner in own or (owner in names and not in_quotes)):
                tag = f"{dialect.variable_start_string} {name} {dialect.variable_end_string}"
                # In `${price}` the sign may be a currency's, and `{name}}` may end some JSON.
                plain = re.fullmatch(r"\{[^{}]*\}|\{ \{.*\} ?\}|｛.*｝", match[0])
                yield Hit(
                    "unfilled-slot",
                    *match.span(),
                    tr("{text} is sent as it stands: it isn't filled in.", text=match[0]),
                    tr("Write {tag}.", tag=tag),
                    Replacement(tr("Write {tag}", tag=tag), tag) if plain else None,
                )
        for match in _BROKEN_TAG.finditer(source.text, start, end):
            message = tr("{text} opens no tag, so it is sent as it stands.", text=match[0])
            yield Hit("unfilled-slot", *match.span(), message, tr("Write {tag}.", tag=dialect.block_start_string))


def _loop_names(source: Source, offset: int) -> Iterator[str]:
    for arm in source.outline.arms.values():
        if arm.kind == "for" and source.tag(arm.site).start < offset < source.tag(arm.end).start:
            yield from ("loop", *re.findall(r"\w+", source.statement(arm.site).partition(" in ")[0]))


def _in_strings(source: Source, names: Collection[str]) -> Iterator[Hit]:
    """`{{ "{{ name }}" }}` is how such text is printed on purpose."""
    nested = _slot_tag(source.dialect)
    for site, tokens in enumerate(source.skeleton.tags, 1):
        if len(tokens) <= 3 or any(value in ("replace", "include") for _, value in tokens):
            continue
        for match in (match for kind, value in tokens if kind == "string" for match in nested.finditer(value)):
            tag = source.tag(site)
            if match["name"].partition(".")[0] in {*names, *_loop_names(source, tag.start)}:
                start = max(tag.start, source.text.find(match[0], tag.start, tag.end))
                message = tr("{text} is inside a string, where it isn't filled in.", text=match[0])
                remedy = tr("End the string, and join the name to it with ~.")
                yield Hit("unfilled-slot", start, start + len(match[0]), message, remedy)


def printed_objects(message: Message, tree: Tree) -> Iterator[Finding]:
    """What a tag printed is Python's description of a method or function. A value that only quotes one is text."""
    for span in message.spans:
        printed = message.text[span.start : span.end] if span.kind in ("slot", "expression") else ""
        found = _OBJECT.search(printed)
        text = tree.text(span.file) if found else None
        if found and text and (found[0] == printed or _JOINS.search(text, span.offset, line_end(text, span.offset))):
            method = re.match(r"<built-in method (\w+) of dict", found[0])
            shown = excerpt(re.sub(r" at 0x\w+", "", found[0]), 60)
            yield in_file(
                Hit(
                    "printed-method",
                    span.offset,
                    line_end(text, span.offset),
                    tr("This tag prints {text} in place of a value.", text=shown),
                    tr('For the key of that name, write ["{name}"]; to call the method, add ().', name=method[1])
                    if method
                    else tr("Pass it through list or join.")
                    if found[0].startswith("<generator")
                    else tr("Add () to call it."),
                ),
                span.file,
                text,
            )
