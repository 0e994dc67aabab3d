"""Recognising a stack host's folder, which is asked of every folder and so imports none of the host's rules."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from workbench.files.tree import Tree
from workbench.hosts.stack_files import personal_name


class StackLayout(NamedTuple):
    name: str  # the host's
    is_set_up: Callable[[Tree], bool]  # whether a project has files for it
    own_folder: str = ""  # such as `.claude`: the name of its folder in the user's home, and in a project

    def fits(self, tree: Tree) -> bool:
        personal = personal_name(tree)
        return personal == self.own_folder if personal else self.is_set_up(tree)


def paths_named(tree: Tree, names: Iterable[str]) -> list[str]:
    """The files of these names in any folder, also those that git ignores."""
    wanted = frozenset(names)
    if personal_name(tree):
        return sorted(filter(tree.exists, wanted))  # deeper ones are part of a skill
    return sorted(path for path in {*tree.paths(), *tree.ignored_paths()} if path.rpartition("/")[2] in wanted)
