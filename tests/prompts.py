"""Rendering a folder in tests, and checking that its spans tell the truth."""

from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree, Tree
from workbench.model.selection import Selection
from workbench.project.discovery import discover


def tree_of(source):
    """A tree from a folder, or from `{path: text or bytes}`."""
    if isinstance(source, dict):
        return MemoryTree({path: data if isinstance(data, bytes) else data.encode() for path, data in source.items()})
    return source if isinstance(source, Tree) else DiskTree(source)


def project_of(source, **selection):
    return discover(tree_of(source), Selection(**selection))


def attempt(source, values=None, **selection):
    return assemble(tree_of(source), Selection(values=values or {}, **selection))


def render(source, values=None, **selection):
    """An assembly that has no error, and whose spans are true."""
    tree = tree_of(source)
    assembly = attempt(tree, values, **selection)
    assert assembly.error is None, assembly.error
    assert_true_spans(assembly, tree)
    return assembly


def assert_true_spans(assembly, tree):
    for message in assembly.messages:
        position = 0
        for span in message.spans:
            assert position == span.start < span.end
            position = span.end
            if span.kind == "text":
                shown = message.text[span.start : span.end].replace("\r\n", "\n").replace("\r", "\n")
                assert tree.read(span.file).text[span.offset : span.offset + len(shown)] == shown
            if span.kind != "message":
                assert assembly.layers[span.layer].included
        assert position == len(message.text)


def layer(assembly, name):
    """The layer with this name; the one that is in, if there are several."""
    return max((row for row in assembly.layers if name in (row.name, row.file)), key=lambda row: row.included)


def order(assembly, *names):
    """Those of the named layers that are in the prompt, in its order."""
    return [row.name for row in assembly.layers if row.included and row.name in names]
