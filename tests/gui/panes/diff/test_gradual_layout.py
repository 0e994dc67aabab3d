import gc

from PySide6.QtCore import QObject

from tests.gui.driving import wait_until
from workbench.diff.strips import Strip
from workbench.gui.panes.diff.gradual_layout import GradualLayout


def test_full_collections_are_put_off_only_while_a_long_diff_is_held(qapp):
    before, parent = (gc.get_threshold(), gc.get_freeze_count()), QObject()
    layout = GradualLayout(parent, lambda strips: None)
    layout.start(Strip("note", 0) for _ in range(5_000))
    wait_until(lambda: not layout.busy)
    assert gc.get_threshold()[2] > before[0][2]
    layout.start(iter(()))
    assert gc.get_threshold() == before[0] and gc.get_freeze_count() <= before[1]
