"""The one job behind `workbench diff`, Compare's list and the status bar: two trees, with every changed line in it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from workbench.diff.affected import CasePair, Prompt, combinations_of, differing_paths, is_no_prompt, prompts_of
from workbench.diff.case_diff import CombinationDiff
from workbench.diff.chapters import ChapterSorter
from workbench.diff.further_cases import Found, FurtherCases, Start
from workbench.diff.ledger import Attempt, Ledger
from workbench.diff.outcome import Account, DiffItem, Unrendered
from workbench.diff.sections import status_of
from workbench.diff.source_changes import changed_files
from workbench.diff.source_diff import content_of, fault_of
from workbench.diff.stretches import Stretch
from workbench.diff.string_parts import with_all_strings
from workbench.diff.text_diff import NEW, OLD
from workbench.files.tree import Tree
from workbench.hosts.contained_prompts import UNSEARCHED_RULE
from workbench.i18n import tr
from workbench.model.choices import entry_named
from workbench.model.project import Project
from workbench.model.selection import FromFile, Selection
from workbench.model.values import spell
from workbench.project.discovery import discover
from workbench.sweep.axes import mode_axes, unpinned
from workbench.worker.progress import JobProgress

_VALUES_NAMED = 4


def compare_combinations(old: Tree, new: Tree, selection: Selection, extra: Sequence[str] = ()) -> Iterator[DiffItem]:
    """Each case, then the `Account`. An entry or mode that `selection` gives is pinned; `extra` names more axes."""
    return _WholeDiff(old, new, selection, extra).items()


def list_changes(old: Tree, new: Tree, selection: Selection) -> Iterator[DiffItem]:
    """For the window, whose top bar chooses what is previewed and pins nothing. The cases come without their texts."""
    for tree in (old, new):
        selection = unpinned(discover(tree, selection), selection)
    plain = Selection(dialect=selection.dialect, jinja=selection.jinja, tokenizer=selection.tokenizer)
    plain = replace(plain, own_dialects=selection.own_dialects)
    for item in compare_combinations(old, new, replace(plain, values=selection.values, nulls=selection.nulls)):
        if isinstance(item, CombinationDiff):
            yield replace(item, render=replace(item.render, messages=(), tools=()))
        else:
            yield item


class _WholeDiff:
    def __init__(self, old: Tree, new: Tree, selection: Selection, extra: Sequence[str]) -> None:
        self._trees, self._selection, self._extra = (old, new), selection, extra
        self._projects = with_all_strings(old, selection), with_all_strings(new, selection)
        self._prompts = prompts_of(self._trees, self._projects, selection)
        self._named = any(entry_named(project, selection) for project in self._projects)
        paths = differing_paths(self._trees, self._projects, selection)
        self._aside = (
            () if self._named else tuple(path for path in paths if is_no_prompt(path, self._trees, self._projects))
        )
        self._paths = [path for path in paths if path not in self._aside]
        self._unreadable = {path: reason for path in self._paths if (reason := self._why_unreadable(path))}
        readable = [path for path in self._paths if path not in self._unreadable]
        files = changed_files(self._trees, self._projects, readable)
        self._ledger = Ledger(self._trees, files, selection.tokenizer, identical=not self._paths)
        self._sorter = ChapterSorter()
        self._starts: list[Start] = []
        self._met_in: dict[Stretch, tuple[Start, Selection]] = {}
        self._reads: set[str] = set()

    def items(self) -> Iterator[DiffItem]:
        prompts = self._affected()
        for prompt, pairs in zip(prompts, combinations_of(self._trees, prompts, self._extra), strict=True):
            yield from self._combinations(prompt, pairs)
        modes = {
            mode.name for prompt in prompts for tree in self._trees for mode in discover(tree, prompt.selection).modes
        }
        pins = {name: value for name, value in self._selection.values.items() if name in modes}
        alone = None if self._named else replace(self._selection, scenario=None, persona=None)
        further = FurtherCases(self._ledger, self._projects, self._starts, self._met_in, pins, alone)
        wanted = len(self._ledger.open)
        for _ in further.search():
            yield JobProgress(wanted - len(self._ledger.open), wanted)
        for found in further.found:
            yield self._further(found)
        unrendered = (*self._ledger.unrendered(), *self._unread_files())
        yield Account(self._sorter.chapters(), unrendered, self._aside, () if self._named else self._unsearched())

    def _unsearched(self) -> tuple[str, ...]:
        old, new = self._trees
        files = {each.file for project in self._projects for each in project.findings if each.rule == UNSEARCHED_RULE}
        return tuple(sorted(path for path in files if content_of(old, path) != content_of(new, path)))

    def _affected(self) -> list[Prompt]:
        """Those that can read a changed file. If none can, the best stands for them."""
        old, new = self._projects
        prompts = self._prompts
        given = {value.path for value in self._selection.values.values() if isinstance(value, FromFile)}
        if not {"entry", "@entry"}.isdisjoint(self._extra):
            return [replace(prompts[0], selection=self._selection, reads=frozenset(self._paths), name="")]
        prompts = [replace(prompt, reads=prompt.reads | given) for prompt in prompts]
        if old.dialect != new.dialect:
            return prompts
        return [prompt for prompt in prompts if not prompt.reads.isdisjoint(self._paths)] or prompts[:1]

    def _combinations(self, prompt: Prompt, pairs: Sequence[CasePair]) -> Iterator[CombinationDiff]:
        """The search for further cases sets out from the first combination that renders."""
        start, failure = None, ""
        for left, right in pairs:
            attempt = self._ledger.attempt((left.selection if left else None, right.selection if right else None))
            case, side = (right, NEW) if right else (left, OLD)
            assert case is not None
            error = attempt.render.new.error or attempt.render.old.error
            if start is None or (failure and not error):
                start, failure = Start(prompt, case.selection, side), str(error or "")
            for stretch in attempt.sights:
                self._met_in.setdefault(stretch, (start, attempt.selections[stretch.side] or case.selection))
            self._ledger.settle(attempt)
            self._reads.update(*(assembly.reads for assembly in attempt.assemblies))
            longest = max(filter(None, (right, left)), key=lambda each: len(each.modes))
            modes = {**(left.modes if left else {}), **(right.modes if right else {})}
            yield self._described(prompt, attempt, modes, [longest.label] if modes else [])
        if start:
            self._starts.append(start)
        for stretch in self._ledger.open if failure else ():
            if stretch.file in prompt.reads:
                self._ledger.reasons[stretch] = tr("The prompt can't be rendered: {reason}", reason=failure)

    def _further(self, found: Found) -> CombinationDiff:
        selection, base = found.selection, self._selection
        project = discover(self._trees[found.side], selection)
        axes = [axis for axis in mode_axes(project) if selection.values.get(axis.name) is not None]
        modes = {axis.name: str(selection.values[axis.name]) for axis in axes}
        values = {
            name: value
            for name, value in selection.values.items()
            if name not in modes and base.values.get(name) != value
        }
        parts = [" / ".join(modes.values())]
        if selection.scenario != base.scenario:
            parts.append(tr("the scenario {name}", name=selection.scenario))
        if selection.persona and selection.persona != base.persona:
            parts.append(tr("the persona {name}", name=project.label(selection.persona)))
        parts += [tr("{name} off", name=name) for name in sorted(selection.without - base.without)]
        spelled = [_spelled(project, name, value) for name, value in values.items()]
        parts.append(", ".join(spelled[:_VALUES_NAMED]) + (", …" if len(spelled) > _VALUES_NAMED else ""))
        return self._described(found.start.prompt, found.attempt, modes, parts, values)

    def _described(
        self,
        prompt: Prompt,
        attempt: Attempt,
        modes: Mapping[str, str],
        parts: Iterable[str],
        values: Mapping[str, Any] | None = None,
    ) -> CombinationDiff:
        """A further case has `values`."""
        old, new = attempt.assemblies
        assumed, samples = (
            tuple(dict.fromkeys(both)) for both in (new.assumed + old.assumed, new.samples + old.samples)
        )
        name = " · ".join(filter(None, (prompt.name, *parts))) or tr("default")
        status = status_of(*(selection is not None for selection in attempt.selections))
        entry = new.entry or old.entry or prompt.selection.entry or ""
        found = CombinationDiff(
            modes,
            name,
            status,
            attempt.selections,
            attempt.render,
            entry,
            values or {},
            assumed,
            samples,
            bool(new.unrendered or old.unrendered),
            values is not None,
        )
        self._sorter.add(found)
        return found

    def _why_unreadable(self, path: str) -> str:
        if any(tree.is_private(path) for tree in self._trees):
            return tr("This file is private, so its text isn't shown.")
        return fault_of(self._trees[NEW], path) or fault_of(self._trees[OLD], path)

    def _unread_files(self) -> Iterator[Unrendered]:
        old, new = self._trees
        for path in sorted(self._reads.difference(self._paths)):
            if old.former_stamp(path) != new.former_stamp(path):
                reason = tr("This file may have changed since, but it is private or ignored, so no old copy is kept.")
                self._unreadable[path] = reason
            elif (old.is_private(path) or new.is_private(path)) and content_of(old, path) != content_of(new, path):
                self._unreadable[path] = self._why_unreadable(path)
        for path, reason in self._unreadable.items():
            if path in self._reads or not (self._named or new.is_private(path)):
                yield Unrendered(path, 1, "", reason, "added" if new.exists(path) else "removed")


def _spelled(project: Project, name: str, value: Any) -> str:
    slot = project.slot(name)
    if value is None:
        return tr("{name} unset", name=name)
    if isinstance(value, bool) or (slot and slot.type == "switch" and value in (slot.on, slot.off)):
        return tr("{name} on", name=name) if value else tr("{name} off", name=name)
    if (isinstance(value, str) and value.startswith("‹")) or (value and isinstance(value, list | dict)):
        return tr("{name} filled", name=name)
    return f"{name} = {value.path if isinstance(value, FromFile) else spell(value)}"
