"""Findings for tags that WorkBuddy treats in a surprising way, or otherwise than the preview does."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from workbench.findings import Finding
from workbench.i18n import tr
from workbench.templating.nunjucks.library import JINJA_ONLY_FILTERS
from workbench.templating.parsing import Unlike

if TYPE_CHECKING:
    from workbench.templating.source import Source


def static_findings(source: "Source") -> Iterator[Finding]:
    if source.dialect.name != "workbuddy" or source.error:
        return
    calls = [call for call in source.outline.calls if call.kind == "filter" and call.name in JINJA_ONLY_FILTERS]
    for unlike in [*source.skeleton.unlike, *(Unlike(call.site, "missing", call.name) for call in calls)]:
        yield source.finding(unlike.site, "dialect-difference", "warning", *_explain(unlike))
    early = source.skeleton.early
    for site, names in early.items():
        for name in dict.fromkeys(names):
            yield source.finding(
                site,
                "early-condition",
                "warning",
                tr(
                    "{name} is always undefined here: WorkBuddy decides this condition early, from the modes alone.",
                    name=name,
                ),
                tr("Test it in an if of its own, inside this one."),
            )
    resolved = {*early, *(include.site for include in source.outline.includes)}
    for site, tokens in enumerate(source.skeleton.tags, 1):
        left, right = tokens[0][1].endswith("-"), tokens[-1][1].startswith("-")
        if not (left or right):
            continue
        if site in early:
            message = tr("WorkBuddy ignores the - on this tag and keeps the whitespace that the preview removes.")
        elif (left and _touches(source, site, site - 1, resolved)) or (
            right and _touches(source, site + 1, site + 1, resolved)
        ):
            message = tr(
                "In WorkBuddy this - also strips whitespace beyond the tag beside it; in the preview it doesn't."
            )
        else:
            continue
        yield source.finding(
            site, "dialect-difference", "warning", message, tr("Remove the -, and the whitespace itself.")
        )


def _explain(unlike: Unlike) -> tuple[str, str]:
    match unlike.kind:
        case "missing":
            cause = tr("Nunjucks has no {name}, so WorkBuddy fails here; the preview doesn't.", name=unlike.name)
            return cause, tr("Write it another way.")
        case "loop-filter":
            cause = tr("WorkBuddy doesn't filter a loop's items by this if; the preview does.")
            return cause, tr("Move the if inside the loop.")
        case "loop-set":
            cause = tr(
                "In WorkBuddy, {name} keeps this value after the loop; in the preview it doesn't.", name=unlike.name
            )
            return cause, tr("Compute it with a filter, or use another name.")
        case "capital-true":
            return tr("In WorkBuddy, True is an unset name, and so false."), tr("Write true.")


def _touches(source: "Source", gap: int, neighbour: int, resolved: set[int]) -> bool:
    return neighbour in resolved and not source.before(gap)


def loose_equality(source: "Source", site: int) -> Finding:
    return source.finding(
        site,
        "dialect-difference",
        "warning",
        tr("WorkBuddy takes a number and its text as equal here; the preview doesn't."),
        tr("Compare text with text, or use ===."),
    )
