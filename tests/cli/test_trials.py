import json
from xml.etree import ElementTree

import pytest

from tests.providers.fixtures import AGENT, KEY, agent, server
from tests.providers.scripted import PROTOCOLS, Refuse, Say
from workbench import Workspace

__all__ = ["agent", "server"]


@pytest.fixture
def try_(cli, agent, server):
    return lambda *more, folder=agent: cli("try", folder, "--model", "tiny", "--endpoint", server.url, *more)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_trials_pass_and_the_key_reaches_no_file(try_, server, home, agent, monkeypatch, protocol):
    monkeypatch.setenv("TIDE_KEY", KEY)
    server.answer = lambda body: Say(f"Wren holds {KEY}")
    status, out, err = try_("--format", "json", "--protocol", protocol, "--key-env", "TIDE_KEY")
    assert status == 0 and "2 requests to send" in err
    trial = json.loads(out)["trials"][0]
    assert (trial["name"], trial["passed"], trial["reply"]) == ("says who it is", True, "Wren holds [key]")
    assert "Be terse." in str(server.seen[1].body) and "Is it safe?" in str(server.seen[1].body)
    files = [path for folder in (home, agent) for path in folder.rglob("*") if path.is_file()]
    assert len(files) == len(AGENT) + 2 and not any(KEY in path.read_text() for path in files)


def test_an_unchanged_side_is_not_paid_for_twice(try_, server, agent, make_folder):
    before = make_folder(AGENT, "before")
    assert try_("--runs", 2)[0] == 0
    (agent / "system.j2").write_text("You are Robin.")
    status, out, err = try_("--runs", 2, "--against", before)
    assert status == 1 and "4 requests to send · 4 replies stored" in err and len(server.seen) == 8
    assert "✗ says who it is: 2/2 → 0/2 · regressed\n    expected: contains “Wren”\n    reply: I am nobody." in out
    assert "Working copy: 50% passed (2/4) · 44 in, 28 out tokens" in out
    assert "8 requests to send" in try_("--runs", 2, "--against", before, "--afresh", "--dry-run")[1]
    assert len(server.seen) == 8


def test_two_personas_are_compared(try_):
    status, out, _ = try_("--persona", "personas/calm.md", "--against-persona", "personas/loud.md", "--format", "json")
    trial = json.loads(out)["trials"][1]
    assert (status, trial["change"], trial["baseline"]["passed"]) == (0, "improved", False)
    assert "Keep the tide tables" in trial["baseline"]["runs"][0]["expectations"][0]["detail"]


def test_junit_tells_errors_from_failures_whatever_the_reply_holds(try_, server):
    server.script = [Say("<b>&\x1b[2J]]>"), Refuse(400, "maximum context length exceeded")]
    status, out, err = try_("--format", "junit")
    suite = ElementTree.fromstring(out).find("testsuite")
    assert (status, suite.get("tests"), suite.get("failures"), suite.get("errors")) == (1, "2", "1", "1")
    assert suite[0].find("system-out").text == r"<b>&\x1b[2J]]>"
    assert "too long" in suite[1].find("error").get("message") and "too long" in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--trial", "says who"), "says who it is"),
        (("--runs", "0"), "between 1 and"),
        (("--against", "no-such-version"), "no version"),
        (("--against-persona", "personas/gone.md"), "personas/gone.md"),
        (("--scenario", "strom"), "storm"),
        (("--endpoint", "nonsense"), "base URL"),
    ],
)
def test_wrong_usage_sends_nothing(try_, server, arguments, words):
    status, _, err = try_(*arguments)
    assert status == 2 and words in err and not server.seen


def test_a_folder_without_trials_does_not_pass(try_, make_folder):
    status, _, err = try_(folder=make_folder({"system.j2": "Hi"}, "bare"))
    assert status == 2 and "no trials" in err


def test_a_manifest_cannot_name_an_endpoint(try_, agent, server):
    (agent / "workbench.yaml").write_text(f"trials:\n  - name: x\n    message: y\n    endpoint: {server.url}\n")
    status, _, err = try_()
    assert status == 1 and err.startswith("workbench.yaml:4:") and not server.seen


def test_the_python_api_runs_the_same_trials(server, agent):
    with Workspace(agent) as workspace:
        server.answer = lambda body: Say("I am Wren.")
        assert workspace.run_trials("tiny", server.url).passed
        server.answer = lambda body: Say("I am nobody.")
        assert not workspace.run_trials("tiny", server.url, afresh=True).passed
    assert len(server.seen) == 4
