"""Find the interface text in the source. `python -m tests.translations [PATH...]` prints what lacks Chinese."""

import ast
import json
import sys
from pathlib import Path

from tests.source_calls import SOURCE, calls_to
from workbench.i18n import load_catalog

TEXT_ARGUMENT = {"tr": 0, "mark": 0, "trn": 1}


def marked_texts(*places):
    texts = {}
    for place in map(Path, places or [SOURCE]):
        for path, name, call in calls_to(*TEXT_ARGUMENT, place=place):
            if isinstance(call.func, ast.Name) and isinstance(text := call.args[TEXT_ARGUMENT[name]], ast.Constant):
                texts[text.value] = path
    return texts


if __name__ == "__main__":
    catalog = load_catalog("zh_CN")
    missing = {text: "" for text in marked_texts(*sys.argv[1:]) if text not in catalog}
    print(json.dumps(missing, ensure_ascii=False, indent=1))
