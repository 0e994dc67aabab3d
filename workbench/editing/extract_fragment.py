"""Moving a stretch of a template into a fragment of its own, so that the prompt stays the same."""

import re
from dataclasses import dataclass, replace

from workbench.errors import UsageError
from workbench.files.decoding import TextFile
from workbench.files.lines import line_start
from workbench.files.tree import OverlayTree, Tree
from workbench.findings import TextEdit, apply_edits
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.project.string_entries import holds_strings
from workbench.project.template_source import source_of
from workbench.sweep.cases import MOST_TRIED, some_cases
from workbench.sweep.render_cache import render_of
from workbench.templating.source import Source


@dataclass(frozen=True)
class Extraction:
    """`text` is the new file's, and `edit` puts the include in its place."""

    text: str
    edit: TextEdit


def plan_extraction(tree: Tree, selection: Selection, path: str, start: int, end: int, fragment: str) -> Extraction:
    """Raises `UsageError` where the stretch can't stand alone, or where any combination's prompt would change."""
    project = discover(tree, selection)
    if holds_strings(project, path):
        cause = tr("A string in code or data can't be moved to a file from here.")
        raise UsageError(cause, tr("Join the parts in your code."), file=path)
    source = source_of(tree, project, path)
    if source.error:
        raise UsageError(tr("This template has an error."), tr("Correct it first."), file=path, line=source.error.line)
    if not source.dialect.has_blocks:
        raise UsageError(tr("This prompt's syntax has no includes."), tr("Join the parts in your code."), file=path)
    name = project.names.name_of(fragment)
    if name is None:
        folders = ", ".join(folder for _, folder in project.names.mounts[:3])
        raise UsageError(
            tr("No include can reach this place."), tr("Put it under {folders}.", folders=folders), file=fragment
        )
    # Whitespace at both ends stays behind, because hosts differ in what they trim from an included file.
    chosen = source.text[start:end]
    text = chosen.strip()
    start += len(chosen) - len(chosen.lstrip())
    end = start + len(text)
    _check_stretch(source, start, end, fragment)
    plan = Extraction(
        text + source.syntax.file_ending(), TextEdit(path, start, end, _include(source, start, end, name))
    )
    _check_prompts(tree, project, selection, plan, fragment)
    return plan


def _check_stretch(source: Source, start: int, end: int, fragment: str) -> None:
    if start == end:
        raise UsageError(tr("Nothing is selected."), tr("Select the text that should become a fragment."))
    if start < source.start:
        raise UsageError(tr("The selection holds part of the header."), tr("Select text below it."))
    tags = [piece for piece in source.pieces if piece.kind != "text"]
    cuts_tag = any(tag.start < edge < tag.end for tag in tags for edge in (start, end))
    in_raw = sum(tag.kind == "raw" and tag.end <= start for tag in tags) % 2
    alone = Source(fragment, TextFile(source.text[start:end]), source.dialect)
    if cuts_tag or in_raw or alone.error:
        raise UsageError(
            tr("The selection cuts through a tag or a block."), tr("Select each block from its start to its end.")
        )
    # Prompts are compared in a limited number of combinations, so what an include can't carry is also refused here.
    inside = " ".join(source.text[tag.start : tag.end] for tag in tags if start <= tag.start < end)
    later = " ".join(source.text[tag.start : tag.end] for tag in tags if tag.start >= end)
    needed = [name for name in sorted(alone.outline.defines) if re.search(rf"\b{re.escape(name)}\b", later)]
    if needed:
        cause = tr("The selection sets {name}, which is used after it.", name=needed[0])
        raise UsageError(cause, tr("Leave that tag out of the selection."))
    looping = any(arm.kind == "for" for arm in alone.outline.arms.values())
    if re.search(r"\bloop\.", inside) and not looping:
        raise UsageError(tr("An included file can't see loop."), tr("Select the whole loop."))


def _include(source: Source, start: int, end: int, name: str) -> str:
    """A tag that treats the whitespace on both sides as the selection's own ends did."""
    text, dialect = source.text, source.dialect
    first = next((piece for piece in source.pieces if piece.start == start and piece.kind != "text"), None)
    last = next((piece for piece in source.pieces if piece.end == end and piece.kind != "text"), None)
    indent = text[line_start(text, start) : start]
    left = "+" if dialect.lstrip_blocks and indent.isspace() else ""
    right = "+" if dialect.trim_blocks and text[end : end + 1] == "\n" else ""
    if first:
        sign = text[start + len(getattr(dialect, f"{first.kind.replace('raw', 'block')}_start_string"))]
        left = sign if sign in "-+" else left if first.kind == "variable" else ""
    if last:
        sign = text[end - len(getattr(dialect, f"{last.kind.replace('raw', 'block')}_end_string")) - 1]
        right = sign if sign in "-+" else right if last.kind == "variable" else ""
    return f'{dialect.block_start_string}{left} include "{name}" {right}{dialect.block_end_string}'


def _check_prompts(tree: Tree, project: Project, selection: Selection, plan: Extraction, fragment: str) -> None:
    path = plan.edit.file
    changed = OverlayTree(tree, {path: apply_edits(tree.read(path).text, [plan.edit]), fragment: plan.text})
    cases, _ = some_cases(project, selection, scenarios=True)
    users = [replace(selection, entry=entry) for entry in project.entries if path in project.reach(entry)]
    for each in (selection, *(case.selection for case in cases), *users[:MOST_TRIED]):
        before = render_of(tree, each).assembly
        # The new file must not change which entry ranks first.
        if not before.error and _sent(render_of(changed, replace(each, entry=before.entry)).assembly) != _sent(before):
            cause = tr("The prompt would change if this text stood in a file of its own.")
            raise UsageError(cause, tr("Select whole lines, without a header, a block or a macro."))


def _sent(assembly: Assembly) -> object:
    """The real fragment gets the line ends of its template, which the trial one lacks."""
    texts = [text.replace("\r\n", "\n") for text in (assembly.text, *(message.text for message in assembly.messages))]
    return assembly.error, texts, [tool.name for tool in assembly.tools]
