"""The Compose view's layout."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget

from workbench.deferred import Deferred
from workbench.gui.core.features import Tab, all_features
from workbench.gui.core.navigation import RevealRequest
from workbench.gui.core.window_model import Model
from workbench.gui.panes.editor.editor_pane import EditorPane
from workbench.gui.panes.feature_tabs import FeatureTabs
from workbench.gui.panes.preview.preview_pane import PreviewPane
from workbench.gui.views.compose.layer_tree import LayerTree
from workbench.gui.views.compose.slots_panel import SlotsPanel
from workbench.gui.widgets.labels import ElidedLabel
from workbench.gui.widgets.styling import splitter, styled
from workbench.i18n import mark, tr
from workbench.model.assembly import Omission
from workbench.model.layer_outline import main_template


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
        self._across = splitter(self._left, self._middle, self.preview)
        self._splitters: dict[str, tuple[QSplitter, list[int]]] = {
            "compose.across": (self._across, [345, 505, 520]),
            "compose.left": (self._left, [500, 280]),
            "compose.middle": (self._middle, [510, 175]),
        }
        for key, (split, default) in self._splitters.items():
            sizes = model.settings.get(key, default)
            usable = len(sizes) == len(default) and all(type(size) is int and 0 < size < 10**5 for size in sizes)
            split.setSizes(sizes if usable else default)
            split.splitterMoved.connect(partial(self._remember, key))
        self.addWidget(self._across)

        self.side.current_changed.connect(lambda id: self._unit.setVisible(id == "layers"))
        self.side.wanted.connect(self._left.show)
        self.bottom.wanted.connect(self._show_bottom)
        model.commands.bind("pane.side", lambda: self._left.setVisible(self._left.isHidden()))
        model.commands.bind("pane.bottom", lambda: self.bottom.setVisible(self.bottom.isHidden()))
        model.commands.bind("slots.focus", self._focus_slots)
        model.assembly_changed.connect(self._follow)
        model.reveal_requested.connect(lambda: self.setCurrentIndex(0))
        model.started.connect(lambda: self.bottom.add_tabs(all_features().bottom_tabs))

    def handle_request(self, request: RevealRequest | Omission) -> None:
        """Go to a source, or to the value of a slot that printed nothing."""
        if isinstance(request, RevealRequest):
            self._model.reveal_requested.emit(request)
        else:
            self._focus_slots()

    def _remember(self, key: str, *_: int) -> None:
        sizes = self._splitters[key][0].sizes()
        if all(sizes):
            self._model.settings.set(key, sizes)

    def _follow(self) -> None:
        """The editor opens on the entry, and goes along when the user picks another while looking at it."""
        model = self._model
        entry, error, open_file = main_template(model.assembly), model.assembly.error, self.editor.tabs.current
        if entry and entry != self._entry and not (error and self._entry):
            if open_file in ("", self._entry) and model.tree().exists(entry):
                model.reveal(entry, focus=not self._entry and self.isVisible(), show=False)
            self._entry = entry
        empty = error is not None and error.rule == "empty-workspace" and not self.editor.tabs.current
        if empty and self.count() == 1:
            self.addWidget(Deferred("workbench.gui.panes.example_picker.EmptyFolderPage")(model))
        self.setCurrentIndex(int(empty))

    def _show_bottom(self, lines: int) -> None:
        self.bottom.show()
        above, below = self._middle.sizes()
        total = above + below
        wanted = max(min(lines * self.fontMetrics().height(), total // 2), total // 4 if below < total // 5 else 0)
        if below < wanted:
            self._middle.setSizes([total - wanted, wanted])

    def _focus_slots(self) -> None:
        self._left.show()
        self.slots.focus_first()
