"""What has to change so that the prompt stays the same when a file or folder gets another name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from workbench.assembly.assemble import assemble
from workbench.editing.completion import INCLUDING
from workbench.editing.import_edits import moved_imports
from workbench.editing.workspace_paths import moved_path, moved_selection, within
from workbench.errors import WorkbenchError
from workbench.files.entry_names import host_named_by
from workbench.files.globs import clean_path, matches
from workbench.files.lines import line_at
from workbench.files.text_changes import differences
from workbench.files.tree import OverlayTree, Tree
from workbench.files.yaml import yaml_edit
from workbench.files.yaml.loading import load_yaml
from workbench.findings import TextEdit, apply_edits
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.project import MANIFEST, KeyPath, Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.project.template_source import source_of
from workbench.templating.include_names import Names
from workbench.templating.source import Source

_PATH_KEYS = {"file", "files", "template", "entry", "locked", "persona", "records", "roots", "golden", "prompts"}
_CHECK_KEYS = {"includes", "excludes"}
_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")


@dataclass
class RenamePlan:
    """`edits` name files by their old paths. `doubts` are what the user should know before going on."""

    edits: list[TextEdit] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def files(self) -> list[str]:
        return sorted({edit.file for edit in self.edits})


def plan_rename(tree: Tree, selection: Selection, old: str, new: str) -> RenamePlan:
    project = discover(tree, selection)
    names, plan = _names_after(tree, selection, project, old, new), RenamePlan()
    for path, file in project.files.items():
        if file.template and tree.text(path) is not None:
            _update_includes(plan, source_of(tree, project, path), tree, project.names, names, old, new)
    _update_imports(plan, tree, project, old, new)
    _update_manifest(plan, tree, project, names, old, new)
    for path in sorted(project.locked):
        if path in plan.files or within(path, old):
            plan.doubts.append(tr("{file} is locked.", file=path))
    before = assemble(tree, selection)
    if before.error is None and not plan.doubts:
        after = assemble(_moved_tree(tree, old, new, plan.edits), moved_selection(selection, old, new, project))
        if after.error or _wording(after) != _wording(before):
            plan.doubts.append(tr("The prompt changes, because something else finds this file by its name."))
    return plan


def _wording(assembly: Assembly) -> list[str]:
    """A host prints its files' names, in its wrappers and in imports. Those are meant to change."""
    if not host_named_by(assembly.entry):
        return assembly.instruction_text.splitlines()
    own = (m.text[span.start : span.end] for m in assembly.messages for span in m.spans if span.kind != "host")
    return sorted(re.sub(r"@\S+", "@", text) for text in own)


def _moved_tree(tree: Tree, old: str, new: str, edits: list[TextEdit]) -> Tree:
    texts = {edit.file: "" for edit in edits} | {path: "" for path in (old, *tree.paths()) if within(path, old)}
    changes: dict[str, str | None] = {path: None for path in texts if within(path, old)}
    for path in texts:
        if (text := tree.text(path)) is not None:
            changes[moved_path(path, old, new)] = apply_edits(text, [edit for edit in edits if edit.file == path])
    return OverlayTree(tree, changes)


def _names_after(tree: Tree, selection: Selection, project: Project, old: str, new: str) -> Names:
    """An include root moves with its folder, and a plugin without a manifest takes its name from it."""
    moved = Names(tuple((prefix, moved_path(folder, old, new)) for prefix, folder in project.names.mounts))
    if moved == project.names or project.guessed:
        return moved
    return discover(_moved_tree(tree, old, new, []), selection).names


def _update_includes(
    plan: RenamePlan, source: Source, tree: Tree, before: Names, after: Names, old: str, new: str
) -> None:
    def place(offset: int) -> str:
        return f"{source.path}:{line_at(source.text, offset)}"

    def loses_its_file(name: str) -> str | None:
        """The file's new path, if the name would no longer lead to it."""
        target = before.resolve(name, tree) or ""
        moved = moved_path(target, old, new)
        return moved if moved != target and moved not in after.candidates(name) else None

    for start, end, name in _written_names(source):
        if (moved := loses_its_file(name)) is None:
            continue
        if renamed := after.name_of(moved):
            quote = source.text[end]
            plan.edits.append(TextEdit(source.path, start, end, renamed.replace(quote, "\\" + quote)))
        else:
            plan.doubts.append(tr("{place} includes it, and no include can reach the new place.", place=place(start)))
    for include in source.outline.includes:
        for pattern in include.patterns:
            names = (before.name_of(path) or "" for path in tree.paths() if within(path, old))
            if any(fnmatchcase(name, pattern) and loses_its_file(name) for name in names):
                where = place(source.tag(include.site).start)
                plan.doubts.append(tr("{place} computes its name, and has to be changed by hand.", place=where))


