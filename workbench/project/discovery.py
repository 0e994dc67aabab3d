"""From a tree to its Project. Typing prose doesn't repeat the work."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from workbench.files.entry_names import file_of, host_named_by
from workbench.files.globs import clean_path, is_outside
from workbench.files.tree import OverlayTree, Tree
from workbench.hosts.plain import has_jinja
from workbench.i18n import language
from workbench.model.choices import entry_named
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import Selection
from workbench.project.edit_marks import mark_of, saved_mark_of
from workbench.project.entry_dialects import records_of_readings
from workbench.project.entry_inputs import with_entry_inputs
from workbench.project.folder_survey import SurveyedFolder, survey_folder
from workbench.project.manifest.effective import manifest_of
from workbench.project.string_entries import best_string, changed_strings, strings_of

_KEPT = 24
_KEPT_PROJECTS = 2000  # of one folder

T = TypeVar("T")

_folders: dict[Hashable, SurveyedFolder] = {}


def discover(tree: Tree, selection: Selection, *, every_entry: bool = False) -> Project:
    """Modes and slots are those of the chosen entry, or of `every_entry`.

    A broken manifest is an error among the findings. Raises `WorkbenchError` only for a folder that can't be
    listed, or for a dialect or option of the selection that doesn't exist.
    """
    state: Hashable = tree.key
    strings: Hashable = frozenset()
    if isinstance(tree, OverlayTree) and MANIFEST not in tree.edits:
        saved = discover(tree.base, selection, every_entry=every_entry)
        marks = {path: mark_of(tree, path, saved) for path in tree.edits}
        changed = frozenset(pair for pair in marks.items() if pair[1] != saved_mark_of(tree.base, pair[0], saved))
        strings = changed_strings(tree, saved)
        if not (changed or strings):
            return saved
        state = (tree.base.key, changed) if changed else tree.base.key
    key = state, selection.host, selection.stacks_first, selection.dialect, repr(selection.jinja), language()

    folder = _kept(_folders, key, lambda: survey_folder(tree, replace(selection, entry=None)))
    if (wanted := host_named_by(selection.entry or "")) and wanted not in folder.project.hosts:
        folder = _kept(_folders, (key, wanted), lambda: survey_folder(tree, selection))
    entry = clean_path(named) if (named := entry_named(folder.project, selection)) else ""
    if folder.project.stacks and not entry:
        entry = folder.project.entry_of.get(str(selection.values.get(folder.project.entry_mode)), "")

    def with_inputs() -> Project:
        chosen = best_string(tree, folder.project, entry)
        # A file of any name can be opened as the entry.
        unlisted = chosen and chosen not in folder.survey.kinds and not is_outside(chosen)
        is_template = unlisted and has_jinja(tree.text(chosen) or "", folder.project.dialect)
        own = survey_folder(tree, selection, chosen) if is_template else folder
        return with_entry_inputs(tree, own, selection, chosen, every_entry)

    asked = entry, every_entry, strings, repr(selection.own_dialects)
    return _kept(folder.projects, asked, with_inputs, _KEPT_PROJECTS)


def _kept(cache: dict[Hashable, T], key: Hashable, make: Callable[[], T], most: int = _KEPT) -> T:
    cache[key] = cache.pop(key) if key in cache else make()
    if len(cache) > most:
        del cache[next(iter(cache))]
    return cache[key]


def prompt_files(tree: Tree) -> tuple[str, ...]:
    """With those that no version may hold, so that they can be named, and with the prompts' strings as `path#key`."""
    project = discover(tree, Selection())
    strings = strings_of(tree, project)
    return tuple(dict.fromkeys([*project.files, *sorted(project.unlisted), *map(file_of, strings), *strings]))


def detected_dialects(tree: Tree) -> Iterator[tuple[str, Any]]:
    """Each entry's, for a version to keep, since it lacks the code that shows them."""
    yield from records_of_readings(tree, discover(tree, Selection()))


def implied_stack(tree: Tree, selection: Selection) -> dict[str, Any]:
    """The manifest's keys for the stack that a folder has without any `layers`."""

    project = discover(tree, selection)
    if (manifest := manifest_of(project)) and manifest.layers:
        return manifest.model_dump(mode="json", include={"layers", "collections"}, exclude_unset=True)
    # Layers alone would leave the folder with one prompt.
    prompts = {"prompts": [{"discovered": True}]} if project.guessed and len(project.prompts) > 1 else {}
    return {"layers": [{"entry": True}], **prompts} if project.entries else {}
