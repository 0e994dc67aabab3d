"""Making a persona, skill or rule where the folder's host looks for it."""

from collections.abc import Mapping

from workbench.files.decoding import TextFile
from workbench.files.tree import Tree
from workbench.files.write_plan import Write
from workbench.hosts.registry import HOSTS


def registration(tree: Tree, folder: str, settings: Mapping[str, object] | None) -> dict[str, str]:
    """The new texts of the hosts' lists once a plugin has come to a folder or, without `settings`, has left it."""
    return {path: text for host in HOSTS for path, text in host.registration(tree, folder, settings).items()}


def rewriting(tree: Tree, path: str, text: str) -> Write:
    """A file that exists keeps its encoding and line ends."""
    file = tree.read(path) if tree.exists(path) else TextFile("")
    return Write(path, file.edited(text).to_bytes(path))