def _update_imports(plan: RenamePlan, tree: Tree, project: Project, old: str, new: str) -> None:
    """The imports of every host that the folder serves have to follow, whichever one is on show."""
    edits: dict[tuple[str, int], TextEdit] = {}
    for each in project.stacks.values():
        for path, syntax in each.imports.items():
            for found, renamed in moved_imports(syntax, tree, path, old, new):
                if renamed:
                    edits.setdefault((path, found.start), TextEdit(path, found.start + 1, found.end, renamed))
                else:
                    place = f"{path}:{line_at(tree.text(path) or '', found.start)}"
                    plan.doubts.append(tr("{place} imports it, and no import can name the new place.", place=place))
    plan.edits += edits.values()


def _written_names(source: Source) -> Iterator[tuple[int, int, str]]:
    text, dialect = source.text, source.dialect
    tags: list[tuple[int, int, tuple[str, ...] | None]]
    if source.error:
        # A template that doesn't parse has no outline, and its includes still have to follow.
        pattern = re.escape(dialect.block_start_string) + INCLUDING + ".*?" + re.escape(dialect.block_end_string)
        tags = [(*tag.span(), None) for tag in re.finditer(pattern, text)]
    else:
        tags = [(*source.tag(include.site)[1:], include.names) for include in source.outline.includes]
    for start, end, known in tags:
        for string in _STRING.finditer(text, start, end):
            if known is None or string[0][1:-1] in known:
                yield string.start() + 1, string.end() - 1, string[0][1:-1]


def _update_manifest(plan: RenamePlan, tree: Tree, project: Project, names: Names, old: str, new: str) -> None:
    text = changed = tree.text(MANIFEST) or ""
    moving = [path for path in project.files if within(path, old)]
    # Locks and checks may also name a file by its label or its include name.
    aliases = {project.label(path): moved_path(path, old, new) for path in moving}
    aliases |= {
        project.names.name_of(path) or path: names.name_of(moved_path(path, old, new)) or new for path in moving
    }
    try:
        for key, item in _paths_in(load_yaml(text, MANIFEST), ()):
            sign = "!" if key[0] == "prompts" and item.startswith("!") else ""
            value = item.removeprefix(sign)
            written = clean_path(value)
            renamed = moved_path(written, old, new)
            if renamed == written and {*key} & {"locked", *_CHECK_KEYS}:
                renamed = aliases.get(written, written)
            if renamed != written:
                changed = yaml_edit.set_value(changed, key, sign + renamed, file=MANIFEST)
            elif any(matches(path, value) and not matches(moved_path(path, old, new), value) for path in moving):
                plan.doubts.append(tr("The pattern {pattern} in workbench.yaml no longer matches it.", pattern=value))
    except WorkbenchError:
        plan.doubts.append(tr("workbench.yaml has an error, so its paths stay as they are."))
    else:
        plan.edits += [TextEdit(MANIFEST, *change) for change in differences(text, changed)]


def _paths_in(data: Any, key: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(data, dict | list):
        for part, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _paths_in(value, (*key, part))
    elif isinstance(data, str) and _holds_path([part for part in key if isinstance(part, str)]):
        yield key, data


def _holds_path(words: list[str]) -> bool:
    if words[:1] == ["scenarios"] and words[2:3] == ["values"]:
        return len(words) == 5 and words[-1] == "file"
    if not words or words[0] in ("modes", "derive") or ({"schema", "data"} & {*words[1:2]} and words[0] == "tools"):
        return False
    return (
        words[-1] in _PATH_KEYS
        or words in (["personas", "default"], ["prompts", "path"])
        or (words[-2:-1] == ["records"] and len(words) == 4)
        or (words[0] == "checks" and words[-1] in _CHECK_KEYS)
    )
