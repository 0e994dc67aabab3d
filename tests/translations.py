"""Find the interface text in the source. `python -m tests.translations [PATH...]` prints what lacks Chinese."""

import ast
import json
import sys
from pathlib import Path

from workbench.i18n import load_catalog

SOURCE = Path(__file__).parents[1] / "workbench"
TEXT_ARGUMENT = {"tr": 0, "mark": 0, "trn": 1}


def marked_texts(*places):
    texts = {}
    for place in map(Path, places or [SOURCE]):
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in TEXT_ARGUMENT:
                    argument = node.args[TEXT_ARGUMENT[node.func.id]]
                    if isinstance(argument, ast.Constant):
                        texts[argument.value] = path
    return texts


if __name__ == "__main__":
    catalog = load_catalog("zh_CN")
    missing = {text: "" for text in marked_texts(*sys.argv[1:]) if text not in catalog}
    print(json.dumps(missing, ensure_ascii=False, indent=1))
