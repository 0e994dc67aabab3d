"""What could come next at the cursor of a template: slots, include paths, keywords, filters and mode values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from workbench.editing.line_lexer import State, open_tag
from workbench.files.lines import line_start
from workbench.i18n import tr
from workbench.model.project import ANYTHING_ELSE, Project, Slot
from workbench.templating.scan import STRING
from workbench.templating.syntax import syntax_of

MOST_OFFERS = 60

_LOCALS = re.compile(r"\b(?:set\s+(\w+)|for\s+(\w+)(?:\s*,\s*(\w+))?\s+in\b|macro\s+(\w+)\()")
INCLUDING = r"[-+]?\s*(?:include|extends|import|from)\b"


@dataclass(frozen=True)
class Offer:
    """`suffix` is typed after `text`. `detail` is a few words that describe it."""

    text: str
    detail: str = ""
    suffix: str = ""


@dataclass(frozen=True)
class Completion:
    """An offer replaces the `typed` text before the cursor, and the `trailing` characters after it."""

    typed: str = ""
    offers: tuple[Offer, ...] = ()
    trailing: int = 0


def ranked(typed: str, offers: Iterable[Offer], trailing: int = 0) -> Completion:
    """Offers that start with what was typed, then those that hold it; none once it is complete and alone."""
    needle = typed.casefold()
    fitting = {offer.text: offer for offer in offers if needle in offer.text.casefold()}
    best = sorted(
        fitting.values(), key=lambda offer: (offer.text != typed, not offer.text.casefold().startswith(needle))
    )
    return Completion(typed, () if list(fitting) == [typed] else tuple(best[:MOST_OFFERS]), trailing)


def complete_template(text: str, offset: int, state: State, project: Project, path: str = "") -> Completion:
    """`state` is that at the start of the cursor's line."""
    dialect = project.dialect_of(path)
    before = text[line_start(text, offset) : offset]
    after = text[offset : offset + 300].partition("\n")[0]
    kind, start = open_tag(before, state, dialect)
    if kind not in ("block", "variable"):
        return Completion()
    if not dialect.has_blocks:
        typed = re.split(r"[^\w.]", before[start:])[-1]
        names = [
            *(slot.name for slot in project.slots if slot.name != typed or _is_known(slot, text)),
            *dialect.replaced,
        ]
        return ranked(typed, (Offer(name, tr("slot")) for name in names), len(re.split(r"\W", after)[0]))
    opener = dialect.block_start_string if kind == "block" else dialect.variable_start_string
    inside = before[start:][-500:].removeprefix(opener)
    masked = STRING.sub(lambda string: "\0" * len(string[0]), inside)
    if quote := re.search("[\"']", masked):
        lead, typed = inside[: quote.start()], inside[quote.end() :]
        rest = re.match(rf"[^\s{quote[0]}]*(?={quote[0]})", after)
        closer = dialect.block_end_string if kind == "block" else dialect.variable_end_string
        including = kind == "block" and re.match(INCLUDING, lead)
        suffix = "" if rest else f"{quote[0]} {closer}" if including and closer not in after else quote[0]
        names = _include_names(project, path) if including else _values(lead, project)
        return ranked(typed, (Offer(name, "", suffix) for name in names), rest.end() if rest else 0)
    typed = re.split(r"[^\w.]", masked)[-1]
    lead = masked[: len(masked) - len(typed)]
    trailing = len(re.split(r"\W", after)[0])
    vocabulary = syntax_of(dialect).vocabulary()
    if kind == "block" and not lead.strip("-+ \t") and not (state.tag and not start):
        return ranked(typed, (Offer(word, tr("tag")) for word in vocabulary.statements), trailing)
    if lead.rstrip().endswith("|"):
        return ranked(typed, (Offer(name, tr("filter")) for name in vocabulary.filters), trailing)
    if re.search(r"\bis\s+(?:not\s+)?$", lead):
        return ranked(typed, map(Offer, (*vocabulary.tests, "not")), trailing)
    if not _wants_a_value(lead, kind):
        return Completion()
    return ranked(typed, _names(text, offset, project, typed), trailing)


def _wants_a_value(lead: str, kind: str) -> bool:
    """Not after a finished value, where an operator or the end of the tag comes next."""
    if kind == "variable" and not lead.strip("-+ \t"):
        return True
    return bool(re.search(r"(?:[(\[,=<>~+*/:]|\b(?:if|elif|and|or|not|in))\s*$", lead)) or not lead.strip()


def _names(text: str, offset: int, project: Project, typed: str) -> list[Offer]:
    set_here = {name for found in _LOCALS.findall(text, max(0, offset - 20_000), offset) for name in found if name}
    return [
        *(Offer(name, tr("local")) for name in sorted(set_here)),
        *(Offer(slot.name, tr("slot")) for slot in project.slots if slot.name != typed or _is_known(slot, text)),
        *(Offer(mode.name, tr("mode")) for mode in project.modes),
    ]


def _is_known(slot: Slot, text: str) -> bool:
    """Discovery takes even a half-typed name for a slot."""
    return slot.declared or len(slot.files) > 1 or len(re.findall(rf"{re.escape(slot.name)}\b", text)) > 1


def _include_names(project: Project, own: str) -> list[str]:
    files = sorted(project.files.values(), key=lambda file: (file.kind != "fragment", file.path))
    names = (project.names.name_of(file.path) for file in files if file.path != own and file.kind != "manifest")
    return [name for name in names if name]


def _values(lead: str, project: Project) -> list[str]:
    compared = re.search(r"([\w.]+)\s*(?:[=!]==?|(?:not\s+)?in\s*[\[(][^\])]*)\s*$", lead)
    name = compared[1] if compared else ""
    known = [mode.values for mode in project.modes if mode.name == name]
    known += [slot.choices for slot in project.slots if slot.name == name]
    return [value for values in known for value in values if value != ANYTHING_ELSE]
