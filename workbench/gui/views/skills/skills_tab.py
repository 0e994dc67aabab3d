"""The Skills tab: type a message, and see which items each collection picks, and why."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.core.navigation import Highlight
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import IconButton
from workbench.gui.widgets.empty import EmptyState
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.styling import column, row, styled
from workbench.gui.widgets.text_fields import text_field
from workbench.i18n import tr
from workbench.model.choices import message_of
from workbench.model.collection_ranking import Standing, contests
from workbench.model.project import MANIFEST

_MOST_ROWS = 200


class SkillsTab(QWidget):
    """The message is the window's own, so the preview and the layers follow it."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.message = text_field(tr("User message"), hint=tr("Type a user message"))
        self._reset = IconButton("reset", tr("Go back to the scenario's message"), self._forget)
        add = model.commands.action("plugin.add").trigger
        self.list = styled(EntryList(tr("Skills")), surface="window")
        self._empty = EmptyState(
            tr("Nothing competes here"),
            tr("A collection in workbench.yaml picks skills or other files by the message. Budgets show here too."),
            [(tr("Add a skill or plugin…"), add)],
        )
        head = row(None, self.message, self._reset, IconButton("add", tr("Add a skill or plugin…"), add), gap=2)
        head.setContentsMargins(10, 8, 6, 2)
        # The message is added first so that it gets the focus: the list would open its first row's file.
        box = column(self)
        box.addLayout(head)
        box.addWidget(self.list)
        box.addWidget(self._empty)
        self.setFocusProxy(self.message)

        self.message.textEdited.connect(lambda text: model.set_values({"message": text}))
        self.list.currentRowChanged.connect(lambda: self._open(focus=False))
        self.list.itemClicked.connect(lambda: self._open(focus=False))
        self.list.itemActivated.connect(lambda: self._open(focus=True))
        model.selection_changed.connect(self._show_message)
        model.assembly_changed.connect(self._refresh)
        model.commands.bind("skills.try", self._focus_message)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _focus_message(self) -> None:
        self.message.setFocus()
        self.message.selectAll()

    def _forget(self) -> None:
        self._model.select(self._model.chosen.without_value("message"))

    def _show_message(self) -> None:
        model = self._model
        if (text := message_of(model.project, model.selection)) != self.message.text():
            self.message.setText(text)
            self.message.setCursorPosition(0)
        self._reset.setVisible("message" in model.chosen.values and model.selection.scenario is not None)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._show_message()
        entries = []
        for contest in contests(self._model.good):
            entries.append(Entry(contest.title, contest.summary, heading=True))
            entries += map(_entry, contest.standings[:_MOST_ROWS])
            if (more := len(contest.standings) - _MOST_ROWS) > 0:
                entries.append(Entry(tr("and {count} more", count=more), dim=True))
        if self._model.stale:
            entries.insert(0, Entry(tr("From the last prompt that rendered"), icon="warning", tone="warning"))
        self.list.show_entries(entries)
        self.list.setVisible(bool(entries))
        self._empty.setVisible(not entries)

    def _open(self, *, focus: bool) -> None:
        standing = self.list.subject
        if isinstance(standing, Standing):
            self._model.reveal(standing.file or MANIFEST, focus=focus)
            if standing.layer:
                self._model.light_up(Highlight(layer=standing.layer))


def _entry(standing: Standing) -> Entry:
    icon, tone = ("check", "success") if standing.chosen else ("close", "faint")
    icon, tone = ("warning", "warning") if standing.cut else (icon, tone)
    detail = "\n".join(standing.details)
    return Entry(
        standing.name, standing.score, detail, icon, tone, standing.share, not standing.chosen, subject=standing
    )
