"""What a template's tags say, without rendering it. Places are sites: the tags, counted from 1."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

EACH = "[]"
"""In a path: any item of a list."""
ANY_KEY = "{}"
"""In a path: any value of a mapping."""

Path = tuple[str, ...]


def dotted(path: Path) -> str:
    """The input's name as far as it can be spelled: `("user", "pets", "[]", "age")` is `user.pets`."""
    return ".".join(path[: next((n for n, part in enumerate(path) if part in (EACH, ANY_KEY)), len(path))])


def parameter_root(macro: str, parameter: str) -> str:
    """What a path starts with that leads into a macro's parameter. No input has such a name."""
    return f"{macro}({parameter})"


class Use(NamedTuple):
    """One use of an input, or of a part of one."""

    site: int
    path: Path
    how: str  # print, test, equals, contains, iterate, unpack, call, include, optional, other; or a type
    value: Any = None  # the constant that it is compared with, the length of an `unpack`, an `include`'s pattern

    @property
    def name(self) -> str:
        return dotted(self.path)


class Include(NamedTuple):
    """An `include`, `extends` or `import`."""

    site: int
    kind: str
    names: tuple[str, ...]  # as they are written out in the tag
    patterns: tuple[str, ...]  # computed names, with `*` for each computed part
    optional: bool
    guards: tuple[int, ...]  # the sites of the enclosing arms, outermost first
    locals: frozenset[str]  # the names that are set before it
    aliases: tuple[tuple[str, Path], ...] = ()  # those of them that stand for an input, or a part of one


class Argument(NamedTuple):
    """An input, or a part of one, in a call to what may be a macro."""

    site: int
    macro: str
    key: int | str  # its position or its keyword
    path: Path


class Print(NamedTuple):
    """A `{{ … }}`, and the inputs whose values it prints."""

    site: int
    names: tuple[str, ...]
    guards: tuple[int, ...]
    is_literal: bool = False  # it holds only a quoted string, which is how text such as `{{` is written


class Arm(NamedTuple):
    """One written arm of an `if` or `for`."""

    site: int
    kind: str  # if, elif, else or for
    end: int  # the site of the tag that ends it
    chain: tuple[int, ...]  # the sites of all arms of its statement
    names: tuple[str, ...]  # the inputs in its own condition
    guards: tuple[int, ...]


class Call(NamedTuple):
    """A filter or test, by name. `kind` is `filter` or `test`."""

    site: int
    kind: str
    name: str


@dataclass(frozen=True)
class Outline:
    """`defines` are the names that the template sets at its top level."""

    includes: tuple[Include, ...] = ()
    prints: Mapping[int, Print] = field(default_factory=dict)
    arms: Mapping[int, Arm] = field(default_factory=dict)
    uses: tuple[Use, ...] = ()
    calls: tuple[Call, ...] = ()
    defines: frozenset[str] = frozenset()
    macros: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # each with its parameters
    parameter_uses: tuple[Use, ...] = ()  # their paths start with a `parameter_root`
    arguments: tuple[Argument, ...] = ()

    def arms_before(self, site: int) -> tuple[int, ...]:
        """The arms round the prose before a site, outermost first."""
        return tuple(sorted(arm.site for arm in self.arms.values() if arm.site < site <= arm.end))

    @property
    def inputs(self) -> tuple[str, ...]:
        """The dotted names that come from outside, in order of first use."""
        return tuple(dict.fromkeys(use.name for use in self.uses))
