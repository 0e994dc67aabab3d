"""The middle pane: one file as a form or as source, with its language twin beside it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.files.headers import data_format
from workbench.gui.core.document import Document
from workbench.gui.core.navigation import PersonaRequest
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.source_view import SourceView
from workbench.gui.services.shelf_notice import show_shelf
from workbench.gui.views.personas.form import PersonaForm
from workbench.gui.views.personas.persona_actions import PersonaActions
from workbench.gui.views.personas.record_form import RecordForm
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Button, LinkButton, MoreButton, add_item
from workbench.gui.widgets.labels import ElidedLabel
from workbench.gui.widgets.styling import column, row, splitter, stacked, styled
from workbench.gui.widgets.tabbed_pane import FlatTabs, PaneHeader
from workbench.i18n import tr, trn
from workbench.personas.summaries import listed
from workbench.personas.twins import twins_of


class PersonaPane(QWidget):
    """`widened` says that there are now two forms, or one again."""

    widened = Signal(bool)

    def __init__(self, model: Model, actions: PersonaActions) -> None:
        super().__init__()
        self._model, self._actions = model, actions
        self.path = ""
        self.forms: list[PersonaForm | RecordForm] = []
        self._side_by_side = True
        self._tokens = ""
        self.tabs = FlatTabs(tr("Form or source"))
        self.tabs.addTab(tr("Form"))
        self.tabs.addTab(tr("Source"))
        self.facts = ElidedLabel("", "muted")
        self.facts.elide = Qt.TextElideMode.ElideLeft
        self.save = Button(tr("Save"), self._save, primary=True)
        self.save.setStyleSheet("padding: 2px 10px")
        self.more = MoreButton(tr("More actions"), self._fill_menu)
        self.history = LinkButton(tr("History"), lambda: actions.history(self.path))
        self.banner = Banner()
        self.source = SourceView(model)
        self._forms = splitter()
        self._pages = stacked(self._forms, self.source)
        header = PaneHeader(self.tabs, self.facts, self.history, self.save, self.more)
        column(self, header, self.banner, self._pages).setStretchFactor(self._pages, 1)
        self.setMinimumWidth(360)
        self.tabs.currentChanged.connect(self._turn)
        model.documents.state_changed.connect(self._show_state)
        model.documents.edited.connect(self._show_state)
        model.project_changed.connect(self._show_state)

    def show_file(self, path: str) -> None:
        """Raises `WorkbenchError` for a file that can't be read."""
        wanted = [path, *(self._twins(path)[:1] if self._side_by_side else ())] if path else []
        if wanted == [form.path for form in self.forms] and path == self.path:
            return
        forms = [(RecordForm if data_format(own) else PersonaForm)(self._model, own) for own in wanted]
        for index in range(self._forms.count()):
            old = self._forms.widget(index)
            if old:
                old.hide()
                old.deleteLater()
        was_wide, self.forms, self.path, self._tokens = len(self.forms) > 1, forms, path, ""
        for form in forms:
            self._forms.addWidget(_titled(form) if len(forms) > 1 else form)
        self._forms.setSizes([1000] * self._forms.count())
        if forms:
            forms[0].counted.connect(self._show_tokens)
            self.setFocusProxy(forms[0])
            before: QWidget = self.more
            for form in forms:
                QWidget.setTabOrder(before, form)
                if isinstance(form, PersonaForm):
                    form.order_tabs()
                    before = form.add_section
        if was_wide != (len(forms) > 1):
            self.widened.emit(len(forms) > 1)
        self._show_source()
        self._show_state()

    def toggle_source(self) -> None:
        self.tabs.setCurrentIndex(1 - self.tabs.currentIndex())

    def _twins(self, path: str) -> list[str]:
        return twins_of(path, listed(self._model.project))

    def _show_source(self) -> None:
        shown = self.source.document
        wanted = self.path if self.tabs.currentIndex() or (shown and shown.path == self.path) else ""
        if wanted != (shown.path if shown else ""):
            self.source.show_file(wanted or None)

    def _turn(self, index: int) -> None:
        """The cursor keeps its place in the text."""
        typing, lit = self._pages.isAncestorOf(self.window().focusWidget() or self), self._model.highlight
        self._show_source()
        self._pages.setCurrentIndex(index)
        self._show_state()
        if typing and index:
            if lit.file == self.path:
                self.source.editor.select(lit.start)
            self.source.setFocus()
        elif typing and self.forms:
            self.forms[0].go_to(self.source.editor.selection()[0] + 1)

    def _documents(self) -> list[Document]:
        listings = [form.listing.writer.document for form in self.forms if form.listing]
        return [*(form.editing.document for form in self.forms), *listings]

    def _save(self) -> None:
        for document in self._documents():
            if document.dirty:
                self._model.documents.save(document.path)

    def _show_tokens(self, count: int) -> None:
        self._tokens = trn("{n} token", "{n} tokens", count)
        self._show_state()

    def _show_state(self) -> None:
        self.facts.setText(" · ".join(filter(None, (self.path, self._tokens))))
        self.save.setVisible(any(document.dirty for document in self._documents()))
        for form in self.forms:
            form.sheet.setEnabled(not self._model.is_locked(form.path))
        document = self.forms[0].editing.document if self.forms and not self.tabs.currentIndex() else None
        if document and document.conflict:
            settle = (tr("Compare and choose…"), partial(self._model.documents.save, document.path))
            self.banner.show_message(
                tr("Another program changed this file while you were editing it."), "warning", [settle]
            )
        elif document and self._model.is_locked(document.path):
            self.banner.show_message(tr("This file is locked."), "info", [(tr("Unlock…"), self._unlock)])
        elif document and (shelf := self._model.project.shelf(document.path)):
            show_shelf(self.banner, self._model, shelf, document.path, self._open_other)
        else:
            self.banner.hide()

    def _open_other(self, path: str) -> None:
        self._model.show("personas", PersonaRequest(path))

    def _unlock(self) -> None:
        self.source.show_file(self.path)
        self.source.unlock()

    def _fill_menu(self, menu: QMenu) -> None:
        if self._twins(self.path):
            add_item(menu, tr("Show its twin beside it"), self._toggle_twin, checked=self._side_by_side)
        add_item(menu, tr("Fold all sections"), partial(self._fold_all, True))
        add_item(menu, tr("Unfold all sections"), partial(self._fold_all, False))
        menu.addSeparator()
        self._actions.fill_menu(menu, self.path)

    def _fold_all(self, folded: bool) -> None:
        for form in self.forms:
            form.fold_all(folded)

    def _toggle_twin(self) -> None:
        self._side_by_side = not self._side_by_side
        with self._model.reporting():
            self.show_file(self.path)


def _titled(form: PersonaForm | RecordForm) -> QWidget:
    holder, title = QWidget(), styled(QWidget(), surface="window")
    row(title, ElidedLabel(form.path.rpartition("/")[2], "muted"), margins=(14, 4, 8, 4))
    column(holder, title, form).setStretchFactor(form, 1)
    return holder
