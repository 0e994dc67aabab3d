"""A dialect that was worked out for a prompt, and what shows it."""

from typing import NamedTuple

from workbench.model.project import Evidence
from workbench.templating.dialects import Dialect


class Reading(NamedTuple):
    dialect: Dialect
    evidence: tuple[Evidence, ...]
    folder: str | None = None  # where its loader looks for includes
