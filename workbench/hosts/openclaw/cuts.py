"""How OpenClaw shortens a file that is over its cap: it keeps the head and the tail, with a marker between."""

from typing import NamedTuple

from workbench.hosts.openclaw.js_text import head, length, tail
from workbench.hosts.openclaw.policy_digest import chosen, digest_text, entries_of
from workbench.templating.traced_text import concat, plain

_LEAST_KEPT = 16  # with less room than this beside the marker, a short marker is used


class Cut(NamedTuple):
    """`head`, `marker` and `tail` are sent, one after the other."""

    head: str
    marker: str
    tail: str
    rescued: tuple[slice, ...] = ()  # the lines of the file that the marker repeats


def shortened(text: str, name: str, cap: int) -> Cut:
    cut = _with_digest(text, name, cap) if name == "AGENTS.md" else _with_marker(text, name, cap)
    room = cap - length(cut.head)
    return cut if length(cut.marker) <= room else cut._replace(marker=head(cut.marker, room), tail="")


def _with_marker(text: str, name: str, cap: int) -> Cut:
    size = length(text)

    def long_marker(first: int, last: int) -> str:
        lines = f"[...truncated, read {name} for full content...]\n"
        lines += f"…(truncated {name}: kept {first}+{last} chars of {size})…"
        return ("\n\n" if first else "\n") + lines + ("\n\n" if last else "\n")

    def short_marker(first: int, last: int) -> str:
        return f"[…truncated {first}+{last}/{size}]"

    marker = long_marker if cap - len(long_marker(1, 1)) >= _LEAST_KEPT else short_marker
    first = last = 0
    for _ in range(3):  # the marker's own digits take room
        room = max(0, cap - len(marker(first, last)))
        first, last = room * 3 // 4, room // 4
    while (first or last) and (excess := first + last + len(marker(first, last)) - cap) > 0:
        first, last = (first, max(0, last - excess)) if last else (max(0, first - excess), 0)
    if not (first or last) and 1 + len(marker(1, 0)) <= cap:
        first = 1
    return Cut(head(text, first), marker(first, last), tail(text, last))


def _with_digest(text: str, name: str, cap: int) -> Cut:
    size, entries = length(text), entries_of(plain(text))
    first, room, last = int(cap * 0.45), int(cap * 0.35), int(cap * 0.15)
    while True:
        kept = chosen(entries, room)
        digest, skipped = digest_text(text, kept), len(entries) - len(kept) if room else 0
        start, end = head(text, first), tail(text, last)
        marker = [
            "\n" if start else "",
            f"[...truncated, read {name} for full content...]\n",
            *([f"[Policy digest from {name}]\n", digest, "\n"] if digest else []),
            f"[...{skipped} more policy lines omitted...]\n" if skipped else "",
            f"…(truncated {name}: kept {first}+policy {length(digest)}+{last} chars of {size})…",
            "\n" if end else "",
        ]
        cut = Cut(start, concat(marker), end, tuple(line for entry in kept for line in entry.lines))
        # Under a small cap the marker doesn't fit: the tail gives way, then the head, then the digest.
        excess = sum(map(length, cut[:3])) - cap
        if excess > 0 and last:
            last = max(0, last - excess)
        elif excess > 0 and first > 1:
            first = max(1, first - excess)
        elif excess > 0 and room:
            room = max(0, room - excess)
        else:
            return cut
