"""Language twins: `name.md` and `name.zh_CN.md` are one persona in two languages."""

import re
from collections.abc import Iterable

from workbench.personas.fields import LANGUAGE

_NAME = re.compile(rf"(.*?)(?:\.({LANGUAGE.pattern}))?(\.\w+)?", re.DOTALL)


def _parts(path: str) -> tuple[str, str, str]:
    match = _NAME.fullmatch(path)
    assert match
    return match[1], match[2] or "", match[3] or ""


def language_of(path: str) -> str:
    return _parts(path)[1]


def in_language(path: str, language: str) -> str:
    """The twin's path, whether or not it exists. No language gives the plain name."""
    stem, _, ending = _parts(path)
    return f"{stem}.{language}{ending}" if language else stem + ending


def twins_of(path: str, paths: Iterable[str]) -> list[str]:
    plain = in_language(path, "")
    return sorted((other for other in paths if other != path and in_language(other, "") == plain), key=language_of)
