"""Comparing two trees: one combination on each side, or every combination. These run in a worker."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.diff.origins import Origins
from workbench.diff.render_diff import RenderDiff, compare_renders
from workbench.diff.sections import Section, Status, status_of
from workbench.diff.source_diff import compare_file, compare_files
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.choices import effective, mode_value
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.project.manifest.effective import manifest_of
from workbench.sweep.axes import Axis, mode_axes, optional_axes, unpinned
from workbench.sweep.cases import MOST_TRIED, Case, every_case
from workbench.sweep.render_cache import render_of


@dataclass(frozen=True)
class Side:
    """An `absent` side lacks the combination that the other has. With a `file`, that file's source is compared."""

    tree: Tree
    selection: Selection
    file: str = ""
    absent: bool = False


@dataclass(frozen=True)
class Comparison:
    """All that the window shows for two sides. `selections` are those in effect, and `entries` what they rendered."""

    render: RenderDiff
    files: tuple[Section, ...]
    projects: tuple[Project, Project]
    selections: tuple[Selection, Selection]
    entries: tuple[str, str]

    def shows(self, combination: "CombinationDiff") -> bool:
        """Whether both sides are in this combination."""
        sides = zip(combination.selections, self.projects, self.selections, self.entries, strict=True)
        return all(
            wanted.entry in (None, entry)
            and all(mode_value(project, chosen, mode) == combination.modes.get(mode.name) for mode in project.modes)
            for wanted, project, chosen, entry in sides
            if wanted
        )


@dataclass(frozen=True)
class CombinationDiff:
    """One combination in two trees. `selections` has None for the tree that lacks it."""

    modes: Mapping[str, str]
    label: str
    status: Status
    selections: tuple[Selection | None, Selection | None]
    render: RenderDiff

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


def compare_sides(old: Side, new: Side) -> Comparison:
    """Each tree renders with its own includes and settings, and passes over choices that it doesn't offer."""
    projects = discover(old.tree, old.selection), discover(new.tree, new.selection)
    chosen = effective(projects[0], old.selection), effective(projects[1], new.selection)
    if chosen[0].entry is None and chosen[1].entry is None and (entry := _shared_entry(*projects)):
        chosen = replace(chosen[0], entry=entry), replace(chosen[1], entry=entry)
    before = _render(old.tree, None if old.absent else chosen[0])
    after = _render(new.tree, None if new.absent else chosen[1])
    origins = Origins(old.tree, new.tree, lambda path: projects[path in projects[1].files].label(path))
    if old.file or new.file:
        files: tuple[Section, ...] = (compare_file(old.tree, old.file or new.file, new.tree, new.file or old.file),)
    else:
        files = compare_sources(old.tree, new.tree, new.selection)
    render = compare_renders(before, after, new.selection.tokenizer, origins)
    return Comparison(render, files, projects, chosen, (before.entry, after.entry))


def compare_sources(old: Tree, new: Tree, selection: Selection) -> tuple[Section, ...]:
    """The files that differ, among those that are prompt files in either tree."""
    return compare_files(old, new, {*discover(old, selection).files, *discover(new, selection).files, MANIFEST})


def compare_combinations(
    old: Tree, new: Tree, selection: Selection, extra: Sequence[str] = ()
) -> Iterator[CombinationDiff]:
    """Every combination of either tree. A mode that `selection` gives a value is pinned; `extra` names more axes."""
    projects = discover(old, selection), discover(new, selection)
    selection = replace(selection, entry=selection.entry or _shared_entry(*projects))
    offered = [{axis.name for axis in optional_axes(project) + mode_axes(project)} for project in projects]
    # An axis that neither tree has is left in, for `every_case` to refuse.
    before, after = (
        every_case(project, selection, [name for name in extra if name in own or name not in offered[0] | offered[1]])
        for project, own in zip(projects, offered, strict=True)
    )
    yield from _compare(old, new, before, after, selection.tokenizer, detailed=True)


def list_changes(old: Tree, new: Tree, selection: Selection, detailed: bool = False) -> Iterator[CombinationDiff]:
    """The window's list: its toggles pin nothing, and a folder of several entries is compared entry by entry."""
    projects = discover(old, selection), discover(new, selection)
    for project in projects:
        selection = unpinned(project, selection)
    if not all(any(scenario.name == selection.scenario for scenario in project.scenarios) for project in projects):
        selection = replace(selection, scenario=None)
    if not all(selection.persona in project.personas for project in projects):
        selection = replace(selection, persona=None)
    entries = _entries(projects, selection.entry)
    before, after = (
        every_case(project, selection, [Axis("@entry", "entry", own)])
        if (own := tuple(entry for entry in entries if entry in project.entries))
        else every_case(project, selection)
        for project in projects
    )
    return _compare(old, new, before, after, selection.tokenizer, detailed)


def _shared_entry(old: Project, new: Project) -> str | None:
    """An edit can change which entry ranks best. Unless a tree names its own, both render the new tree's."""
    if any(not each.entries or each.entry_mode or ((own := manifest_of(each)) and own.entry) for each in (old, new)):
        return None
    reranked = old.entries[0] != new.entries[0] and old.entries[0] in new.entries and new.entries[0] in old.entries
    return new.entries[0] if reranked else None


def _entries(projects: Sequence[Project], chosen: str | None) -> list[str]:
    """The entries worth a row each: the best, the chosen one, and those that nothing includes. None if that is one."""
    if any(project.entry_mode for project in projects):
        return []
    included = {path for project in projects for paths in project.includes.values() for path in paths}
    found = dict.fromkeys(
        entry
        for project in reversed(projects)
        for entry in project.entries
        if entry in (project.entries[0], chosen) or entry not in included
    )
    return list(found)[:MOST_TRIED] if len(found) > 1 else []


def _compare(
    old: Tree, new: Tree, before: Sequence[Case], after: Sequence[Case], tokenizer: str, detailed: bool
) -> Iterator[CombinationDiff]:
    origins = Origins(old, new) if detailed else None
    for left, right in _paired(before, after):
        chosen = left.selection if left else None, right.selection if right else None
        render = compare_renders(_render(old, chosen[0]), _render(new, chosen[1]), tokenizer, origins)
        label = max((side for side in (right, left) if side), key=lambda side: len(side.modes)).label
        modes = {**(left.modes if left else {}), **(right.modes if right else {})}
        yield CombinationDiff(modes, label, status_of(bool(left), bool(right)), chosen, render)


def _paired(old: Sequence[Case], new: Sequence[Case]) -> Iterator[tuple[Case | None, Case | None]]:
    """Pairs agree on the axes that both trees have, so a new mode doesn't make every combination a new one."""
    shared = [name for name in new[0].modes if name in old[0].modes]
    groups: dict[tuple[str, ...], tuple[list[Case], list[Case]]] = {}
    for side, found in ((1, new), (0, old)):
        for combination in found:
            groups.setdefault(tuple(combination.modes[name] for name in shared), ([], []))[side].append(combination)
    for before, after in groups.values():
        for index in range(max(len(before), len(after))):
            yield before[index % len(before)] if before else None, after[index % len(after)] if after else None


def _render(tree: Tree, selection: Selection | None) -> Assembly:
    return render_of(tree, selection).assembly if selection else Assembly()
