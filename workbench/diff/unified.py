"""Differences as a unified diff, which `patch` and `git apply` read."""

from collections.abc import Iterable, Iterator

from workbench.diff.alignment import Gap, gaps
from workbench.diff.sections import Section

CONTEXT = 3


def unified(sections: Iterable[Section], old_name: str = "a", new_name: str = "b") -> str:
    """A hunk of a rendered text names its source after the `@@`."""
    return "".join(line for section in sections for line in _section(section, old_name, new_name))


def _section(section: Section, old_name: str, new_name: str) -> Iterator[str]:
    if not section.diff.hunks:
        if section.differs:
            yield f"# {section.heading}\n"
        return
    is_file = section.title == section.path != ""
    name = (f"/{section.path}" if is_file else f" ({section.title})") if section.title else ""
    # A tab ends a name that has spaces in it.
    name += "\t" * (is_file and " " in name) + "\n"
    yield "--- /dev/null\n" if is_file and section.status == "added" else f"--- {old_name}{name}"
    yield "+++ /dev/null\n" if is_file and section.status == "removed" else f"+++ {new_name}{name}"
    old, new = map(_lines, section.diff.texts)
    sources = (
        {}
        if is_file
        else {hunk.new.start: note.label for hunk, note in zip(section.diff.hunks, section.notes, strict=False)}
    )
    for group in _grouped(gaps(old, new)):
        lead, trail = min(CONTEXT, group[0][0]), min(CONTEXT, len(old) - group[-1][1])
        at, new_at = group[0][0] - lead, group[0][2] - lead
        old_end, new_end = group[-1][1] + trail, group[-1][3] + trail
        labels = ", ".join(dict.fromkeys(sources[line] for line in range(new_at, new_end + 1) if sources.get(line)))
        yield f"@@ -{_range(at, old_end)} +{_range(new_at, new_end)} @@ {labels}".rstrip() + "\n"
        for i, i_end, j, j_end in group:
            yield from _signed(" ", old[at:i])
            yield from _signed("-", old[i:i_end])
            yield from _signed("+", new[j:j_end])
            at = i_end
        yield from _signed(" ", old[at:old_end])


def _lines(text: str) -> list[str]:
    """With their line breaks, since a last line without one is another line to `patch`."""
    *whole, rest = text.split("\n")
    return [f"{line}\n" for line in whole] + [rest] * bool(rest)


def _grouped(found: Iterable[Gap]) -> list[list[Gap]]:
    groups: list[list[Gap]] = []
    for gap in found:
        if not groups or gap[0] - groups[-1][-1][1] > 2 * CONTEXT:
            groups.append([])
        groups[-1].append(gap)
    return groups


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _signed(sign: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line if line.endswith("\n") else f"{sign}{line}\n\\ No newline at end of file\n"
