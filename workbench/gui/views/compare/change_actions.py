"""What can be done with a change in Compare: open its source, or take it, its file or its version back."""

from functools import partial

from workbench.diff.sections import Origin, Section
from workbench.diff.text_diff import NEW
from workbench.gui.core.navigation import WORKING_COPY
from workbench.gui.core.window_model import Model
from workbench.gui.panes.diff.tree_picker import title_of, tree_of
from workbench.gui.views.compare.compare_state import CompareState
from workbench.gui.views.compare.rollback import Rollback, restore_change
from workbench.gui.views.compare.versions_pane import VersionsPane
from workbench.gui.widgets.buttons import Handler
from workbench.i18n import tr


class ChangeActions:
    def __init__(self, model: Model, state: CompareState, versions: VersionsPane) -> None:
        self._model, self._state, self._versions = model, state, versions

    def offers(self, section: Section, hunk: int, in_source: bool) -> list[tuple[str, Handler]]:
        left, right = self._state.sides
        note, offers = section.note(hunk), list[tuple[str, Handler]]()
        place = note.target if hunk >= 0 else Origin(section.path, 0, 0) if section.path else None
        if place and self._model.tree().exists(place.file):
            offers.append((tr("Open"), partial(self._open, place)))
        if note.undo and self._is_current(note.undo[0].file):
            title = tr("Restore this change") if left.file == right.file else tr("Take the left text")
            offers.append((title, partial(self._restore_change, section, hunk)))
        if hunk < 0 and in_source and left.rev != WORKING_COPY and left.file == right.file:
            title = tr("Delete this file") if section.status == "added" else tr("Restore this file")
            offers.append((title, partial(self.restore_rev, left.rev, section.path)))
        return offers

    def _is_current(self, path: str) -> bool:
        """Offsets into the right side's file hold only while the workspace's file has the same text."""
        right, current = self._state.trees[NEW], self._model.tree()
        return right.key == current.key or right.text(path) == current.text(path)

    def _open(self, place: Origin) -> None:
        if place.line and place.offset >= 0 and self._is_current(place.file):
            self._model.reveal(place.file, place.offset)
        else:
            self._model.reveal(place.file, line=place.line)

    def _restore_change(self, section: Section, hunk: int) -> None:
        edits = section.note(hunk).undo
        if self._state.fresh and self._is_current(edits[0].file):
            self._state.hold()
            restore_change(self._model, edits)
            self._state.refresh()

    def restore_rev(self, rev: str, path: str = "") -> None:
        files = tuple(filter(None, [path or self._state.file]))
        self._state.hold()
        with self._model.reporting():
            Rollback(self._model, tree_of(self._model, rev), title_of(rev, self._versions.revisions), files).start()
