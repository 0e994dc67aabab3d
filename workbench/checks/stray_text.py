"""Text in a prompt that is there by accident: a file's header, and the escapes of `tojson`."""

import re
from collections.abc import Iterator

from workbench.checks.places import Hit, excerpt, in_file
from workbench.files.headers import read_header
from workbench.files.lines import line_end
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr, trn
from workbench.model.assembly import Message
from workbench.model.project import Project
from workbench.tokens import count_each

_ESCAPES = re.compile(r"(?:(?<!\\)\\u(?!00[0-7])[0-9a-f]{4})+")


def leaked_headers(message: Message, tree: Tree, project: Project, entry: str) -> Iterator[Finding]:
    """A header that prints a slot is written for the model. The host of a lone skill or persona removes it."""
    for path in dict.fromkeys(span.file for span in message.spans if span.kind == "text" and span.offset < 4):
        text = tree.text(path) or ""
        header = read_header(text)
        alone = path == entry and path in project.files and not project.files[path].template
        if alone or not header or not header.fields or header.syntax == "json":
            continue
        sent = any(
            span.file == path and span.offset < header.start < span.offset + span.end - span.start
            for span in message.spans
        )
        if sent and project.dialect.variable_start_string not in text[: header.end]:
            hit = Hit(
                "header-leak",
                0,
                header.start,
                tr("This file's header ({keys}) is sent to the model as text.", keys=excerpt(", ".join(header.fields))),
                tr("Delete it, unless the model should read it.")
                if entry in project.stacks
                else tr("Delete it, or turn on strip_headers if your host removes headers."),
            )
            yield in_file(hit, path, text)


def escaped_json(message: Message, tree: Tree, tokenizer: str) -> Iterator[Finding]:
    printed: dict[tuple[str, int], str] = {}
    for span in message.spans if "\\u" in message.text else ():
        if span.kind != "text" and span.file:
            key = span.file, span.offset
            printed[key] = printed.get(key, "") + message.text[span.start : span.end]
    for (path, offset), escaped in printed.items():
        text = tree.text(path) or ""
        start = text.find("tojson", offset, line_end(text, offset))
        if start < 0 or not _ESCAPES.search(escaped):
            continue
        plain = _ESCAPES.sub(
            lambda run: bytes.fromhex(run[0].replace("\\u", "")).decode("utf-16-be", "replace"), escaped
        )
        spent, needed = count_each([escaped, plain], tokenizer)
        if spent > needed:
            cause = trn(
                "tojson writes non-ASCII text as \\u escapes, which cost {n} more token ({tokenizer}).",
                "tojson writes non-ASCII text as \\u escapes, which cost {n} more tokens ({tokenizer}).",
                spent - needed,
                tokenizer=tokenizer,
            )
            remedy = tr("Print the fields themselves, or have your program pass JSON made with ensure_ascii=False.")
            yield in_file(Hit("escaped-json", start, start + len("tojson"), cause, remedy), path, text)
