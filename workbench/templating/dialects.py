"""A syntax and the options in which one program's templates differ from another's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from workbench.deferred import Deferred
from workbench.errors import UsageError, suggestion
from workbench.i18n import mark, tr

# The window holds dialects before its first preview, and a syntax brings Jinja with it.
if TYPE_CHECKING:
    import workbench.files.headers
    import workbench.templating.fields.field_syntax
    import workbench.templating.fields.python_dollar
    import workbench.templating.fields.python_format
    import workbench.templating.fields.python_percent
    import workbench.templating.fields.replacement
    import workbench.templating.fields.unrendered
    import workbench.templating.jinja.chat_syntax
    import workbench.templating.jinja.jinja_syntax
    import workbench.templating.jinja.prompty_syntax
    import workbench.templating.nunjucks.nunjucks_syntax
    from workbench.templating.syntax import Syntax
else:
    workbench = Deferred("workbench")

TOKENIZER_CONFIG = "tokenizer_config.json"  # it lies beside a chat template
UNRENDERED_RULE = "unrendered"


@dataclass(frozen=True)
class Dialect:
    """A syntax with its options. Those from `trim_blocks` on are set by `--jinja` and the manifest's `jinja` key."""

    name: str = "jinja"
    syntax: "Callable[[Dialect], Syntax]" = workbench.templating.jinja.jinja_syntax.Jinja
    about: str = mark("Stock Jinja2, as most Python agents render it.")
    stock: "Dialect | None" = field(default=None, compare=False, repr=False)  # before any option was changed
    title: str = "Jinja"  # the syntax, as messages call it
    has_blocks: bool = True  # it has conditions, includes and comments
    has_slots: bool = True
    is_rendered: bool = True  # otherwise it is only recognised, and its text is shown as it is written
    escaping: str = ""  # how to write its marks as text, if it has no blocks
    takes: tuple[str, ...] | None = None  # the options that mean something to it; None for Jinja's
    trim_blocks: bool = False
    lstrip_blocks: bool = False
    keep_trailing_newline: bool = False
    block_start_string: str = "{%"
    block_end_string: str = "%}"
    variable_start_string: str = "{{"
    variable_end_string: str = "}}"
    comment_start_string: str = "{#"
    comment_end_string: str = "#}"
    strict_undefined: bool = False
    do: bool = False
    loopcontrols: bool = False
    roots: tuple[str, ...] = ()
    strip_result: bool = False
    strip_headers: bool = False
    strip_source: bool = False
    replaced: tuple[str, ...] = ()  # the names that plain replacement fills; if there are none, any name

    @property
    def tag_starts(self) -> tuple[str, ...]:
        if self.has_blocks:
            return self.block_start_string, self.variable_start_string, self.comment_start_string
        return (self.variable_start_string,) if self.has_slots else ()

    def takes_option(self, name: str) -> bool:
        return name != "replaced" if self.takes is None else name in self.takes

    def body_range(self, text: str) -> tuple[int, int]:
        """What is left of a text after `strip_headers` and `strip_source`."""
        start = workbench.files.headers.body_start(text) if self.strip_headers else 0
        if not self.strip_source:
            return start, len(text)
        start = len(text) - len(text[start:].lstrip())
        return start, max(start, len(text.rstrip()))

    def syntax_error(self, reason: str) -> tuple[str, str]:
        """The cause and the remedy, for a text that doesn't parse."""
        cause = tr("{syntax} can't read this: {reason}.", syntax=self.title, reason=reason.rstrip("."))
        if not self.has_blocks:
            return cause, tr(self.escaping)
        opens, closes = self.block_start_string, self.block_end_string
        return cause, tr(
            "Correct the tag. If it is meant as plain text, put it between {raw} and {endraw}.",
            raw=f"{opens} raw {closes}",
            endraw=f"{opens} endraw {closes}",
        )

    def with_options(self, options: Mapping[str, Any]) -> "Dialect":
        """Raises `UsageError` for an unknown option or a value of the wrong kind."""
        if not options:
            return self
        values = {name: _option_value(name, value) for name, value in options.items()}
        changed = replace(self, stock=self.stock or self, **values)
        if len(set(changed.tag_starts)) < len(changed.tag_starts):
            raise UsageError(
                tr("Blocks, variables and comments can't start with the same delimiter."), tr("Give each its own.")
            )
        return changed

    def options(self) -> dict[str, Any]:
        """The options that differ from those of the dialect with this name."""
        stock = self.stock or self
        return {name: getattr(self, name) for name in OPTIONS if getattr(self, name) != getattr(stock, name)}


JINJA = Dialect()
CHAT_TEMPLATES = Dialect(
    "transformers",
    workbench.templating.jinja.chat_syntax.ChatTemplates,
    mark("Chat templates, as the transformers package renders them."),
    trim_blocks=True,
    lstrip_blocks=True,
    loopcontrols=True,
)
NUNJUCKS = Dialect(
    "nunjucks",
    workbench.templating.nunjucks.nunjucks_syntax.Nunjucks,
    mark("Jinja's tags with JavaScript's values, as Nunjucks renders them."),
    title="Nunjucks",
    keep_trailing_newline=True,
)

