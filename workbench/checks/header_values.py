"""Lines of a YAML header that don't say what their author means. Offsets count from the header's first line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import yaml
from rapidfuzz.distance import DamerauLevenshtein

from workbench.checks.places import Hit, Replacement, excerpt, first_few
from workbench.errors import WorkbenchError
from workbench.files.headers import TEXT_KEYS, entries_in, header_fields, holds_other_keys
from workbench.files.lines import line_end, line_start
from workbench.files.yaml.loading import load_yaml
from workbench.files.yaml.node_tree import Node, locate
from workbench.files.yaml.remedies import remedy_for
from workbench.files.yaml.spelling import quoted
from workbench.i18n import tr

_PROSE_KEYS = ("description", "summary", "title")
_PLAIN_COLON = re.compile(r"[^:：]*:(?: [ \t]*(?![\xa0\u3000])|$)", re.MULTILINE)
# One space before the sign and none after it is how people write "issue #12" or "colour #fff". A comment that is
# meant has a space after the sign.
_CUT = re.compile(r" (#[^\s#].*?)[ \t]*$", re.MULTILINE)
_CUT_SENTENCE = re.compile(r" (# ?[^\s#].*?)[ \t]*$", re.MULTILINE)
_COLOUR = re.compile(r" +(#[0-9A-Fa-f]{3,8})[ \t]*$", re.MULTILINE)
_CHANGED_NUMBER = re.compile(r"\d+\.\d+0|0\d+|\d+(?::[0-5]\d)+")


def unreadable_values(block: str) -> Iterator[Hit]:
    """The entries that YAML rejects, each with a spelling of what was understood, where that takes no guess."""
    fields = header_fields(f"---\n{block}---\n")
    for key, end in entries_in(block):
        written = block[key.end() : end]
        readable = _loads(f"key: {written}\n")
        if not readable and not _is_one_value(key[1], written):
            continue
        value = written if readable else _spelled(fields.get(key[1]), written)
        if not _PLAIN_COLON.match(block, key.start()):
            yield _colon(key, end, value)
        elif not readable:
            yield Hit(
                "header-invalid",
                key.end(),
                end,
                tr("A strict host would reject this header: without quotes, this value isn't valid YAML."),
                tr("Put the value in quotes."),
                Replacement(tr("Quote it"), value),
            )


def _colon(key: re.Match[str], end: int, value: str) -> Hit:
    return Hit(
        "header-invalid",
        key.start(),
        max(end, key.end()),
        tr("A strict host doesn't read {key} as a key.", key=key[1]),
        remedy_for(key.string[key.start() : end]) or tr("Put a plain space after the key's colon."),
        Replacement(tr("Mend the colon"), f"{key[1]}:" + (" " if value[:1].strip() else "") + value),
    )


def _is_one_value(key: str, written: str) -> bool:
    """Quotes round anything else would make text of a list, a comment, another field or the body."""
    first, *further = written.split("\n")
    if holds_other_keys(written):
        return False
    if not first.strip() and all(line.lstrip().startswith("- ") for line in further):
        return " #" not in written
    if any(line[:1].strip() for line in further) or first.startswith(("|", ">")):
        return False
    if key in TEXT_KEYS or key == "argument-hint":
        if further and key not in _PROSE_KEYS:
            return False
        return first[:1] not in ('"', "'") or written.count(first[0]) > 1
    return not further and " # " not in first and not re.match(r"""["'\[]|\{(?!\{)""", first)


def _spelled(value: Any, written: str) -> str:
    if isinstance(value, list):
        items = iter(value)
        return re.sub(r"(?m)(?<=- )\S.*$", lambda _: quoted(next(items)), written)
    return (" " if written.startswith("\n") else "") + quoted(str(value))


def misread_values(block: str) -> Iterator[Hit]:
    """What is valid YAML here, and is rejected or read as something else by other parsers."""
    roots = _roots(block)
    names = {child.key.value for _, root in roots for child in root.children if child.key}
    seen: set[str] = set()
    for shift, root in roots:
        for node in first_few(root.children):
            assert node.key
            key, start = node.key.value, shift + node.key.start
            # In a header that is read line by line, the lines of an example look like keys.
            if key in seen and (len(roots) == 1 or key in TEXT_KEYS):
                message = tr("{key} is set twice. A strict host rejects that, and others take the last.", key=key)
                yield Hit("header-invalid", start, shift + node.key.end, message, tr("Keep one."))
            else:
                yield from _misread_key(block, key, start, names)
                yield from _misread_value(block, key, node, shift)
            seen.add(key)


