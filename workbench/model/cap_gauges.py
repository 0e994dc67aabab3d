"""How full each cap is, in words, and which caps matter to the file that is being edited."""

from collections.abc import Iterable
from typing import NamedTuple

from workbench.i18n import mark, tr
from workbench.model.assembly import Cap

_NEARLY_FULL = 0.9
_FIGURES = {
    "chars": mark("{used:,} of {limit:,} characters"),
    "bytes": mark("{used:,} of {limit:,} bytes"),
    "tokens": mark("{used:,} of {limit:,} tokens"),
    "lines": mark("{used:,} of {limit:,} lines"),
}


class Gauge(NamedTuple):
    cap: Cap

    @property
    def share(self) -> float:
        """Above 1 where text is lost."""
        return self.cap.used / self.cap.limit if self.cap.limit else self.cap.used * 2

    @property
    def tone(self) -> str:
        return "error" if self.share > 1 else "warning" if self.share >= _NEARLY_FULL else "accent"

    @property
    def title(self) -> str:
        is_list = any(file.endswith("SKILL.md") for file in self.cap.shared_by)
        return self.cap.file or self.cap.name or (tr("List of skills") if is_list else tr("Together"))

    @property
    def figure(self) -> str:
        return tr(_FIGURES[self.cap.unit], used=self.cap.used, limit=self.cap.limit)

    @property
    def sentence(self) -> str:
        room = self.cap.limit - self.cap.used
        rest = tr("{count:,} left", count=room) if room >= 0 else tr("{count:,} over", count=-room)
        return tr("{name}: {value}", name=self.title, value=f"{self.figure} · {rest}")


def fullest(caps: Iterable[Cap]) -> Gauge | None:
    return max(map(Gauge, caps), key=lambda gauge: gauge.share, default=None)


def gauges_for(caps: tuple[Cap, ...], file: str) -> list[Gauge]:
    """The file's own cap, and the one that it shares. In their absence, another that is tight, and any total."""
    tight = (cap for cap in caps if cap.file and Gauge(cap).share >= _NEARLY_FULL)
    own = fullest(cap for cap in caps if cap.file and cap.file == file) or fullest(tight)
    shared = [cap for cap in caps if not cap.file]
    total = fullest(cap for cap in shared if file in cap.shared_by) or fullest(shared)
    return [gauge for gauge in (own, total) if gauge]
