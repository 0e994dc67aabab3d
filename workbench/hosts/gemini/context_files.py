"""The context files: the user's in the system prompt, the project's in the first message, and subfolders' later."""

from collections.abc import Iterable

from workbench.files.globs import is_outside
from workbench.hosts.gemini.gemini_config import Config
from workbench.hosts.gemini.gemini_imports import Expansion
from workbench.hosts.importing import lies_in
from workbench.hosts.stack import Stack, join, within, wrapper
from workbench.hosts.stack_host import folder_of
from workbench.i18n import tr
from workbench.templating.nunjucks.utf16 import SPACE, units
from workbench.templating.traced_text import concat
from workbench.templating.tracer import Node


class ContextFiles:
    """A file is sent once, under the first name by which it is found."""

    def __init__(self, stack: Stack, config: Config) -> None:
        self._stack, self._files, self._config = stack, stack.files, config
        self._first_names: dict[str, str] = {}

    def is_sent(self, path: str) -> bool:
        return self._files.tree.real_name(path) in self._first_names

    def personal(self) -> str:
        """The end of the system prompt."""
        paths = (self._files.home(f".gemini/{name}") for name in self._config.names)
        text = self._blocks(self._stack.system, self._fresh(paths), self._config.is_flat, author="user")
        return concat(["<loaded_context>\n", text, "\n</loaded_context>"]) if text else ""

    def send_project(self) -> None:
        stack, message = self._stack, self._stack.message("user", tr("Project context"))
        paths = self._fresh(self._in_folders(self._config.chain(self._files, stack.cwd)))
        # Whole paths are sorted as strings, so shop/Cash/GEMINI.md comes before shop/GEMINI.md.
        paths.sort(key=lambda path: units(self._files.absolute(path)))
        text = ""
        if self._config.is_trusted:
            text = self._blocks(message, paths, self._config.is_flat)
        else:
            for path in paths:
                stack.skip(
                    message, path, tr("the folder isn't trusted"), tr("Trust it with /permissions in Gemini CLI.")
                )
        before, after = "<loaded_context>\n<project_context>\n", "\n</project_context>\n</loaded_context>"
        stack.send(message, concat([before, text, after]) if text else "")

    def send_discovered(self, opened: str) -> None:
        """What is added to the result of the tool that reads a file below the working directory."""
        stack, files = self._stack, self._files
        if not (self._config.is_trusted and lies_in(files, opened, stack.cwd)):
            return
        folders = files.ancestors(folder_of(opened))
        top = self._config.chain(files, stack.cwd)[0]
        if paths := self._fresh(self._in_folders(folders[folders.index(top) if top in folders else -1 :])):
            message = stack.message("user", tr("After reading {file}", file=opened))
            text = self._blocks(message, paths, is_flat=False)
            before, after = "--- Newly Discovered Project Context ---\n", "\n--- End Project Context ---"
            stack.send(message, concat([before, text, after]) if text else "")

    def _in_folders(self, folders: list[str]) -> list[str]:
        return [within(folder, name) for folder in folders for name in self._config.names]

    def _fresh(self, paths: Iterable[str]) -> list[str]:
        fresh = []
        for path in filter(self._files.exists, paths):
            real = self._files.tree.real_name(path)
            if real not in self._first_names:
                self._first_names[real] = path
                fresh.append(path)
        return fresh

    def _blocks(self, parent: Node, paths: list[str], is_flat: bool, author: str = "") -> str:
        stack, blocks = self._stack, []
        for path in paths:
            node, place = stack.file(parent, path, author=author), self._files.absolute(path)
            expansion = Expansion(stack, self._import_root(path))
            text = (expansion.flat(node) if is_flat else expansion.nested(node)).strip(SPACE)
            if text:
                before, after = f"--- Context from: {place} ---\n", f"\n--- End of Context from: {place} ---"
                blocks.append(concat([wrapper(before, node), text, wrapper(after, node)]))
            else:
                stack.leave_out(node, tr("empty"))
        return join("\n\n", blocks)

    def _import_root(self, path: str) -> str:
        """The top of the project that holds the file, or else the file's own folder."""
        folder = folder_of(path)
        if path.startswith("../"):
            return self._config.chain(self._files, ".")[0]
        return folder if is_outside(path) else self._config.chain(self._files, folder)[0]
