"""The findings that the window shows, gathered from each source that has some."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from workbench.findings import Finding


class PublishedFindings(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._by_source: dict[str, tuple[Finding, ...]] = {}
        self._muted: set[tuple[object, ...]] = set()

    def listed(self, file: str | None = None) -> list[Finding]:
        """The findings of every source without repeats; only one file's, if it is given."""
        merged = {_identity(finding): finding for found in self._by_source.values() for finding in found}
        return [f for key, f in merged.items() if key not in self._muted and file in (None, f.file)]

    def publish(self, source: str, findings: Iterable[Finding]) -> None:
        """Replace one source's findings."""
        found = tuple(findings)
        if found != self._by_source.get(source, ()):
            self._by_source[source] = found
            self.changed.emit()

    def mute(self, findings: Iterable[Finding]) -> None:
        """Replace the set of findings that aren't listed, whoever publishes them."""
        muted = set(map(_identity, findings))
        if muted != self._muted:
            self._muted = muted
            self.changed.emit()


def _identity(finding: Finding) -> tuple[object, ...]:
    return finding.rule, finding.file, finding.line, finding.message
