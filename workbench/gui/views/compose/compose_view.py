"""The Compose view's layout."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from workbench.deferred import Deferred
from workbench.files.entry_names import file_of
from workbench.gui.core.features import Tab, all_features
from workbench.gui.core.navigation import RevealRequest
from workbench.gui.core.window_model import Model
from workbench.gui.panes.drafts.recovery import DraftsBanner
from workbench.gui.panes.editor.editor_pane import EditorPane
from workbench.gui.panes.feature_tabs import FeatureTabs
from workbench.gui.panes.preview.preview_pane import PreviewPane
from workbench.gui.services.layout import Layout
from workbench.gui.views.compose.layer_tree import LayerTree
from workbench.gui.views.compose.slots_panel import SlotsPanel
from workbench.gui.widgets.labels import ElidedLabel
from workbench.gui.widgets.styling import column, splitter, styled
from workbench.i18n import mark, tr
from workbench.model.assembly import Omission
from workbench.model.layer_outline import main_template, start_of_string


class ComposeView(QStackedWidget):
    """Its second page, for a folder without prompts, is built only if it is needed."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._entry = ""
        self.side = styled(
            FeatureTabs(model, tr("Side bar"), (Tab("layers", mark("Layers"), LayerTree), *all_features().side_tabs)),
            surface="window",
        )
        self._unit = ElidedLabel(tr("tokens"), "muted")
        self._unit.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._unit.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.side.header.box.addWidget(self._unit, 100)
        self.slots = SlotsPanel(model)
        self.slots.follows = self.side.page("layers")
        self.editor = EditorPane(model)
        self.bottom = FeatureTabs(model, tr("Bottom pane"))
        styled(self.bottom.header, surface="window")
        self.preview = PreviewPane(model)

        self._left = splitter(self.side, self.slots, vertical=True)
        self._middle = splitter(self.editor, self.bottom, vertical=True)
        self._right = splitter(self.preview, vertical=True)
        self._across = splitter(self._left, self._middle, self._right)
        self._splitters: dict[str, tuple[QSplitter, list[int]]] = {
            "compose.across": (self._across, [345, 505, 520]),
            "compose.left": (self._left, [500, 280]),
            "compose.middle": (self._middle, [510, 175]),
        }
        for key, (split, _) in self._splitters.items():
            split.setSizes(self._usable_sizes(key))
            split.splitterMoved.connect(partial(self._remember, key))
        page = QWidget()
        column(page, DraftsBanner(model), self._across).setStretchFactor(self._across, 1)
        self.addWidget(page)
        self._layout = model.service(Layout)
        self._bottom_hidden = False  # beside the editor; under the prompt it starts hidden
        self._arrange(self._layout.current)

        self._layout.changed.connect(self._arrange)
        self.preview.wanted.connect(lambda: self._layout.need("prompt"))
        self.side.current_changed.connect(self._turn_side)
        if model.state.get("outline", False):
            self.side.show_tab("outline")
        self.side.wanted.connect(self._left.show)
        self.bottom.wanted.connect(self._show_bottom)
        model.commands.bind("pane.side", lambda: self._left.setVisible(self._left.isHidden()))
        model.commands.bind("pane.bottom", lambda: self.bottom.setVisible(self.bottom.isHidden()))
        model.commands.bind("slots.focus", self._focus_slots)
        model.assembly_changed.connect(self._follow)
        model.reveal_requested.connect(self._reveal)
        model.started.connect(lambda: self.bottom.add_tabs(all_features().bottom_tabs))

    def handle_request(self, request: RevealRequest | Omission) -> None:
        """Go to a source, or to the value of a slot that printed nothing."""
        if isinstance(request, RevealRequest):
            self._layout.need("source")
            self._model.reveal_requested.emit(request)
        else:
            self._show_slots()
            self.slots.fill(request.label)

    def _usable_sizes(self, key: str) -> list[int]:
        default = self._splitters[key][1]
        sizes = self._model.settings.get(key, default)
        usable = len(sizes) == len(default) and all(type(size) is int and 0 < size < 10**5 for size in sizes)
        return sizes if usable else default

    def _arrange(self, layout: str) -> None:
        """The side bar keeps its width, and the bottom pane goes under whichever text is left."""
        had_focus = any(pane.isAncestorOf(self.window().focusWidget() or self) for pane in (self._middle, self._right))
        holder = self._right if layout == "prompt" else self._middle
        if self.bottom.parent() is not holder:
            if layout == "prompt":
                self._bottom_hidden = self.bottom.isHidden()
            holder.addWidget(self.bottom)
            self.bottom.setHidden(layout == "prompt" or self._bottom_hidden)
            holder.setSizes(self._usable_sizes("compose.middle"))
        self._middle.setHidden(layout == "prompt")
        self._right.setHidden(layout == "source")
        side, editor, preview = self._usable_sizes("compose.across")
        rest = editor + preview
        self._across.setSizes(
            {"source": [side, rest, 0], "prompt": [side, 0, rest]}.get(layout, [side, editor, preview])
        )
        if had_focus and layout != "both":
            (self.preview if layout == "prompt" else self.editor).setFocus()

    def _reveal(self, request: RevealRequest) -> None:
        """With the prompt alone, a place is shown where it is printed. Only what isn't printed brings the editor."""
        self.setCurrentIndex(0)
        model, page = self._model, self.preview.prompt
        if self._layout.current != "prompt" or self.editor.tabs.current != request.file:
            return
        offset = None if request.offset is None and not request.line else model.cursor[1]
        offset = offset if request.offset is None else request.offset
        if not request.asked or page.select_source(request.file, offset, request.end):
            if request.asked:
                self.preview.show_tab("prompt")
            if request.focus:
                self.preview.setFocus()
        elif request.focus:
            self._layout.need("source")
            self.editor.reveal(request)
        elif offset is None:
            model.notify(tr("{file} isn't in this prompt. Enter opens it.", file=model.project.label(request.file)))

    def _turn_side(self, id: str) -> None:
        """The outline gets the side bar's whole height."""
        self._unit.setVisible(id == "layers")
        self.slots.setHidden(id == "outline")
        if (id == "outline") != self._model.state.get("outline", False):
            self._model.state.set("outline", id == "outline")

    def _remember(self, key: str, *_: int) -> None:
        sizes = self._splitters[key][0].sizes()
        if all(sizes):
            self._model.settings.set(key, sizes)

    def _follow(self) -> None:
        """The editor opens on the entry, and goes along when the user picks another while looking at it."""
        model = self._model
        entry, error, open_file = main_template(model.assembly), model.assembly.error, self.editor.tabs.current
        if entry and entry != self._entry and not (error and self._entry):
            if open_file in ("", file_of(self._entry)) and model.tree().exists(file_of(entry)):
                own = (layer for layer in model.assembly.layers if f"{layer.file}#{layer.key}" == entry)
                start = next((start_of_string(model.assembly, layer) for layer in own), None)
                model.reveal(file_of(entry), start, focus=not self._entry and self.isVisible(), show=False)
            self._entry = entry
        empty = error is not None and error.rule == "empty-workspace" and not self.editor.tabs.current
        if empty and self.count() == 1:
            self.addWidget(Deferred("workbench.gui.panes.example_picker.EmptyFolderPage")(model))
        self.setCurrentIndex(int(empty))

    def _show_bottom(self, lines: int) -> None:
        self.bottom.show()
        holder = self._right if self._layout.current == "prompt" else self._middle
        above, below = holder.sizes()
        total = above + below
        wanted = max(min(lines * self.fontMetrics().height(), total // 2), total // 4 if below < total // 5 else 0)
        if below < wanted:
            holder.setSizes([total - wanted, wanted])

    def _show_slots(self) -> None:
        self._left.show()
        self.slots.show()

    def _focus_slots(self) -> None:
        self._show_slots()
        self.slots.focus_first()
