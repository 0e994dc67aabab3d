"""Cutting text to a budget."""

from bisect import bisect_right

from workbench.i18n import tr, trn
from workbench.model.assembly import Cap, Omission
from workbench.model.project import MANIFEST, Budget
from workbench.templating.traced_text import Part, Traced, concat, from_origin, parts_of, traced
from workbench.tokens import count


def measure(text: str, unit: str, tokenizer: str) -> int:
    if unit == "chars":
        return len(text)
    return len(text.encode("utf-8", "replace")) if unit == "bytes" else count(str.__str__(text), tokenizer)


def cut(text: str, budget: Budget | None, tokenizer: str, caps: list[Cap], name: str) -> tuple[str, str]:
    """The text within its budget, marker included, and a note that says what was cut, if anything was.

    How much of the budget it uses is added to `caps`, under its files or else under `name`.
    """
    if budget is None:
        return text, ""
    size = measure(text, budget.unit, tokenizer)
    files = tuple(dict.fromkeys(p.file for p in parts_of(text) if p.length and p.file not in ("", MANIFEST)))
    if files:
        own, shared = (files[0], ()) if len(files) == 1 else ("", files)
        caps.append(Cap(own, size, budget.limit, budget.unit, shared))
    elif text:
        caps.append(Cap("", size, budget.limit, budget.unit, name=name))
    if size <= budget.limit:
        return text, ""
    whole = str.__str__(text)
    marker = budget.marker if measure(budget.marker, budget.unit, tokenizer) <= budget.limit else ""
    lengths = range(len(whole) + 1)
    kept = bisect_right(lengths, budget.limit, key=lambda n: measure(whole[:n] + marker, budget.unit, tokenizer)) - 1
    notes = {
        "chars": tr("cut from {size:,} to {limit:,} characters", size=size, limit=budget.limit),
        "bytes": tr("cut from {size:,} to {limit:,} bytes", size=size, limit=budget.limit),
        "tokens": tr("cut from {size:,} to {limit:,} tokens", size=size, limit=budget.limit),
    }
    # The marker points at the first character that was lost.
    parts = [part for part in parts_of(text[kept:]) if part.length]
    lost = parts[0]
    file, offset = (lost.file, lost.offset) if isinstance(text, Traced) and lost.file else (MANIFEST, 0)
    end = max((p.offset + p.length for p in parts if (p.file, p.kind) == (file, "text")), default=offset)
    why = trn(
        "Cut here: the last {n} character doesn't fit the budget and isn't sent.",
        "Cut here: the last {n} characters don't fit the budget and aren't sent.",
        len(whole) - kept,
    )
    mark = traced("", [Part(0, owner=Omission("cut", 0, 0, why, whole[kept:], file, offset, max(offset, end)))])
    ending = from_origin(marker, "marker", file, offset, lost.slot, lost.owner)
    return concat([text[:kept], ending, mark]), notes[budget.unit]
