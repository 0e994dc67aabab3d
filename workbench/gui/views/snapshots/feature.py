"""What snapshots add to the window."""

from workbench.deferred import Deferred
from workbench.gui.core.features import BarItem, Command, Feature
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.views.snapshots")

FEATURE = Feature(
    status_items=(BarItem(_OWN.snapshot_sign.SnapshotSign, 5),),
    commands=(
        Command("snapshot.freeze", mark("Freeze a snapshot"), "prompt", "", _OWN.snapshot_sign.freeze, 900),
        Command("snapshot.load", mark("Load a snapshot…"), "prompt", "", _OWN.snapshot_sign.choose_snapshot, 910),
        Command("snapshot.save", mark("Save the snapshot…"), "prompt", order=920),
        Command("snapshot.drift", mark("Show what has drifted…"), "prompt", order=930),
        Command("snapshot.release", mark("Release the snapshot"), "prompt", order=940),
    ),
)
