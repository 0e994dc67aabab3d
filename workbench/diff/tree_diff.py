"""Comparing two sides, each a tree and one selection. These run in a worker."""

from dataclasses import dataclass, replace

from workbench.diff.affected import differing_paths, shared_entry
from workbench.diff.case_diff import CombinationDiff, caveat_of
from workbench.diff.origins import Origins
from workbench.diff.render_diff import RenderDiff, compare_renders
from workbench.diff.sections import Section
from workbench.diff.side_renders import render_both
from workbench.diff.source_diff import compare_file, compare_files
from workbench.diff.string_parts import with_all_strings
from workbench.files.tree import Tree
from workbench.model.choices import effective, mode_value
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover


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

    def shows(self, combination: CombinationDiff) -> bool:
        """Whether both sides are in this combination."""
        sides = zip(combination.selections, self.projects, self.selections, self.entries, strict=True)
        return all(
            (wanted.entry == entry if wanted.entry else chosen.entry in (None, combination.entry))
            and all(
                mode_value(project, chosen, mode) == combination.modes[mode.name]
                for mode in project.modes
                if mode.name in combination.modes
            )
            and wanted.assumed == chosen.assumed
            and (not combination.further or all(chosen.values.get(n) == v for n, v in combination.values.items()))
            and (not combination.further or (wanted.scenario, wanted.persona) == (chosen.scenario, chosen.persona))
            for wanted, project, chosen, entry in sides
            if wanted
        )


def compare_sides(old: Side, new: Side) -> Comparison:
    """Each tree renders with its own includes and settings, and passes over choices that it doesn't offer."""
    projects = discover(old.tree, old.selection), discover(new.tree, new.selection)
    chosen = effective(projects[0], old.selection), effective(projects[1], new.selection)
    if chosen[0].entry is None and chosen[1].entry is None and (entry := shared_entry(*projects)):
        chosen = replace(chosen[0], entry=entry), replace(chosen[1], entry=entry)
    wanted = None if old.absent else chosen[0], None if new.absent else chosen[1]
    _, (before, after) = render_both((old.tree, new.tree), wanted)
    origins = Origins(old.tree, new.tree, lambda path: projects[path in projects[1].files].label(path))
    if old.file or new.file:
        files: tuple[Section, ...] = (compare_file(old.tree, old.file or new.file, new.tree, new.file or old.file),)
    else:
        files = compare_sources(old.tree, new.tree, new.selection)
    render = compare_renders(before, after, new.selection.tokenizer, origins)
    if caveat := caveat_of(after.assumed or before.assumed):
        titled = (replace(each, title=" · ".join(filter(None, (each.title, caveat)))) for each in render.messages)
        render = replace(render, messages=tuple(titled))
    return Comparison(render, files, projects, chosen, (before.entry, after.entry))


def compare_sources(old: Tree, new: Tree, selection: Selection) -> tuple[Section, ...]:
    """The files that differ, among those that are prompt files in either tree."""
    paths = differing_paths((old, new), (with_all_strings(old, selection), with_all_strings(new, selection)), selection)
    return compare_files(old, new, (path for path in paths if not (old.is_private(path) or new.is_private(path))))
