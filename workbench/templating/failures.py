"""Turning whatever stopped a render into a finding at the tag that was running."""

import re
from dataclasses import replace

from jinja2 import TemplateNotFound, TemplatesNotFound, TemplateSyntaxError, UndefinedError
from jinja2.exceptions import SecurityError

from workbench import limits
from workbench.errors import LimitError, OutsideError, WorkbenchError, suggestion
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.templating.environment import ExplainedError
from workbench.templating.include_names import Names
from workbench.templating.internals import innermost_tag
from workbench.templating.source import Source

WANTS_VALUES = ("undefined", "render")  # the rules of the failures that sample values may mend

_UNKNOWN = re.compile(r"No (?:filter|test) named '(.*?)'")


class RenderError(WorkbenchError):
    """A render failed. `outside` is a folder that it would need the user to allow."""

    def __init__(self, finding: Finding, outside: str = "") -> None:
        super().__init__(finding.message, finding.remedy, file=finding.file, line=finding.line, rule=finding.rule)
        self._finding = finding
        self.outside = outside

    @property
    def finding(self) -> Finding:
        return self._finding


def explain(error: Exception, path: str, tree: Tree, names: Names) -> RenderError:
    if isinstance(error, RenderError):
        return error
    if isinstance(error, WorkbenchError) and error.file:
        return RenderError(error.finding, error.folder if isinstance(error, OutsideError) else "")
    tracer, site = innermost_tag(error.__traceback__) or (None, 0)
    source: Source | None = tracer.source if tracer else None
    slots = [use.name for use in source.outline.uses if use.site == site] if source else []
    if isinstance(error, TemplateNotFound):
        finding = _not_found(error, tree, names)
    else:
        finding = describe(error, list(dict.fromkeys(slots)))
    if source is None:
        return RenderError(replace(finding, file=path))
    return RenderError(source.finding(site, finding.rule, "error", finding.message, finding.remedy))


def describe(error: Exception, slots: list[str]) -> Finding:
    """What an error means, given the slots that the failing expression names."""
    reason = str(error).rstrip(".")[:300]
    if isinstance(error, WorkbenchError | ExplainedError):
        return error.finding
    if unknown := _UNKNOWN.match(reason):
        return Finding("unknown-filter", "error", *_unknown_filter(unknown[1]))
    if isinstance(error, MemoryError):
        cause = tr("Rendering needs more than the limit of {size} GB of memory.", size=limits.WORKER_BYTES // 1024**3)
        return Finding("limit", "error", cause, tr("Look for a loop or a repetition that runs away."))
    if isinstance(error, RecursionError):
        return Finding("limit", "error", tr("Calls are nested past the limit."), tr("Give the recursion an end."))
    if isinstance(error, SecurityError | OverflowError):
        return Finding("sandbox", "error", tr("The sandbox refuses this: {reason}.", reason=reason), tr("Remove it."))
    if isinstance(error, UndefinedError) and slots and re.match(r"'(str|int|float|bool|list) object'", reason):
        cause = tr("{slot} has a value of the wrong kind: {reason}.", slot=", ".join(slots), reason=reason)
        return Finding("undefined", "error", cause, tr("Give it the kind of value that this tag uses."))
    if isinstance(error, UndefinedError) or "Undefined" in reason:
        named = re.match(r"'(\w+)' is undefined", reason)
        slot = named[1] if named else ", ".join(slots) or "?"
        if not isinstance(error, UndefinedError):
            reason = re.sub(r"\w*Undefined", "undefined", reason)
        return Finding(
            "undefined",
            "error",
            tr("{slot} needs a value: {reason}.", slot=slot, reason=reason),
            tr("Set it in the Slots panel or with --set or --vars, or use sample values (--samples)."),
        )
    remedy = tr("Check the value of {slot}.", slot=", ".join(slots)) if slots else tr("Correct the expression.")
    return Finding("render", "error", tr("This can't be computed: {reason}.", reason=reason), remedy)


def refuse_to_compile(source: Source, error: TemplateSyntaxError) -> RenderError:
    if unknown := _UNKNOWN.match(error.message or ""):
        return RenderError(source.finding(error.lineno, "unknown-filter", "error", *_unknown_filter(unknown[1])))
    return RenderError(source.syntax_error(error.lineno, error.message or ""))


def include_too_deep(trail: list[str]) -> WorkbenchError:
    for end, path in enumerate(trail):
        if path in trail[:end]:
            circle = " → ".join(trail[trail.index(path) : end + 1])
            cause = tr("These files include each other without end: {circle}.", circle=circle)
            return WorkbenchError(cause, tr("Remove one of the includes."), rule="include-cycle")
    cause = tr("Includes are nested deeper than the limit of {depth}.", depth=limits.INCLUDE_DEPTH)
    return LimitError(cause, tr("Include the files side by side instead."))


def _unknown_filter(name: str) -> tuple[str, str]:
    return (
        tr("Jinja has no filter or test named {name}.", name=name),
        tr("Correct the name. If your own program adds it, sample values (--samples) stand in for it."),
    )


def _not_found(error: TemplateNotFound, tree: Tree, names: Names) -> Finding:
    wanted = [str(name) for name in (error.templates if isinstance(error, TemplatesNotFound) else [error.name])]
    name = wanted[0] if wanted else ""
    if ".." in name.split("/"):
        remedy = tr("A name can't hold “..”: open the folder above, or add it as a search root.")
    elif "\\" in name or not name.isprintable():
        remedy = tr("Write / between folders, on every system.")
    else:
        ending = name.rpartition(".")[2]
        alike = (names.name_of(path) for path in tree.paths() if path.endswith(ending) or "." not in name)
        known = list(dict.fromkeys(filter(None, alike)))
        remedy = suggestion(name, known[:2000]) if known else tr("Create it, or correct its name.")
    return Finding("missing-include", "error", tr("There is no template named {name}.", name=", ".join(wanted)), remedy)
