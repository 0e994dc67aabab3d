"""The checks that the user wrote in the manifest."""

from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from workbench.assembly.scope import Scope
from workbench.checks.places import Hit, excerpt, in_file
from workbench.errors import WorkbenchError, suggestion
from workbench.files.globs import clean_path, matches
from workbench.files.lines import line_end
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Layer
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import Selection
from workbench.project.expressions import evaluate, parse_expression
from workbench.project.manifest.effective import manifest_of
from workbench.sweep.runaways import search_within_limit
from workbench.templating.rendering import Renderer
from workbench.templating.spans import span_at
from workbench.tokens import count_each

if TYPE_CHECKING:
    from workbench.project.manifest.check_keys import Check

# The key of the expectation that fails, what is wrong, and the remedy.
_Failure = tuple[str, str, str]
_TOO_SLOW = "too slow"  # in place of the key, for a pattern that runs away


def checks_of(project: Project) -> Sequence["Check"]:
    return manifest.checks if (manifest := manifest_of(project)) else ()


def is_for(check: "Check", entry: str) -> bool:
    return any(_names(pattern, entry) for pattern in check.entry)


def _names(pattern: str, entry: str) -> bool:
    return entry == clean_path(pattern) or matches(entry, pattern)


def entries_named(project: Project) -> list[str]:
    """The files that checks name in full. A pattern stands for prompts only."""
    named = (clean_path(path) for check in checks_of(project) for path in check.entry)
    return [path for path in dict.fromkeys(named) if path in project.files or path in project.entries]


def applicable_checks(
    tree: Tree, project: Project, selection: Selection, assembly: Assembly
) -> Iterator[tuple[int, "Check", WorkbenchError | None]]:
    """Each check that applies, with its index, and the error if its `when` can't be computed."""
    values, entry = None, assembly.entry
    # A fragment that is rendered for the sake of a check or a scenario is still no prompt.
    named = (*entries_named(project), *(scenario.entry for scenario in project.scenarios))
    is_prompt = entry in project.prompts or entry not in named
    for index, check in enumerate(checks_of(project)):
        if check.scenario not in (None, selection.scenario):
            continue
        if not (is_for(check, entry) if check.entry else is_prompt or check.scenario):
            continue
        try:
            if check.when is not None and values is None:
                # The assembly holds only the derived values that its layers needed.
                renderer = Renderer(tree, project.dialect, project.names, project.input_names, selection.samples)
                values = {**assembly.values, **Scope(project, selection, renderer, assembly.samples).values}
            if check.when is None or evaluate(check.when, values or {}):
                yield index, check, None
        except WorkbenchError as error:
            if check.entry or not _is_about_another_prompt(check.when or "", project, entry):
                yield index, check, error


def _is_about_another_prompt(when: str, project: Project, entry: str) -> bool:
    """A condition on values that a further prompt doesn't have can't be computed there, and doesn't hold."""
    try:
        names = {use.path[0] for use in parse_expression(when)}
    except WorkbenchError:
        return False
    return entry not in project.prompts[:1] and not names <= project.input_names


def failed_checks(tree: Tree, project: Project, selection: Selection, assembly: Assembly) -> Iterator[Finding]:
    for index, check, error in applicable_checks(tree, project, selection, assembly):
        failures = [("when", error.cause, error.remedy)] if error else _failures(check, project, selection, assembly)
        for key, cause, remedy in failures:
            message = tr("Check “{name}” fails: {cause}", name=check.name, cause=cause)
            rule = "limit" if key == _TOO_SLOW else "check"
            yield _at_check(tree, project, index, "matches" if key == _TOO_SLOW else key, rule, message, remedy)


def layer_names(layer: Layer, project: Project) -> set[str]:
    """What a check may call a layer."""
    if not layer.file:
        return {layer.name, layer.id}
    return {
        layer.name,
        layer.id,
        layer.file,
        project.label(layer.file),
        project.names.name_of(layer.file) or layer.file,
    }


