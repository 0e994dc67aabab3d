"""The Python API."""

import subprocess
import sys

import pytest

from workbench import WorkbenchError, Workspace


def test_render_inspect_explain_matrix_and_check(plugin_tree):
    with Workspace(plugin_tree / "marketplace") as workspace:
        assert "Answer only." in workspace.render({"workMode": "ask"}).text
        assert [mode.name for mode in workspace.inspect().modes] == ["welcomeMode", "workMode"]
        assert not workspace.explain("PluginAgentPrompt", {"workMode": "expert"}).included
        cells = workspace.matrix({"welcomeMode": "work"})
        assert [modes["workMode"] for modes, _ in cells] == ["ask", "plan", "craft", "expert"]
        assert all(cell.tokens for _, cell in cells)
        assert "unused-file" in {finding.rule for finding in workspace.check()}
        assert workspace.request("openai", "m")["messages"][0]["content"] == workspace.render().text


def test_versions_diff_and_personas(make_folder):
    folder = make_folder({"SOUL.md": "---\nname: Ann\n---\nBe calm.\n"})
    with Workspace(folder) as workspace:
        workspace.versions.save("first")
        snapshot = workspace.freeze()
        assert workspace.persona("SOUL.md", {"name": "Bo"}).fields == {"name": "Bo"}
        assert [combination.changed for combination in workspace.diff("first")] == [True]
        assert workspace.render(at="first").text == workspace.render(snapshot=snapshot).text != workspace.render().text
        workspace.versions.restore("first")
        assert "Ann" in workspace.render().text


def test_a_failed_render_raises_and_the_workspace_goes_on(make_folder):
    with Workspace(make_folder({"m.j2": "{{ x.y }}"})) as workspace:
        with pytest.raises(WorkbenchError) as caught:
            workspace.render()
        assert (caught.value.file, caught.value.line) == ("m.j2", 1)
        assert workspace.render({"x.y": 1}).text == "1"


def test_a_plain_script_renders_without_qt(make_folder):
    folder = make_folder({"m.j2": "hello", "jinja2.py": "raise SystemExit('the folder was imported')"})
    script = "import sys, workbench; print(workbench.Workspace('.').render().text, 'PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-P", "-c", script], cwd=folder).split() == [b"hello", b"False"]
