"""A Match in words, for the window and the command line alike."""

import json
from collections.abc import Iterator

from workbench.captures.outcome import Match
from workbench.diff.text_diff import NEW
from workbench.i18n import tr, trn
from workbench.shortening import shortened


def verdict(match: Match) -> str:
    if match.entry is None:
        return tr("Nothing in this folder resembles the capture.")
    if match.exact:
        return tr("Exact: the folder gives this text byte for byte.")
    if count := sum(not difference.tool for difference in match.differences):
        return trn("{n} difference is left after the best fit.", "{n} differences are left after the best fit.", count)
    if match.differences:
        return tr("The text fits, but the tools differ.")
    if match.samples:
        return tr("It fits, but only with stand-ins for {names}.", names=", ".join(match.samples))
    reasons = {
        "host_text": tr("All other text is the host's own."),
        "line_ends": tr("The capture's lines end in CRLF, as when a text is saved on Windows."),
        "block_spacing": tr("Only the whitespace round the system prompt's blocks differs."),
    }
    return " ".join([tr("Your files fit, but not byte for byte."), *(reasons[each] for each in match.set_aside)])


def version_note(match: Match) -> str:
    if not match.version:
        return ""
    is_named = match.version == match.version_title
    name = match.version if is_named else f"{match.version_title} ({match.version[:8]})"
    return tr("The version “{name}” fits.", name=name)


def settings(match: Match) -> Iterator[tuple[str, str]]:
    """Each name with its value in a few words. A setting that the capture doesn't decide lists its values."""
    if match.entry:
        yield tr("Prompt"), match.entry
    decided = {name: value for name, value in match.modes.items() if name not in match.undecided}
    yield from ((name, tr("unset") if value is None else value) for name, value in decided.items())
    if match.persona and "persona" not in match.undecided:
        yield tr("Persona"), match.persona
    yield from ((name, tr("off")) for name in match.without)
    for name, value in match.values.items():
        if name in match.switches:
            yield name, tr("on") if value else tr("off")
        elif name != match.persona_slot or not match.persona:
            yield name, shortened(json.dumps(value, ensure_ascii=False, default=str), 120)
    for name, values in match.undecided.items():
        yield name, tr("undecided: {values}", values=" / ".join(values))


def sources(match: Match) -> dict[str, tuple[int, int]]:
    """Each file that the captured text is traced to, with the section and offset where it first shows."""
    found: dict[str, tuple[int, int]] = {}
    for index, section in enumerate(match.messages):
        for span in section.spans[NEW]:
            if span.file and span.kind != "join":
                found.setdefault(span.file, (index, span.start))
    return found


def notes(match: Match) -> Iterator[str]:
    """What the verdict doesn't tell."""
    if match.doubtful:
        names = ", ".join(match.doubtful)
        yield tr("Several lines were read as the value of {names}. Some may be added text.", names=names)
    removed, added, changed = (", ".join(names) for names in match.tools)
    if added:
        yield tr("Tools in the capture alone: {names}.", names=added)
    if removed:
        yield tr("Tools in the folder alone: {names}.", names=removed)
    if changed:
        yield tr("Tools that are defined otherwise: {names}.", names=changed)
