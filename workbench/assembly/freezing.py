"""Taking a snapshot of the frozen layers, and what has changed in their files since."""

from dataclasses import dataclass, replace

from workbench.assembly import snapshots
from workbench.assembly.assemble import assemble, snapshot_now
from workbench.errors import WorkbenchError
from workbench.files.tree import OverlayTree, Tree
from workbench.i18n import tr
from workbench.model.selection import Selection


def freeze(tree: Tree, selection: Selection) -> str:
    """A snapshot's text, for `Selection.snapshot`. Raises `WorkbenchError` if it can't be rendered, or is private."""
    snapshot = snapshot_now(tree, selection)
    for path in filter(tree.is_private, assemble(tree, selection).reads):
        if tree.exists(path) and snapshot != snapshot_now(OverlayTree(tree, {path: ""}), selection):
            cause = tr("This file is private, and a snapshot would store its text.")
            raise WorkbenchError(cause, tr("Read it in a layer that isn't frozen."), file=path, rule="snapshot")
    return snapshots.dump(snapshot)


@dataclass(frozen=True)
class Drift:
    """A frozen layer whose text in the files is no longer the snapshot's."""

    id: str
    name: str
    frozen: str
    current: str


def drift(tree: Tree, selection: Selection) -> tuple[Drift, ...]:
    """What has changed since `selection.snapshot` was taken. Raises `WorkbenchError`."""
    then = snapshots.load(selection.snapshot or "")
    now = snapshot_now(tree, replace(selection, snapshot=None, without=frozenset(then.without)))
    old, new = ({s.id: s.text for s in snapshot.sections if s.text} for snapshot in (then, now))
    names = {section.id: section.name for section in then.sections + now.sections}
    return tuple(
        Drift(i, name, old.get(i, ""), new.get(i, "")) for i, name in names.items() if old.get(i) != new.get(i)
    )
