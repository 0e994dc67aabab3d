"""What the diff of two trees comes to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from workbench.diff.case_diff import CombinationDiff
from workbench.diff.chapters import Chapter
from workbench.diff.sections import Note, Origin, Section
from workbench.diff.text_diff import diff_texts
from workbench.i18n import tr, trn
from workbench.tokens import signed
from workbench.worker.progress import JobProgress


@dataclass(frozen=True)
class Unrendered:
    """A changed line that could reach a model, and that no case showed. A removed `line` counts in the old file."""

    file: str
    line: int
    text: str
    reason: str
    change: Literal["added", "removed"] = "added"


@dataclass(frozen=True)
class Account:
    """Each change once: in a chapter, or as unrendered lines."""

    chapters: tuple[Chapter, ...] = ()
    unrendered: tuple[Unrendered, ...] = ()
    not_prompts: tuple[str, ...] = ()  # changed docs, tests and the like, which don't count
    unsearched: tuple[str, ...] = ()  # code and data that may hold prompts, but weren't compared

    def unrendered_runs(self) -> list[list[Unrendered]]:
        """Neighbours in one file that share their reason."""
        return [list(run) for _, run in groupby(self.unrendered, key=lambda each: (each.file, each.reason))]

    def sections(self) -> list[Section]:
        """All of it as one list, in which each title says where the change lands."""
        sections = [
            replace(section, title=" · ".join(filter(None, (chapter.title, section.title))))
            for chapter in self.chapters
            for section in chapter.sections
        ]
        return sections + [_as_section(run) for run in self.unrendered_runs()]


def location_of(run: Sequence[Unrendered]) -> str:
    """Such as `rules.md:4-6`: the added lines, if there are any."""
    lines = [each.line for each in run if each.change == "added"] or [each.line for each in run]
    return f"{run[0].file}:{lines[0]}" + (f"-{lines[-1]}" if len(lines) > 1 else "")


def _as_section(run: Sequence[Unrendered]) -> Section:
    old, new = ("".join(f"{each.text}\n" for each in run if each.change == change) for change in ("removed", "added"))
    diff, first = diff_texts(old, new), next((each for each in run if each.change == "added"), run[0])
    origin = Origin(first.file, first.line, -1)
    title = tr("Not rendered: {place}", place=location_of(run))
    return Section(diff, title, (Note("", origin, origin),) * len(diff.hunks), remark=first.reason)


DiffItem = CombinationDiff | Account | JobProgress


class TreeDiff(list[CombinationDiff]):
    """The cases that were compared, and the changed lines that none of them shows."""

    def __init__(self, items: Iterable[DiffItem] = ()) -> None:
        super().__init__()
        self.account = Account()
        for item in items:
            self.take(item)

    def take(self, item: DiffItem) -> None:
        if isinstance(item, CombinationDiff):
            self.append(item)
        elif isinstance(item, Account):
            self.account = item

    @property
    def unrendered(self) -> tuple[Unrendered, ...]:
        return self.account.unrendered

    @property
    def changed(self) -> bool:
        return bool(self.unrendered) or any(each.changed for each in self)

    @property
    def broken(self) -> int:
        """The number of cases that only the old tree can render."""
        return sum(bool(each.render.new.error and not each.render.old.error) for each in self)

    def reach(self) -> str:
        """In a few words, where the new tree is the unsaved edits."""
        changed = [each for each in self if each.changed]
        # The entries that a mode picks are one prompt.
        prompts = len({next(filter(None, each.selections)).entry for each in changed})
        if not self.changed:
            if any(each.render.new.error for each in self):
                return tr("Unsaved edits · the prompt doesn't render")
            return tr("Unsaved edits change no prompt")
        if not changed:
            parts = [tr("Unsaved edits")]
        elif prompts > 1:
            parts = [tr("Unsaved edits change {count} prompts", count=f"{prompts:,}")]
        elif len(self) > 1:
            count, total = f"{len(changed):,}", f"{len(self):,}"
            parts = [tr("Unsaved edits change {count} of {n} combinations", count=count, n=total)]
        else:
            parts = [tr("Unsaved edits change 1 prompt")]
        if gains := [
            each.render.token_change for each in changed if not (each.render.old.error or each.render.new.error)
        ]:
            low, high = min(gains), max(gains)
            if low != high:
                parts.append(tr("{low} to {high} tokens", low=signed(low), high=signed(high)))
            else:
                parts.append(trn("{gain} token", "{gain} tokens", abs(low), gain=signed(low)))
        if self.broken:
            parts.append(trn("{n} no longer renders", "{n} no longer render", self.broken))
        if self.unrendered:
            parts.append(
                trn("{n} changed line isn't rendered", "{n} changed lines aren't rendered", len(self.unrendered))
            )
        return " · ".join(parts)
