"""One instruction file as Claude Code sends it: without its comments, and with the files that it imports."""

import re
from collections.abc import Iterator

from workbench.errors import LimitError
from workbench.files.globs import is_outside
from workbench.files.lines import line_end
from workbench.files.prose import blank_out, without_code, without_fences
from workbench.hosts import importing
from workbench.hosts.headed_files import body_of
from workbench.hosts.path_patterns import fits
from workbench.hosts.stack import Stack, wrapper
from workbench.i18n import tr
from workbench.templating.import_syntax import Import, ImportSyntax, target_of
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.traced_text import concat, plain
from workbench.templating.tracer import Node, check_output

_FILE_BYTES = 4 * 1024**2
_COMMENT_START = re.compile(r"(?<![^\n])\ufeff? {0,3}<!--")
_REST_OF_LINE = re.compile(r"[ \t]*(?:\r\n?|\n|\Z)")


def _with_line_feeds(text: str) -> str:
    """To Markdown a CR alone ends a line too."""
    return re.sub(r"\r(?!\n)", "\n", text)


def _comments(text: str) -> Iterator[tuple[int, int]]:
    """Those that start a line outside a fence, each with its line end if nothing else follows it."""
    prose, end = without_fences(_with_line_feeds(text)) if "<!--" in text else "", 0
    while (start := _COMMENT_START.search(prose, end)) and (close := text.find("-->", start.end())) >= 0:
        rest = _REST_OF_LINE.match(text, close + 3)
        end = rest.end() if rest else close + 3
        yield start.start(), end


def _prose(text: str) -> str:
    return without_code(blank_out(_with_line_feeds(text), _comments(text)))


SYNTAX = ImportSyntax(r"(?<!\S)@(?:~/|[./A-Za-z0-9_])\S*", _prose, levels=4, replaces_word=False, comments=_comments)


class MemoryText:
    """Each file is sent once, however many names and imports lead to it."""

    def __init__(self, stack: Stack, excludes: list[str]) -> None:
        self._stack, self._files, self._excludes = stack, stack.files, excludes
        self._sent: set[str] = set()
        self._size = 0

    def is_sent(self, path: str) -> bool:
        return self._files.tree.real_name(path) in self._sent

    def block(self, node: Node, *, has_header: bool = False, depth: int = 0) -> str:
        """The file under a line that names it. If it isn't sent, its layer is greyed."""
        stack, path = self._stack, node.layer.file
        place = self._files.absolute(path)
        if self.is_sent(path):
            stack.leave_out(node, tr("already sent"))
        elif node.layer.author != "deployer" and self._is_excluded(place):
            stack.leave_out(node, tr("excluded by {setting}", setting="claudeMdExcludes"))
        elif self._is_too_large(path):
            stack.leave_out(node, tr("it is larger than 4 MiB"), tr("Split it into rules."))
        else:
            self._sent.add(self._files.tree.real_name(path))
            whole = body_of(self._files, path, node) if has_header else self._files.text(path, node).strip(SPACE)
            self._size += len(whole)
            check_output(self._size, path)
            text = self._expanded(node, whole, depth)
            if plain(text).strip():
                return concat([wrapper(f"Contents of {place}:\n\n", node), text])
            stack.leave_out(node, tr("empty"))
        return ""

    def _is_excluded(self, place: str) -> bool:
        """The patterns are for absolute paths."""
        absolute = [pattern for pattern in self._excludes if pattern.startswith("**") or is_outside(pattern)]
        return fits(place.replace("\\", "/").replace(":", "").lstrip("/"), [each.replace(":", "") for each in absolute])

    def _is_too_large(self, path: str) -> bool:
        try:
            return len(self._files.read_bytes(path)) > _FILE_BYTES
        except LimitError:
            return True

    def _expanded(self, node: Node, text: str, depth: int) -> str:
        """An `@path` stays in its sentence, and the file follows that line."""
        stack, words = self._stack, plain(text)
        importing.report_lookalikes(stack, SYNTAX, node.layer.file)
        why = tr("{host} removes a comment that starts a line.", host=stack.title)
        changes = [(start, end, stack.cut(node, text[start:end], why)) for start, end in _comments(words)]
        for found in SYNTAX.imports(words):
            if block := self._imported(node, text, found, depth):
                end = len(words[: line_end(_with_line_feeds(words), found.end)].removesuffix("\r"))
                changes.append(
                    (end, end, concat([wrapper("\n\n", node), block, wrapper("\n" * (end < len(words)), node)]))
                )
        pieces, position = [], 0
        for start, end, replacement in sorted(changes, key=lambda change: change[0]):
            pieces += [text[position:start], replacement]
            position = max(position, end)
        return concat([*pieces, text[position:]])

    def _imported(self, importer: Node, text: str, found: Import, depth: int) -> str:
        stack, files = self._stack, self._files
        target = target_of(importer.layer.file, found.written)
        target = files.home(target[2:]) if target.startswith("~/") else importing.tree_path(files, target)
        if not (files.exists(target) or importing.may_mean_a_file(found.written)):
            return ""
        node = importing.import_layer(stack, importer, text, found, target)
        if not node.layer.file:
            if importing.is_unseen(files, target):
                stack.leave_out(node, tr("outside this folder"))
            else:
                importing.report_missing(stack, node, found.written)
            return ""
        if depth >= SYNTAX.levels and not self.is_sent(target):
            importing.report_too_deep(stack, SYNTAX, node, found.written)
            return ""
        node.layer = node.layer._replace(author=importer.layer.author)
        if not (importer.layer.author or importing.lies_in(files, target, stack.cwd)):
            node.layer = node.layer._replace(note=tr("needs your approval"))
        return self.block(node, depth=depth + 1)
