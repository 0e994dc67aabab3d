"""One case in two trees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.diff.render_diff import RenderDiff
from workbench.diff.sections import Section, Status
from workbench.i18n import tr
from workbench.model.selection import Selection

Selections = tuple[Selection | None, Selection | None]


@dataclass(frozen=True)
class CombinationDiff:
    """`selections` has None for the tree that lacks it."""

    modes: Mapping[str, str]
    name: str  # its prompt, if there are several, its modes, and what else was chosen
    status: Status
    selections: Selections
    render: RenderDiff
    entry: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)  # those that it needs besides its modes
    assumed: tuple[str, ...] = ()  # the conditions that were taken as true
    samples: tuple[str, ...] = ()  # the inputs that were made up
    as_written: bool = False  # its syntax isn't rendered
    further: bool = False  # it was added to show a change that the combinations don't

    @property
    def caveat(self) -> str:
        notes = caveat_of(self.assumed, self.samples), tr("not rendered, as written") if self.as_written else ""
        return "; ".join(filter(None, notes))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.caveat})" if self.caveat else self.name

    @property
    def changed(self) -> bool:
        return self.status != "changed" or self.render.changed

    @property
    def summary(self) -> str:
        return {"added": tr("added"), "removed": tr("removed")}.get(self.status) or self.render.summary

    @property
    def sections(self) -> tuple[Section, ...]:
        """The messages and tools that differ."""
        return tuple(section for section in (*self.render.messages, *self.render.tools) if section.differs)


def caveat_of(assumed: Sequence[str], samples: Sequence[str] = ()) -> str:
    """In what way a render isn't one that the folder would give by itself."""
    notes = [tr("assuming {conditions}", conditions="; ".join(assumed))] if assumed else []
    if samples:
        notes.append(tr("with samples"))
    return "; ".join(notes)
