"""A complete side-by-side diff of any two texts: headings, the diff, its overview, and next and previous."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.diff.sections import Section
from workbench.diff.text_diff import diff_texts
from workbench.gui.panes.diff.canvas import DiffCanvas
from workbench.gui.panes.diff.overview import Overview
from workbench.gui.widgets.buttons import IconButton
from workbench.gui.widgets.labels import ElidedLabel, Label
from workbench.gui.widgets.styling import column, row, styled
from workbench.i18n import tr


class ChangeNavigator(QWidget):
    """Says which change is the current one, and steps through them."""

    def __init__(self, canvas: DiffCanvas) -> None:
        super().__init__()
        self._canvas = canvas
        self.label = Label("", "muted")
        self._buttons = (
            IconButton("up", tr("Previous change (P)"), lambda: canvas.step(-1)),
            IconButton("down", tr("Next change (N)"), lambda: canvas.step(1)),
        )
        row(self, self.label, *self._buttons, gap=4)
        canvas.moved.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        count = len(self._canvas.changes)
        place = tr("Change {number} of {count}", number=self._canvas.current + 1, count=count)
        self.label.setText(place if count else tr("No changes"))
        for button in self._buttons:
            button.setEnabled(count > 0)


def column_heads(left: QWidget, right: QWidget) -> QWidget:
    """Two widgets that stand over the two sides of a canvas with an overview."""
    heads = styled(QWidget(), role="header")
    box = row(heads, left, right, margins=(0, 0, 0, 1), gap=0)
    for index, head in enumerate((left, right)):
        head.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        box.setStretch(index, 1)
    box.addSpacing(23)
    heads.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return heads


class SideBySide(QWidget):
    """`SideBySide().compare(old, new, "On disk", "Yours")`. `canvas` takes whole sections, and offers actions."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        styled(self, surface="base")
        self.canvas = DiffCanvas()
        self.navigator = ChangeNavigator(self.canvas)
        self.titles = ElidedLabel("", "title"), ElidedLabel("", "title")
        left, right = QWidget(), QWidget()
        row(left, self.titles[0], margins=(12, 4, 8, 4))
        row(right, self.titles[1], self.navigator, margins=(12, 4, 0, 4)).setStretch(0, 1)
        column(self, column_heads(left, right)).addLayout(row(None, self.canvas, Overview(self.canvas), gap=0), 1)
        self.setFocusProxy(self.canvas)

    def compare(self, old: str, new: str, old_title: str = "", new_title: str = "", *, mono: bool = False) -> None:
        for label, title in zip(self.titles, (old_title, new_title), strict=True):
            label.setText(title)
        self.canvas.set_sections((Section(diff_texts(old, new)),), mono=mono)