def _misread_key(block: str, key: str, start: int, names: set[str]) -> Iterator[Hit]:
    # A colon further on in the value has made a key of all that stands before it.
    for entry, end in entries_in(block) if "：" in key else ():
        if entry.start() == start and entry[1] != key:
            written = block[entry.end() : end]
            hit = _colon(entry, end, quoted(written))
            yield replace(hit, fix=None) if "\n" in written else hit
    for meant, slips in (("name", 0), ("description", 1), ("alwaysApply", 1)):
        near = DamerauLevenshtein.distance(key.lower(), meant.lower(), score_cutoff=slips) <= slips
        if near and meant not in names and block.startswith(key, start):
            message = tr("Hosts look for {meant}, and pass over {key}.", meant=meant, key=key)
            yield Hit("header-invalid", start, start + len(key), message, tr("Correct the key."))


def _misread_value(block: str, key: str, node: Node, shift: int) -> Iterator[Hit]:
    start, end = shift + node.start, shift + node.end
    written = block[start:end]
    entry = block[line_start(block, shift + node.opening) : line_end(block, end)]
    # No parser reads six or more characters that start with a letter as anything but text.
    if node.kind == "scalar" and written[:1].isalpha() and len(written) > 5 and entry.isprintable():
        return
    try:
        strict = next(iter(yaml.safe_load(entry).values())) if "*" not in entry and start < end else written
    except (yaml.YAMLError, ValueError, AttributeError) as error:
        message = tr("PyYAML, which many hosts use, rejects the value of {key}.", key=key)
        tab = "\\t" in str(error)
        remedy = tr("Write spaces in place of tabs.") if tab else tr("Put the value in quotes.")
        yield Hit("header-invalid", start, end, message, remedy)
        return
    if node.style or "\n" in written or (node.kind != "scalar" and not node.flow) or strict == written:
        return
    # `{en: …, zh: …}` and a list of languages are meant as they are read.
    structured = node.kind != "scalar" and (key not in ("name", "description") or re.match(r"\{\s*\S+:\s", written))
    if (key in TEXT_KEYS and not structured and written not in ("null", "~")) or _CHANGED_NUMBER.fullmatch(written):
        yield Hit(
            "header-invalid",
            start,
            end,
            tr("A host reads {key} as {value}, not as the text that is written.", key=key, value=excerpt(str(strict)))
            if node.kind == "scalar" and str(strict) != written
            else tr("Without quotes, a host doesn't read {key} as text.", key=key),
            tr("Put the value in quotes."),
            Replacement(tr("Quote it"), quoted(written)),
        )


def cut_values(block: str) -> Iterator[Hit]:
    for shift, root in _roots(block):
        for key, node in first_few(_plain_values(root, "")):
            start, end = shift + node.start, shift + node.end
            if start < end:
                cut = (_CUT_SENTENCE if key in _PROSE_KEYS else _CUT).match(block, end)
            else:
                cut = _COLOUR.match(block, end) if key.lower().endswith(("color", "colour")) else None
                cut = cut or (_CUT.match(block, end) if key in _PROSE_KEYS else None)
            if cut and (key in TEXT_KEYS or not re.fullmatch(r"(?i)true|false|[\d.]+", node.value)):
                yield Hit(
                    "header-cut",
                    start if start < end else cut.start(1),
                    cut.end(1),
                    tr("YAML reads “{text}” as a comment, so {key} loses it.", text=excerpt(cut[1]), key=key),
                    tr("Put the value in quotes to keep all of it."),
                    Replacement(tr("Quote it"), quoted(f"{node.value} {cut[1]}".lstrip())),
                )


def _plain_values(parent: Node, key: str) -> Iterator[tuple[str, Node]]:
    for node in parent.children if not parent.flow else ():
        own = node.key.value if node.key else key
        if node.kind == "scalar" and not node.style and node.value != "*":
            yield own, node
        yield from _plain_values(node, own)


@lru_cache(maxsize=8)
def _roots(block: str) -> list[tuple[int, Node]]:
    """The header as one mapping, or else each entry that YAML can read, with its offset."""
    whole = _loads(block)
    pieces = [(0, block)] if whole else [(key.start(), block[key.start() : end]) for key, end in entries_in(block)]
    return [(start, root) for start, piece in pieces if (whole or _loads(piece)) and (root := locate(piece))]


def _loads(text: str) -> bool:
    try:
        return isinstance(load_yaml(text), dict)
    except WorkbenchError:
        return False
