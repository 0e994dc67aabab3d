"""Why a file, slot, skill, tool, layer or line is in a prompt or out of it. Run this in a worker."""

from dataclasses import replace

from workbench.assembly.conditions import unmet_reason
from workbench.errors import failure
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.assembly import Layer
from workbench.model.listings import Shelf
from workbench.model.selection import Selection
from workbench.model.values import lookup
from workbench.sweep.render_cache import render_of
from workbench.why.answers import Explanation, Question, Step
from workbench.why.chains import Chains
from workbench.why.include_graph import IncludeGraph, Route
from workbench.why.search import find_assumption, find_way, routes_of
from workbench.why.solver import Solver
from workbench.why.subjects import Subject, carrier_of, find_subject, known_names, stacked_layer_of


def explain(tree: Tree, selection: Selection, question: Question) -> Explanation:
    """Raises `UsageError` for an unknown name, and `WorkbenchError` if the prompt can't be rendered."""
    selection = selection.without_assumptions()  # the answer is about the real prompt
    graph = _graph(tree, selection)
    if error := graph.assembly.error:
        raise failure(error)
    solver, subject = Solver(graph), find_subject(graph, question)
    if subject.kind == "tool":
        subject = _through_its_files(graph, subject)
    included = subject.is_in(graph.assembly)
    if not included and (shelf := graph.project.shelf(subject.file)):
        return _set_aside(graph, subject, shelf)
    routes = routes_of(graph, subject)
    chains = Chains(graph, solver, selection)
    owned = [index for index, layer in enumerate(graph.assembly.layers) if subject.owns(layer)]
    index = next((index for index in owned if graph.assembly.layers[index].included), next(iter(owned), None))
    layer = None if index is None else graph.assembly.layers[index]

    steps = chains.best(routes)
    if index is None and (carrier := _stacked_carrier(graph, subject)) is not None:
        steps = chains.of_layer(carrier)
    stacked = layer is not None and subject.kind != "line" and layer.kind not in ("fragment", "entry", "template")
    in_message = layer is not None and layer.place != "system" and layer.kind != "fragment"
    if index is not None and (not steps or in_message or (stacked and included and _first_failure(steps))):
        steps = chains.of_layer(index)
    steps += _facts(graph, subject, layer, included, steps)
    way = None if included else find_way(graph, solver, subject, routes, selection)
    assumption = None if included or way else find_assumption(graph, solver, subject, routes, selection)
    reason = _why_in(layer, steps, routes) if included else _why_out(subject, steps)
    place = subject.file, subject.line
    return Explanation(subject.kind, subject.name, included, reason, tuple(steps), way, *place, assumption)


def names_to_ask(tree: Tree, selection: Selection) -> list[str]:
    return known_names(_graph(tree, selection))


def _graph(tree: Tree, selection: Selection) -> IncludeGraph:
    render = render_of(tree, selection)
    return IncludeGraph(tree, render.project, render.assembly)


def _set_aside(graph: IncludeGraph, subject: Subject, shelf: Shelf) -> Explanation:
    steps = [Step("fact", shelf.group, False)]
    if (live := shelf.live_copy(subject.file)) and graph.tree.exists(live):
        steps.append(Step("fact", tr("The live copy is {file}", file=live), True, "", live, 1))
    return Explanation(subject.kind, subject.name, False, shelf.reason, tuple(steps), None, subject.file, subject.line)


def _stacked_carrier(graph: IncludeGraph, subject: Subject) -> int | None:
    """The layer of the stack that would print it, whatever the templates do with the same slot."""
    name = stacked_layer_of(graph, subject.slot)
    return next((index for index, layer in enumerate(graph.assembly.layers) if name and layer.id == name), None)


def _through_its_files(graph: IncludeGraph, tool: Subject) -> Subject:
    """A tool that is offered came from one file; one that isn't could come from any that lists it."""
    known = [each for each in (*graph.assembly.tools, *graph.assembly.dropped_tools) if each.name == tool.name]
    files = (known[0].file,) if known else tool.files
    carried = [find_subject(graph, Question(path)).places for path in files if carrier_of(graph, path)]
    return replace(tool, files=files, places=tuple(place for places in carried for place in places))


def _first_failure(steps: list[Step]) -> Step | None:
    return next((step for step in steps if step.passed is False), None)


