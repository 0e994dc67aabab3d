"""Cutting text to a budget."""

from bisect import bisect_right

from workbench.i18n import tr
from workbench.model.project import MANIFEST, Budget
from workbench.templating.traced_text import Traced, concat, from_origin, parts_of
from workbench.tokens import count


def measure(text: str, unit: str, tokenizer: str) -> int:
    if unit == "chars":
        return len(text)
    return len(text.encode("utf-8", "replace")) if unit == "bytes" else count(str.__str__(text), tokenizer)


def cut(text: str, budget: Budget | None, tokenizer: str) -> tuple[str, str]:
    """The text within its budget, marker included, and a note that says what was cut, if anything was."""
    size = measure(text, budget.unit, tokenizer) if budget else 0
    if budget is None or size <= budget.limit:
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
    lost = parts_of(text[kept:])[0]
    file, offset = (lost.file, lost.offset) if isinstance(text, Traced) and lost.file else (MANIFEST, 0)
    return concat([text[:kept], from_origin(marker, "marker", file, offset, lost.slot, lost.owner)]), notes[budget.unit]
