"""The manual is short, its examples run, its links lead somewhere, and it names the whole interface."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.prompts import project_of, render
from workbench.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M)


def test_the_manifest_example_renders():
    assembly = render({"workbench.yaml": blocks("docs/manifest.md", "yaml")[0]}, scenario="returning user")
    assert assembly.text == "You are a careful assistant.\n\nAsk before you delete anything."


def test_every_manifest_in_the_docs_is_valid():
    keys = r"^(format|layers|checks|lint|trials|personas|collections|slots|scenarios):"
    manifests = [block for page in PAGES for block in blocks(page, "yaml") if re.search(keys, block, re.M)]
    assert len(manifests) > 2
    assert [finding for text in manifests for finding in project_of({"workbench.yaml": text}).findings] == []


@pytest.mark.parametrize("page", ["docs/commands.md", "docs/guide.md"])
def test_the_commands_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    assert lines
    for line in lines:
        words = shlex.split(line, comments=True)[1:]
        status, _, errors = cli(*words)
        assert (status in (0, words[0] == "diff"), errors) == (True, ""), line


def test_the_python_example_runs(cli, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    cli("new", "agent")
    exec(blocks("docs/python.md", "python")[0], {})
    assert capfd.readouterr().out.count("workMode") == 12


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def english_manual():
    return "\n".join(page.read_text(encoding="utf-8") for page in PAGES if "zh-CN" not in page.name)


def test_the_manual_is_under_twenty_thousand_words():
    assert len(english_manual().split()) < 20_000


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert linked == {page.name for page in ROOT.glob("docs/*.md") if "zh-CN" not in page.name}


def test_every_key_of_the_manifest_is_in_the_manual():
    schema = json.loads((ROOT / "resources/workbench.schema.json").read_text(encoding="utf-8"))
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part.get("properties", ())}
    code = " ".join(re.findall(r"```.*?```|`[^`]*`", english_manual(), re.S))
    assert keys - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_option_is_in_the_manual(command, cli):
    options = set(re.findall(r"--[a-z-]+", cli(command, "--help")[1]))
    assert options
    assert options - set(re.findall(r"--[a-z-]+", english_manual())) == set()
    assert f"| `{command} " in (ROOT / "docs/commands.md").read_text(encoding="utf-8")


def test_every_file_that_the_architecture_names_exists():
    named = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"))
    files = [path.as_posix() for folder in ("workbench", "tests") for path in (ROOT / folder).rglob("*.py")]
    assert [name for name in named if not any(file.endswith("/" + name) for file in files)] == []
