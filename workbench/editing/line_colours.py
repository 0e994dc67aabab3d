"""The colours within one line of Markdown, YAML or code. Later tokens lie over earlier ones."""

import re

from workbench.files.prose import XML_TAG
from workbench.templating.colours import Token, pygments_tokens

_MARKDOWN = (
    ("Generic.Heading", "heading"),
    ("Generic.Subheading", "heading"),
    ("Generic.Strong", "strong"),
    ("Generic.Emph", "emphasis"),
    ("Literal.String.Backtick", "code"),
    ("Keyword", "key"),
    ("Name.Tag", "key"),
    ("Name.Attribute", "key"),
)
_CODE = (
    ("Comment", "comment"),
    ("Literal.String", "string"),
    ("Literal.Number", "number"),
    ("Keyword", "key"),
    ("Name.Tag", "key"),
)
_LANGUAGES = {"json", "toml", "yaml", "sql", "python", "py", "bash", "sh", "shell"}
_LANGUAGES |= {"javascript", "js", "typescript", "ts"}
# Pygments' Markdown passes over tags such as <persona>, which prompts are full of.
_MARKUP = re.compile(rf"(?P<comment><!--.{{0,500}}?-->)|(?P<markup>{XML_TAG.pattern})")
# Its lexers look far ahead, so their time grows faster than a line does.
_LONGEST_LEXED = 1000


def line_tokens(line: str, language: str) -> list[Token]:
    if language in ("markdown", "md"):
        markup = (Token(*match.span(), match.lastgroup or "") for match in _MARKUP.finditer(line))
        return [*pygments_tokens(line[:_LONGEST_LEXED], "markdown", _MARKDOWN), *markup]
    language = "yaml" if language == "yml" else language
    return list(pygments_tokens(line[:_LONGEST_LEXED], language, _CODE)) if language in _LANGUAGES else []
