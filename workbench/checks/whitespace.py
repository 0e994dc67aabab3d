"""Lines that `trim_blocks` joins by eating the line end after a tag."""

from collections.abc import Callable, Iterator

from workbench.checks.places import Hit, in_file
from workbench.files.lines import line_start
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.templating.source import Source

_ENDS_OUTPUT = ("endmacro", "endset", "endblock", "endcall", "endfilter", "macro", "set")

EndsMidLine = Callable[[str], bool]


def glued_lines(source: Source, ends_mid_line: EndsMidLine) -> Iterator[Finding]:
    """`ends_mid_line` tells whether the output of an include name lacks a final line end."""
    # Chat templates join their lines on purpose.
    if not source.dialect.trim_blocks or source.syntax.lays_out_messages or source.error:
        return
    sites = {source.tag(site).start: site for site in source.sites}
    for index, (kind, start, end) in enumerate(source.pieces):
        eats = kind in ("block", "comment") and source.text.startswith("\n", end)
        closing = source.dialect.block_end_string if kind == "block" else source.dialect.comment_end_string
        if not eats or source.text[end - len(closing) - 1] in "-+":
            continue
        # What stands before an `else` is never printed together with what follows it.
        if kind == "block" and _word(source, sites[start]) in ("else", "elif"):
            continue
        if _prints_before(source, index, sites, ends_mid_line) and _prints_next(source, index, sites):
            cause = tr("trim_blocks removes the line end after this tag, so the next line is joined to this one.")
            fix = tr("Keep the line break"), source.text[start:end] + "\n"
            hit = Hit("glued-lines", start, end, cause, tr("Add an empty line after it."), fix)
            yield in_file(hit, source.path, source.text)


def ends_mid_line(source: Source) -> bool:
    last = source.pieces[-1] if source.pieces else None
    return last is not None and (last.kind == "variable" or (last.kind == "text" and source.text[last.end - 1] != "\n"))


def _word(source: Source, site: int) -> str:
    return source.skeleton.tags[site - 1][1][1]


def _prints_before(source: Source, index: int, sites: dict[int, int], ends_mid_line: EndsMidLine) -> bool:
    """Whether the line prints something that ends without a space, which would invite what follows."""
    begins = line_start(source.text, source.pieces[index].start)
    for position in range(index, -1, -1):
        kind, start, end = source.pieces[position]
        if end <= begins:
            break
        if kind == "text":
            return not source.text[end - 1].isspace()
        if kind == "variable":
            return True
        if kind == "block" and _word(source, sites[start]) == "include":
            names = next((include.names for include in source.outline.includes if include.site == sites[start]), ())
            return any(map(ends_mid_line, names))
        if kind == "block" and _word(source, sites[start]).startswith(("endmacro", "endset")):
            break
    return False


def _prints_next(source: Source, index: int, sites: dict[int, int]) -> bool:
    """Whether the next thing printed stands at the start of a line of its own."""
    arms = source.outline.arms
    skip_to = 0
    for position in range(index, len(source.pieces)):
        kind, start, _ = source.pieces[position]
        if start < skip_to:
            continue
        if position > index and kind != "text" and source.text[start + 2 : start + 3] == "-":
            return False
        if kind == "text":
            return source.text[start] != "\n"
        word = _word(source, sites[start]) if kind == "block" else ""
        if kind == "variable" or (word == "include" and position > index):
            return True
        if word in ("else", "elif") and sites[start] in arms:
            skip_to = source.tag(arms[arms[sites[start]].chain[-1]].end).start
        elif word in _ENDS_OUTPUT and (
            word != "set" or ("operator", "=") not in source.skeleton.tags[sites[start] - 1]
        ):
            return False
    return False
