"""Files that hold keys. `Tree.is_private` also judges a link by its target."""

import re

_SECRET = re.compile(
    r"\.env(?:rc|[._-][\w.-]*)?|.*\.(?:env|pem|key|p12|pfx)(?:\.(?:txt|j2|jinja2?|tpl|tmpl|template|example|bak))?"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|\.(?:netrc|npmrc|pypirc)"
    r"|(?:(?:\w+[._-])?(?:api[._-]?keys?|secrets?|credentials?|passwords?)|token|keys?|密钥|密码)\.txt"
    r"|\.?(?:secrets|credentials)\.(?:json|ya?ml|toml)"
    r"|(?:openclaw|\.claude|oauth_creds|mcp-oauth-tokens|auth-profiles)\.json",
    re.IGNORECASE,
)

# A program's settings, in its dot folder or at the top of that folder when it is the workspace.
_SETTINGS = re.compile(r"(?:(?:.*/)?\.[\w-]+/)?(?:settings(?:\.local)?\.json|config\.toml|auth\.json)")


def is_settings(path: str) -> bool:
    """Such a file is private only while it `holds_key`: most hold none, and their changes are worth seeing."""
    return _SETTINGS.fullmatch(path) is not None


def is_secret(path: str) -> bool:
    """Such a file is never discovered, matched by a wildcard, kept in a version or exported."""
    return _SECRET.fullmatch(path.rpartition("/")[2]) is not None
