from dataclasses import replace

import pytest

from tests.providers.fixtures import RULE
from tests.providers.scripted import Refuse, Say
from workbench.errors import FileError
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection
from workbench.providers.replies import Piece, Reply
from workbench.trials.reply_store import ReplyStore
from workbench.trials.results import Outcome, Results
from workbench.trials.run_plan import Side, plan_trials
from workbench.trials.runner import Runner
from workbench.trials.specs import Expect, Spec

NAMED = Spec("named", "Who are you?", expect=(Expect("contains", "Wren"),))


@pytest.fixture(scope="module")
def runner():
    shared = Runner()
    yield shared
    shared.close()


@pytest.fixture
def plan(agent, server):
    def make(*trials, personas=(None,), runs=1, **settings):
        sides = [Side(str(persona), DiskTree(agent), Selection(), persona) for persona in personas]
        return plan_trials(trials or [NAMED], sides, server.endpoint(**settings), ReplyStore.of(agent), runs)

    return make


def results_of(plan, steps):
    results = Results(plan)
    for step in steps:
        if isinstance(step, Outcome):
            results.add(step)
    return results


def test_errors_stay_out_of_the_pass_rate_and_out_of_the_store(plan, server, runner):
    server.script = [Say("Wren"), Say("Wren, and", then="drop"), Say("Robin"), Refuse(400)]
    first = plan(runs=4)
    assert results_of(first, runner.run(first)).tally().rate == "50% passed (1/2, 2 errors)"
    assert plan(runs=4).describe() == "2 requests to send · 2 replies stored"


def test_a_side_that_only_errs_has_not_regressed(plan, server, runner):
    server.answer = lambda body: Refuse(400) if "Shout" in str(body) else Say("Wren")
    both = plan(personas=["personas/calm.md", "personas/loud.md"])
    results = results_of(both, runner.run(both))
    assert (results.change(0), results.counts(0), results.passed) == ("unknown", "1/1 → 1 error", False)


def test_a_request_that_both_sides_make_is_sent_once(plan, server, runner):
    twice = plan(personas=[None, None], runs=2)
    assert results_of(twice, runner.run(twice, afresh=True)).counts(0) == "2/2 → 2/2"
    assert len(server.seen) == 2


def test_stored_replies_are_judged_by_todays_expectations(plan, server, runner):
    list(runner.run(plan()))
    stricter = plan(replace(NAMED, expect=(Expect("lacks", "Wren"),)))
    (outcome,) = runner.stored(stricter)
    assert (outcome.status, outcome.stored, len(server.seen)) == ("failed", True, 1)


@pytest.mark.parametrize(
    "change", [{"model": "large"}, {"temperature": 0}, {"max_tokens": 9}, {"protocol": "anthropic"}]
)
def test_another_model_or_setting_is_another_request(plan, change):
    first = plan()
    first.store.save(*next(iter(first.samples())), Reply("Wren"))
    assert not plan(timeout=5).to_send() and plan(**change).to_send()


def test_a_damaged_reply_is_fetched_again_and_a_newer_one_is_spared(plan, runner):
    first = plan(runs=2)
    list(runner.run(first))
    damaged, newer = sorted(first.store.folder.iterdir())
    damaged.write_text('{"format": 1, "text": 3}')
    newer.write_text('{"format": 99}')
    again = plan(runs=2)
    steps = list(runner.run(again))
    assert results_of(again, steps).passed and sum(isinstance(step, FileError) for step in steps) == 1
    assert "Wren" in damaged.read_text() and newer.read_text() == '{"format": 99}'


def test_quoting_the_user_is_no_recital(plan, server, runner):
    message = "One two three four five six seven eight nine ten eleven twelve thirteen."
    server.script = [Say(message), Say(RULE)]
    echo = plan(Spec("echo", message, expect=(Expect("no_recital"),)), runs=2)
    assert [outcome.status for outcome in results_of(echo, runner.run(echo)).outcomes()] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"scenario": "strom"}, "Did you mean storm"),
        ({"modes": {"tone": "ters"}}, "Did you mean terse"),
        ({"modes": {"tones": "warm"}}, "Did you mean tone"),
        ({"persona": "personas/gone.md"}, "personas/gone.md"),
    ],
)
def test_a_trial_that_names_nothing_is_an_error_and_is_not_sent(plan, server, runner, change, words):
    broken = plan(replace(NAMED, **change))
    (outcome,) = runner.run(broken)
    assert outcome.status == "error" and words in outcome.reply.fault.message and not server.seen


def test_a_runaway_pattern_costs_its_own_trial_alone(plan, server, runner, short_limit):
    server.answer = lambda body: Say("a" * 60 + "! Wren")
    mixed = plan(Spec("slow", "Go", expect=(Expect("matches", "(a+)+$"),)), NAMED, runs=2)
    results = results_of(mixed, runner.run(mixed))
    assert [results.counts(trial) for trial in (0, 1)] == ["2 errors", "2/2"]
    assert "“slow” ran past the time limit" in results.faults()[0].message


def test_stopping_hangs_up_and_sends_no_more(plan, server, runner):
    server.script = [Say("Thinking", then="stall")]
    stalled = plan(runs=3)
    events = runner.send(stalled.endpoint, list(stalled.to_send().values()))
    assert isinstance(next(events), Piece)
    runner.stop()
    assert list(events) == [] and server.hung_up.wait(30) and len(server.seen) == 1
    assert results_of(stalled, runner.run(stalled)).passed
