"""What a package would inject, as a list of changes, findings and files beside the chosen one's text."""

from collections.abc import Iterator, Mapping

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.findings import Finding
from workbench.gui import theme
from workbench.gui.panes.diff.side_by_side import SideBySide
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.positions import Positions
from workbench.gui.widgets.styling import column, splitter, stacked, styled
from workbench.i18n import tr, trn
from workbench.plugins.contents import Content
from workbench.plugins.effects import Effect, Injection, Offer
from workbench.shortening import shortened

_SHOWN_CHARS = 300_000
_MOST_LINES, _LINE_CHARS = 5, 300
_MOST_FINDINGS = 200


class InjectionReport(QWidget):
    def __init__(self, offer: Offer) -> None:
        super().__init__()
        self._offer = offer
        self._sources: dict[str, str] = {}
        self.list = styled(EntryList(tr("What it adds")), surface="base")
        self.list.setMinimumWidth(260)
        self.about = Label(wrap=True)
        self.about.setSizePolicy(self.about.sizePolicy().Policy.Ignored, self.about.sizePolicy().Policy.Maximum)
        self.about.setWordWrap(True)
        self.about.setContentsMargins(12, 8, 12, 8)
        self.diff = SideBySide()
        self.diff.compare("", "", tr("Without it"), tr("With it"))
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(tr("The file's text"))
        self.text.setFont(theme.mono_font())
        self.text.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self._pages = stacked(self.text, self.diff)
        right = styled(QWidget(), surface="base")
        column(right, self.about, self._pages).setStretch(1, 1)
        split = splitter(self.list, right)
        split.setSizes([320, 720])
        styled(self, role="card")
        column(self, split, margins=(3, 3, 3, 3))
        self.list.currentRowChanged.connect(self._show_subject)

    def show_result(self, injection: Injection | None, files: Mapping[str, str]) -> None:
        """`files` maps what would be copied to its path in the workspace. Without an injection, only they show."""
        self._sources = {target: path for path, target in files.items()}
        entries = list(self._entries(injection, files))
        self.list.show_entries(entries)
        self.list.setCurrentRow(next(n for n, entry in enumerate(entries) if not entry.heading))

    def _entries(self, injection: Injection | None, files: Mapping[str, str]) -> Iterator[Entry]:
        offer = self._offer
        if injection and injection.effects:
            yield Entry(tr("Changes to the request"), tr("tokens"), heading=True)
            yield from map(_effect_entry, injection.effects)
        if findings := offer.findings(files, injection):
            yield Entry(tr("Findings"), str(len(findings)), heading=True)
            for finding in findings[:_MOST_FINDINGS]:
                yield Entry(finding.place, "", finding.message, "warning", "warning", subject=finding)
        yield Entry(tr("Files"), tr("tokens"), heading=True)
        for content in offer.contents:
            copied, unread = content.path in files, injection and files.get(content.path) not in injection.read
            state = tr("not copied") if not copied else tr("not read here") if unread and content.tokens else ""
            tools = tr("tools: {names}", names=", ".join(content.tools)) if content.tools else ""
            figure = "" if content.tokens is None else f"{content.tokens:,}"
            detail = " · ".join(filter(None, (content.kind, state, tools)))
            yield Entry(content.path, figure, detail, "file", dim=not copied, subject=content)
        if skipped := offer.package.skipped:
            yield Entry(tr("Never copied"), str(len(skipped)), heading=True)
            yield from (Entry(path, "", reason, "close", "faint", dim=True) for path, reason in skipped.items())

    def _show_subject(self) -> None:
        subject = self.list.subject
        self._pages.setCurrentWidget(self.diff if isinstance(subject, Effect) else self.text)
        if isinstance(subject, Effect):
            self.about.setText(_describe(subject))
            self.diff.canvas.set_sections(subject.sections)
        elif isinstance(subject, Finding):
            self.about.setText(f"{subject.message} {subject.remedy}")
            self._show_file(self._sources.get(subject.file, subject.file), subject.start, subject.end)
        else:
            entry = self.list.entries[self.list.currentRow()]
            self.about.setText(f"{entry.title} · {entry.detail}")
            self._show_file(subject.path if isinstance(subject, Content) else "")

    def _show_file(self, path: str, start: int = 0, end: int = 0) -> None:
        whole = self._offer.package.tree.text(path) or ""
        first = max(0, start - _SHOWN_CHARS // 2)
        text = whole[first : first + _SHOWN_CHARS]
        self.text.setPlainText(text + ("\n…" if first + len(text) < len(whole) else ""))
        positions, cursor = Positions(text), self.text.textCursor()
        cursor.setPosition(positions.to_qt(min(len(text), start - first)))
        cursor.setPosition(positions.to_qt(min(len(text), end - first)), QTextCursor.MoveMode.KeepAnchor)
        if end > start and not any(character.isprintable() for character in text[start - first : end - first]):
            cursor.select(QTextCursor.SelectionType.LineUnderCursor)
        self.text.setTextCursor(cursor)


def _effect_entry(effect: Effect) -> Entry:
    least, most = effect.tokens
    tools = trn("{n} tool", "{n} tools", len(effect.tools)) if effect.tools else ""
    title = tr("When it is called for") if effect.own else trn("In {n} case", "In {n} cases", effect.count)
    detail = " · ".join(filter(None, (tools, "\n".join(effect.where))))
    return Entry(
        title, f"{most:+,}" if least == most else f"{least:+,} … {most:+,}", detail, "add", "accent", subject=effect
    )


def _describe(effect: Effect) -> str:
    lines = [tr("With: {cases}", cases=shortened(line, _LINE_CHARS)) for line in effect.where]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [tr("and {count} more", count=len(lines) - _MOST_LINES)]
    if effect.tools:
        lines.append(tr("New tools: {names}", names=", ".join(effect.tools)))
    if effect.displaced:
        lines.append(tr("It pushes out: {names}", names=", ".join(effect.displaced)))
    return "\n".join(lines)
