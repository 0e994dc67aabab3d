"""The status bar's meters: the cap of the file that is being edited, and the one that it shares with others."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLayout, QMenu, QSizePolicy, QWidget

from workbench.gui.core.navigation import Highlight
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import MenuButton, add_item
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.meter import Meter
from workbench.gui.widgets.styling import row, styled
from workbench.i18n import tr
from workbench.model.assembly import Cap
from workbench.model.cap_gauges import Gauge, gauges_for
from workbench.shortening import shortened

_MENU_ROWS = 25
_NAME_CHARS = 20


class CapMeters(QWidget):
    """Each opens the list of all caps, whose rows lead to where the text is cut."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._shown: list[Gauge] | None = None
        names = tr("Limit of a file"), tr("Shared limit")
        self._parts = [(Meter(), MenuButton(name, self._fill, flat=True)) for name in names]
        row(self, *(widget for part in self._parts for widget in part), gap=4).setSizeConstraint(
            QLayout.SizeConstraint.SetNoConstraint
        )
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        model.assembly_changed.connect(self._refresh)
        model.cursor_changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        """The figures give way before the window has to grow."""
        return QSize(0, super().minimumSizeHint().height())

    def _refresh(self) -> None:
        gauges = gauges_for(self._model.good.caps, self._model.cursor[0])
        if gauges == self._shown:
            return
        self._shown = gauges
        by_kind = {bool(gauge.cap.file): gauge for gauge in gauges}
        for (meter, button), gauge in zip(self._parts, (by_kind.get(True), by_kind.get(False)), strict=True):
            meter.setVisible(gauge is not None)
            button.setVisible(gauge is not None)
            if gauge:
                meter.show_share(gauge.share, gauge.tone)
                name = shortened(self._model.project.label(gauge.title), _NAME_CHARS)
                figure = f"{gauge.cap.used:,} / {gauge.cap.limit:,}" if gauge.cap.file else f"{gauge.share:.0%}"
                button.set_text(f"{name} {figure}")
                button.setToolTip(tooltip("\n".join((gauge.sentence, *gauge.cap.shared_by))))
                styled(button, tone="muted" if gauge.tone == "accent" else gauge.tone)

    def _fill(self, menu: QMenu) -> None:
        gauges = sorted(map(Gauge, self._model.good.caps), key=lambda gauge: (bool(gauge.cap.file), -gauge.share))
        for gauge in gauges[:_MENU_ROWS]:
            add_item(menu, gauge.sentence, partial(self._reveal, gauge.cap))

    def _reveal(self, cap: Cap) -> None:
        files = (cap.file,) if cap.file else cap.shared_by
        cuts = (each for each in self._model.good.omissions if each.kind == "cut" and each.file in files)
        if cut := next(cuts, None):
            self._model.reveal(cut.file, cut.start)
        elif files:
            self._model.reveal(files[0])
        else:
            self._show_layer(cap.name)

    def _show_layer(self, name: str) -> None:
        if layer := next((layer for layer in self._model.good.layers if layer.name == name), None):
            self._model.light_up(Highlight(layer=layer.id))
