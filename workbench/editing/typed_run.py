"""Keys that are typed into the rendered text, one after another at one place."""

import re
from dataclasses import dataclass, replace

from workbench.editing.typed_places import LITERAL, InFile, Places, source_range
from workbench.editing.typed_spelling import Rewrite, Stretch, sent_texts, with_lf
from workbench.errors import UsageError
from workbench.files.text_changes import change_between
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.project import Project
from workbench.templating.dialects import Dialect

_TEMPLATE_LAYERS = ("entry", "fragment", "template")


@dataclass(frozen=True)
class Run:
    """`text` takes the place of `start:end` of a message, and the caret stands after it.

    All of it is counted in the render before the first key, so a key never has to wait for the next render.
    """

    assembly: Assembly
    message: int
    start: int
    end: int
    text: str = ""

    @property
    def before(self) -> str:
        return self.assembly.messages[self.message].text

    @property
    def after(self) -> str:
        return self.before[: self.start] + self.text + self.before[self.end :]

    @property
    def caret(self) -> int:
        """In `after`."""
        return self.start + len(self.text)

    def edited(self, back: int = 0, forward: int = 0, text: str = "") -> "Run":
        """Delete some characters on either side of the caret, and type there."""
        kept = max(0, len(self.text) - back)
        start = max(0, self.start - max(0, back - len(self.text)))
        return replace(self, start=start, end=min(len(self.before), self.end + forward), text=self.text[:kept] + text)

    def rewrite(self, places: Places, place: InFile, project: Project, source: str) -> Rewrite:
        """`source` is the file's text before the first key. Raises `UsageError` for text that has no spelling."""
        narrow, wide = self._stretches(place), self._stretches(places.widened(place))
        imports = project.imports.get(place.file)
        if imports and any(imports.literal(source, *stretch) is None for stretch in narrow):
            cause = tr("The host would take this for an import or a comment, and not send it as it stands.")
            raise UsageError(cause, tr("Write it in the source."))
        in_string = bool(self.assembly.layers[place.layer].key)
        return Rewrite(
            place.file, source, self._dialect(place, project), in_string, narrow, wide, self._expected(place)
        )

    def caret_in(self, shown: Assembly, place: InFile | None) -> int:
        """Where the caret stands in a later render, which may lack some of the text: a host can trim or cut it."""
        caret = self.caret
        if place:
            earlier = (change for change in self._changes(place, self.message) if change[0] < place.start)
            caret += sum(len(typed) - (end - start) for start, end, typed in earlier)
        expected = self._changed(place, self.message) if place else self.after
        text = shown.messages[self.message].text if self.message < len(shown.messages) else ""
        if text == expected and "\r" not in text:
            return caret
        rest = with_lf(expected[caret:])
        if with_lf(text).endswith(rest):
            return _with_line_ends(text, len(with_lf(text)) - len(rest))
        return _with_line_ends(text, change_between(with_lf(text), with_lf(expected[:caret])).start)

    def _stretches(self, place: InFile) -> tuple[Stretch, ...]:
        """The typed text goes into the first range. What the place holds besides the edit is written again."""
        texts = [""] * len(place.ranges)
        texts[0] = self.before[place.start : self.start] + self.text
        texts[-1] += self.before[self.end : place.end]
        return tuple(Stretch(start, end, with_lf(text)) for (start, end), text in zip(place.ranges, texts, strict=True))

    def _dialect(self, place: InFile, project: Project) -> Dialect | None:
        """None for a file that is sent as it is."""
        layer, known = self.assembly.layers[place.layer], project.files.get(place.file)
        if layer.key:
            return project.dialect_of(f"{place.file}#{layer.key}")
        is_template = known and known.template and layer.kind in _TEMPLATE_LAYERS
        return project.dialect_of(place.file) if is_template else None

    def _expected(self, place: InFile) -> tuple[str, ...]:
        return sent_texts(self._changed(place, index) for index in range(len(self.assembly.messages)))

    def _changed(self, place: InFile, index: int) -> str:
        text = self.assembly.messages[index].text
        for start, end, typed in reversed(self._changes(place, index)):
            text = text[:start] + typed + text[end:]
        return text

    def _changes(self, place: InFile, index: int) -> list[tuple[int, int, str]]:
        """What the edit does to a message, wherever it prints that part of the file: a loop makes copies."""
        message, changes = self.assembly.messages[index], set()
        stretches = self._stretches(place)
        for span in message.spans:
            if span.file == place.file and span.kind in LITERAL:
                first, last = source_range(message.text, span, span.start, span.end)
                for start, end, text in stretches:
                    if max(first, start) < min(last, end) or first <= start == end <= last:
                        low = span.end if start >= last else span.start + max(0, start - first)
                        high = span.end if end >= last else span.start + end - first
                        changes.add((low, high, text if start >= first else ""))
        return sorted(changes)


def _with_line_ends(text: str, position: int) -> int:
    """A position that counts each CRLF as one, as a position in the text itself."""
    for found in re.finditer("\r\n", text) if "\r" in text else ():
        if found.start() >= position:
            break
        position += 1
    return position
