"""A syntax and the options in which one program's templates differ from another's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from workbench.deferred import Deferred
from workbench.errors import UsageError, suggestion
from workbench.i18n import mark, tr

# The window holds dialects before its first preview, and a syntax brings Jinja with it.
if TYPE_CHECKING:
    import workbench.templating.jinja.chat_syntax
    import workbench.templating.jinja.jinja_syntax
    import workbench.templating.nunjucks.nunjucks_syntax
    from workbench.templating.syntax import Syntax
else:
    workbench = Deferred("workbench")


@dataclass(frozen=True)
class Dialect:
    """A syntax with its options. Those from `trim_blocks` on are set by `--jinja` and the manifest's `jinja` key."""

    name: str = "jinja"
    syntax: "Callable[[Dialect], Syntax]" = workbench.templating.jinja.jinja_syntax.Jinja
    about: str = mark("Stock Jinja2, as most Python agents render it.")
    stock: "Dialect | None" = field(default=None, compare=False, repr=False)  # before any option was changed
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

    @property
    def tag_starts(self) -> tuple[str, str, str]:
        return self.block_start_string, self.variable_start_string, self.comment_start_string

    def with_options(self, options: Mapping[str, Any]) -> "Dialect":
        """Raises `UsageError` for an unknown option or a value of the wrong kind."""
        if not options:
            return self
        values = {name: _option_value(name, value) for name, value in options.items()}
        changed = replace(self, stock=self.stock or self, **values)
        if len(set(changed.tag_starts)) < 3:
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
    keep_trailing_newline=True,
)
OPTIONS = tuple(field.name for field in fields(Dialect) if field.name not in ("name", "syntax", "about", "stock"))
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
