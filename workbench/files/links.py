"""Following symbolic links one at a time, on the disk or in another tree, and keeping them whole in a move."""

import os
import posixpath
from collections.abc import Callable, Iterable
from pathlib import Path

from workbench.files.disk import DiskTree
from workbench.files.write_plan import Link, Move, Step

_HOPS = 40

LinkAt = Callable[[str], str | None]
"""Where the link at a place leads, or None if there is no link."""


def link_on_disk(root: Path, place: str) -> str | None:
    try:
        return os.readlink(root / place)
    except (OSError, ValueError):
        return None


def is_inside(place: str) -> bool:
    return not os.path.isabs(place) and place.split("/")[0] != ".."


def follow(root: Path, path: str, link_at: LinkAt) -> tuple[str, dict[str, str]]:
    """Where a path ends up, and the links on its way. Beyond `root`, no more links are followed."""
    done: list[str] = []
    ahead = path.split("/")
    links: dict[str, str] = {}
    hops = 0
    while ahead:
        place = posixpath.normpath("/".join((*done, ahead.pop(0))) or ".")
        if not is_inside(place):
            beyond = Path(os.path.realpath(root.joinpath(place, *ahead)))
            return (beyond.relative_to(root) if beyond.is_relative_to(root) else beyond).as_posix(), links
        target = link_at(place) if hops < _HOPS and place != "." else None
        if target is None:
            done = [] if place == "." else place.split("/")
            continue
        links[place], hops, leads = target, hops + 1, Path(target)
        if leads.is_absolute() and not leads.is_relative_to(root):
            done, ahead = [], [leads.as_posix(), *ahead]
        elif leads.is_absolute():
            done, ahead = [], [*leads.relative_to(root).parts, *ahead]
        else:
            done, ahead = place.split("/")[:-1], [*leads.parts, *ahead]
    return "/".join(done), links


def links_on_the_way(root: Path, paths: Iterable[str]) -> dict[str, str]:
    """Each link inside `root` that one of these paths passes through, with its target."""
    seen: dict[str, str | None] = {}

    def link_at(place: str) -> str | None:
        if place not in seen:
            seen[place] = link_on_disk(root, place)
        return seen[place]

    for path in paths:
        follow(root, path, link_at)
    return {place: target for place, target in sorted(seen.items()) if target is not None}


def move_with_links(disk: DiskTree, old: str, new: str) -> list[Step]:
    """The steps of a move after which each link, whether it moves or its target does, leads to the same file."""
    source, goal = disk.entry(old), disk.entry(new)

    def moved(place: Path) -> Path:
        return goal / place.relative_to(source) if place.is_relative_to(source) else place

    moving = (
        [] if source.is_symlink() else [f"{old}/{each.relative_to(source).as_posix()}" for each in source.rglob("*")]
    )
    steps: list[Step] = []
    for path, target in links_on_the_way(disk.root, (old, *moving, *disk.paths())).items():
        link = disk.root / path
        leads = Path(os.path.normpath(link.parent / target))
        if Path(os.path.normpath(moved(link).parent / target)) != moved(leads):
            anew = moved(leads) if os.path.isabs(target) else os.path.relpath(moved(leads), moved(link).parent)
            steps.append(Link(path, str(anew)))
    return [*steps, Move(old, new)]
