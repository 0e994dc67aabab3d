"""What to do about a line of YAML that was typed by hand and doesn't say what its author means."""

import re

from workbench.i18n import mark, tr

_KEY = r"(?:^[ \t]*(?:- +)*|[{,] *)[\w.-]+"
_REMEDIES = (
    (r"^ *[\t\u3000\xa0]", mark("Indent with plain spaces, not tabs or wide spaces.")),
    (r"^```", mark("Remove the code fence round the file's text.")),
    (_KEY + "：", mark("Write a plain colon and a space after the key, not a full-width colon.")),
    (_KEY + r":(?!//)[^ \t:]", mark("Put a plain space after the key's colon.")),
    (r'"[^"]*\\[^"\\nt]', mark("In double quotes a backslash starts an escape: use single quotes, or / in a path.")),
    (r"(?::|-|\[|,) *(?:\{[{%#]|[*&!@%`])", mark("Put the value in quotes: it starts with a symbol.")),
    (_KEY + r""": +(?:"[^"]*"|'[^']*') *[^\s,}\]#']""", mark("Put the whole value in the other kind of quotes.")),
    (_KEY + r""": +[^\s"'{\[][^,]*:(?: |$)""", mark("Put the value in quotes: it holds a colon.")),
)


def remedy_for(line: str) -> str:
    """Empty if none of the usual slips is in the line."""
    return next((tr(remedy) for pattern, remedy in _REMEDIES if re.search(pattern, line[:500])), "")
