"""Translation of interface text, for the window, findings and errors alike."""

import json

from workbench.bundled import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_language = "en"
_catalog: dict[str, str] = {}


def load_catalog(name: str) -> dict[str, str]:
    """English text → translation, merged from the language's files."""
    catalog: dict[str, str] = {}
    for path in sorted((RESOURCES / "translations" / name).glob("*.json")):
        catalog.update(json.loads(path.read_text(encoding="utf-8")))
    return catalog


def set_language(name: str) -> None:
    global _language, _catalog
    _language = name if name in LANGUAGES else "en"
    _catalog = load_catalog(_language)


def language() -> str:
    return _language


def tr(text: str, /, **values: object) -> str:
    """Translate `text`, and fill its `{name}` fields if any values are given."""
    translated = _catalog.get(text, text)
    return translated.format(**values) if values else translated


def trn(one: str, many: str, n: int, /, **values: object) -> str:
    """Translate a text that depends on the count `{n}`. Catalogs are keyed by `many`."""
    return _catalog.get(many, one if n == 1 else many).format(n=f"{n:,}", **values)


def mark(text: str) -> str:
    """Mark text in a table for translation; pass it to `tr` where it is shown."""
    return text
