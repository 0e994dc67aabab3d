"""The status bar, and the banner for notices that have to stay."""

from functools import partial

from PySide6.QtWidgets import QStatusBar, QWidget

from workbench.gui.core.features import BarItem
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Handler, LinkButton
from workbench.gui.widgets.labels import ElidedLabel, tooltip
from workbench.gui.widgets.styling import row
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr, trn
from workbench.model.dialect_choices import evidence_for

MESSAGE_MS = 6000
KEPT_NOTICES = 5


class StatusBar(QStatusBar):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.setSizeGripEnabled(False)
        self.message = ElidedLabel("", "muted")
        self.dialect = LinkButton("", model.commands.action("dialect").trigger, "muted")
        self.dialect.setAccessibleName(tr("Dialect and settings"))
        self.evidence = LinkButton("", self._show_evidence, "muted")
        self.evidence.hide()
        self._left, self._right = row(None, gap=14), row(None, self.dialect, self.evidence, gap=14)
        holder = QWidget()
        row(holder, self._left, self.message, self._right, margins=(8, 0, 8, 1), gap=14).setStretch(1, 1)
        self.addPermanentWidget(holder, 1)
        self._expiry = timer(self, MESSAGE_MS, self.message.clear)
        model.notified.connect(self._say)
        model.project_changed.connect(self._name_dialect)

    def add_item(self, item: BarItem) -> None:
        (self._right if item.right else self._left).addWidget(item.create(self._model))

    def _say(self, notice: Notice) -> None:
        if _passes(notice):
            self.message.setText(notice.text)
            self._expiry.start()

    def _name_dialect(self) -> None:
        project = self._model.project
        # A host sends its files as they are written.
        self.dialect.setHidden(any(stack.host == project.host for stack in project.stacks.values()))
        dialect = project.dialect
        options = dialect.options()
        extra = trn("{n} setting", "{n} settings", len(options)) if options else ""
        name = dialect.name if dialect.has_slots or not dialect.is_rendered else tr("plain text")
        self.dialect.set_text(" · ".join(filter(None, (name, extra))))
        lines = [tr("Dialect and settings"), *(f"{name}: {value}" for name, value in options.items())]
        self.dialect.setToolTip(tooltip("\n".join(lines)))
        self.evidence.hide()
        for found in evidence_for(self._model.project, self._model.selection)[:1]:
            source = (
                tr("guessed from {place}", place=found.place)
                if found.is_guess
                else tr("from {place}", place=found.place)
            )
            self.evidence.set_text(source)
            self.evidence.setToolTip(tooltip(f"{found.reason}\n{found.file}:{found.line}\n{found.code}"))
            self.evidence.show()

    def _show_evidence(self) -> None:
        for found in evidence_for(self._model.project, self._model.selection)[:1]:
            self._model.reveal(found.file, line=found.line)


class NoticeBanner(Banner):
    """Shows the newest notice; dismissing it uncovers the one before."""

    def __init__(self, model: Model) -> None:
        super().__init__(closable=True)
        self.setObjectName("notices")
        self._notices: list[Notice] = []
        model.notified.connect(self._take)
        model.tree_changed.connect(self._drop_outdated)
        self.dismissed.connect(self._next)

    def _take(self, notice: Notice) -> None:
        if not _passes(notice):
            self._notices = [*(old for old in self._notices if old.text != notice.text), notice][-KEPT_NOTICES:]
            self._show_newest()

    def _drop_outdated(self) -> None:
        kept = [notice for notice in self._notices if notice.holds is None or notice.holds()]
        if len(kept) < len(self._notices):
            self._notices = kept
            self._show_newest()

    def _next(self) -> None:
        del self._notices[-1:]
        self._show_newest()

    def _act(self, handler: Handler) -> None:
        self._next()
        handler()

    def _show_newest(self) -> None:
        self.hide()
        for notice in self._notices[-1:]:
            self.show_message(
                notice.text, notice.kind, [(name, partial(self._act, run)) for name, run in notice.actions]
            )


def _passes(notice: Notice) -> bool:
    return notice.kind == "info" and not notice.actions
