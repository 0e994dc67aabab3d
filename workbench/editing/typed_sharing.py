"""The job that counts the combinations and prompts that an edit at one place of a file would reach."""

from collections import defaultdict
from collections.abc import Iterator

from workbench.editing.typed_places import LITERAL
from workbench.files.entry_names import file_of, split_entry
from workbench.files.tree import Tree
from workbench.i18n import tr, trn
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.cases import entries_of, some_cases
from workbench.sweep.render_cache import Render, render_of


def count_sharers(tree: Tree, selection: Selection, file: str, offset: int, key: str) -> Iterator[str]:
    """Yields the answer in words, last. It is empty where one prompt with one combination reads the file."""
    project = discover(tree, selection)
    cases, total = some_cases(project, selection)
    sharing = 0
    for case in cases if total > 1 else ():
        stretches = render_of(tree, case.selection).fact(_printed_stretches).get(file, ())
        sharing += any(start <= offset <= end for start, end in stretches)
        yield ""
    words = []
    if total > len(cases):
        words.append(tr("used by {count} of the first {total} combinations", count=sharing, total=len(cases)))
    elif total > 1:
        words.append(tr("used by {count} of {total} combinations", count=sharing, total=total))
    own = entries_of(project, selection)
    others = sum(_reads(project.read_by(prompt), file, key) for prompt in project.prompts if prompt not in own)
    if others:
        words.append(trn("{n} other prompt can read it", "{n} other prompts can read it", others))
    yield " · ".join(words)


def _reads(entries: set[str], file: str, key: str) -> bool:
    return any(file_of(entry) == file and split_entry(entry)[1] == key for entry in entries)


def _printed_stretches(render: Render) -> dict[str, list[tuple[int, int]]]:
    stretches = defaultdict(list)
    for message in render.assembly.messages:
        for span in message.spans:
            if span.kind in LITERAL:
                stretches[span.file].append((span.offset, span.offset + (span.width or span.end - span.start)))
    return dict(stretches)
