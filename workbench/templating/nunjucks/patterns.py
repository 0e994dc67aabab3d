"""JavaScript's regular expressions, `r/…/flags`, run by Python's."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

from workbench.i18n import tr
from workbench.templating.nunjucks.javascript import UNDEFINED, as_text
from workbench.templating.nunjucks.refusals import not_followed
from workbench.templating.nunjucks.utf16 import SPACE, from_units, units

_LINE_END = "\n\r\u2028\u2029"
_CLASSES = {"d": "0-9", "w": "0-9A-Za-z_", "s": SPACE}
_ESCAPE = r"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)"
_PART = re.compile(rf"{_ESCAPE}|\[(?:\\.|[^\]])*\]|\(\?(?:<?[=!]|:|<\w+>)?|(?:[*+?]|\{{\d+,?\d*\}})[?+]?|.", re.DOTALL)
_IN_CLASS = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_REFERENCE = re.compile(r"\$(?:[$&`']|[0-9]{1,2}|<\w*>)")


class Pattern:
    def __init__(self, body: str, flags: str) -> None:
        self.body, self.flags = body, flags
        self._resume_at = 0  # with the flag g, `test` goes on from its last match
        try:
            if "y" in flags or len(set(flags)) < len(flags):
                raise re.error(flags)
            with warnings.catch_warnings(action="error"):
                source = "".join(_translated(part, "m" in flags) for part in _PART.findall(units(body)))
                self._compiled = re.compile(source, re.IGNORECASE if "i" in flags else 0)
        except (re.error, Warning):
            raise not_followed(tr("the regular expression {pattern}", pattern=f"r{self}")) from None

    def __str__(self) -> str:
        return f"/{self.body or '(?:)'}/{self.flags}"

    def _matches(self, text: str, start: int = 0) -> Iterator[re.Match[str]]:
        while start <= len(text) and (match := self._compiled.search(text, start)):
            yield match
            start = match.end() + (not match[0])

    def test(self, text: Any) -> bool:
        match = next(self._matches(units(as_text(text)), self._resume_at), None)
        self._resume_at = match.end() if match and "g" in self.flags else 0
        return match is not None

    def position(self, text: str) -> int:
        return next((match.start() for match in self._matches(units(text))), -1)

    def found(self, text: str) -> list[Any] | None:
        matches = self._matches(units(text))
        if "g" in self.flags:
            return [from_units(match[0]) for match in matches] or None
        return next(([from_units(match[0]), *_groups(match)] for match in matches), None)

    def split(self, text: str) -> list[Any]:
        text, position = units(text), 0
        parts: list[Any] = []
        for match in self._matches(text):
            if not text:
                return []
            if match.end() > position and match.start() < len(text):
                parts += [from_units(text[position : match.start()]), *_groups(match)]
                position = match.end()
        return [*parts, from_units(text[position:])]

    def replace(self, text: str, replacement: str) -> str:
        text, position, parts = units(text), 0, []
        for match in islice(self._matches(text), None if "g" in self.flags else 1):
            parts += [text[position : match.start()], _expanded(replacement, match)]
            position = match.end()
        return from_units("".join([*parts, text[position:]]))


def literal_pattern(text: str, flags: str) -> Pattern:
    return Pattern(re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text), flags)


def _groups(match: re.Match[str]) -> list[Any]:
    return [UNDEFINED if group is None else from_units(group) for group in match.groups()]


def _expanded(replacement: str, match: re.Match[str]) -> str:
    text = match.string
    fixed = (
        {"$": "$", "&": match[0], "`": text[: match.start()], "'": text[match.end() :]} if "$" in replacement else {}
    )

    def meaning(reference: re.Match[str]) -> str:
        word = reference[0][1:]
        if word.startswith("<") and match.groupdict():
            return match.groupdict().get(word[1:-1]) or ""
        for digits in (word, word[0]) if word.isdigit() else ():
            if 0 < int(digits) <= match.re.groups:
                return (match[int(digits)] or "") + word[len(digits) :]
        return fixed.get(word, reference[0])

    return _REFERENCE.sub(meaning, replacement)


def _translated(part: str, multiline: bool) -> str:
    """Raises `re.error` for what Python would read otherwise."""
    if part == "(?" or (len(part) > 1 and part[0] in "*+?{" and part.endswith("+")):
        raise re.error(part)
    if part.startswith("(?<") and part.endswith(">"):
        return "(?P" + part[2:]
    if part.startswith("[") and len(part) > 1:
        return _character_class(part)
    if part in ("\\b", "\\B"):
        return f"(?a:{part})" if part == "\\b" else "(?!(?a:\\b))"
    if part.startswith("\\") and len(part) > 1:
        return part if part[1] in "123456789" else _character_class(f"[{part}]")
    start, end = (f"(?<![^{_LINE_END}])", f"(?![^{_LINE_END}])") if multiline else ("\\A", "\\Z")
    return {".": f"[^{_LINE_END}]", "^": start, "$": end, "{": "\\{"}.get(part, part)


def _character_class(part: str) -> str:
    negated = part.startswith("[^")
    members, others = "", []
    for member in _IN_CLASS.findall(part[1 + negated : -1]):
        letter = member[1:]
        if letter in _CLASSES:
            members += _CLASSES[letter]
        elif letter.lower() in _CLASSES:
            others.append(f"[^{_CLASSES[letter.lower()]}]")
        elif len(letter) == 1 and letter.isalnum() and letter not in "nrtfvb":
            raise re.error(member)
        else:
            members += "\\" + member if member in "[&~|^" else member
    choices = "|".join([f"[{members}]", *others] if members else others) or "(?!)"
    return f"(?:(?!{choices})(?s:.))" if negated else f"(?:{choices})"
