"""The calls in the product's source, for tests that hold a list complete. Parsing it all takes seconds."""

import ast
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "workbench"


@cache
def calls_in(place):
    """Each with its file. `place` is a file or a folder."""
    paths = sorted(place.rglob("*.py")) if place.is_dir() else [place]
    trees = ((path, ast.parse(path.read_text(encoding="utf-8"))) for path in paths)
    return [(path, node) for path, tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
