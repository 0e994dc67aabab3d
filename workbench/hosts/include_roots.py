"""Inferring the folders that include names start from."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree, Tree
from workbench.templating.include_names import Names
from workbench.templating.source import Source


def infer_names(tree: Tree, sources: Iterable[Source | None]) -> tuple[Names, int]:
    """The mounts under which includes resolve, and how many folders up the root lies, if it is outside."""
    base = tree.base if isinstance(tree, OverlayTree) else tree
    folder = base.root if isinstance(base, DiskTree) else None
    mounts, above = {("", ""): None}, 0
    for source in filter(None, sources):
        parts = source.path.split("/")[:-1]
        ancestors = ["".join(part + "/" for part in parts[:depth]) for depth in range(len(parts) + 1)]
        for include in source.outline.includes:
            for name in include.names:
                if not Names().candidates(name) or tree.exists(name):
                    continue
                if root := next((root for root in reversed(ancestors) if tree.exists(root + name)), None):
                    mounts["", root] = None
                elif prefix := _own_prefix(name, tree, folder):
                    mounts[prefix, ""] = None
                    above = max(above, prefix.count("/"))
                elif folder and not os.path.isabs(name):
                    above = max(
                        above, next((n for n, up in enumerate(folder.parents[:2], 1) if os.path.isfile(up / name)), 0)
                    )
            for pattern in include.patterns:
                fixed = re.sub(r"[^/]*\*.*", "", pattern)
                roots = [root for root in ancestors if fixed and any(p.startswith(root + fixed) for p in tree.paths())]
                mounts.update({("", root): None for root in roots[:1]})
    return Names(tuple(mounts), inferred=True), above


def _own_prefix(name: str, tree: Tree, folder: Path | None) -> str:
    """Seen from a root above, a name begins with this folder's own name. A version doesn't know that name."""
    parts = name.split("/")
    for depth in range(1, min(len(parts), 4)):
        fits = folder is None or list(folder.parts[-depth:]) == parts[:depth]
        if fits and tree.exists("/".join(parts[depth:])):
            return "/".join(parts[:depth]) + "/"
    return ""
