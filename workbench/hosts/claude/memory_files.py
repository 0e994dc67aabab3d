"""Which instruction files Claude Code loads at the start, and which once it has read a file."""

import re
from collections.abc import Iterator

from workbench.files.headers import as_list
from workbench.hosts.claude.claude_config import MANAGED, folders_below, personal_root
from workbench.hosts.claude.claude_layout import FOLDER, LOCAL, SHARED
from workbench.hosts.claude.memory_text import MemoryText
from workbench.hosts.headed_files import headed_files
from workbench.hosts.path_patterns import fits, why_unmatched
from workbench.hosts.settings_files import HostSettings
from workbench.hosts.skills import Skill
from workbench.hosts.stack import Stack, join, within, wrapper
from workbench.i18n import tr
from workbench.model.assembly import Cap
from workbench.templating.traced_text import concat
from workbench.templating.tracer import Node

FALLBACK = "AGENTS.md"
_INDEX_LINES, _INDEX_BYTES = 200, 25_000


class MemoryFiles:
    def __init__(self, stack: Stack, settings: HostSettings) -> None:
        self._stack, self._files, self._settings = stack, stack.files, settings
        self._text = MemoryText(stack, settings.all_texts("claudeMdExcludes"))
        self._waiting: dict[str, tuple[Skill, str]] = {}  # the rules with `paths`, and the folder that these start at
        self._visited: set[str] = set()
        self._own = ""  # a CLAUDE.md on the way to the working directory, which switches AGENTS.md off

    def send(self) -> None:
        stack, files = self._stack, self._files
        message = stack.message("user", tr("Instructions"), approximate=True)
        personal = files.home(SHARED[1])
        folders = files.ancestors(stack.cwd) if files.has_project else []
        own = (within(folder, name) for folder in reversed(folders) for name in (*SHARED, LOCAL))
        self._own = next((path for path in own if not self._is_same(path, personal) and self._is_there(path)), "")
        blocks = [
            *self._file(message, f"{MANAGED}/CLAUDE.md", author="deployer"),
            *self._file(message, personal, author="user"),
            *self._rules(message, personal_root(files, "rules"), stack.cwd, author="user"),
            *(block for folder in folders for block in self._folder(message, folder)),
            self._automatic(message),
        ]
        stack.send(message, reminder(join("\n\n", blocks)))
        for opened in stack.open_files:
            self._send_after(opened)
        for rule, _ in self._waiting.values():
            stack.skip(message, rule.path, why_unmatched(as_list(rule.fields["paths"])))

    def _send_after(self, opened: str) -> None:
        message = self._stack.message("user", tr("After reading {file}", file=opened), approximate=True)
        below = folders_below(self._files, self._stack.cwd, opened) if self._files.has_project else []
        below = [folder for folder in below if folder not in self._visited]
        blocks = [block for folder in below for block in self._folder(message, folder)]
        for rule, folder in list(self._waiting.values()):
            if fits(opened, as_list(rule.fields["paths"]), folder):
                del self._waiting[rule.path]
                blocks.append(self._text.block(self._stack.file(message, rule.path), has_header=True))
        self._stack.send(message, reminder(join("\n\n", blocks)))

    def _is_there(self, path: str) -> bool:
        """Also a file that we may not read yet."""
        return self._files.exists(path) or path in self._files.withheld

    def _is_same(self, one: str, other: str) -> bool:
        return self._files.absolute(one) == self._files.absolute(other)

    def _folder(self, message: Node, folder: str) -> Iterator[str]:
        self._visited.add(folder)
        is_home = self._is_same(within(folder, FOLDER), self._files.home(FOLDER))
        # The home folder is on the way down to most projects, and its .claude has been sent as the user's.
        shared = SHARED[:1] if is_home else SHARED
        for name in shared:
            yield from self._file(message, within(folder, name))
        hider = self._own or next(filter(self._is_there, (within(folder, name) for name in (*shared, LOCAL))), "")
        fallback = within(folder, FALLBACK)
        if not hider:
            yield from self._file(message, fallback)
        if not is_home:
            yield from self._rules(message, within(folder, f"{FOLDER}/rules"), folder)
        yield from self._file(message, within(folder, LOCAL))
        if hider and not folder.startswith("..") and self._files.exists(fallback) and not self._text.is_sent(fallback):
            self._stack.skip(message, fallback, tr("hidden by {name}", name=self._files.label(hider)))

    def _file(self, message: Node, path: str, author: str = "") -> Iterator[str]:
        if self._files.exists(path) and not self._text.is_sent(path):
            yield self._text.block(self._stack.file(message, path, author=author))

    def _rules(self, message: Node, root: str, folder: str, author: str = "") -> Iterator[str]:
        for rule in headed_files(self._files, root, ".md", ".mdc"):
            if rule.path.endswith(".mdc"):
                self._stack.skip(
                    message, rule.path, tr("a rule has to end in {ending}", ending=".md"), tr("Rename it.")
                )
            elif as_list(rule.fields.get("paths")):
                self._waiting[rule.path] = rule, folder
            else:
                yield self._text.block(self._stack.file(message, rule.path, author=author), has_header=True)

    def _automatic(self, message: Node) -> str:
        """The index of the notes that Claude keeps for the main conversation."""
        stack, files = self._stack, self._files
        if stack.session != "main" or not (files.has_project and self._settings.get("autoMemoryEnabled", True)):
            return ""
        moved = self._settings.get("autoMemoryDirectory", "")
        project = re.sub(r"[^A-Za-z0-9]", "-", files.absolute(files.chain(stack.cwd)[0]))
        folder = files.home(moved[2:]) if moved.startswith("~/") else moved
        return memory_index(stack, message, f"{folder or personal_root(files, f'projects/{project}/memory')}/MEMORY.md")


def memory_index(stack: Stack, parent: Node, path: str) -> str:
    """The first 200 lines or 25 KB of a MEMORY.md."""
    if not stack.files.exists(path):
        return ""
    node = stack.file(parent, path, approximate=True)
    text = stack.files.text(path, node).rstrip()
    lines, data = text.split("\n"), text.encode(errors="replace")
    stack.caps += [Cap(path, len(lines), _INDEX_LINES, "lines"), Cap(path, len(data), _INDEX_BYTES, "bytes")]
    if not text:
        stack.leave_out(node, tr("empty"))
        return ""
    kept = min(
        len("\n".join(lines[:_INDEX_LINES]).removesuffix("\r")), len(data[:_INDEX_BYTES].decode(errors="ignore"))
    )
    why = tr("{host} sends only the first 200 lines or 25 KB of this file.", host=stack.title)
    lost = stack.cut(node, text[kept:], why, tr("Keep one line for each note, and move details into other files."))
    return concat([wrapper(f"Contents of {stack.files.absolute(path)}:\n\n", node), text[:kept], lost])


def reminder(text: str) -> str:
    return concat(["<system-reminder>\n", text, "\n</system-reminder>"]) if text else ""
