"""The find bar of the preview, where a match is marked without being selected."""

from collections.abc import Sequence

from workbench.editing.text_search import Match
from workbench.gui.core.window_model import Model
from workbench.gui.panes.find_bar import FindBar
from workbench.gui.panes.preview.traced_view import TracedText
from workbench.i18n import tr


class PromptFindBar(FindBar):
    def __init__(self, model: Model, view: TracedText) -> None:
        super().__init__(model, tr("Find in the prompt"), _SearchedPrompt(view))
        view.find_requested.connect(lambda step: self.step(step) if step and not self.isHidden() else self.open())


class _SearchedPrompt:
    def __init__(self, view: TracedText) -> None:
        self._view, self._marks = view, view.marks

    def searched_text(self) -> str:
        return self._view.shown.exact

    def selection(self) -> tuple[int, int]:
        top = self._view.visible_range()[0]
        return self._marks.current_match or (top, top)

    def selected_text(self) -> str:
        return self._view.request.between(*self._view.selected_range()).partition("\n")[0]

    def select(self, start: int, end: int | None = None) -> None:
        self._marks.current_match = start, end or start
        self._view.jump_to(start)

    def show_matches(self, matches: Sequence[Match], nearest: int) -> None:
        self._marks.matches = [(match.start, match.end) for match in matches]
        if self._marks.current_match not in self._marks.matches[nearest : nearest + 1]:
            self._marks.current_match = None
        self._view.viewport().update()

    def setFocus(self) -> None:
        self._view.setFocus()
