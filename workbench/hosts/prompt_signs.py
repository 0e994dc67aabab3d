"""What a search of a file's bytes says about its prompts. It is far quicker than parsing, so every file gets one."""

import re
import string
from typing import NamedTuple

from workbench.hosts.file_kinds import PROMPT_FOLDER
from workbench.hosts.file_places import is_catalogue

# Each pattern starts with a literal, which `re` finds many times faster than a choice of words.
_OPENS_LONG_TEXT = (
    rb"""[\s(\[\\]*(?:[\w.]{1,30}[(\s]*)?"""
    rb"""(?:\"\"\"|'''|`[^`]{40}|"[^"\n]{24}|'[^'\n]{24}|[|>][-+\d]*[ \r]*\n)|[ ]+(?:[\w',]+[ ]){6}"""
)
_NAMES_A_TEXT = (
    rb"""\w{0,40}["']?(?:\([^()]{0,300}\)[^\n]{0,40}\s*return|(?::[ \w|\[\]]{1,30})? *(?:\+?=|:))(?:%s)"""
    % (_OPENS_LONG_TEXT)
)
_SYSTEM_ROLE = rb"""system["'],\s*(?:["']?content["']?\s*[:=])?"""
_SYSTEM_MESSAGE = rb"systemmessage\w*(?:\.\w+)?\(\s*(?:content=)?"
# Each pattern stands under a word that it needs: to look for that word once is quicker than to try them all.
_SIGNS = {
    **{word: [re.compile(word + _NAMES_A_TEXT)] for word in (b"prompt", b"instruction", b"backstory")},
    b"system": [
        re.compile(b"system" + _NAMES_A_TEXT),
        *(re.compile(b"%s(?:%s)" % (opening, _OPENS_LONG_TEXT)) for opening in (_SYSTEM_ROLE, _SYSTEM_MESSAGE)),
        re.compile(rb"""system_?(?:prompt|message)\w*["']?(?:: ?str)? *[=:] *f?["'`]\S+ """),
    ],
    b"you": [
        re.compile(rb"you(?:(?: are|'re) (?:an? |the |\$?\{|[\w-]+, )|r (?:task|job|role|goal) is| will be given)"),
        re.compile(rb"""you are (?<=["'`\n]you are )(?!not |about |already )\w+ [^\n]{20}"""),
    ],
    b"act as a": [re.compile(rb"act as an? ")],
    **{
        "你".encode(encoding)[:1]: [re.compile("你(?:是|的任务|将扮演|需要)".encode(encoding))]
        for encoding in ("utf-8", "gb18030")
    },
    b"\\u4f60": [re.compile(rb"\\u4f60\\u662f")],  # 你是, as JSON often spells it
}
_VALUE = rb"""\s*(?:[\w.]+\(\s*(?=[a-z_]))?(?:f["']\{|`\$\{)?([a-z_][\w.]{2,80})"""
_SENDS = {
    b"system": [
        re.compile(rb"""system_?(?:prompt|message|msg|instructions?|template)?["']?(?:: ?str)? *(?:\+?=|:)""" + _VALUE),
        *(re.compile(opening + _VALUE) for opening in (_SYSTEM_ROLE, _SYSTEM_MESSAGE)),
    ],
    b"instruction": [re.compile(rb"instructions[=:]" + _VALUE)],
}

_USES = [re.compile(rb"prompt(?:\w+|(?<=\wprompt))"), re.compile(rb"""\.(?:ya?ml|toml|json)(?=["'`])""")]
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
# A capital or a type stands before the `=`. A look back has a fixed width, so there is one for each length of a type.
_AFTER_A_NAME = b"|".join([rb"(?<=[A-Z\d_] = )", *(rb"(?<=: \w{%d} = )" % length for length in range(3, 16))])
_LONG_TEXT = re.compile(rb"""= (?=(?:[\w.]*\(\s*)?[fr]?(?:\"\"\"|'''|`|"[^"\n]{40}))(?:%s)""" % _AFTER_A_NAME)
_CONSTANT = re.compile(rb"\b([A-Z][A-Z\d_]{2,})(?:: \w+)? \Z")
_LOOK_BACK = 60  # bytes
# Larger data is a data set or a schema, and larger code is a bundle.
_MOST_DATA_BYTES = 200_000
_MOST_CODE_BYTES = 500_000
_MOST_CATALOGUE_BYTES = 60_000  # of prompts that are kept as translations


class Signs(NamedTuple):
    may_hold_prompts: bool = False
    sends: tuple[str, ...] = ()  # the names passed as a system message, as in `{"role": "system", "content": NAME}`
    uses: tuple[str, ...] = ()  # the names that have `prompt` in them, and those of data files
    constants: tuple[str, ...] = ()  # long texts with names in capitals
    is_too_large: bool = False  # to be parsed, though it may hold prompts


def signs_in(path: str, data: bytes) -> Signs:
    is_named = PROMPT_FOLDER.search(path) is not None
    is_data = path.endswith((".json", ".yaml", ".yml", ".toml"))
    if b"\0" in data[:4] or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    lowered = data.lower()
    if b'"chat_template"' in data and is_data:
        return Signs(may_hold_prompts=True)
    if len(data) > _MOST_CATALOGUE_BYTES and is_catalogue(path):
        return Signs()
    words = [word for word in _SIGNS if word in lowered]
    may_hold = is_named or any(sign.search(lowered) for word in words for sign in _SIGNS[word])
    if len(data) > (_MOST_DATA_BYTES if is_data and not is_named else _MOST_CODE_BYTES):
        return Signs(is_too_large=may_hold)
    if is_data:
        return Signs(may_hold or b"backstory" in data or (b"instruction" in data and b"model" in data))
    if len(data) > 1000 * (data.count(b"\n") + 10):
        return Signs()  # minified

    senders = (pattern for word in words for pattern in _SENDS.get(word, ()))
    values = (data[found.start(1) : found.end(1)] for pattern in senders for found in pattern.finditer(lowered))
    sends = {name for value in values for name in value.split(b".")}
    uses = {_word_around(data, *found.span()) for pattern in _USES for found in pattern.finditer(lowered)}
    texts = (found.start() for found in _LONG_TEXT.finditer(data))
    constants = {name[1] for at in texts if (name := _CONSTANT.search(data[max(0, at - _LOOK_BACK) : at]))}
    return Signs(may_hold, _names(sends), _names(uses), _names(constants))


def _word_around(data: bytes, start: int, end: int) -> bytes:
    before = data[max(0, start - _LOOK_BACK) : start]
    return data[start - len(before) + len(before.rstrip(_WORD_BYTES)) : end]


def _names(found: set[bytes]) -> tuple[str, ...]:
    return tuple(sorted(name.decode() for name in found if name))
