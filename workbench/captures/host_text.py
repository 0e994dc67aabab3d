"""Telling a host's own text from the user's files, so that only the files can differ."""

from collections import Counter
from collections.abc import Container, Iterator
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel

from workbench.captures.pairing import Pair, excerpt, joined
from workbench.diff.alignment import Gap, gaps
from workbench.model.assembly import Message
from workbench.templating.spans import Span, slice_spans

_ALIKE = 0.5
_LINES_SEARCHED = 60
_ADDED_ABOVE = 4  # lines that may have come between our first line and the first shared one


class Hosted(NamedTuple):
    pair: Pair  # our side has the capture's host text in place of its own
    taken: int  # characters of the capture that were put down to the host
    dropped: int  # characters of our wrappers that the capture words otherwise


class Hosting:
    """`open_at` are the positions in our text where the host may put more of its own."""

    def __init__(self, pair: Pair, open_at: Container[int]) -> None:
        self._message, self._theirs, self._open_at = pair.ours, pair.theirs, open_at
        # Each line keeps its break, and the last one gets one, so that it equals itself amid other text.
        self._a, self._b = ([line + "\n" for line in text.split("\n")] for text in (pair.ours.text, pair.theirs))
        if self._a[-1] == "\n" and self._b[-1] != "\n":
            self._a.pop()
        self._starts = list(accumulate(map(len, self._a), initial=0))
        self._parts: list[Message] = []
        self._taken = self._dropped = 0

    def run(self) -> Hosted:
        done = 0
        for gap in self._gaps():
            self._keep(done, gap[0])
            self._settle(gap)
            done = gap[1]
        self._keep(done, len(self._a))
        whole = joined([excerpt(self._message, 0, 0), *self._parts])
        return Hosted(Pair(excerpt(whole, 0, max(0, len(whole.text) - 1)), self._theirs), self._taken, self._dropped)

    def first_line(self) -> int:
        """Where our text starts among the captured lines."""
        lead = self._gaps()[0]
        return min((theirs for _, theirs in self._twins(lead)), default=lead[3])

    def _gaps(self) -> list[Gap]:
        """Blank lines and a host's tags are everywhere, so lines that occur once tell where our text lies."""
        a, b = self._a, self._b
        in_a, in_b = Counter(a), Counter(b)
        shared = {line for line in in_a.keys() & in_b.keys() if line.strip()}
        anchors = {line for line in shared if in_a[line] == in_b[line] == 1} or shared
        ours, theirs = ([index for index, line in enumerate(lines) if line in anchors] for lines in (a, b))
        found = list(gaps([a[index] for index in ours], [b[index] for index in theirs]))
        lead = found[0] if found and found[0][0] == found[0][2] == 0 else (0, 0, 0, 0)
        tail = found[-1] if found and (found[-1][1], found[-1][3]) == (len(ours), len(theirs)) else None
        if not (ours and theirs) or lead == tail:
            return [(0, len(a), 0, len(b))]
        x, y = ours[lead[1]], theirs[lead[3]]
        x_end, y_end = ours[tail[0] - 1 if tail else -1] + 1, theirs[tail[2] - 1 if tail else -1] + 1
        while x and y and a[x - 1] == b[y - 1]:
            x, y = x - 1, y - 1
        while x_end < len(a) and y_end < len(b) and a[x_end] == b[y_end]:
            x_end, y_end = x_end + 1, y_end + 1
        inner = [(x + i, x + i_end, y + j, y + j_end) for i, i_end, j, j_end in gaps(a[x:x_end], b[y:y_end])]
        return [(0, x, 0, y), *inner, (x_end, len(a), y_end, len(b))]

    def _settle(self, gap: Gap) -> None:
        x, x_end, y, y_end = gap
        twins = dict(self._twins(gap))
        edited = [j for i, j in twins.items() if not self._is_wrapper(i, self._b[j])]
        # Beyond the outermost line that is ours, all is the host's.
        low = min(twins.values(), default=y_end) if x == 0 and y == 0 else y
        high = max(twins.values(), default=y - 1) + 1 if (x_end, y_end) == (len(self._a), len(self._b)) else y_end
        is_open = all(self._a[i] == self._b[j] for i, j in twins.items() if j in edited) and any(
            start in self._open_at for start in self._starts[x : x_end + 1]
        )

        def take(lines: range) -> None:
            for j in lines:
                if is_open or not low <= j < high:
                    self._take(j)

        take(range(y, max(y, low)))
        y = max(y, low)
        for i in range(x, x_end):
            if i in twins:
                take(range(y, twins[i]))
                y = twins[i] + 1
            if i in twins and twins[i] not in edited:
                self._reword(i, twins[i])
            elif self._own_parts(i) or (self._a[i] == "\n" and not self._is_hosts(i)):
                self._keep(i, i + 1)
            else:
                self._dropped += len(self._a[i])
        take(range(y, y_end))

    def _twins(self, gap: Gap) -> Iterator[tuple[int, int]]:
        """For each of our lines, in order, the captured line that is most like it."""
        x, x_end, y, y_end = gap
        if x == 0 and x_end < len(self._a):
            y = max(y, y_end - x_end - _ADDED_ABOVE)
        for i in range(x, x_end):
            if i and y < y_end and self._a[i] == self._b[y]:
                yield i, y
                y += 1
                continue
            near = range(y, min(y_end, y + _LINES_SEARCHED) if x else y_end)
            likeness = {j: self._likeness(i, self._b[j]) for j in near}
            if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= _ALIKE:
                yield i, best
                y = best + 1

    def _likeness(self, index: int, line: str) -> float:
        ours = self._a[index]
        if not ours.strip():
            return 0
        # A path may be far longer on another machine, but the words at the line's ends stay.
        has_same_ends = len(ours) > 12 and ours[:3] == line[:3] and ours[-9:] == line[-9:]
        return max(Indel.normalized_similarity(ours, line), _ALIKE * has_same_ends)

    def _spans(self, index: int) -> list[Span]:
        return slice_spans(self._message.spans, self._starts[index], self._starts[index + 1])

    def _is_hosts(self, index: int) -> bool:
        return all(span.kind == "host" for span in self._spans(index))

    def _own_parts(self, index: int) -> list[Span]:
        """What the user's files put into a line."""
        line = self._a[index]
        return [span for span in self._spans(index) if span.kind != "host" and line[span.start : span.end].strip()]

    def _is_wrapper(self, index: int, line: str) -> bool:
        """Whether the captured line differs from ours only in the host's words."""
        ours = self._a[index]
        has_host = any(span.kind == "host" and ours[span.start : span.end].strip() for span in self._spans(index))
        return has_host and all(ours[span.start : span.end] in line for span in self._own_parts(index))

    def _keep(self, start: int, end: int) -> None:
        self._parts.append(excerpt(self._message, self._starts[start], self._starts[end]))
        if start < end and self._starts[end] > len(self._message.text):
            self._add("\n")

    def _take(self, index: int) -> None:
        self._add(self._b[index])
        self._taken += len(self._b[index])

    def _reword(self, index: int, theirs: int) -> None:
        line, position, start = self._b[theirs], 0, self._starts[index]
        for span in self._own_parts(index):
            own = excerpt(self._message, start + span.start, start + span.end)
            if (found := line.find(own.text, position)) >= 0:
                self._add(line[position:found])
                self._parts.append(own)
                position = found + len(own.text)
        self._add(line[position:])
        self._dropped += Indel.distance(self._a[index], line)

    def _add(self, text: str) -> None:
        self._parts.append(Message("", text, "", (Span(0, len(text), "host", "", 0, "", -1),)))
