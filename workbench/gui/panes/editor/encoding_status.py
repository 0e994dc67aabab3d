"""The current file's encoding and line ends, in the status bar."""

from functools import partial

from PySide6.QtWidgets import QMenu

from workbench.gui.core.document import Document
from workbench.gui.core.window_model import Model
from workbench.gui.services.convert_dialog import offer_conversion
from workbench.gui.widgets.buttons import MenuButton, add_item
from workbench.gui.widgets.labels import tooltip
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr


class EncodingStatus(MenuButton):
    def __init__(self, model: Model) -> None:
        super().__init__(tr("Encoding and line ends"), self._fill, flat=True)
        self._model = model
        self._shown: object = None
        styled(self, tone="muted")
        self.setToolTip(tooltip(tr("Saving keeps the file's encoding and each line's ending.")))
        model.cursor_changed.connect(self._show)
        model.documents.state_changed.connect(self._show)
        self._show()

    def _document(self) -> Document | None:
        return self._model.documents.get(self._model.cursor[0])

    def _show(self) -> None:
        document = self._document()
        base = document.base if document else None
        if base is not self._shown or base is None:
            self._shown = base
            self.set_text(f"{base.encoding_name} · {base.ending_name}" if base else "")
            self.setEnabled(base is not None)

    def _fill(self, menu: QMenu) -> None:
        if document := self._document():
            plain = document.base.encoding == "utf-8" and not document.base.bom
            convert = partial(offer_conversion, self._model, document.path)
            add_item(menu, tr("Save as UTF-8…"), convert, enabled=not plain)
