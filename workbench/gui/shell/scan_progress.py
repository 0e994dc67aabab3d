"""How far the search of a repository's code has come, while the first preview waits for it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.gui.core.window_model import Model
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import row, styled
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr

_POLL_MS = 100
_FEWEST_FILES = 200  # fewer are done before anyone could read about them


class ScanProgress(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.label = Label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Looking for prompts"))
        self.bar.setFixedSize(240, 6)
        styled(self, banner="info")
        row(self, self.label, None, self.bar, margins=(12, 8, 12, 8))
        self.hide()
        self._poll = timer(self, _POLL_MS, self._show)
        self._poll.start()
        model.rendered.connect(self._end)

    def _show(self) -> None:
        worker = self._model.lanes.preview.worker
        progress = worker.progress if worker else None
        if progress and progress.total >= _FEWEST_FILES:
            done, total = progress.done, progress.total
            self.label.setText(tr("Looking for prompts: {done:,} of {total:,} files", done=done, total=total))
            self.bar.setRange(0, total)
            self.bar.setValue(done)
            self.show()
        if not self._model.ready:
            self._poll.start()

    def _end(self) -> None:
        self._poll.stop()
        self.hide()
