"""The backslash escapes that Python and JavaScript share."""

import re

SHORT_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_LETTERS = {character: letter for letter, character in SHORT_ESCAPES.items()}
_UNPRINTABLE = "\x00-\x08\x0b-\x1f\x7f\u2028\u2029\ud800-\udfff"


def escaped(text: str, quote: str, keeps_lines: bool) -> str:
    """For a place between two of `quote`."""

    def spell(found: re.Match[str]) -> str:
        character = found[0]
        if character in ("\\", quote):
            return "\\" + character
        return "\\" + (_LETTERS.get(character) or f"u{ord(character):04x}")

    line_ends = "" if keeps_lines else "\n\t"
    return re.sub(f"[\\\\{quote}{line_ends}{_UNPRINTABLE}]", spell, text)
