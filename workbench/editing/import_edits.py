"""`@path` imports in the editor: what completes one, where one leads, and how they follow a rename."""

import re
from collections.abc import Iterator

from workbench.editing.completion import Completion, Offer, ranked
from workbench.editing.links import Link
from workbench.editing.workspace_paths import moved_path
from workbench.files.globs import is_outside
from workbench.files.lines import line_start
from workbench.files.tree import Tree
from workbench.model.project import Project
from workbench.templating.import_syntax import Import, ImportSyntax, target_of

_MOST_SPELLED = 200  # a repository has thousands of files, and this runs at each key
_BEGUN = re.compile(r"(?:^|[ \t])@(\S{0,300})$")


def complete_import(text: str, offset: int, path: str, project: Project, tree: Tree) -> Completion:
    """The files that an import at the cursor could name: Markdown first, and then the nearest."""
    syntax, begun = project.imports.get(path), _BEGUN.search(text[line_start(text, offset) : offset][-400:])
    if syntax is None or begun is None or syntax.without_code(text)[offset - len(begun[1]) - 1] != "@":
        return Completion()
    typed = begun[1]
    needle = re.sub(r"^(?:\.{1,2}(?:/|$))+", "", typed).casefold()
    folder = path.rpartition("/")[0]
    files = [file for file in dict.fromkeys((*project.files, *tree.paths())) if needle in file.casefold()]
    files.sort(key=lambda file: (not file.endswith(".md"), not file.startswith(folder), file.count("/"), file))
    usable = [
        file for file in files[:_MOST_SPELLED] if file != path and not (is_outside(file) or tree.is_private(file))
    ]
    names = filter(None, (syntax.spell(path, file, "./" if typed == "." else typed) for file in usable))
    rest = re.match(r"[\w./-]*\.\w+", text[offset : offset + 300], re.ASCII)
    return ranked(typed, map(Offer, names), rest.end() if rest else 0)


def import_link(text: str, offset: int, path: str, project: Project, tree: Tree) -> Link | None:
    """The link's range is in `text`. A private file is never offered."""
    syntax = project.imports.get(path)
    for found in syntax.imports(text) if syntax else ():
        target = target_of(path, found.written)
        if found.start <= offset <= found.end and not tree.is_private(target):
            if tree.exists(target):
                return Link(found.start + 1, found.end, target)
            is_new_file = not (is_outside(target) or target.startswith("~")) and target.endswith(".md")
            return Link(found.start + 1, found.end, target, False) if is_new_file else None
    return None


def moved_imports(syntax: ImportSyntax, tree: Tree, path: str, old: str, new: str) -> Iterator[tuple[Import, str]]:
    """Each import that breaks when `old` becomes `new`, with what it should say: nothing, if none can reach there.

    An import is relative, so it also breaks when the file that holds it moves.
    """
    importer = moved_path(path, old, new)
    for found in syntax.imports(tree.text(path) or ""):
        target = target_of(path, found.written)
        moved = moved_path(target, old, new)
        if target_of(importer, found.written) != moved and not is_outside(target) and tree.exists(target):
            yield found, syntax.spell(importer, moved, found.written) or ""
