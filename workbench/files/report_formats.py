"""The base of every exported report: self-contained HTML pages and CSV in which users' text stays text."""

import csv
import io
from collections.abc import Iterable

from markupsafe import Markup, escape

from workbench.bundled import RESOURCES
from workbench.i18n import language

# Browsers drop or hide control characters, so each is shown as its Unicode picture.
_CONTROLS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def join(parts: Iterable[object]) -> Markup:
    """Parts one after another, escaped unless they are `Markup`. None is skipped, and lists are flattened."""
    flat = (join(part) if isinstance(part, Iterable) and not isinstance(part, str) else part for part in parts)
    return Markup("".join(escape(part) for part in flat if part is not None).translate(_CONTROLS))


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """`tag("td", text, class_="muted")`. A `_` in an attribute's name is `-`; None and False leave it out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    # A browser drops the line end that follows `<pre>`.
    first = "\n" if name == "pre" else ""
    return Markup(f"<{name}{written}>{first}{join(children)}</{name}>")


def page(title: str, *body: object, style: str = "") -> str:
    """A document, light and dark, that runs no script and loads nothing. `style` names its own style sheet."""
    css = "".join(
        (RESOURCES / "reports" / f"{name}.css").read_text(encoding="utf-8") for name in ("page", style) if name
    )
    return (
        f'<!doctype html>\n<html lang="{language().replace("_", "-")}">\n<head>\n<meta charset="utf-8">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{tag('title', title)}\n<style>\n{css}</style>\n</head>\n"
        f"<body>\n{tag('h1', title)}\n{join(body)}\n</body>\n</html>\n"
    )


def csv_cell(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    runs = value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if runs else value


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """RFC 4180, with CRLF line ends: write it as bytes."""
    out = io.StringIO()
    csv.writer(out).writerows(map(csv_cell, row) for row in rows)
    return out.getvalue()
