"""Warnings for valid YAML that is unlikely to mean what it says."""

import re
from collections.abc import Iterator, Mapping

from workbench.files.lines import line_at
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.project import MANIFEST, KeyPath

_PROSE_KEYS = ("text", "message", "description")
# A comment that is meant as one usually stands further off.
_CUT_PROSE = re.compile(r"""\w+: +[^\s"'|>#][^\n#}]*(?<! ) #""")
_WIDE_COMMA = re.compile(r"""[^\n:]+: +\[[^\n"'\]]*[，、]""")


def find_slips(text: str, offsets: Mapping[KeyPath, int]) -> Iterator[Finding]:
    for path, offset in offsets.items():
        if path[-1] in _PROSE_KEYS and _CUT_PROSE.match(text, offset):
            cause, remedy = tr("YAML drops the text from # on, as a comment."), tr("Put the value in quotes.")
        elif isinstance(path[-1], str) and _WIDE_COMMA.match(text, offset):
            cause = tr("A full-width comma doesn't separate a list's items.")
            remedy = tr("Write a plain comma, or put the item in quotes.")
        else:
            continue
        yield Finding("manifest", "warning", cause, remedy, MANIFEST, line_at(text, offset))
