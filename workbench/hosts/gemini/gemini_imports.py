"""A context file with its `@path` imports expanded, as Gemini CLI does it."""

import re
from collections.abc import Iterator

from workbench.files.globs import is_outside
from workbench.files.prose import blank_out
from workbench.hosts import importing
from workbench.hosts.stack import Stack, join, wrapper
from workbench.i18n import tr
from workbench.templating.import_syntax import Import, ImportSyntax, target_of
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.traced_text import Part, concat, plain, traced
from workbench.templating.tracer import Node, check_output

# A run of backticks protects all up to the same run, across lines too. `~~~` protects nothing.
_CODE = re.compile(r"(`{1,64}).*?\1", re.DOTALL)
_URL = re.compile(r"(?:file|https?)://")


def _without_code(text: str) -> str:
    return blank_out(text, (code.span() for code in _CODE.finditer(text)), "`")


SYNTAX = ImportSyntax(r"(?<![^ \t\r\n])@[./A-Za-z][^ \t\r\n]*", _without_code, levels=5, replaces_word=True)


class Expansion:
    """Of one context file, whose imports may not leave the folder `root`."""

    def __init__(self, stack: Stack, root: str) -> None:
        self._stack, self._files, self._root = stack, stack.files, root
        self._size = 0

    def nested(self, node: Node, chain: tuple[str, ...] = ()) -> str:
        """Each import in its place. `chain` holds the imported files on the way here, and so not the top one."""
        text = self._read(node)
        pieces, position = [], 0
        for found in SYNTAX.imports(plain(text)):
            child, target = self._layer(node, text, found)
            if len(chain) >= SYNTAX.levels:
                importing.report_too_deep(self._stack, SYNTAX, child, found.written)
            elif (imported := self._imported(node, child, found.written, target, chain)) is not None:
                pieces += [text[position : found.start], imported]
                position = found.end
        return concat([*pieces, text[position:]])

    def flat(self, node: Node) -> str:
        """With `importFormat: flat`, each file follows once, whole. The last import of a file comes first."""
        return join("\n\n", self._flat_files(node, {node.layer.file}))

    def _flat_files(self, node: Node, seen: set[str]) -> Iterator[str]:
        text, place = self._read(node), self._files.absolute(node.layer.file)
        ends = wrapper(f"--- File: {place} ---\n", node), wrapper(f"\n--- End of File: {place} ---", node)
        yield concat([ends[0], text.strip(SPACE), ends[1]])
        for found in reversed(SYNTAX.imports(plain(text))):
            child, target = self._layer(node, text, found)
            if target in seen:
                self._stack.leave_out(child, tr("already sent"))
            elif self._failure(child, found.written, target) is None and child.layer.included:
                seen.add(target)
                yield from self._flat_files(child, seen)

    def _read(self, node: Node) -> str:
        text = self._files.text(node.layer.file, node)
        # Siblings repeat, so a few small files can multiply beyond any limit.
        self._size += len(text) + 100
        check_output(self._size, node.layer.file)
        importing.report_lookalikes(self._stack, SYNTAX, node.layer.file)
        return text

    def _layer(self, importer: Node, text: str, found: Import) -> tuple[Node, str]:
        target = importing.tree_path(self._files, target_of(importer.layer.file, found.written))
        is_allowed = not _URL.match(found.written) and importing.lies_in(self._files, target, self._root)
        return importing.import_layer(self._stack, importer, text, found, target if is_allowed else ""), target

    def _imported(self, importer: Node, node: Node, written: str, target: str, chain: tuple[str, ...]) -> str | None:
        """What takes the place of the `@path`. None where that can't be known."""

        def comment(text: str, owner: Node) -> str:
            """Gemini's own text, which leads back to the word that it replaces."""
            word = node.layer
            return traced(text, [Part(len(text), "host", word.origin, word.offset, "", owner, len(written) + 1)])

        if failure := self._failure(node, written, target):
            return comment(f"<!-- Import failed: {written} - {failure} -->", importer)
        if not node.layer.included:
            return None
        if target in chain:
            self._stack.leave_out(node, tr("it imports itself"))
            return comment(f"<!-- File already processed: {written} -->", importer)
        before, after = f"<!-- Imported from: {written} -->\n", f"\n<!-- End of import from: {written} -->"
        return concat([comment(before, node), self.nested(node, (*chain, target)), wrapper(after, node)])

    def _failure(self, node: Node, written: str, target: str) -> str | None:
        """The reason that Gemini gives the model. Greys the layer, also of a file that we may not look at."""
        stack, files = self._stack, self._files
        if node.layer.file:
            return None
        if _URL.match(written) or not importing.lies_in(files, target, self._root):
            if files.portable and is_outside(self._root):
                stack.leave_out(node, tr("outside this folder"))
                return None
            reason = tr("it lies outside the repository")
            importing.report_unfollowed(
                stack, node, written, reason, tr("Move it in, or put the word between backticks.")
            )
            return "Path traversal attempt"
        if importing.is_unseen(files, target):
            stack.leave_out(node, tr("outside this folder"))
            return None
        around = files.tree.surroundings
        if around.holds(target) if around else target == "." or files.below(target):
            importing.report_unfollowed(stack, node, written, tr("it is a folder"), tr("Import each of its files."))
            return "EISDIR: illegal operation on a directory, read"
        importing.report_missing(stack, node, written)
        return f"ENOENT: no such file or directory, access '{files.absolute(target)}'"
