"""Subfolders that are worth opening in place of the folder."""

from collections import Counter

from workbench.hosts.file_kinds import PROMPT_FOLDER, is_repository
from workbench.hosts.registry import HOSTS
from workbench.hosts.survey import Survey
from workbench.model.project import MANIFEST

_MOST_OFFERED = 8


def inner_workspaces(paths: tuple[str, ...]) -> list[str]:
    """The subfolders that have a manifest, or are laid out for a host."""
    with_manifest = [path.removesuffix(MANIFEST) for path in paths if path.endswith("/" + MANIFEST)]
    folders = [*with_manifest, *(root for host in HOSTS for root in host.roots(paths))]
    return [folder.rstrip("/") for folder in dict.fromkeys(folders) if folder]


def prompt_folders(survey: Survey, paths: tuple[str, ...]) -> tuple[str, ...]:
    """Workspaces of their own come first; then, in a repository, the folders with the most prompt files."""
    own = inner_workspaces(paths)
    if not survey.guessed:
        # A host's folder is already open, so only a choice between workspaces is news.
        own = [folder for folder in own if f"{folder}/{MANIFEST}" in paths]
    if survey.prompts and survey.prompts[0] in survey.stacks:
        return tuple(own[:_MOST_OFFERED])  # a host loads this very folder
    inner = tuple(folder + "/" for folder in own)
    counts: Counter[str] = Counter()
    for path in sorted(survey.reach(*survey.prompts)) if survey.guessed and is_repository(paths) else ():
        if "/" in path and not path.startswith(inner):
            counts[_folder_for(path)] += 3 if path in survey.sources else 1
    return (*own, *(folder for folder, _ in counts.most_common()))[:_MOST_OFFERED]


def _folder_for(path: str) -> str:
    """The deepest folder above the file whose name speaks of prompts, or else its own."""
    parts = path.split("/")[:-1]
    for depth in range(len(parts), 0, -1):
        if PROMPT_FOLDER.search(parts[depth - 1]) or parts[depth - 1] in ("templates", "skills", "rules"):
            return "/".join(parts[:depth])
    return "/".join(parts)