PROMPTY_1 = Dialect(
    "prompty-1",
    workbench.templating.jinja.prompty_syntax.Prompty1,
    mark("Prompty 0.1: a header with a sample, then Jinja whose role lines start messages."),
    takes=("strict_undefined",),
    strip_headers=True,
)
PROMPTY_2 = replace(
    PROMPTY_1,
    name="prompty",
    syntax=workbench.templating.jinja.prompty_syntax.Prompty2,
    about=mark("Prompty 2: a header with inputs, then Jinja whose role lines start messages."),
    keep_trailing_newline=True,
)

_TRIMS = ("strip_result", "strip_headers", "strip_source")
NONE = Dialect(
    "none",
    workbench.templating.fields.field_syntax.FieldSyntax,
    mark("No slots: the text is sent as it is."),
    title=mark("Plain text"),
    has_blocks=False,
    has_slots=False,
    takes=_TRIMS,
    keep_trailing_newline=True,
)
FORMAT = replace(
    NONE,
    name="format",
    syntax=workbench.templating.fields.python_format.PythonFormat,
    about=mark("Python's str.format: a slot is a name in braces, and a brace that is text is doubled."),
    title="str.format",
    has_slots=True,
    escaping=mark("Correct the slot. If the braces are meant as text, double them."),
    takes=(*_TRIMS, "strict_undefined"),
    variable_start_string="{",
    variable_end_string="}",
)
DOLLAR = replace(
    FORMAT,
    name="dollar",
    syntax=workbench.templating.fields.python_dollar.PythonDollar,
    about=mark("Python's string.Template: a slot is $name, and $$ is a dollar sign."),
    title="string.Template",
    escaping=mark("Correct the slot. If the sign is meant as text, double it."),
    variable_start_string="${",
)
PERCENT = replace(
    DOLLAR,
    name="percent",
    syntax=workbench.templating.fields.python_percent.PythonPercent,
    about=mark("Python's % operator: a slot is %(name)s or %s, and %% is a per cent sign."),
    title="Python %",
    variable_start_string="%(",
    variable_end_string=")s",
)
REPLACE = replace(
    FORMAT,
    name="replace",
    syntax=workbench.templating.fields.replacement.Replacement,
    about=mark("Plain replacement: the program swaps certain names for values, and all other braces are text."),
    title=mark("Plain replacement"),
    takes=(*_TRIMS, "strict_undefined", "variable_start_string", "variable_end_string", "replaced"),
)

_UNRENDERED = replace(
    NONE,
    syntax=workbench.templating.fields.unrendered.Unrendered,
    about=mark("Recognised, but not rendered: the text is shown as it is written."),
    is_rendered=False,
)
HANDLEBARS = replace(_UNRENDERED, name="handlebars", title="Handlebars")
MUSTACHE = replace(_UNRENDERED, name="mustache", title="Mustache")
GO = replace(_UNRENDERED, name="go", title=mark("a Go template"))
LIQUID = replace(_UNRENDERED, name="liquid", title="Liquid")
ERB = replace(_UNRENDERED, name="erb", title=mark("ERB or EJS"), block_start_string="<%", block_end_string="%>")
SEMANTIC_KERNEL = replace(_UNRENDERED, name="semantic-kernel", title=mark("a Semantic Kernel template"))
CUSTOM = replace(_UNRENDERED, name="custom", title=mark("the program's own template language"))

# Those that belong to no host, in the order in which they are offered.
GENERAL = (
    *(JINJA, CHAT_TEMPLATES, NUNJUCKS, PROMPTY_2, PROMPTY_1, FORMAT, DOLLAR, PERCENT, REPLACE, NONE),
    *(HANDLEBARS, MUSTACHE, GO, LIQUID, ERB, SEMANTIC_KERNEL, CUSTOM),
)
_FIELDS = [field.name for field in fields(Dialect)]
OPTIONS = tuple(_FIELDS[_FIELDS.index("trim_blocks") :])
SWITCH_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def _option_value(name: str, value: Any) -> Any:
    if name not in OPTIONS:
        raise UsageError(tr("There is no Jinja option named {name}.", name=name), suggestion(name, OPTIONS))
    default = getattr(JINJA, name)
    if isinstance(default, bool):
        word = str(value).strip().lower()
        if word in SWITCH_WORDS:
            return SWITCH_WORDS[word]
        raise UsageError(
            tr("{name} is a switch, and can't be {value}.", name=name, value=repr(value)), tr("Use true or false.")
        )
    if isinstance(default, tuple):
        roots = value if isinstance(value, list | tuple) else str(value).split(",")
        return tuple(str(root).strip().replace("\\", "/") for root in roots if str(root).strip())
    if not isinstance(value, str) or not value.strip():
        raise UsageError(tr("{name} needs a delimiter.", name=name), tr("Give one or more characters, in quotes."))
    return value
