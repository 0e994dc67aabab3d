"""Each command gives what `Workspace` gives, and both refuse the same choices in the same words."""

import json

import pytest

from tests.providers.fixtures import server
from workbench import WorkbenchError, Workspace
from workbench.cli.main import COMMANDS

__all__ = ["server"]

CHOICES = {
    "none": ([], {}, {}),
    "mode": (["--set", "workMode=plan"], {"workMode": "plan"}, {}),
    "persona by name": (["--set=workMode=expert", "--persona=ledger"], {"workMode": "expert"}, {"persona": "ledger"}),
    "scenario": (["--scenario", "中文 Windows 用户"], {}, {"scenario": "中文 Windows 用户"}),
}
SLIPS = {
    "mode value": (["--set", "workMode=plna"], {"workMode": "plna"}, {}),
    "scenario": (["--scenario", "nobody"], {}, {"scenario": "nobody"}),
    "persona": (["--persona", "nobody"], {}, {"persona": "nobody"}),
    "entry": (["--entry", "nothing.tpl"], {}, {"entry": "nothing.tpl"}),
    "capability": (["--without", "flying"], {}, {"without": ["flying"]}),
    "dialect": (["--dialect", "jinga"], {}, {"dialect": "jinga"}),
    "version": (["--at", "never"], {}, {"at": "never"}),
}


def picked(records, *keys):
    return [[record[key] if isinstance(record, dict) else getattr(record, key) for key in keys] for record in records]


FINDING = ("rule", "severity", "file", "line", "message")
# A command's further words, what is compared of its JSON, and the same from the API.
READERS = {
    "inspect": (
        [],
        lambda out: (out["entries"], list(out["slots"])),
        lambda ws, values, **choices: (
            list((project := ws.inspect(values, **choices)).entries),
            [slot.name for slot in project.slots],
        ),
    ),
    "render": (
        [],
        lambda out: picked(out["messages"], "role", "text"),
        lambda ws, values, **choices: picked(ws.render(values, **choices).messages, "role", "text"),
    ),
    "explain": (
        ["PluginAgentPrompt"],
        lambda out: picked([out], "included", "reason"),
        lambda ws, values, **choices: picked(
            [ws.explain("PluginAgentPrompt", values, **choices)], "included", "reason"
        ),
    ),
    "matrix": (
        [],
        lambda out: picked(out["combinations"], "modes", "sha256", "tokens"),
        lambda ws, values, **choices: [[m, cell.sha256, cell.tokens] for m, cell in ws.matrix(values, **choices)],
    ),
    "check": (
        [],
        lambda out: picked(out["findings"], *FINDING),
        lambda ws, values, **choices: picked(ws.check(values, **choices), *FINDING),
    ),
    "diff": (
        ["--from", "first"],
        lambda out: picked(out["combinations"], "modes", "changed"),
        lambda ws, values, **choices: picked(ws.diff("first", values, **choices), "modes", "changed"),
    ),
}


@pytest.fixture
def workspace(example):
    with Workspace(example()) as workspace:
        workspace.versions.save("first")
        with (workspace.folder / "interactionmode/plan/fragments/agent-loop.md").open("a", encoding="utf-8") as file:
            file.write("\nSee rule R-77.{# {{ Forgotten }} #}\n")
        yield workspace


def test_every_command_that_reads_a_folder_is_compared():
    assert set(COMMANDS) == {*READERS, "match", "version", "persona", "try", "new"}


@pytest.mark.parametrize("choice", CHOICES)
@pytest.mark.parametrize("command", READERS)
def test_the_results_are_equal(cli, workspace, command, choice):
    (words, from_json, from_api), (options, values, choices) = READERS[command], CHOICES[choice]
    _, out, _ = cli(command, workspace.folder, *words, *options, "--format", "json")
    assert from_json(json.loads(out)) == from_api(workspace, values, **choices) != []


@pytest.mark.parametrize("command", READERS)
def test_the_same_slips_are_refused_in_the_same_words(cli, workspace, command):
    words, _, from_api = READERS[command]
    for options, values, choices in SLIPS.values():
        with pytest.raises(WorkbenchError) as refusal:
            from_api(workspace, values, **choices)
        options = ["--to" if word == "--at" and command == "diff" else word for word in options]
        assert cli(command, workspace.folder, *words, *options) == (2, "", f"{refusal.value}\n")


def test_a_values_file_is_held_to_the_modes_too(cli, workspace, tmp_path):
    (tmp_path / "values.yaml").write_text("workMode: plna")
    status, _, errors = cli("render", workspace.folder, "--vars", tmp_path / "values.yaml")
    assert (status, "Did you mean plan?" in errors) == (2, True)


def test_the_versions_are_equal(cli, workspace):
    listed = json.loads(cli("version", "list", workspace.folder, "--format", "json")[1])["versions"]
    assert picked(listed, "id", "name") == picked(workspace.versions.list(), "id", "name") != []


def test_the_matches_are_equal(cli, workspace, tmp_path):
    capture = tmp_path / "request.json"
    capture.write_text(json.dumps(workspace.request("openai", "m", {"workMode": "plan"})))
    printed = json.loads(cli("match", workspace.folder, capture, "--format", "json")[1])
    found = workspace.match(capture)
    assert (printed["exact"], printed["modes"]) == (found.exact, found.modes)
    assert (found.exact, found.modes["workMode"]) == (True, "plan")


def test_the_personas_are_equal(cli, workspace):
    printed = json.loads(cli("persona", workspace.folder / "personas/ledger.md", "--format", "json")[1])
    assert printed["fields"] == workspace.persona("personas/ledger.md").fields != {}


@pytest.mark.parametrize(("wanted", "passed"), [("lacks", True), ("contains", False)])
def test_the_trials_are_equal(cli, make_folder, server, wanted, passed):
    trial = f"trials: [{{name: t, message: Hello, expect: {{{wanted}: zebra}}}}]"
    with Workspace(make_folder({"main.j2": "Be brief.", "workbench.yaml": trial})) as workspace:
        status, _, _ = cli("try", workspace.folder, "--model", "m", "--endpoint", server.url)
        assert (status == 0, workspace.run_trials("m", server.url, afresh=True).passed) == (passed, passed)


def test_a_folder_without_trials_is_refused_by_both(cli, make_folder):
    with Workspace(make_folder({"main.j2": "Be brief."})) as workspace:
        with pytest.raises(WorkbenchError) as refusal:
            workspace.run_trials("m", "http://127.0.0.1:1/v1")
        printed = cli("try", workspace.folder, "--model", "m", "--endpoint", "http://127.0.0.1:1/v1")
    assert printed == (2, "", f"{refusal.value}\n")
