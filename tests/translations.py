"""Find the interface text in the source. `python -m tests.translations [PATH...]` prints what lacks Chinese."""

import ast
import json
import sys
from pathlib import Path

from tests.source_calls import SOURCE, calls_in
from workbench.i18n import load_catalog

TEXT_ARGUMENT = {"tr": 0, "mark": 0, "trn": 1}


def marked_texts(*places):
    texts = {}
    for place in map(Path, places or [SOURCE]):
        for path, call in calls_in(place):
            if getattr(call.func, "id", "") in TEXT_ARGUMENT:
                argument = call.args[TEXT_ARGUMENT[call.func.id]]
                if isinstance(argument, ast.Constant):
                    texts[argument.value] = path
    return texts


if __name__ == "__main__":
    catalog = load_catalog("zh_CN")
    missing = {text: "" for text in marked_texts(*sys.argv[1:]) if text not in catalog}
    print(json.dumps(missing, ensure_ascii=False, indent=1))