def idle_checks(
    tree: Tree, project: Project, applied: Collection[int] | None, layers: Collection[str], failed: Collection[str]
) -> Iterator[Finding]:
    """Checks that can't fail. `applied` is None in a narrowed run; `failed` are prompts that didn't render."""
    scenarios = [scenario.name for scenario in project.scenarios]
    known = {*layers, *project.files, *map(project.label, project.files), *(slot.name for slot in project.slots)}
    entries = (*project.prompts, *entries_named(project))
    for index, check in enumerate(checks_of(project)):
        is_judged = applied is not None and not any(not check.entry or is_for(check, entry) for entry in failed)
        unknown = [name for name in check.entry if not any(_names(name, entry) for entry in entries)]
        for name in unknown:
            cause = tr("No prompt matches {name}.", name=name)
            message = tr("Check “{name}” fails: {cause}", name=check.name, cause=cause)
            yield _at_check(tree, project, index, "entry", "check", message, suggestion(name, project.prompts))
        if check.scenario is not None and check.scenario not in scenarios:
            cause = tr("There is no scenario named {name}.", name=check.scenario)
            message = tr("Check “{name}” fails: {cause}", name=check.name, cause=cause)
            yield _at_check(tree, project, index, "scenario", "check", message, suggestion(check.scenario, scenarios))
        elif is_judged and not unknown and index not in (applied or ()):
            message = tr("Check “{name}” applies to no combination, so it can't fail.", name=check.name)
            remedy = tr("Correct its when, or add a scenario in which it holds.")
            yield _at_check(tree, project, index, "when", "idle-check", message, remedy)
        for name in check.excludes if is_judged else ():
            if name not in known and not tree.exists(name):
                message = tr(
                    "Check “{name}” excludes {layer}, which is no file, slot or layer.", name=check.name, layer=name
                )
                yield _at_check(
                    tree, project, index, "excludes", "idle-check", message, suggestion(name, sorted(known))
                )


def _failures(check: "Check", project: Project, selection: Selection, assembly: Assembly) -> Iterator[_Failure]:
    remedy = tr("Mend the prompt, or change the check.")
    messages = assembly.messages if check.scope == "request" else assembly.instructions
    texts = [message.text.replace("\r\n", "\n") for message in messages] or [assembly.text]
    for wanted in check.contains:
        if not any(wanted in text for text in texts):
            yield "contains", tr("the prompt doesn't contain “{text}”.", text=excerpt(wanted, 80)), remedy
    for unwanted in check.lacks:
        if any(unwanted in text for text in texts):
            spans = (
                span_at(message.spans, message.text.find(unwanted)) for message in messages if unwanted in message.text
            )
            source = next((span.slot or span.file for span in spans if span), "")
            origin = tr("It comes from {source}.", source=source) if source else remedy
            yield "lacks", tr("the prompt contains “{text}”.", text=excerpt(unwanted, 80)), origin
    for pattern in check.matches:
        found = search_within_limit(pattern, texts)
        if found is None:
            cause = tr("the pattern {pattern} takes longer than the limit.", pattern=excerpt(pattern, 80))
            yield _TOO_SLOW, cause, tr("Rewrite it without a repetition inside a repetition, such as (a+)+.")
        elif not found:
            yield "matches", tr("nothing in the prompt matches {pattern}.", pattern=pattern), remedy
    yield from _layer_failures(check, project, assembly, remedy)
    tools = [tool.name for tool in assembly.tools]
    for name in check.has_tool:
        if not any(tool == name or fnmatchcase(tool, name) for tool in tools):
            reason = next((tool.reason for tool in assembly.dropped_tools if tool.name == name), "")
            yield "has_tool", tr("the tool {name} isn't offered.", name=name), _left_out(reason) or remedy
    for tool in (tool for tool in tools if any(tool == name or fnmatchcase(tool, name) for name in check.lacks_tool)):
        yield "lacks_tool", tr("the tool {name} is offered.", name=tool), remedy
    if check.max_tokens is not None:
        is_whole = check.scope == "request"
        tokens = (
            assembly.request_tokens if is_whole else sum(count_each([m.text for m in messages], assembly.tokenizer))
        )
        if tokens > check.max_tokens:
            figures = {"count": f"{tokens:,}", "limit": f"{check.max_tokens:,}", "tokenizer": selection.tokenizer}
            cause = tr("the prompt has {count} tokens ({tokenizer}), over the limit of {limit}.", **figures)
            yield "max_tokens", cause, tr("Shorten the prompt, or raise the limit.")


def _layer_failures(check: "Check", project: Project, assembly: Assembly, remedy: str) -> Iterator[_Failure]:
    for name in (*check.includes, *check.excludes):
        layers = [layer for layer in assembly.layers if name in layer_names(layer, project)]
        included = any(layer.included for layer in layers)
        if name in check.includes and not included:
            reason = _left_out(layers[0].reason) if layers else ""
            yield "includes", tr("{name} isn't in the prompt.", name=name), reason or remedy
        elif name in check.excludes and included:
            yield "excludes", tr("{name} is in the prompt.", name=name), remedy


def _left_out(reason: str) -> str:
    return tr("It is left out: {reason}.", reason=reason.rstrip(".。")) if reason else ""


def _at_check(tree: Tree, project: Project, index: int, key: str, rule: str, message: str, remedy: str) -> Finding:
    text = tree.text(MANIFEST) or ""
    start = project.offsets.get(("checks", index, key), project.offsets.get(("checks", index), 0))
    return in_file(Hit(rule, start, line_end(text, start), message, remedy), MANIFEST, text)
