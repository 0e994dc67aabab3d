"""What the user has chosen: everything besides the files that decides a prompt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from workbench.tokens import DEFAULT_TOKENIZER


@dataclass(frozen=True)
class FromFile:
    """A slot's value that is read from a file of the workspace, and keeps its source."""

    path: str


class OwnDialect(NamedTuple):
    """The user's choice for one prompt."""

    name: str
    options: Mapping[str, Any]


def as_data(value: Any) -> Any:
    """A slot's value as the manifest and JSON output spell it."""
    return {"file": value.path} if isinstance(value, FromFile) else value


@dataclass(frozen=True)
class Selection:
    """Values here beat the scenario's, which beat the manifest's defaults."""

    entry: str | None = None
    # Modes and slots alike, and `message` and `history`. A dotted name sets one key of a mapping; None unsets a name.
    values: Mapping[str, Any] = field(default_factory=dict)
    scenario: str | None = None
    persona: str | None = None  # a file's path; "" means none, even where there is a default
    without: frozenset[str] = frozenset()  # the capabilities that are off
    host: str | None = None  # beats the manifest, and what the folder looks like
    stacks_first: bool = False  # the hosts' stacks lead, as a toggle, even in a folder with prompts of its own
    portable: bool = False  # a host's stack is the same wherever the folder lies, as golden files and diffs need
    dialect: str | None = None  # this and `jinja` beat the manifest
    jinja: Mapping[str, Any] = field(default_factory=dict)
    own_dialects: Mapping[str, OwnDialect] = field(default_factory=dict)  # by entry; they beat `dialect` and `jinja`
    samples: bool = False  # make up values for the unset slots that a template can't do without
    tokenizer: str = DEFAULT_TOKENIZER
    snapshot: str | None = None  # a snapshot's text, whose layers replace the frozen layers of the files
    nulls: frozenset[str] = frozenset()  # the values of None that templates get as none, rather than as unset
    assumed: frozenset[tuple[str, int]] = frozenset()  # the arms, by file and site, that run whatever their conditions

    def without_assumptions(self) -> "Selection":
        return replace(self, assumed=frozenset())

    @property
    def key(self) -> frozenset[str]:
        """Each choice, spelled out. Unlike `==`, it tells 1 from True, which print differently."""
        sets = {"without": sorted(self.without), "nulls": sorted(self.nulls), "assumed": sorted(self.assumed)}
        fields = {**vars(self), "values": None, **sets}
        return frozenset([*map(repr, fields.items()), *(f"={pair!r}" for pair in self.values.items())])

    def with_values(self, values: Mapping[str, Any]) -> "Selection":
        return replace(self, values={**self.values, **values})

    def without_value(self, name: str) -> "Selection":
        """Hand the name back to the scenario or its default."""
        return replace(self, values={key: value for key, value in self.values.items() if key != name})
