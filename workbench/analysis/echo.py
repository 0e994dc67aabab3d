"""Showing typed prose in the preview at once, while the render that has the last word is on its way.

Where a span is a verbatim stretch of a file, an edit inside it changes the output in just the same way, unless a
template looks at its own text. An echo is only ever painted: all else reads the render, which then replaces it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis.editing.changes import change_between
from workbench.templating.dialects import Dialect
from workbench.templating.spans import Span

_LONGEST_EDIT = 200


@dataclass(frozen=True)
class Echo:
    text: str
    spans: Sequence[Span]
    boundaries: tuple[int, ...] = ()


def echo(shown: Echo, dialect: Dialect, file: str, old: str, new: str) -> Echo | None:
    """The output after `file` changed from `old` to `new`, or None if the edit may be more than prose."""
    start, end, new_end = change_between(old, new)
    removed, added = old[start:end], new[start:new_end]
    near = old[max(0, start - 1) : end + 1] + added
    syntax = "".join(value for name, value in vars(dialect).items() if name.endswith("_string"))
    if len(near) > _LONGEST_EDIT or any(character in syntax for character in near):
        return None

    pieces, spans, places = [], [], []
    growth, shift, copied = len(added) - len(removed), 0, 0
    for span in shown.spans:
        low, high, kind, source, offset, slot, layer = span
        own_shift = shift
        if source == file and kind == "text" and offset <= end and start <= offset + high - low:
            at = low + start - offset
            if start < offset or at + len(removed) > high or not _is_inside(shown.text, span, at, removed, added):
                return None
            pieces += [shown.text[copied:at], added]
            places.append(at)
            copied, shift = at + len(removed), shift + growth
        elif source == file and offset >= end:
            offset += growth
        elif not shift:
            spans.append(span)
            continue
        spans.append(tuple.__new__(Span, (low + own_shift, high + shift, kind, source, offset, slot, layer)))
    boundaries = tuple(offset + growth * sum(at < offset for at in places) for offset in shown.boundaries)
    return Echo("".join([*pieces, shown.text[copied:]]), spans, boundaries) if places else None


def _is_inside(text: str, span: Span, at: int, removed: str, added: str) -> bool:
    """Whitespace at either end of a span may be trimmed, so an edit has to leave something else on both its sides."""
    before, after = text[span.start : at], text[at + len(removed) : span.end]
    if not text.startswith(removed, at) or "\r" in after[:1] + after[-2:] + before[-1:]:
        return False
    head = bool(before.strip()) or (not before and bool(added[:1].strip()) and bool((removed + after)[:1].strip()))
    tail = bool(after.strip()) or (bool(added[-1:].strip()) and bool((before + removed)[-1:].strip()))
    return head and tail
