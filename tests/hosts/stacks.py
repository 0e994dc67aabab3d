"""Writing a host's folder, rendering its stack, and holding the spans to the files."""

import json
from pathlib import Path

from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection

RECORDED = json.loads((Path(__file__).parents[1] / "fixtures" / "hosts.json").read_text(encoding="utf-8"))


def write(folder, files, git=True):
    """Texts are written as UTF-8 with their line ends untouched; bytes as they are."""
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text if isinstance(text, bytes) else text.encode("utf-8", "surrogateescape"))
    if git:
        (folder / ".git").mkdir(exist_ok=True)
    return folder


def stack_of(folder, host=None, allow=(), entry=None, portable=False, **values):
    tree = DiskTree(folder, allow)
    assembly = assemble(tree, Selection(entry, values, host=host, portable=portable))
    assert assembly.error is None, assembly.error
    assert_true_spans(assembly, tree)
    return assembly


def sent(assembly, role=None):
    return "\n".join(message.text for message in assembly.messages if role in (None, message.role))


def left_out(assembly):
    return {layer.file or layer.name: layer.reason for layer in assembly.layers if not layer.included}


def rules_found(assembly):
    return [(finding.rule, finding.file) for finding in assembly.findings]


def assert_true_spans(assembly, tree):
    for message in assembly.messages:
        assert [span.start for span in message.spans] == [0, *(span.end for span in message.spans)][:-1]
        assert sum(span.end - span.start for span in message.spans) == len(message.text)
        for span in message.spans:
            assert span.end > span.start
            if span.kind == "text":
                text = message.text[span.start : span.end].replace("\r\n", "\n").replace("\r", "\n")
                assert tree.read(span.file).text[span.offset : span.offset + len(text)] == text
            if span.kind != "message":
                assert assembly.layers[span.layer].included
    for cut in (omission for omission in assembly.omissions if omission.kind == "cut"):
        assert (tree.text(cut.file) or "")[cut.start : cut.end] == cut.text
