"""What one compared case shows of the changes to the source."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import accumulate

from workbench.diff.render_diff import RenderDiff
from workbench.diff.sections import Section
from workbench.diff.stretches import Stretch, words_of
from workbench.diff.text_diff import NEW, OLD
from workbench.model.assembly import Assembly
from workbench.templating.spans import Span, slice_spans


class Sight(IntEnum):
    MISSED = 0  # the case doesn't come by the stretch
    SAME = 1  # it does, and no difference comes of it
    SHOWN = 2
    LIKELY = 3  # the case differs, but another tag or setting may be the whole cause


class Places:
    """Ranges of source, by file."""

    def __init__(self, ranges: Iterable[tuple[str, int, int]]) -> None:
        by_file: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for file, start, end in sorted(ranges):
            by_file[file].append((start, end))
        self._starts = {file: [start for start, _ in found] for file, found in by_file.items()}
        self._ends = {file: list(accumulate((end for _, end in found), max)) for file, found in by_file.items()}

    @classmethod
    def of_spans(cls, spans: Iterable[Span]) -> "Places":
        return cls((span.file, span.offset, span.source_offset(span.end - 1) + (span.width or 1)) for span in spans)

    def touch(self, file: str, start: int, end: int) -> bool:
        index = bisect_right(self._starts.get(file, ()), end - 1)
        return index > 0 and self._ends[file][index - 1] > start

    def hold(self, stretch: Stretch) -> bool:
        """Both its ends, as a budget may have cut it."""
        return all(self.touch(stretch.file, at, at + 1) for at in (stretch.start, stretch.end - 1))


class _SideSeen:
    def __init__(self, side: int, assembly: Assembly, render: RenderDiff) -> None:
        self.reads = assembly.reads if assembly.error is None else frozenset()
        self.strings = {"", assembly.entry, *(f"{layer.file}#{layer.key}" for layer in assembly.layers if layer.key)}
        self.taken = assembly.taken_arms
        self.printed = Places.of_spans(span for message in assembly.messages for span in message.spans)
        spans: list[Span] = []
        computed = [section.title for section in render.tools if section.status != "changed"]
        computed += [section.diff.texts[side][slice(*at)] for section in render.tools for at in _ranges(section, side)]
        lines = list(computed)
        for section in render.messages:
            text = section.diff.texts[side]
            own = next((message.spans for message in assembly.messages if message.text == text), ())
            for start, end in _ranges(section, side):
                found = slice_spans(own, start, end)
                spans += found
                lines.append(text[start:end])
                computed += [text[start + span.start : start + span.end] for span in found if span.kind != "text"]
        # All that follows is about the lines that differ.
        self.changed = Places.of_spans(spans)
        self.slots = {span.slot for span in spans}
        self.words, self.computed_words = words_of("".join(lines)), words_of("".join(computed))


def _ranges(section: Section, side: int) -> list[tuple[int, int]]:
    starts = section.diff.starts[side]
    lines = ((hunk.old, hunk.new)[side] for hunk in section.diff.hunks)
    return [(starts[each.start], starts[each.stop]) for each in lines if each]


class Evidence:
    """`edited` holds, for each side, the changed prose and `{{ … }}` of all files."""

    def __init__(self, assemblies: Sequence[Assembly], render: RenderDiff, edited: Sequence[Places]) -> None:
        self._failed = any(assembly.error for assembly in assemblies)
        self._sides = [_SideSeen(side, assemblies[side], render) for side in (OLD, NEW)]
        pieces = [piece for section in render.messages for note in section.notes for row in note.rows for piece in row]
        # A difference that no edit to text explains is the work of a tag or a setting.
        self._steered = (
            render.tools_changed
            or (render.text_changed and not pieces)
            or any(
                not edited[piece.side].touch(piece.file, piece.offset, piece.offset + max(1, len(piece.text)))
                for piece in pieces
            )
        )

    def sights(self, stretches: Sequence[Stretch]) -> dict[Stretch, Sight]:
        """Those that the case comes by."""
        if self._failed:
            return {}
        read = [stretch for stretch in stretches if stretch.file in self._sides[stretch.side].reads]
        read = [stretch for stretch in read if stretch.entry in self._sides[stretch.side].strings]
        found = {stretch: self._of_text(stretch) for stretch in read if stretch.part.kind != "tag"}
        shown = [stretch for stretch, sight in found.items() if sight is Sight.SHOWN and stretch.kind == "prose"]
        hunks = {(stretch.side, stretch.file, stretch.hunk) for stretch in shown}
        lines = {(stretch.side, stretch.file, stretch.line) for stretch in shown}
        for stretch in read:
            if stretch.part.kind == "tag":
                in_line = (stretch.side, stretch.file, stretch.line) in lines
                found[stretch] = self._of_tag(stretch, in_line, (stretch.side, stretch.file, stretch.hunk) in hunks)
        return {stretch: sight for stretch, sight in found.items() if sight}

    def _reaches(self, stretch: Stretch) -> bool:
        return all((stretch.file, site) in self._sides[stretch.side].taken for site in stretch.guards)

    def _of_text(self, stretch: Stretch) -> Sight:
        seen = self._sides[stretch.side]
        touched = seen.changed.touch(stretch.file, stretch.start, stretch.end)
        if stretch.kind == "prose":
            if seen.printed.hold(stretch):
                return Sight.SHOWN if touched else Sight.SAME
            # A filter such as `upper` leaves no trace of where its text came from.
            filtered = stretch.words and stretch.words in seen.computed_words and self._reaches(stretch)
            return Sight.SHOWN if filtered else Sight.MISSED
        if touched:
            return Sight.SHOWN
        if stretch.kind == "blank":
            near = seen.printed.touch(stretch.file, stretch.part.start, stretch.part.end)
            return Sight.SAME if near or (stretch.guards and self._reaches(stretch)) else Sight.MISSED
        shown = stretch.words in seen.computed_words if stretch.kind == "data" else self._steered
        return Sight.LIKELY if shown else Sight.MISSED

    def _of_tag(self, stretch: Stretch, in_shown_line: bool, in_shown_hunk: bool) -> Sight:
        seen, twin = self._sides[stretch.side], stretch.twin
        if not self._reaches(stretch):
            return Sight.MISSED
        if stretch.kind == "arm" and not stretch.moved:
            return Sight.SHOWN if self._steers(stretch, in_shown_hunk) else Sight.SAME
        if stretch.words:
            likely = stretch.words in seen.computed_words
            if likely and seen.changed.touch(stretch.file, stretch.start, stretch.end):
                return Sight.SHOWN
        elif stretch.kind == "print":
            # Of two tags, one may print nothing where the other prints something.
            if self._prints(stretch) or (self._prints(twin) if twin else in_shown_line):
                return Sight.SHOWN
            likely = not stretch.names and (self._steered or in_shown_hunk)
        elif stretch.moved and in_shown_hunk:
            return Sight.SHOWN
        else:
            likely = self._steered or (in_shown_hunk and not twin)
        return Sight.LIKELY if likely else Sight.SAME

    def _steers(self, arm: Stretch, in_shown_hunk: bool) -> bool:
        taken = [(each.file, each.part.site) in self._sides[each.side].taken for each in (arm, arm.twin) if each]
        if arm.twin:
            return taken[0] != taken[1] or (all(taken) and arm.is_loop and self._steered)
        # A new condition round old text shows where it keeps that text out.
        return in_shown_hunk or (self._steered and (arm.is_loop or not taken[0]))

    def _prints(self, stretch: Stretch) -> bool:
        seen = self._sides[stretch.side]
        return seen.changed.touch(stretch.file, stretch.start, stretch.end) or not seen.slots.isdisjoint(stretch.names)
