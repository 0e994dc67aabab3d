"""One render of a host's stack: what the host is asked, and the layers, messages and caps that it answers with."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.files.lines import line_at
from workbench.findings import Finding
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.model.assembly import Cap, Layer, LayerKind, Omission
from workbench.templating.traced_text import Part, ValueOwner, concat, from_origin, parts_of, traced
from workbench.templating.tracer import Node


class Sent(NamedTuple):
    """One message. The omissions' positions count in `text`."""

    node: Node
    role: str
    text: str
    omissions: tuple[Omission, ...] = ()


@dataclass
class Stack:
    """Layers appear in the order in which they are made. Text belongs to the layer whose node it was made with.

    Build text from `files.text`, `wrapper`, `cut` and `built_in`, with `concat`, `+`, slices and `strip`, which
    keep its sources. Other methods of `str` lose them.
    """

    files: StackFiles
    title: str  # the host and its version
    cwd: str = "."
    session: str = "main"
    open_files: tuple[str, ...] = ()
    agent: str = ""  # the sub-agent whose entry this is
    persona: str = ""  # the file that the user has chosen, if the host has a `persona_slot`
    known: tuple[str, ...] = ()  # the files that the survey found for this stack
    unsent: tuple[str, ...] = ()  # and those that it never sends
    values: Mapping[str, Any] = field(default_factory=dict)  # of all modes and slots
    caps: list[Cap] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.system = _node(Layer("entry", "entry", self.title))  # the top layer of the system prompt
        self.sent = {self.system: Sent(self.system, "system", "")}

    def message(self, role: str, name: str, *, approximate: bool = False) -> Node:
        """The top layer of a further message. Messages follow the system prompt in the order in which they are made."""
        node = _node(Layer(f"message:{role}", "group", name, place="first_message", approximate=approximate))
        self.sent[node] = Sent(node, role, "")
        return node

    def send(self, message: Node, text: str) -> None:
        """Give `system`, or a node from `message`, its text. A further message without text isn't sent."""
        parts, omissions, position = [], [], 0
        for part in parts_of(text):
            if isinstance(part.owner, Omission):
                omissions.append(part.owner._replace(position=position))
            elif part.length:
                parts.append(part if part.owner else part._replace(kind=part.kind or "host", owner=message))
            position += part.length
        self.sent[message] = Sent(message, self.sent[message].role, traced(text, parts), tuple(omissions))
        if not text and message is not self.system:
            self.leave_out(message, tr("empty"))

    def layer(self, parent: Node, kind: LayerKind, name: str, **fields: Any) -> Node:
        """`fields` are those of `Layer`, such as `file`, `origin`, `offset`, `note` and `approximate`."""
        node = parent.children[len(parent.children)] = _node(Layer("", kind, name)._replace(**fields))
        return node

    def file(self, parent: Node, path: str, **fields: Any) -> Node:
        return self.layer(parent, "file", self.files.label(path), file=path, **fields)

    def leave_out(self, node: Node, reason: str, remedy: str = "") -> None:
        """Grey a layer. Give a remedy where the author can't have meant it: that makes the finding `host-skipped`."""
        node.layer = node.layer._replace(included=False, reason=reason)
        if remedy:
            self.report_skipped(node.layer.file, reason, remedy)

    def report_skipped(self, path: str, reason: str, remedy: str) -> None:
        message = tr("{host} leaves this file out: {reason}.", host=self.title, reason=reason)
        if reason.startswith(self.title.partition(" ")[0]):  # the reason says it all
            message = tr("{sentence}.", sentence=reason)
        self.findings.append(Finding("host-skipped", "warning", message, remedy, path, 1))

    def report_settings(self, faults: Mapping[str, str]) -> None:
        """Each file with its cause."""
        remedy = tr("Correct it. Until then, the preview uses the default settings.")
        self.findings += [Finding("host-skipped", "warning", cause, remedy, path) for path, cause in faults.items()]

    def skip(self, parent: Node, path: str, reason: str, remedy: str = "") -> None:
        """Add a file that is left out."""
        self.leave_out(self.file(parent, path), reason, remedy)

    def built_in(self, parent: Node, name: str = "") -> str:
        """The empty text that marks where the host's own prompt, or a named part of it, stands. Adds its layer."""
        name = name or tr("Built-in prompt")
        label = tr("{name} of {host}: not shown or counted", name=name, host=self.title)
        self.layer(parent, "built_in", name, note=tr("not shown"))
        return _mark(Omission("built_in", 0, 0, label))

    def cut(self, node: Node, lost: str, why: str, remedy: str = "") -> str:
        """The empty text that marks where `lost`, a slice of a file's text, would have stood.

        `why` is a sentence. With a remedy it also becomes the layer's note and the finding `host-cut`.
        """
        parts = [part for part in parts_of(lost) if part.file]
        if not parts:
            return ""
        path, start, last = parts[0].file, parts[0].offset, parts[-1]
        source = self.files.tree.text(path) or ""
        is_crlf = last.kind == "text" and lost.endswith("\r\n")
        end = max(start, min(len(source), last.offset + last.length - is_crlf))
        if remedy:
            node.layer = node.layer._replace(note=why)
            self.findings.append(Finding("host-cut", "warning", why, remedy, path, line_at(source, start), start, end))
        return _mark(Omission("cut", 0, 0, why, source[start:end], path, start, end))

    def list_the_rest(self, sent_with: Mapping[str, Mapping[str, Any]]) -> None:
        """Add grey layers for the known files that have none yet, and for what waits for the user's consent."""
        listed = {node.layer.file for top in self.sent for node in _below(top)} | self.files.reads.keys()
        reasons = {path: _needs(values) for path, values in sent_with.items() if path in self.known}
        reasons |= dict.fromkeys(self.unsent, tr("sent only if the agent reads it"))
        if rest := [path for path in reasons if path not in listed]:
            group = self.message("", tr("Other files"))
            self.leave_out(group, tr("not sent here"))
            for path in rest:
                self.skip(group, path, reasons[path])
        for path, folder in self.files.withheld.items():
            node = self.layer(self.system, "file", self.files.label(path))
            self.leave_out(node, tr("outside this folder: allow {folder} to see it", folder=folder))


def wrapper(text: str, node: Node | None = None) -> str:
    """The host's own text. Without a node it belongs to its message, as a plain `str` does."""
    return from_origin(text, "host", owner=node)


def join(separator: str, texts: Iterable[str]) -> str:
    """The texts that aren't empty, with the host's separator between them. Marks stay in their places."""
    chunks: list[str] = []
    has_text = False
    for text in texts:
        chunks += [separator, text] if text and has_text else [text]
        has_text = has_text or bool(text)
    return concat(chunks)


def within(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


def _below(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children.values():
        yield from _below(child)


def _needs(values: Mapping[str, Any]) -> str:
    spelled = (f"{name} = {value if isinstance(value, str) else ', '.join(value)}" for name, value in values.items())
    return tr("only with {values}", values=", ".join(spelled))


def _node(layer: Layer) -> Node:
    return Node(ValueOwner(layer.kind, layer.name, layer.file), layer=layer)


def _mark(omission: Omission) -> str:
    return traced("", [Part(0, owner=omission)])
