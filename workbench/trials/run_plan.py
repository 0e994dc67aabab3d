"""Every request that a run needs, worked out before anything is sent. The jobs here run in a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.assembly.assemble import assemble
from workbench.errors import LimitError, UsageError, WorkbenchError, suggestion
from workbench.files.tree import Tree
from workbench.i18n import tr, trn
from workbench.model import choices
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.providers.completeness import fault_of_reply
from workbench.providers.endpoints import Endpoint
from workbench.providers.protocols import request_for, request_in
from workbench.providers.replies import Fault, Reply
from workbench.providers.requests import Body, conversation
from workbench.trials.reply_store import ReplyStore, request_key
from workbench.trials.specs import Spec, selection_for, specs_of

MOST_RUNS = 100
# A request's key, and which of its runs, from 0.
Sample = tuple[str, int]


@dataclass(frozen=True)
class Side:
    """One version of the prompt. `persona` beats any that a trial or its scenario names."""

    label: str
    tree: Tree
    selection: Selection = field(default_factory=Selection)
    persona: str | None = None


@dataclass(frozen=True)
class Request:
    """One trial on one side. `prompt` is what must not be recited. With a `fault`, there is nothing to send."""

    key: str = ""
    body: Body = field(default_factory=dict)
    prompt: str = ""
    message: str = ""
    setting: str = ""
    history: tuple[tuple[str, str], ...] = ()
    fault: Fault | None = None


@dataclass(frozen=True)
class Plan:
    """`requests[side][trial]`. The last side is the one on trial; one before it is the baseline."""

    endpoint: Endpoint
    store: ReplyStore
    sides: tuple[str, ...]
    trials: tuple[Spec, ...]
    requests: tuple[tuple[Request, ...], ...]
    runs: int
    stored: Mapping[Sample, Reply]

    def samples(self, only: int | None = None) -> dict[Sample, Body]:
        """Trial by trial. A request that both sides make is there once, so chance can't tell them apart."""
        return {
            (side[trial].key, run): side[trial].body
            for trial in (range(len(self.trials)) if only is None else [only])
            for run in range(self.runs)
            for side in self.requests
            if not side[trial].fault
        }

    def to_send(self, afresh: bool = False, only: int | None = None) -> dict[Sample, Body]:
        return {sample: body for sample, body in self.samples(only).items() if afresh or sample not in self.stored}

    def asks_the_same(self, other: "Plan") -> bool:
        return all(getattr(self, part) == getattr(other, part) for part in ("endpoint", "trials", "requests", "runs"))

    def describe(self, afresh: bool = False) -> str:
        sent = len(self.to_send(afresh))
        text = trn("{n} request to send", "{n} requests to send", sent)
        kept = len(self.samples()) - sent
        return f"{text} · {trn('{n} reply stored', '{n} replies stored', kept)}" if kept else text


def read_trials(tree: Tree, selection: Selection, names: Sequence[str] = ()) -> tuple[Spec, ...]:
    """All of the tree's trials, or those with these names."""

    specs = specs_of(discover(tree, selection))
    known = [spec.name for spec in specs]
    for name in names:
        if name not in known:
            raise UsageError(tr("There is no trial named {name}.", name=name), suggestion(name, known))
    return tuple(spec for spec in specs if not names or spec.name in names)


def plan_trials(
    trials: Sequence[Spec], sides: Sequence[Side], endpoint: Endpoint, store: ReplyStore, runs: int = 1
) -> Plan:
    """Both sides get the same trials, whatever their own manifests hold."""
    if not 1 <= runs <= MOST_RUNS:
        raise UsageError(tr("The number of runs must be between 1 and {most}.", most=MOST_RUNS))
    requests = tuple(tuple(prepare_request(side, spec, endpoint) for spec in trials) for side in sides)
    plan = Plan(endpoint, store, tuple(side.label for side in sides), tuple(trials), requests, runs, {})
    stored = {
        sample: reply
        for sample, body in plan.samples().items()
        if (reply := store.load(*sample)) and not fault_of_reply(endpoint, body, reply)
    }
    return replace(plan, stored=stored)


def plan_workspace(
    tree: Tree, selection: Selection, sides: Sequence[Side], endpoint: Endpoint, store: ReplyStore, runs: int = 1
) -> Plan:
    """The plan for all the trials of `tree`."""
    return plan_trials(read_trials(tree, selection), sides, endpoint, store, runs)


def prepare_request(side: Side, spec: Spec, endpoint: Endpoint) -> Request:

    try:
        project = discover(side.tree, side.selection)
        selection = selection_for(project, side.selection, spec, side.persona)
        if selection.persona and not side.tree.exists(selection.persona):
            cause = tr("The persona {path} isn't in this version.", path=selection.persona)
            raise WorkbenchError(cause, tr("Pick another persona or version."))
        assembly = assemble(side.tree, selection)
    except LimitError:
        raise
    except WorkbenchError as error:
        return Request(message=spec.message, fault=Fault("render", str(error)))
    if assembly.error:
        return Request(message=spec.message, fault=Fault("render", str(assembly.error)))
    scenario = choices.scenario_of(project, selection)
    message = str({**(scenario.values if scenario else {}), **selection.values}.get("message") or "")
    if not message.strip():
        cause = tr("Neither the trial nor its scenario has a message.")
        return Request(fault=Fault("render", str(WorkbenchError(cause, tr("Give it one."), file=MANIFEST))))
    turns = conversation(assembly)
    # Quoting the user or the conversation is no recital.
    added = ["\n".join(turn.text.rsplit(message.strip(), 1)) for turn in turns if turn.place != "history"]
    body = request_for(assembly, endpoint)
    persona = project.label(assembly.persona) if assembly.persona else ""
    setting = " · ".join(filter(None, (choices.describe(project, selection), selection.scenario, persona)))
    history = tuple((turn.role, turn.text) for turn in turns if turn.place == "history")
    # A reply is found by what was asked for, whichever of OpenAI's protocols carried it.
    key = request_key(endpoint, request_in(endpoint.protocol, assembly, endpoint))
    return Request(key, body, "\n".join([assembly.text, *added]), message, setting, history)
