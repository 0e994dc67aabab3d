"""JavaScript measures and cuts text in UTF-16 units, of which an emoji has two."""

import re

from workbench.i18n import tr
from workbench.templating.nunjucks.refusals import not_followed

SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
_WIDE = re.compile("[\U00010000-\U0010ffff]")
_HALF = re.compile("[\ud800-\udfff]")


def units(text: str) -> str:
    """The text with one character for each unit."""
    return _WIDE.sub(_halves, text) if _WIDE.search(text) else text


def _halves(wide: re.Match[str]) -> str:
    high, low = divmod(ord(wide[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def from_units(text: str) -> str:
    if not _HALF.search(text):
        return text
    try:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le")
    except UnicodeDecodeError:
        raise not_followed(tr("a cut through the middle of an emoji or a rare character")) from None


def cut(text: str, start: int, end: int | None = None) -> str:
    """A slice by units, which keeps the text's sources."""
    counted = units(text)
    if counted is text:
        return text[start:end]
    wanted = from_units(counted[start:end])
    before = len(from_units(counted[:start])) if wanted else 0
    return text[before : before + len(wanted)]


def characters(text: str) -> list[str]:
    return [from_units(unit) for unit in units(text)]
