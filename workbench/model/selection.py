"""What the user has chosen: everything besides the files that decides a prompt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.tokens import DEFAULT_TOKENIZER


@dataclass(frozen=True)
class FromFile:
    """A slot's value that is read from a file of the workspace, and keeps its source."""

    path: str


@dataclass(frozen=True)
class Selection:
    """Values here beat the scenario's, which beat the manifest's defaults.

    `values` holds modes and slots alike. A dotted name (`features.browse`) sets one key of a mapping.
    `message` and `history` (a list of `{role, text}`) are values too. A value of None leaves the name unset.
    `nulls` names those of them that templates get as none instead, as from `null` in a values file.
    `persona` is the path of a persona file; "" means none, even where there is a default.
    `without` lists capabilities that are switched off.
    `dialect` and `jinja` override the manifest. `samples` supplies marked values for unset slots that need one.
    `snapshot` is the text of a frozen snapshot, whose layers replace the frozen layers of the files.
    """

    entry: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    scenario: str | None = None
    persona: str | None = None
    without: frozenset[str] = frozenset()
    dialect: str | None = None
    jinja: Mapping[str, Any] = field(default_factory=dict)
    samples: bool = False
    tokenizer: str = DEFAULT_TOKENIZER
    snapshot: str | None = None
    nulls: frozenset[str] = frozenset()

    def with_values(self, values: Mapping[str, Any]) -> "Selection":
        return replace(self, values={**self.values, **values})

    def without_value(self, name: str) -> "Selection":
        """Hand the name back to the scenario or its default."""
        return replace(self, values={key: value for key, value in self.values.items() if key != name})
