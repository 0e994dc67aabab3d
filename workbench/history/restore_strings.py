"""Restoring the prompts that a code or data file holds, and nothing else of it."""

from collections.abc import Collection, Iterable

from workbench.containers.registry import container_of
from workbench.containers.transplant import transplant
from workbench.errors import WorkbenchError
from workbench.files.entry_names import is_container, split_entry
from workbench.files.tree import OverlayTree, Tree
from workbench.history.record_version import with_whole_skills


def strings_by_file(named: Iterable[str], only: Collection[str]) -> dict[str, list[str]]:
    """The keys to restore in each container. `named` are prompt files and strings; `only` may name either."""
    asked = [entry for entry in only if split_entry(entry)[1]]
    chosen = (entry for entry in sorted(named) if not only or split_entry(entry)[0] in only)
    keys: dict[str, list[str]] = {}
    for file, key in map(split_entry, dict.fromkeys([*asked, *chosen])):
        if key:
            keys.setdefault(file, []).append(key)
    return keys


def former_containers(trees: Iterable[Tree], paths: Collection[str], named: Collection[str]) -> set[str]:
    """Code that versions still hold because it once had a prompt in it. A skill's scripts are restored whole."""
    code = {path for path in paths if path not in named and is_container(path) and container_of(path).is_code}
    skills = [path for path in {*named, *paths} if path.endswith("SKILL.md")]
    return code.difference(*(with_whole_skills(tree, skills) for tree in trees))


def with_strings_of(target: Tree, tree: Tree, strings: dict[str, list[str]]) -> tuple[dict[str, str], dict[str, str]]:
    """The texts of the containers in `tree` with these strings as `target` has them, and why any can't be."""
    texts: dict[str, str] = {}
    left: dict[str, str] = {}
    pending = [f"{file}#{key}" for file, keys in strings.items() for key in keys]
    # A string that embeds a constant may only fit once that one is back.
    while pending:
        left = {}
        for entry in pending:
            try:
                if (text := transplant(target, OverlayTree(tree, texts), entry)) is not None:
                    texts[split_entry(entry)[0]] = text
            except WorkbenchError as error:
                left[entry] = error.cause
        pending = list(left) if len(left) < len(pending) else []
    return texts, left
