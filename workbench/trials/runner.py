"""Carrying out a plan: replies from the store or the endpoint, each judged as it arrives."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from workbench import jobs
from workbench.errors import FileError, LimitError
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.providers.endpoints import Endpoint
from workbench.providers.replies import Event, Fault, Finished, Reply, Waiting
from workbench.providers.requests import Body
from workbench.trials.results import Outcome, Results
from workbench.trials.run_plan import Plan, Sample
from workbench.trials.specs import Expect
from workbench.worker.client import Worker, WorkerKilledError


@dataclass(frozen=True)
class Progress:
    done: int
    total: int


Step = Outcome | Progress | Waiting | FileError


class Runner:
    """One worker talks to the endpoint and another judges, so a runaway pattern costs no reply.

    One thread runs it, and only waits. Any thread may call `stop`.
    """

    def __init__(self) -> None:
        self._sender = Worker()
        self._judge = Worker()
        self._lock = threading.Lock()
        self._stops = 0
        self._sending = False
        self._runaways: set[tuple[tuple[Expect, ...], str]] = set()

    def send(self, endpoint: Endpoint, bodies: Sequence[Body]) -> Iterator[Event]:
        """Ends early after `stop`, even if that comes before the first event is asked for."""
        return self._send(endpoint, bodies, True, self._stops)

    def stored(self, plan: Plan) -> Iterator[Step]:
        """The outcomes that are known without sending anything."""
        return self._run(plan, {}, None, self._stops)

    def run(self, plan: Plan, afresh: bool = False, only: int | None = None) -> Iterator[Step]:
        """A `FileError` among the steps is a reply that couldn't be stored."""
        return self._run(plan, plan.to_send(afresh, only), only, self._stops)

    def stop(self) -> None:
        """Drop the connections now, and send no more."""
        with self._lock:
            self._stops += 1
            if self._sending:
                self._sending = False
                self._sender.kill()

    def close(self) -> None:
        self.stop()
        self._sender.kill()
        self._judge.kill()

    def _send(self, endpoint: Endpoint, bodies: Sequence[Body], pieces: bool, stops: int) -> Iterator[Event]:
        with self._lock:
            if stops != self._stops or not bodies:
                return
            self._sending = True
        whole = False
        try:
            for event in self._sender.stream(jobs.send_all, endpoint, bodies, pieces):
                if stops != self._stops:
                    return
                if event:
                    yield event
            whole = True
        except WorkerKilledError:
            return
        finally:
            with self._lock:
                # After a stop the sender is dead already, or belongs to a later run.
                if stops == self._stops:
                    self._sending = False
                    if not whole:
                        self._sender.kill()

    def _run(self, plan: Plan, wanted: dict[Sample, Body], only: int | None, stops: int) -> Iterator[Step]:
        users: dict[Sample, list[tuple[int, int]]] = {}
        for side, requests in enumerate(plan.requests):
            for trial, request in enumerate(requests):
                for run in range(plan.runs if only in (None, trial) else 0):
                    if request.fault:
                        yield Outcome(side, trial, run, Reply(fault=request.fault))
                    else:
                        users.setdefault((request.key, run), []).append((side, trial))
        slow: set[int] = set()
        for sample, places in users.items():
            if sample in plan.stored and sample not in wanted and stops == self._stops:
                for side, trial in places:
                    yield self._judged(plan, Outcome(side, trial, sample[1], plan.stored[sample], stored=True), slow)
        samples, done = list(wanted), 0
        for event in self._send(plan.endpoint, list(wanted.values()), False, stops):
            if isinstance(event, Waiting):
                yield event
            elif isinstance(event, Finished):
                sample, done = samples[event.index], done + 1
                try:
                    plan.store.save(*sample, event.reply)
                except FileError as error:
                    yield error
                for side, trial in users[sample]:
                    yield self._judged(plan, Outcome(side, trial, sample[1], event.reply), slow)
                yield Progress(done, len(samples))

    def _judged(self, plan: Plan, outcome: Outcome, slow: set[int]) -> Outcome:
        """`slow` collects the trials whose pattern ran away, so that each costs one time limit in all."""
        spec, reply = plan.trials[outcome.trial], outcome.reply
        if reply.fault or not spec.expect:
            return outcome
        if outcome.trial not in slow and (spec.expect, reply.text) not in self._runaways:
            try:
                prompt = plan.requests[outcome.side][outcome.trial].prompt
                return replace(outcome, verdicts=self._judge.run(jobs.judge, spec.expect, reply, prompt))
            except LimitError:
                self._runaways.add((spec.expect, reply.text))
        slow.add(outcome.trial)
        cause = tr("A pattern of the trial “{name}” ran past the time limit.", name=spec.name)
        error = LimitError(cause, tr("Simplify it: nested repeats such as (a+)+ run away."), file=MANIFEST)
        return replace(outcome, reply=replace(reply, fault=Fault("pattern", str(error))))


def carry_out(plan: Plan, afresh: bool = False, report: Callable[[Step], object] | None = None) -> Results:
    """Run a plan to its end. `report` gets every step that isn't an outcome."""
    results, runner = Results(plan), Runner()
    try:
        for step in runner.run(plan, afresh):
            if isinstance(step, Outcome):
                results.add(step)
            elif report:
                report(step)
    finally:
        runner.close()
    return results
