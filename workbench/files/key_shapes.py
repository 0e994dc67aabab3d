"""What a key or password looks like. A warning has to be sure; what is only kept out of sight needn't be.

The patterns are compiled when they are first used, since most runs need none.
"""

import re

from workbench.i18n import mark

# How those of well-known services begin.
_API_KEY = r"sk-|[sr]k_live_|AIza|hf_|gsk_|xai-"
_ACCESS_TOKEN = r"gh[pousr]_|github_pat_|glpat-|xox[abprs]-"

# Those that are worth a warning in a prompt, each with what to call it.
EVIDENT_KEYS = (
    (mark("a private key"), r"-----BEGIN (?:[A-Z]+ )?PRIVATE KEY-----(?=\s*[A-Za-z0-9+/]{20})"),
    (mark("an API key"), rf"(?<![A-Za-z0-9_-])(?P<value>(?:{_API_KEY})[A-Za-z0-9_-]{{20,}})"),
    (mark("a cloud access key"), r"(?<![A-Za-z0-9])(?P<value>(?:AKIA|ASIA|LTAI|AKID)[A-Za-z0-9]{12,32})(?![a-z0-9])"),
    (mark("an access token"), rf"(?<![A-Za-z0-9])(?P<value>(?:{_ACCESS_TOKEN})[\w-]{{20,}})"),
    (mark("an access token"), r"(?<![\w-])(?P<value>eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})"),
    (mark("an access token"), r"Bearer (?P<value>[\w.~+/-]{24,})"),
    (mark("a password"), r"://[^\s:/@]{1,64}:(?P<value>[^\s:/@$<{]{8,64})@"),
    (
        mark("a password or key"),
        r"(?i:api[_ -]?key|secret(?:[_ -]?key)?|access[_ -]?token|passw(?:or)?d|密码|密钥|口令|令牌)[\"'*]{0,2} ?"
        r"(?:[:=：]|是|为| is) ?[\"'`]?(?P<value>[A-Za-z0-9][A-Za-z0-9_+/!@#%^&*-]{9,200})(?![(\w]|\.\w)",
    ),
)

# From the end of a name to its value: `": `, `"] = `, `: str = `, ` = SecretStr(`, or `", ` as in `getenv`.
_GETS = (
    r"""(?:["']\]?)?(?:: ?[\w\[\] |]{1,30})?[ \t]*"""
    r"""(?:[:=]|(?-i:(?<=[A-Z]["'])),|\|\||\?\?|\) or)\s*(?:[\w.]{1,30}\(\s*)?"""
)
_OPENS = r"""[rbfu]?(?P<quote>["'`])(?P=quote){0,2}"""
_PASSWORD = r"(?:pass(?:word|wd|phrase)|[_-]pass|pwd|secret(?:[_-]?(?:access[_-]?)?key)?|api[_-]?key|密码|密钥)s?"
_KEY = r"(?:key|token|auth|authorization|credential|cookie|signature|令牌)s?"
_WITH_DIGIT = r"(?:bearer |basic )?(?P<key>(?=[\w./+=:~-]*\d)[\w./+=:~-]{8,})"
_NO_VALUE = r"[\s,:)\]]|\$(?-i:[A-Z_]+)\b"  # the quote closes another string, or a variable is named
_IN_CODE = (
    rf"{_PASSWORD}{_GETS}{_OPENS}(?P<key>(?!{_NO_VALUE})(?:\\.|(?!(?P=quote))[^\\\n{{}}]){{3,200}})(?P=quote)",
    rf"{_KEY}{_GETS}{_OPENS}{_WITH_DIGIT}",
    rf"(?<![\w-])(?P<key>(?:{_API_KEY}|{_ACCESS_TOKEN})(?=[\w-]*\d|[\w-]{{20}})[\w-]{{8,}})",
    r"://[^\s/:@]{0,99}:(?P<key>[^\s/@${}\"'`]{1,999})@",
    r"[?&]\w{0,20}(?:key|token|secret|password|sig)=(?P<key>[\w.%+/=-]{8,})",
    r"\bbearer (?P<key>(?=[\w.-]*\d)[\w.+/=-]{8,})",
    r"PRIVATE KEY-----(?P<key>(?:[a-z\d+/=\s]|\\n){40,}?[a-z\d+/=])(?:\s|\\n)*-----END",
)
_IN_YAML = (  # which needs no quotes
    rf"{_PASSWORD}: +(?P<key>(?![|>&*!\[{{\"'#$]|(?:null|true|false)\b)[^\s,}}]{{3,}})",
    rf"{_KEY}: +{_WITH_DIGIT}",
)
# Letters and digits in no order. A checksum or an id looks the same.
_RANDOM = r"(?<![\w+=\\-])(?P<key>(?=[\w+=-]{20})(?:[a-z_+=-]*+\d++){4}[\w+=-]*+)"
# A host's settings hold no prose, so there any long value under such a name counts.
_IN_SETTINGS = r"""(?:key|token|secret|password|authorization)["']?\s*[:=,]\s*["']?(?:bearer )?(?!bearer )[\w./+-]{8}"""
_FLAGS = re.IGNORECASE | re.ASCII


def holds_key(settings: str) -> bool:
    return any(re.search(pattern, settings, _FLAGS) for pattern in (_IN_SETTINGS, *_IN_CODE))


def key_places(text: str, is_yaml: bool = False, also_random: bool = False) -> list[tuple[int, int]]:
    """In a code or data file. They are in order, and merged where they overlap."""
    patterns = [*_IN_CODE, *(_IN_YAML if is_yaml else ()), *([_RANDOM] if also_random else ())]
    places: list[tuple[int, int]] = []
    for start, end in sorted(found.span("key") for pattern in patterns for found in re.finditer(pattern, text, _FLAGS)):
        if places and start <= places[-1][1]:
            start, before = places.pop()
            end = max(end, before)
        places.append((start, end))
    return places