def _facts(graph: IncludeGraph, subject: Subject, layer: Layer | None, included: bool, steps: list[Step]) -> list[Step]:
    """What decides besides the conditions."""
    if subject.kind == "tool":
        return _tool_facts(graph, subject, steps)
    project, assembly, facts = graph.project, graph.assembly, []
    if subject.file in project.personas and subject.slot:
        chosen = assembly.persona == subject.file
        other = tr("The chosen persona is {name}", name=project.label(assembly.persona or ""))
        facts.append(Step("fact", other if assembly.persona else tr("No persona is chosen"), chosen))
    for item in assembly.candidates:
        if item.file == subject.file and subject.file:
            text = tr("The collection {name} picks it", name=item.collection)
            if not item.chosen:
                text = tr("The collection {name} drops it: {reason}", name=item.collection, reason=item.reason)
            facts.append(Step("fact", text, item.chosen, ", ".join(f"{term} {score:+g}" for term, score in item.terms)))
    if included:
        return facts + ([Step("fact", layer.note)] if layer and layer.note else [])
    if subject.obstacle:
        place = subject.places[0] if subject.places else ("", 0)
        line = line_at(graph.tree.text(place[0]) or "", place[1]) if place[0] else 0
        facts.insert(0, Step("fact", subject.obstacle.rstrip(".。"), False, "", place[0], line))
    elif subject.kind == "slot" and lookup(assembly.values, subject.name) in (None, ""):
        facts.append(Step("fact", tr("{name} has no value", name=subject.name), False))
    if not _first_failure(steps + facts):
        facts.append(Step("fact", _last_reason(graph, subject, layer, steps), False))
    return facts


def _last_reason(graph: IncludeGraph, subject: Subject, layer: Layer | None, steps: list[Step]) -> str:
    if layer and not layer.included:
        return tr("It is left out: {reason}", reason=layer.reason or unmet_reason(layer.conditions))
    if obstacle := next(filter(None, (graph.obstacle_at(*place) for place in subject.places)), ""):
        return obstacle.rstrip(".。")
    if subject.line and (cut := graph.cut_at(subject.file, subject.line)):
        return cut.rstrip(".。")
    if steps:
        return tr("Its conditions hold, but its text is trimmed, cut or never printed")
    project = graph.project
    if subject.kind == "slot":
        return tr("No template of this prompt uses it")
    if subject.slot:
        return tr("No template of this prompt prints {name}", name=subject.slot)
    if graph.assembly.entry in project.stacks:
        return tr("{host} doesn't read this file", host=project.label(graph.assembly.entry))
    if users := [project.label(path) for path, included in project.includes.items() if subject.file in included]:
        return tr("Only other prompts include it: {names}", names=", ".join(users[:5]))
    return tr("Nothing includes it")


def _tool_facts(graph: IncludeGraph, subject: Subject, steps: list[Step]) -> list[Step]:
    assembly, project = graph.assembly, graph.project
    known = next((tool for tool in (*assembly.tools, *assembly.dropped_tools) if tool.name == subject.name), None)
    if known is None:
        names = ", ".join(map(project.label, subject.files[:5]))
        passed = None if _first_failure(steps) else False
        return [Step("fact", tr("Only files that aren't in this prompt list it: {names}", names=names), passed)]
    text = graph.tree.text(known.file) or ""
    line = line_at(text, max(0, text.find(known.name)))
    facts = [Step("fact", tr("{file} declares it", file=project.label(known.file)), True, "", known.file, line)]
    if known.reason:
        facts.append(Step("fact", tr("It is left out: {reason}", reason=known.reason), False))
    elif known.deferred:
        facts.append(Step("fact", tr("It is deferred: the model loads it on demand")))
    return facts


def _why_in(layer: Layer | None, steps: list[Step], routes: list[Route]) -> str:
    # The mode that picks the entry is no reason for what other entries include too.
    shared = len({route[0].target for route in routes}) > 1
    conditions = [step for step in steps if step.kind == "condition" and (step.file or not shared)]
    details = dict.fromkeys(step.detail for step in conditions if step.detail)
    facts = [step.text for step in steps if step.kind == "fact"]
    sentences = [tr("It is in because {values}", values=", ".join(details))] if details else []
    if not (sentences or facts):
        sentences.append(tr("It is in, and no condition stands in its way"))
    if layer and layer.kind == "persona" and layer.place != "system" and not conditions:
        facts.append(tr("It is sent in every mode"))
    if layer and layer.place != "system":
        facts.append(tr("It is sent in a user message, not in the system prompt"))
    return " ".join(tr("{sentence}.", sentence=text) for text in sentences + facts)


def _why_out(subject: Subject, steps: list[Step]) -> str:
    if subject.obstacle:
        return subject.obstacle
    blocker = _first_failure(steps)
    assert blocker is not None
    is_loop = blocker.kind == "condition" and blocker.text.startswith("for ")
    if is_loop:
        # That a collection is empty says less than why it dropped this item.
        blocker = _first_failure([step for step in steps if step.kind == "fact"]) or blocker
    if blocker.kind != "condition":
        return tr("{sentence}.", sentence=blocker.text)
    if blocker.detail and (is_loop or blocker.text.replace(".", "_").isidentifier()):
        return tr("It is left out because {values}.", values=blocker.detail)
    if blocker.detail:
        return tr("It needs {condition}, but {values}.", condition=blocker.text, values=blocker.detail)
    return tr("It needs {condition}, which doesn't hold.", condition=blocker.text)
