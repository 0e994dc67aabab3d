"""The workspace's files in the system prompt, each within its own cap and what is left of the total."""

import posixpath
from collections.abc import Iterator

from workbench.errors import FileError, LimitError
from workbench.files.headers import body_start
from workbench.hosts.openclaw.cuts import Cut, shortened
from workbench.hosts.openclaw.js_text import head, length, tidied
from workbench.hosts.openclaw.openclaw_config import Config
from workbench.hosts.openclaw.openclaw_layout import NAMES
from workbench.hosts.stack import Stack, join, wrapper
from workbench.i18n import mark, tr
from workbench.model.assembly import Cap
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.traced_text import concat, parts_of, traced
from workbench.templating.tracer import Node

# How many of them a session gets, and why it lacks the rest.
SESSIONS = {
    "main": (6, ""),
    "group": (5, mark("not in group chats")),
    "cron": (4, mark("not in scheduled runs")),
    "subagent": (1, mark("not for sub-agents")),
}
_EXPECTED = NAMES[:3]  # the model is told when one of these is absent
_USER_CHARS = 4_000
_LEAST_ROOM = 64
_FILE_BYTES = 2 * 1024**2


class BootstrapFiles:
    def __init__(self, stack: Stack, config: Config) -> None:
        self._stack, self._config = stack, config
        self._room = config.total_chars
        self._is_full = False
        self._wanted: dict[str, int] = {}  # what each file would take of the total, if that had no limit
        self._is_cut = False

    def text(self) -> str:
        stack = self._stack
        text = join("\n", list(self._sections()))
        stack.caps.append(Cap("", sum(self._wanted.values()), self._config.total_chars, "chars", tuple(self._wanted)))
        if self._is_cut:
            return text + stack.built_in(stack.system, tr("Truncation warning"))
        return text

    def _sections(self) -> Iterator[str]:
        stack = self._stack
        count, reason = SESSIONS[stack.session]
        for index, name in enumerate(NAMES):
            path = self._soul() if name == "SOUL.md" else name
            exists = stack.files.exists(path)
            if index >= count:
                if exists:
                    stack.skip(stack.system, path, tr(reason))
            elif exists or name in _EXPECTED:
                node = stack.file(stack.system, path) if exists else stack.layer(stack.system, "host", name)
                text = self._present(name, path, node) if exists else self._missing(name, node)
                self._room -= length(text)
                yield concat([wrapper(f"## {stack.files.absolute(name)}\n", node), tidied(text)]) if text else text

    def _soul(self) -> str:
        """A persona that is being tried stands in for SOUL.md."""
        persona = self._stack.persona
        return persona if persona and posixpath.basename(persona) not in {*NAMES} - {"SOUL.md"} else "SOUL.md"

    def _missing(self, name: str, node: Node) -> str:
        text = f"[MISSING] Expected at: {self._stack.files.absolute(name)}"
        node.layer = node.layer._replace(note=tr("no such file"))
        self._wanted[name] = length(text)
        if self._is_full or self._room <= 0:
            self._stack.leave_out(node, tr("no such file"))
            return ""
        if length(text) > self._room:
            text = head(text, self._room) if self._room <= 3 else head(text, self._room - 1) + "…"
        return wrapper(text, node)

    def _present(self, name: str, path: str, node: Node) -> str:
        stack, config = self._stack, self._config
        text = self._read(path, node).rstrip(SPACE)
        if posixpath.basename(path) != name:
            text = text[body_start(text) :].lstrip(SPACE)
        own = min(config.file_chars, _USER_CHARS) if name == "USER.md" else config.file_chars
        size, cap = length(text), min(own, self._room)
        stack.caps.append(Cap(path, size, own, "chars"))
        self._wanted[path] = min(size, own)
        self._is_full = self._is_full or self._room < _LEAST_ROOM
        if not text:
            stack.leave_out(node, tr("empty"))
            return ""
        if size <= cap and not self._is_full:
            return text
        self._is_cut = True
        if cap < own or self._is_full:
            why = tr(
                "{host} sends at most {limit:,} characters of all files together, so {name} is cut.",
                host=stack.title,
                limit=config.total_chars,
                name=name,
            )
            remedy = tr("Shorten this file or those before it, or raise bootstrapTotalMaxChars.")
        else:
            why = tr(
                "{host} sends at most {limit:,} of the {size:,} characters of {name}, and cuts the middle.",
                host=stack.title,
                limit=own,
                size=size,
                name=name,
            )
            is_fixed = name == "USER.md" and own == _USER_CHARS
            remedy = tr("Shorten it.") if is_fixed else tr("Shorten it, or raise bootstrapMaxChars.")
        if self._is_full:
            stack.leave_out(node, tr("the limit of {limit:,} characters is used up", limit=config.total_chars), remedy)
            return stack.cut(node, text, why)
        return self._marked(text, shortened(text, name, cap), node, why, remedy)

    def _marked(self, text: str, cut: Cut, node: Node, why: str, remedy: str) -> str:
        """Lines that the digest repeats are sent after all, so the marks go round them."""
        stack, start, end = self._stack, len(cut.head), len(text) - len(cut.tail)
        marks = [stack.cut(node, text[start:end], why, remedy)]
        if rescued := [line for line in cut.rescued if line.stop > start and line.start < end]:
            gaps = zip([start, *(line.stop for line in rescued)], [*(line.start for line in rescued), end], strict=True)
            marks = [stack.cut(node, lost, why) for low, high in gaps if (lost := text[low:high]).strip()]
        owned = [part if part.owner else part._replace(kind="host", owner=node) for part in parts_of(cut.marker)]
        return concat([cut.head, *marks, traced(cut.marker, owned), cut.tail])

    def _read(self, path: str, node: Node) -> str:
        files = self._stack.files
        around = files.tree.surroundings
        try:
            if around and not around.holds_inside(path):
                return self._unreadable(node, "the link leads outside the workspace", tr("it links to a file outside"))
            text = files.text(path, node)
            if len(text) * 4 <= _FILE_BYTES or len(files.read_bytes(path)) <= _FILE_BYTES:
                return text
        except LimitError:
            pass
        except FileError as error:
            return self._unreadable(node, "the file can't be read", error.cause.rstrip(".。"))
        return self._unreadable(node, "the file is too large", tr("it is larger than 2 MiB"))

    def _unreadable(self, node: Node, words: str, reason: str) -> str:
        """OpenClaw's own words for the reason depend on the system."""
        self._stack.report_skipped(node.layer.file, reason, tr("Put its text in the workspace, in a readable file."))
        node.layer = node.layer._replace(note=reason, approximate=True)
        return wrapper(f"[UNREADABLE: {words}]", node)
