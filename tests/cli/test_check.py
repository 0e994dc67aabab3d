import json

import pytest

from tests.conftest import EXAMPLES

MANIFEST = "format: 1\nmodes: {role: [lead, aide]}\n"
TEMPLATE = 'You run the 港口.\n{% if role == "lead" %}Sign the log.{% endif %}'


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.iterdir() if path.is_dir()))
def test_every_example_checks_clean(cli, name):
    status, out, _ = cli("check", EXAMPLES / name, "--fail-on", "hint")
    assert (status, out.partition(" · ")[0]) == (0, "No problems"), out


def test_hints_fail_the_command_only_on_request(cli, plugin_tree):
    status, out, _ = cli("check", plugin_tree / "marketplace", "--vars", plugin_tree / "vars-plain.json")
    assert status == 0
    assert "interactionmode/expert/fragments/current-mode.md:1: hint: PluginAgentPrompt" in out
    assert out.endswith("1 warning, 2 hints · 3 prompts, 12 combinations checked\n")
    assert cli("check", plugin_tree / "marketplace", "--fail-on", "hint")[0] == 1


def test_json_names_the_combinations_of_a_failed_check(cli, make_folder):
    manifest = MANIFEST + "checks:\n  - name: signs\n    contains: Sign\n"
    status, out, _ = cli("check", make_folder({"workbench.yaml": manifest, "system.j2": TEMPLATE}), "--format", "json")
    (finding,) = json.loads(out)["findings"]
    assert status == 1 and "signs" in finding["message"]
    assert [finding[key] for key in ("rule", "severity", "file", "line")] == ["check", "error", "workbench.yaml", 5]
    assert finding["combinations"] == [{"role": "aide"}]


def test_sarif_places_findings_from_the_current_folder(cli, make_folder, monkeypatch):
    folder = make_folder({"system prompt.j2": "Go.\n<rules>"})
    monkeypatch.chdir(folder.parent)
    log = json.loads(cli("check", folder.name, "--format", "sarif")[1])
    (result,) = log["runs"][0]["results"]
    assert (log["version"], result["level"]) == ("2.1.0", "note")
    assert log["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "unbalanced-section"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "workspace/system%20prompt.j2"},
        "region": {"startLine": 2},
    }


def test_sarif_messages_hold_no_links_or_placeholders(cli, make_folder):
    manifest = "format: 1\nchecks: [{name: '[a](1) {0}', contains: x}]\n"
    log = json.loads(
        cli("check", make_folder({"workbench.yaml": manifest, "system.j2": "Go."}), "--format", "sarif")[1]
    )
    assert "\\[a\\](1) {{0}}" in log["runs"][0]["results"][0]["message"]["text"]


def test_a_folders_text_cannot_steer_the_terminal(cli, make_folder):
    manifest = 'format: 1\nchecks: [{name: "a\\e[2J\\nb", contains: x}]\n'
    out = cli("check", make_folder({"workbench.yaml": manifest, "system.j2": "Go."}))[1]
    assert "a\\x1b[2J\\nb" in out


@pytest.mark.parametrize("option", ["--scenario", "--entry", "--without", "--axis"])
def test_an_unknown_name_is_wrong_usage(cli, make_folder, option):
    status, out, error = cli("check", make_folder({"system.j2": TEMPLATE}), option, "nope")
    assert (status, out) == (2, "") and "nope" in error


def test_a_runaway_pattern_is_stopped_and_reported(cli, make_folder, short_limit):
    manifest = "format: 1\nchecks: [{name: slow, matches: '(a+)+$'}]\n"
    status, out, _ = cli(
        "check", make_folder({"workbench.yaml": manifest, "system.j2": "a" * 60 + "!"}), "--format", "json"
    )
    assert (status, [(each["rule"], each["file"]) for each in json.loads(out)["findings"]]) == (
        1,
        [("limit", "workbench.yaml")],
    )


def test_golden_files_pin_every_combination(cli, make_folder):
    folder = make_folder({"workbench.yaml": MANIFEST, "system.j2": TEMPLATE})
    assert cli("check", folder, "--update")[0] == 0
    lead = folder / "golden/role=lead.golden"
    assert lead.read_bytes() == "You run the 港口.\nSign the log.".encode()

    lead.write_bytes(b"\xef\xbb\xbf" + lead.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("check", folder)[0] == 0

    make_folder({"system.j2": TEMPLATE.replace("Sign", "Burn")})
    status, out, _ = cli("check", folder)
    assert status == 1 and out.count("[golden]") == 1
    assert "role=lead.golden:2: error: The prompt now says “Burn the log.” where its golden file says “Sign" in out
    assert cli("check", folder, "--update")[::2] == (0, "1 golden file changed.\n")


def test_updating_removes_only_the_golden_files_of_combinations_that_are_gone(cli, make_folder):
    files = {"workbench.yaml": MANIFEST + "lint: {golden: expected}\n", "system.j2": TEMPLATE, "expected/keep.csv": "1"}
    folder = make_folder(files)
    assert cli("check", folder)[0] == 1
    cli("check", folder, "--update")
    make_folder({"workbench.yaml": files["workbench.yaml"].replace("aide", "a/b")})
    cli("check", folder, "--update", "--set", "role=lead")
    assert (folder / "expected/role=aide.golden").exists()
    assert cli("check", folder, "--update")[0] == 0
    assert sorted(path.name[:9] for path in (folder / "expected").iterdir()) == ["keep.csv", "role=a-b-", "role=lead"]


def test_golden_files_hold_the_tools_too(cli, make_folder):
    manifest = "format: 1\ntools: [{name: moor, description: Moors a boat.}]\n"
    folder = make_folder({"workbench.yaml": manifest, "system.j2": "Go."})
    cli("check", folder, "--update")
    make_folder({"workbench.yaml": "format: 1\n"})
    status, out, _ = cli("check", folder)
    assert status == 1 and "default.request.golden" in out


def test_golden_files_are_never_written_outside_the_workspace(cli, make_folder, tmp_path):
    folder = make_folder({"workbench.yaml": "format: 1\nlint: {golden: ../elsewhere}\n", "system.j2": "Go."})
    status, out, _ = cli("check", folder, "--update")
    assert status == 1 and "out of the workspace" in out
    assert not (tmp_path / "elsewhere").exists()


def test_the_other_combinations_are_checked_after_a_runaway(cli, make_folder, short_limit):
    manifest = (
        "format: 1\nmodes: {role: [lead, crew, cook], tide: [ebb, flood]}\nchecks: [{name: signs, contains: Sign}]\n"
    )
    loop = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
    template = "You keep the log.{% if tide == 'ebb' %}" + loop + "{% elif role != 'cook' %} Sign it.{% endif %}"
    folder = make_folder({"workbench.yaml": manifest, "system.j2": template})
    status, out, _ = cli("check", folder, "--format", "json")
    errors = [each for each in json.loads(out)["findings"] if each["severity"] == "error"]
    where = {each["message"][:12]: [" ".join(modes.values()) for modes in each["combinations"]] for each in errors}
    assert status == 1 and len(where) == 3
    assert (where.pop("Rendering to"), where.pop("Not rendered")) == (["lead ebb", "crew ebb"], ["cook ebb"])
    assert list(where.values()) == [["cook flood"]]
