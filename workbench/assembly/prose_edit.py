"""The assembly after a small edit to prose, worked out from the one before it. The window does this at each key.

It runs no template, and gives exactly what `assemble` would, or else nothing.
"""

from collections.abc import Sequence

from workbench import limits
from workbench.assembly.shifting import shifted
from workbench.errors import UsageError
from workbench.files.headers import body_start
from workbench.files.text_changes import Change, change_between
from workbench.hosts.file_kinds import prose_kind
from workbench.hosts.file_places import voice_of
from workbench.model.assembly import Assembly, FreeProse, Message
from workbench.templating.spans import Span
from workbench.templating.syntax import syntax_of

_LONGEST_EDIT = 1000


def after_prose_edit(assembly: Assembly, path: str, old: str, new: str) -> Assembly | None:
    """`old` is the file's text in `assembly`. None if the edit may do more than change those words in the output."""
    free = assembly.free_prose.get(path)
    if free is None or old == new:
        return None
    change = change_between(old, new)
    typed = new[change.start : change.new_end]
    if not _is_within_a_line(old[change.start : change.old_end] + typed) or len(new) > limits.FILE_BYTES:
        return None
    if any(start <= change.old_end and change.start <= end for start, end in free.captured):
        return None
    copies = [_spans_at(message.spans, path, change) for message in assembly.messages]
    edited = [(message, span) for message, spans in zip(assembly.messages, copies, strict=True) for span in spans]
    size = sum(len(message.text) for message in assembly.messages) + len(edited) * len(typed)
    if not edited or size >= limits.OUTPUT_CHARS // 2:
        return None
    ends_line = old[change.old_end : change.old_end + 1] in ("", "\n")
    if not all(_stays_prose(message, span, change, typed, ends_line, free) for message, span in edited):
        return None
    if _reading(path, old, free) != _reading(path, new, free) or change.start < body_start(old):
        return None
    return shifted(assembly, path, change, typed, copies)


def _is_within_a_line(text: str) -> bool:
    return len(text) <= _LONGEST_EDIT and "\n" not in text and "\r" not in text


def _spans_at(spans: Sequence[Span], path: str, change: Change) -> list[Span]:
    """Those that print the edited place, or touch it. A loop makes several."""
    start, end, _ = change
    return [
        span
        for span in spans
        if span.offset <= end
        and span.file == path
        and span.kind == "text"
        and start <= span.offset + span.end - span.start
    ]


def _stays_prose(message: Message, span: Span, change: Change, typed: str, ends_line: bool, free: FreeProse) -> bool:
    old = message.text[span.start : span.end]
    start, end = change.start - span.offset, change.old_end - span.offset
    # A tag may join with what is typed right before it.
    if start < 0 or end > len(old.removesuffix("\n").removesuffix("\r")) or (end == len(old) and not ends_line):
        return False
    new = old[:start] + typed + old[end:]
    # Tags, layers and hosts trim the spaces at either end.
    if not _spaced(old[:start]).strip() or _last_spaces(old) != _last_spaces(new):
        return False
    # The cache marker may run on into the next span.
    near_an_end = min(start, len(old) - end) < len(free.marker)
    if set(old[start - 1 : end] + typed) & set(free.marker) and (near_an_end or free.marker in new):
        return False
    if any(tag in new for tag in (free.dialect.block_start_string, *free.dialect.tag_starts)):
        return False
    try:
        return all(syntax_of(free.dialect).literal(text) == text for text in (old, new))
    except UsageError:
        return False


def _spaced(text: str) -> str:
    """JavaScript trims this character too."""
    return text.replace("\ufeff", " ")


def _last_spaces(text: str) -> str:
    return text[len(_spaced(text).rstrip()) :]


def _reading(path: str, text: str, free: FreeProse) -> tuple[object, ...]:
    """Where the file's header ends, and all that discovery takes from its prose."""
    kind = None if free.is_template else prose_kind(path, text)
    return body_start(text), syntax_of(free.dialect).body_range(path, text)[0], voice_of(text), kind
