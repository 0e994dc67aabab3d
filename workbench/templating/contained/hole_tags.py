"""Holes and conditionals of code, as the tags that make them slots and switches."""

import re

from workbench.containers.segments import Segment
from workbench.templating.scan import Tag

_NAME = r"[^\W\d]\w*"
_PATH = re.compile(rf"{_NAME}(?:\.{_NAME})*")
_KEY = re.compile(rf"""\[(["'])({_NAME})\1\]""")
_COMPARISON = re.compile(rf"""({_PATH.pattern}) ?(==|!=)=? ?("[^"\\]*"|'[^'\\]*')""")
_PRESENCE = re.compile(r"(.+?)(?: is not None| ?!==? ?(?:null|undefined)|\.length(?: ?> ?0)?)|len\((.+)\)(?: ?> ?0)?")
_NEGATION = re.compile(r"(?:not |!)(.+)|(.+?)(?: is None| ?===? ?(?:null|undefined))")
_CONNECTIVE = re.compile(r" (and|or) | ?(&&|\|\|) ?")
_TOKEN = re.compile(rf"""(?P<name>{_NAME})|(?P<string>"[^"]*"|'[^']*')|(?P<operator>[=!]=|\.)""")
_RESERVED = {"and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "True", "False", "None"}
_MOST_WORDS = 5


def slot_name(expression: str) -> str:
    """`user["name"]` is `user.name`. What is computed is named by its first words: `len(tools)` is `len_tools`."""
    if path := _path(expression):
        return path
    words = re.findall(_NAME, re.sub(r"\\.", " ", expression))
    name = "_".join([word for word in words if word not in ("self", "this")][:_MOST_WORDS]) or "computed"
    # A name of its own, so that `tools[0]` doesn't fill `tools`.
    return name if len(words) > 1 and "_" in name and name.isidentifier() else f"{name}_value"


def is_computed(hole: Segment) -> bool:
    return not _path(hole.expression)


def tag_of(segment: Segment) -> Tag:
    if segment.kind == "hole":
        return ("variable_begin", "{"), *_tokens(slot_name(segment.expression)), ("variable_end", "}")
    statement = f"if {condition_of(segment)}" if segment.kind == "if" else segment.kind
    return ("block_begin", "{%"), *_tokens(statement), ("block_end", "%}")


def _tokens(code: str) -> list[tuple[str, str]]:
    return [(token.lastgroup or "", token[0]) for token in _TOKEN.finditer(code)]


def condition_of(segment: Segment) -> str:
    """In Jinja's spelling. A test that is computed is a switch of its own."""
    pieces = _CONNECTIVE.split(segment.expression)
    tests = [_test(piece) for piece in pieces[::3]]
    if not all(tests):
        return slot_name(segment.expression)
    words = [word or ("and" if sign == "&&" else "or") for word, sign in zip(pieces[1::3], pieces[2::3], strict=True)]
    return " ".join(part for pair in zip(tests, [*words, ""], strict=True) for part in pair).strip()


def _test(code: str) -> str:
    if comparison := _COMPARISON.fullmatch(_dotted(code)):
        return " ".join(comparison.groups()) if _path(comparison[1]) else ""
    if presence := _PRESENCE.fullmatch(code):
        return _path(presence[1] or presence[2])
    if negation := _NEGATION.fullmatch(code):
        path = _path(negation[1] or negation[2])
        return path and f"not {path}"
    return _path(code)


def _dotted(code: str) -> str:
    return _KEY.sub(r".\2", code).replace("?.", ".")


def _path(code: str) -> str:
    path = _dotted(code)
    is_path = _PATH.fullmatch(path) and all(name.isidentifier() for name in path.split("."))
    return path if is_path and path.partition(".")[0] not in _RESERVED else ""
