"""The Personas view: the gallery, the form, and the prompt beside them."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from workbench.errors import WorkbenchError
from workbench.files.entry_names import file_of
from workbench.files.headers import body_start
from workbench.gui.core.navigation import Highlight, PersonaRequest
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.preview_pane import PreviewPane
from workbench.gui.views.personas.form import PersonaForm
from workbench.gui.views.personas.gallery import Gallery
from workbench.gui.views.personas.persona_actions import PersonaActions
from workbench.gui.views.personas.persona_pane import PersonaPane
from workbench.gui.views.personas.placement_banner import LandingBanner
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.styling import row, splitter, stacked
from workbench.i18n import tr
from workbench.personas.placement import layer_of
from workbench.personas.summaries import listed


class PersonasView(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.path = ""
        self._awaited = ""
        self._lit = False
        self._scrolled_to = ("", 0)
        self.doing: PersonaActions = PersonaActions(model, lambda: self.gallery.summaries, self)
        self.gallery = Gallery(model, self.doing.fill_menu)
        self.pane = PersonaPane(model, self.doing)
        self.empty = EmptyState()
        self.landing = LandingBanner(model)
        self.preview = PreviewPane(model)
        self._middle = stacked(self.empty, self.pane)
        under_tabs = self.preview.layout()
        assert isinstance(under_tabs, QBoxLayout)
        under_tabs.insertWidget(1, self.landing)
        under_tabs.setStretchFactor(self.preview.stack, 1)
        self._panes = splitter(self.gallery, self._middle, self.preview)
        self._panes.setStretchFactor(1, 1)
        self._panes.setStretchFactor(2, 1)
        self._panes.setSizes([230, 530, 450])
        row(self, self._panes)
        self.setFocusProxy(self.gallery)
        gallery, pane = self.gallery, self.pane
        for one, other in pairwise(
            (gallery.new, gallery.search, gallery.list, pane.tabs, pane.history, pane.save, pane.more)
        ):
            QWidget.setTabOrder(one, other)
        self.gallery.chosen.connect(self.choose)
        self.doing.made.connect(self._await)
        self.pane.widened.connect(self._share_width)
        model.assembly_changed.connect(self._follow)
        model.highlight_changed.connect(self._scroll_to_card)
        model.documents.renamed.connect(self._follow_rename)
        model.documents.removed.connect(self._follow_removal)
        model.commands.bind("persona.new", self.doing.new)
        model.commands.bind("persona.source", self.pane.toggle_source)
        model.commands.bind("persona.find", self.gallery.search.setFocus)
        for name in ("duplicate", "rename", "delete", "history"):
            model.commands.bind(f"persona.{name}", partial(self._on_current, getattr(self.doing, name)))

    def handle_request(self, request: PersonaRequest) -> None:
        self.gallery.search.clear()
        self.choose(request.path)

    def choose(self, path: str) -> None:
        """Open a file, and put it in the prompt."""
        self._show(path)
        self.landing.choose()
        self.landing.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        self.landing.refresh()
        if not self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.gallery.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._model.highlight.file == self.path:
            self._model.light_up(Highlight())

    def _follow(self) -> None:
        """Keep to the file that is open; without one, open the one that is in the prompt."""
        model = self._model
        if not self.isVisible() or not model.ready:
            return
        known = listed(model.project)
        document = model.documents.get(self.path)
        if self._awaited in known:
            path, self._awaited = self._awaited, ""
            self.handle_request(PersonaRequest(path))
            if self.pane.forms and isinstance(self.pane.forms[0], PersonaForm):
                self.pane.forms[0].start_typing()
        elif self.path in known or (document and (document.exists or document.dirty)):
            self._show(self.path)
        else:
            likely = (model.good.persona, *(path for path in model.good.files if path in model.project.personas))
            present = (
                path
                for path in (*likely, file_of(model.good.entry), *known)
                if path in known and model.tree().exists(path)
            )
            self._show(next(present, None) or "")

    def _show(self, path: str) -> None:
        fresh, self.path = path != self.path, path
        try:
            self.pane.show_file(path)
        except WorkbenchError as error:
            self.pane.show_file("")
            self.empty.set_content(tr("This file can't be opened"), str(error))
        else:
            if not path and (fresh or not self.empty.title.text()):
                text = tr("A persona gives your agent a role and a voice. Start from one of ours, and make it yours.")
                self.empty.set_content(tr("No personas yet"), text, [(tr("New persona…"), self.doing.new)])
        self._middle.setCurrentWidget(self.pane if self.pane.forms else self.empty)
        if fresh:
            self.gallery.set_current(path)
            self.landing.show_path(path)
            self._lit = False
        if not self._lit and self.pane.forms and layer_of(self._model.good, path) is not None:
            # Only now that the file is in the prompt can the document scroll to it.
            self._lit, text = True, self.pane.forms[0].editing.document.text
            if self._model.highlight.file != path:
                self._model.light_up(Highlight(path, body_start(text), len(text)))

    def _scroll_to_card(self) -> None:
        """Once for each card, so that typing at the end of a long one doesn't pull the document back."""
        lit = self._model.highlight
        in_form = self.isVisible() and not self.pane.source.isVisible()
        if in_form and lit.file == self.path and (lit.file, lit.start) != self._scrolled_to:
            self._scrolled_to = lit.file, lit.start
            self.preview.prompt.scroll_to_source(lit.file, lit.start)

    def _await(self, path: str) -> None:
        """A new file is chosen once discovery has seen it."""
        self._awaited = path
        self._show(path)

    def _follow_rename(self, old: str, new: str) -> None:
        if old == self.path:
            self._show(new)

    def _follow_removal(self, path: str) -> None:
        if path in [form.path for form in self.pane.forms]:
            self._show("")

    def _on_current(self, act: Callable[[str], object]) -> None:
        if self.path:
            act(self.path)

    def _share_width(self, twins: bool) -> None:
        gallery, *rest = self._panes.sizes()
        room = sum(rest) or 980
        share = round(room * (0.69 if twins else 0.54))
        self._panes.setSizes([gallery or 230, share, room - share])
