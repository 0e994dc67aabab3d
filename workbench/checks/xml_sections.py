"""XML-like sections that aren't opened, or aren't closed."""

import re
from collections.abc import Iterator

from workbench.checks.places import Hit
from workbench.files.prose import XML_TAG, without_code
from workbench.i18n import tr

# With other words after its name, as in `<your name here>`, a tag opens no section.
_ATTRIBUTES = re.compile(r"""(?:=[^\s<>]+)?(?:[ \t]+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>/]+))*[ \t]*""")
_NEVER_CLOSED = frozenset({"br", "hr", "img", "input", "link", "meta", "p", "li"})


def unbalanced_sections(text: str) -> Iterator[Hit]:
    """Only a tag on a line of its own is reported: inside a sentence, `<name>` is a mention or a placeholder."""
    prose = without_code(text)
    waiting: dict[str, list[re.Match[str]]] = {}
    for tag in XML_TAG.finditer(prose):
        if tag[2].lower() in _NEVER_CLOSED or not _ATTRIBUTES.fullmatch(tag[3]):
            continue
        opened = waiting.setdefault(tag[2], [])
        if not tag[1]:
            opened.append(tag)
        elif opened:
            opened.pop(_partner(opened, tag))
        elif _alone(tag):
            message = tr("</{name}> closes a section that isn't open.", name=tag[2])
            yield Hit(
                "unbalanced-section", *tag.span(), message, tr("Open it under the same conditions, or remove this.")
            )
    for tag in (tag for opened in waiting.values() for tag in opened if _alone(tag)):
        message = tr("<{name}> is never closed, so all that follows reads as part of it.", name=tag[2])
        remedy = tr("Add </{name}> under the same conditions.", name=tag[2])
        yield Hit("unbalanced-section", *tag.span(), message, remedy)


def _partner(opened: list[re.Match[str]], closing: re.Match[str]) -> int:
    """The tag on the same line, or else the last that stands alone, or else the last."""
    if closing.string.find("\n", opened[-1].end(), closing.start()) < 0:
        return -1
    return next((-back for back, tag in enumerate(reversed(opened[-50:]), 1) if _alone(tag)), -1)


def _alone(tag: re.Match[str]) -> bool:
    before = tag.string[max(0, tag.start() - 80) : tag.start()].rpartition("\n")[2]
    after = tag.string[tag.end() : tag.end() + 80].partition("\n")[0]
    return not before.strip() and not after.strip()
