"""The settings in which one host's templates differ from another's."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from workbench.errors import UsageError, suggestion
from workbench.i18n import tr


@dataclass(frozen=True)
class Dialect:
    """Every field but `name` is an option of `--jinja` and of the manifest's `jinja` key."""

    name: str = "jinja"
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
        changed = replace(self, **{name: _option_value(name, value) for name, value in options.items()})
        if len(set(changed.tag_starts)) < 3:
            raise UsageError(
                tr("Blocks, variables and comments can't start with the same delimiter."),
                tr("Give each its own."),
            )
        return changed

    def options(self) -> dict[str, Any]:
        """The options that differ from those of the dialect with this name."""
        stock = DIALECTS[self.name]
        return {name: getattr(self, name) for name in OPTIONS if getattr(self, name) != getattr(stock, name)}


DIALECTS = {
    "jinja": Dialect(),
    "transformers": Dialect("transformers", trim_blocks=True, lstrip_blocks=True, loopcontrols=True),
    "workbuddy": Dialect("workbuddy", keep_trailing_newline=True, strip_headers=True),
}
OPTIONS = tuple(field.name for field in fields(Dialect) if field.name != "name")
SWITCH_WORDS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        raise UsageError(tr("There is no dialect named {name}.", name=name), suggestion(name, DIALECTS))
    return DIALECTS[name]


def _option_value(name: str, value: Any) -> Any:
    if name not in OPTIONS:
        raise UsageError(tr("There is no Jinja option named {name}.", name=name), suggestion(name, OPTIONS))
    default = getattr(DIALECTS["jinja"], name)
    if isinstance(default, bool):
        word = str(value).strip().lower()
        if word in SWITCH_WORDS:
            return SWITCH_WORDS[word]
        raise UsageError(
            tr("{name} is a switch, and can't be {value}.", name=name, value=repr(value)),
            tr("Use true or false."),
        )
    if isinstance(default, tuple):
        roots = value if isinstance(value, list | tuple) else str(value).split(",")
        return tuple(str(root).strip().replace("\\", "/") for root in roots if str(root).strip())
    if not isinstance(value, str) or not value.strip():
        raise UsageError(tr("{name} needs a delimiter.", name=name), tr("Give one or more characters, in quotes."))
    return value
