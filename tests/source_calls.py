"""The calls in the product's source, for tests that hold a list complete."""

import ast
import re
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "workbench"


@cache
def calls_to(*names, place=SOURCE):
    """Each call of one of these functions or methods, after its file and name. `place` is a file or a folder."""
    calls, likely = [], re.compile("|".join(rf"{name}\(" for name in names))
    for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
        if likely.search(text := path.read_text(encoding="utf-8")):  # parsing all files takes seconds
            for call in (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)):
                if (name := getattr(call.func, "id", getattr(call.func, "attr", ""))) in names:
                    calls.append((path, name, call))
    return calls
