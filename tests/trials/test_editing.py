from dataclasses import replace

import pytest

from tests.providers.fixtures import AGENT, RULE
from workbench.errors import WorkbenchError
from workbench.files.tree import MemoryTree, OverlayTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.providers.endpoints import Endpoint
from workbench.providers.replies import Reply, ToolCall
from workbench.trials import edit_trials
from workbench.trials.run_plan import Side, prepare_request, read_trials
from workbench.trials.specs import Expect, Spec

MANIFEST = AGENT["workbench.yaml"]


def tree(manifest=MANIFEST):
    return MemoryTree({path: text.encode() for path, text in {**AGENT, "workbench.yaml": manifest}.items()})


def trials(manifest=MANIFEST):
    return read_trials(tree(manifest), Selection())


@pytest.mark.parametrize("text", ["no", "010", "true", "a: b # c", "两行\n 文字\n", "{{ x }}", "- [", "5\u00a0m"])
def test_a_trial_comes_back_as_it_was_written(text):
    expect = (Expect("contains", text), Expect("max_chars", 0), Expect("no_recital", 5), Expect("valid_json"))
    spec = Spec(text, text, "storm", "personas/calm.md", {"tone": "warm"}, {"x": text}, (), expect)
    changed = edit_trials.put_trial(MANIFEST, spec)
    assert changed.startswith(MANIFEST) and trials(changed)[-1] == spec
    assert edit_trials.remove_trial(changed, text) == MANIFEST


def test_an_edit_changes_only_its_own_bytes():
    old = trials()[0]
    assert edit_trials.put_trial(MANIFEST, replace(old, name="gives its name"), old) == MANIFEST.replace(
        "says who it is", "gives its name"
    )


@pytest.mark.parametrize(
    ("spec", "words"),
    [(Spec("says who it is", "Hi"), "already"), (Spec(" ", "Hi"), "needs a name"), (Spec("x"), "needs a message")],
)
def test_a_trial_that_would_break_the_manifest_is_refused(spec, words):
    with pytest.raises(WorkbenchError, match=words):
        edit_trials.put_trial(MANIFEST, spec)


@pytest.mark.parametrize(
    ("kind", "typed"), [("matches", "(a"), ("max_chars", "²"), ("no_recital", "2"), ("lacks", " ")]
)
def test_a_bad_expectation_is_refused(kind, typed):
    with pytest.raises(WorkbenchError):
        edit_trials.expectation(kind, typed)


def test_a_number_may_be_typed_as_people_write_it():
    assert {edit_trials.expectation("max_chars", typed).value for typed in ("1,200", " 1200 ", "１２００")} == {1200}


def test_a_copy_gets_a_name_of_its_own():
    assert trials(edit_trials.add_trial(MANIFEST, trials()[0]))[-1].name == "says who it is 2"


def test_a_kept_exchange_makes_the_same_request_whatever_is_chosen_later():
    chosen = Selection(values={"tone": "terse"}, persona="personas/loud.md")
    endpoint = Endpoint("", "", model="tiny")
    sent = prepare_request(Side("", tree(), chosen), Spec("", "Ahoy"), endpoint)
    kept = trials(edit_trials.put_trial(MANIFEST, edit_trials.pinned(discover(tree(), chosen), chosen, "Ahoy")))[-1]
    assert "Shout." in sent.prompt and prepare_request(Side("", tree()), kept, endpoint).key == sent.key


def test_a_kept_exchange_remembers_its_entry():
    files = MemoryTree({"system.j2": b"Main {{ x }}", "other.j2": b"Other {{ x }}"})
    chosen = Selection(entry="other.j2")
    manifest = edit_trials.put_trial("", edit_trials.pinned(discover(files, chosen), chosen, "Ahoy"))
    (kept,) = read_trials(OverlayTree(files, {"workbench.yaml": manifest}), Selection())
    assert prepare_request(Side("", files), kept, Endpoint("", "")).prompt.startswith("Other")


def test_a_kept_exchange_expects_only_what_its_reply_does():
    def kinds(reply):
        return [expect.kind for expect in edit_trials.with_expectations(Spec("x"), reply, RULE).expect]

    assert kinds(Reply('{"a": 1}', (ToolCall("tide"),))) == ["calls", "valid_json", "no_recital", "max_chars"]
    assert kinds(Reply(f"[sic] {RULE}")) == ["max_chars"]
