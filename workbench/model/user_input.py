"""Patterns and numbers as a user types them, in the manifest or in a form."""

import re

from workbench.errors import UsageError
from workbench.i18n import tr

_MOST_DIGITS = 9


def check_pattern(pattern: str) -> None:
    """Raises `UsageError` unless it is a regular expression."""
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise UsageError(tr("{pattern} isn't a regular expression: {reason}", pattern=pattern, reason=error)) from None


def whole_number(typed: str) -> int | None:
    """Digits may be grouped, as in `4,000`."""
    digits = re.sub(r"[\s,，_]", "", typed)
    return int(digits) if digits.isdecimal() and len(digits) <= _MOST_DIGITS else None
