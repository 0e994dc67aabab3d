"""Lines that `trim_blocks` joins by eating the line end after a tag."""

from collections.abc import Callable, Iterator

from workbench.checks.places import Hit, Replacement, in_file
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
            fix = Replacement(tr("Keep the line break"), _with_line_break(source, index, sites))
            hit = Hit("glued-lines", start, end, cause, tr("Add an empty line after it."), fix)
            yield in_file(hit, source.path, source.text)


def _with_line_break(source: Source, index: int, sites: dict[int, int]) -> str:
    """Where one condition decides the whole line, the break goes inside it, so that it leaves no empty line."""
    _, start, end = source.pieces[index]
    tag, begins = source.text[start:end], line_start(source.text, start)
    arm = next((arm for arm in source.outline.arms.values() if arm.end == sites.get(start)), None)
    whole_line = arm and arm.kind == "if" and source.tag(arm.site).start == begins
    if not whole_line or tag[len(source.dialect.block_start_string)] == "-":
        return tag + "\n"
    # A statement or a comment before it eats one line end too.
    return ("\n" if source.pieces[index - 1].kind in ("text", "variable") else "\n\n") + tag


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
