"""The Cache tab: how much of two requests is the same from the start, and what ends that."""

import html

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QWidget

from workbench import jobs
from workbench.diff.cache_prefix import PARTS, Break, Prefix
from workbench.errors import WorkbenchError
from workbench.gui import theme
from workbench.gui.core.live_query import LiveQuery
from workbench.gui.core.navigation import CompareRequest, CompareSide
from workbench.gui.core.window_model import Model
from workbench.gui.views.cache.request_side import RequestSide
from workbench.gui.widgets.buttons import LinkButton
from workbench.gui.widgets.flow import FlowLayout
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import column, styled
from workbench.i18n import mark, tr

_TITLES = {"tools": mark("Tools"), "system": mark("System prompt"), "messages": mark("Messages")}
_PLACES = {
    "tools": mark("It ends in the tools, at {name}"),
    "system": mark("It ends in the system prompt, at {name}"),
    "first_message": mark("It ends before the first message, at {name}"),
    "history": mark("It ends in {name}"),
    "turn": mark("It ends only in the last turn, at {name}"),
}


class CacheTab(QScrollArea):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self.prefix: Prefix | None = None
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sides = RequestSide(model, tr("First request")), RequestSide(model, tr("Second request"), tr("And then?"))
        self.headline = _wrapped(tr("Counting…"), "title")
        self._bars = {part: (_Bar(), Label("", "muted")) for part in PARTS}
        self._notes, self._warning = _wrapped("", "muted"), _wrapped("", "warning")
        self.culprit, self._cause = _wrapped("", "title"), _wrapped("", "muted")
        self._excerpts = _wrapped(""), _wrapped("")
        self.source = LinkButton("", self._reveal)

        self._card = styled(QWidget(), role="card")
        links = FlowLayout()
        links.addWidget(self.source)
        links.addWidget(LinkButton(tr("Compare the two side by side"), self._compare))
        column(self._card, self.culprit, self._cause, *self._excerpts, margins=(12, 10, 12, 8), gap=5).addLayout(links)
        self._result = QWidget()
        column(self._result, self._card, self._warning, self._notes, gap=10).insertLayout(0, self._grid())
        body = styled(QWidget(), surface="base")
        box = column(body, *self.sides, self.headline, self._result, None, margins=(14, 6, 14, 10), gap=6)
        box.insertSpacing(2, 6)
        self.setWidget(body)
        self._result.hide()
        self.setFocusProxy(self.sides[1].message)

        self._query = LiveQuery(model, self, self._ask, model.settled, *(side.changed for side in self.sides))
        theme.signals.changed.connect(self._show_break)

    def _grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setSpacing(4)
        grid.setHorizontalSpacing(10)
        for line, (part, (bar, figure)) in enumerate(self._bars.items()):
            bar.setAccessibleName(tr(_TITLES[part]))
            grid.addWidget(Label(tr(_TITLES[part])), line, 0)
            grid.addWidget(bar, line, 1)
            grid.addWidget(figure, line, 2, Qt.AlignmentFlag.AlignRight)
        return grid

    def _ask(self) -> None:
        for side in self.sides:
            side.refresh()
        first, second = (side.selection() for side in self.sides)
        self._query.run(jobs.shared_prefix, self._model.tree(), first, second, done=self._show, failed=self._fail)

    def _fail(self, error: WorkbenchError) -> None:
        self.prefix = None
        self.headline.setText(tr("One of the two can't be rendered: {error}", error=error))
        self.headline.set_tone("error")
        self._result.hide()

    def _show(self, prefix: Prefix) -> None:
        self.prefix = prefix
        self.headline.set_tone("title")
        shared, total = prefix.shared, prefix.total
        figures = {"shared": shared, "total": total, "percent": 100 * shared // max(1, total)}
        self.headline.setText(tr("Shared prefix: {shared:,} of {total:,} tokens ({percent}%)", **figures))
        for share in prefix.shares:
            bar, figure = self._bars[share.part]
            bar.fill(share.shared / share.total if share.total else 0)
            figure.setText(f"{share.shared:,} / {share.total:,}" if share.total else tr("none"))
        text = tr(
            "Equal here, but marked as changing from turn to turn: {names}. A change there ends the prefix early.",
            names=", ".join(prefix.volatile),
        )
        self._warning.setText(text)
        self._warning.setVisible(bool(prefix.volatile))
        marks = (
            tr("A provider that caches only up to a mark can reuse {count:,} tokens.", count=prefix.marked)
            if prefix.marked
            else tr("No cache mark lies inside it, so a provider that caches only up to a mark reuses nothing.")
        )
        same = (
            "" if prefix.breaker else tr("The two requests are the same. Change a message, or pick a scenario or mode.")
        )
        counted = tr("Counted with {tokenizer}; tools count as their JSON.", tokenizer=prefix.tokenizer)
        self._notes.setText(" ".join(filter(None, (same, marks, counted))))
        self._show_break()
        self._result.show()

    def _show_break(self) -> None:
        breaker = self.prefix.breaker if self.prefix else None
        self._card.setVisible(breaker is not None)
        if breaker:
            self.culprit.setText(tr(_PLACES[breaker.place], name=breaker.name))
            self._cause.setText(breaker.cause)
            for side, label in enumerate(self._excerpts):
                label.setTextFormat(Qt.TextFormat.RichText)
                label.setText(_excerpt(breaker, side))
            self.source.set_text(f"{self._model.project.label(breaker.file)}:{breaker.line}")
            self.source.setVisible(bool(breaker.file))

    def _reveal(self) -> None:
        if self.prefix and (breaker := self.prefix.breaker):
            self._model.reveal(breaker.file, breaker.offset)

    def _compare(self) -> None:
        left, right = (CompareSide(selection=side.selection()) for side in self.sides)
        self._model.show("compare", CompareRequest(left, right))


def _wrapped(text: str, tone: str = "") -> Label:
    label = Label(text, tone, wrap=True)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    label.setWordWrap(True)
    return label


def _excerpt(breaker: Break, side: int) -> str:
    def shown(text: str) -> str:
        return html.escape(text.replace("\r", "").replace("\n", "↵"))

    muted, wash = theme.colour("muted").name(), theme.colour("added_bg" if side else "removed_bg").name()
    title = tr("Second:") if side else tr("First:")
    rest = shown(breaker.after[side] or tr("(nothing more)"))
    same = f'<span style="color: {muted}"><b>{title}</b> {shown(breaker.before)}</span>'
    return f'{same}<span style="background: {wash}">{rest}</span>'


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._share = 0.0
        self.setFixedHeight(8)

    def fill(self, share: float) -> None:
        self._share = share
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for token, share in (("border", 1.0), ("success", self._share)):
                painter.setBrush(theme.colour(token))
                painter.drawRoundedRect(QRectF(0, 0, self.width() * share, self.height()), 4, 4)
