"""A button that picks a tree: the working copy, the disk, a version, a git ref or another folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy

from workbench.files.tree import Tree
from workbench.gui.core.navigation import DISK, WORKING_COPY
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import Handler, MenuButton, add_item
from workbench.gui.widgets.dialogs import ask_text, choose_folder
from workbench.gui.widgets.labels import tooltip
from workbench.history.revisions import Revision, list_revisions, resolve, when
from workbench.i18n import tr

_RECENT = 8
_NAMED = 15
_REFS = 40


def tree_of(model: Model, rev: str) -> Tree:
    """The tree that a REV, `WORKING_COPY` or `DISK` stands for. Raises `WorkbenchError`."""
    if rev == WORKING_COPY:
        return model.tree()
    return model.disk if rev == DISK else resolve(model.folder, rev, model.allowed)


def title_of(rev: str, revisions: Sequence[Revision]) -> str:
    fixed = {WORKING_COPY: tr("Working copy"), DISK: tr("On disk")}
    known = next((revision.title for revision in revisions if revision.rev == rev), "")
    return fixed.get(rev) or known or (Path(rev).name if Path(rev).is_absolute() else rev)


class ElidedMenuButton(MenuButton):
    """Shrinks with an ellipsis. `title` is its whole text."""

    title = ""

    def set_title(self, title: str) -> None:
        self.title = title
        self.setToolTip(tooltip(title))
        self.setAccessibleDescription(title)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.updateGeometry()
        self._elide()

    def sizeHint(self) -> QSize:
        return QSize(min(320, self.fontMetrics().horizontalAdvance(self.title) + 40), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(min(120, self.sizeHint().width()), self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._elide()

    def _elide(self) -> None:
        room = (self.width() if self.isVisible() else self.sizeHint().width()) - 34
        self.set_text(self.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideMiddle, room))


class TreePicker(ElidedMenuButton):
    """`rev` is the choice, `title` its name and `tree()` its files. `chosen(rev)` comes from the user only."""

    chosen = Signal(str)

    def __init__(self, model: Model, name: str, rev: str = WORKING_COPY, *, flat: bool = False) -> None:
        super().__init__(name, self._fill, flat=flat)
        self._model = model
        self._revisions: Sequence[Revision] = ()
        self.more: list[tuple[str, Handler]] = []  # further rows of the menu
        self.set_rev(rev)

    def set_rev(self, rev: str, revisions: Sequence[Revision] = ()) -> None:
        """`revisions` supply the title, where the menu hasn't been opened yet."""
        self.rev = rev
        self.set_title(title_of(rev, [*revisions, *self._revisions]))

    def tree(self) -> Tree:
        return tree_of(self._model, self.rev)

    def choose(self, rev: str) -> None:
        """Raises `WorkbenchError` if there is no such tree."""
        tree_of(self._model, rev)
        self.set_rev(rev)
        self.chosen.emit(rev)

    def _fill(self, menu: QMenu) -> None:
        for rev in (WORKING_COPY, DISK):
            add_item(menu, title_of(rev, ()), partial(self._pick, rev), checked=rev == self.rev)
        with self._model.reporting():
            self._revisions = list_revisions(self._model.folder, self._model.allowed)
        versions = [revision for revision in self._revisions if revision.kind == "version"]
        near = {*versions[:_RECENT], *[version for version in versions if version.named][:_NAMED], *versions[-1:]}
        menu.addSeparator()
        self._add(menu, [version for version in versions if version in near])
        menu.addSeparator()
        if older := [version for version in versions if version not in near]:
            self._add(menu.addMenu(tr("Older versions")), older[:200])
        for kind, title in (("branch", tr("Git branches")), ("tag", tr("Git tags")), ("commit", tr("Git commits"))):
            if refs := [revision for revision in self._revisions if revision.kind == kind]:
                self._add(menu.addMenu(title), refs[:_REFS])
        add_item(menu, tr("By name or id…"), self._ask_name)
        add_item(menu, tr("Another folder…"), self.ask_folder)
        for title, handler in self.more:
            add_item(menu, title, handler)

    def _add(self, menu: QMenu, revisions: Sequence[Revision]) -> None:
        for revision in revisions:
            title = menu.fontMetrics().elidedText(revision.title, Qt.TextElideMode.ElideRight, 380)
            pick = partial(self._pick, revision.rev)
            add_item(menu, f"{title}\t{when(revision.time)}", pick, checked=revision.rev == self.rev)

    def _pick(self, rev: str) -> None:
        with self._model.reporting():
            self.choose(rev)

    def _ask_name(self) -> None:
        label = tr("A version's name or id, or a git ref such as HEAD~2:")
        ask_text(self.window(), tr("Choose a version"), label, self.choose)

    def ask_folder(self) -> None:
        start = self._model.folder.parent
        choose_folder(self.window(), tr("Choose another folder"), start, lambda path: self._pick(str(path)))
