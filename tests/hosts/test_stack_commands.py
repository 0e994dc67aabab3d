"""Discovery and every command on a host's stack."""

import json
import os
import shutil
from pathlib import Path

import pytest
from dulwich import porcelain

from tests.hosts.stacks import left_out, sent, stack_of, write
from tests.providers.fixtures import server
from workbench.assembly.assemble import assemble
from workbench.diff.whole_diff import compare_combinations
from workbench.files.disk import DiskTree
from workbench.history.git_tree import GitTree
from workbench.history.record_version import record
from workbench.history.repository import History
from workbench.model.choices import with_entry, with_mode
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.worker.progress import JobProgress

__all__ = ["server"]

CLAW = {"AGENTS.md": "Answer about bread.\n", "SOUL.md": "Be calm.\n", "MEMORY.md": "Fed the starter.\n"}
CHAIN = {"AGENTS.md": "Run the tests.\n", "shop/AGENTS.md": "Count the till.\n"}


def project(folder, files, **choices):
    return discover(DiskTree(write(folder, files)), Selection(**choices))


def as_json(cli, *words):
    return json.loads(cli(*words, "--format", "json")[1])


def test_an_openclaw_workspace_opens_as_its_stack_and_is_no_project_for_codex(tmp_path):
    found = project(tmp_path, {**CLAW, "notes.md": "Buy {{ flour }}.", "package.json": "{}"})
    assert (found.host, found.hosts, found.prompts) == ("openclaw", ("openclaw",), ("host:openclaw",))
    assert [mode.name for mode in found.modes] == ["session"]


def test_an_agents_script_and_a_report_about_prompts_do_not_displace_a_stack(tmp_path):
    script = 'SYSTEM_PROMPT = "You are a careful reviewer. Answer in one short paragraph, and never guess."\n'
    home = project(tmp_path / "home", {**CLAW, "pyproject.toml": "", "scripts/review.py": script})
    assert not home.contenders
    assert home.prompts == ("host:openclaw", "scripts/review.py#SYSTEM_PROMPT")
    assert project(tmp_path / "notes", {**CHAIN, "reports/on-prompts.md": "Two were compared."}).host == "codex"


def test_a_repositorys_own_prompts_come_first_and_its_instructions_are_offered(tmp_path):
    files = {**CHAIN, "pyproject.toml": "", "prompts/system.j2": "You are {{ name }} in {{ cwd }}."}
    found = project(tmp_path, files)
    assert (found.host, found.prompts, found.entries[1]) == (None, ("prompts/system.j2",), "host:codex")
    assert project(tmp_path, {}, entry="host:codex").host == "codex"
    assert project(tmp_path, {}, host="codex").prompts == ("host:codex", "prompts/system.j2")


def test_picking_a_stack_in_such_a_repository_brings_the_toggle_and_leaving_it_takes_it_away(tmp_path, cli):
    tree = DiskTree(write(tmp_path, {**CLAW, ".codex/config.toml": "", "pyproject.toml": "", "system.j2": "{{ a }}"}))
    chosen = with_entry(discover(tree, Selection()), Selection(), "host:codex")
    chosen = with_mode(discover(tree, chosen), chosen, "host", "openclaw")
    assert assemble(tree, chosen).entry == "host:openclaw"
    assert discover(tree, with_entry(discover(tree, chosen), chosen, "system.j2")).modes == ()
    cells = as_json(cli, "matrix", tmp_path, "--axis", "host")["combinations"]
    assert ["SOUL.md" in cell["files"] for cell in cells] == [True, False]


def test_a_folder_that_serves_two_hosts_has_a_toggle_and_an_axis(tmp_path, cli):
    write(tmp_path, {**CLAW, ".codex/config.toml": ""})
    cells = as_json(cli, "matrix", tmp_path, "--set", "session=main")["combinations"]
    assert {cell["modes"]["host"]: "SOUL.md" in cell["files"] for cell in cells} == {"openclaw": True, "codex": False}
    assert as_json(cli, "inspect", tmp_path, "--set", "host=codex")["host"] == "codex"
    assert 'It appears with host = "openclaw"' in cli("explain", tmp_path, "SOUL.md", "--set", "host=codex")[1]


@pytest.mark.parametrize(("name", "said"), [("codx", "Did you mean codex?"), ("workbuddy", "isn't laid out for")])
def test_a_wrong_host_is_refused(tmp_path, cli, name, said):
    status, _, err = cli("render", write(tmp_path, CHAIN), "--host", name)
    assert status == 2
    assert said in err


def test_without_a_system_prompt_render_prints_the_first_message_and_says_so(tmp_path, cli):
    unused = ("--set", "session=group", "--set", 'open_files=["a.py"]')
    status, out, err = cli("render", write(tmp_path, CHAIN), "--set", "cwd=shop", *unused)
    assert (status, out) == (0, sent(stack_of(tmp_path, cwd="shop"), "user"))
    assert "gives no system prompt" in err
    assert cli("render", tmp_path, "--entry", "shop/AGENTS.md")[1] == "Count the till.\n"
    assert [each["role"] for each in json.loads(cli("render", tmp_path, "--format", "openai")[1])["messages"]] == [
        "user"
    ]


def test_a_trial_sends_the_hosts_messages_before_its_own(tmp_path, cli, server):
    manifest = "trials:\n  - {name: greets, message: Hello., expect: [{lacks: zzz}]}\n"
    write(tmp_path, {**CHAIN, "workbench.yaml": manifest})
    assert cli("try", tmp_path, "--model", "tiny", "--endpoint", server.url, "--set", "cwd=shop")[0] == 0
    [message] = server.seen[0].body["messages"]
    assert message["content"].endswith("Count the till.\n\n</INSTRUCTIONS>\n\nHello.")


def test_why_names_the_session_the_directory_and_the_cut(tmp_path, cli):
    claw = write(tmp_path / "claw", {**CLAW, "USER.md": "A long line of notes.\n" * 300})
    out = cli("explain", claw, "MEMORY.md", "--set", "session=group")[1]
    assert "not in group chats" in out
    assert 'It appears with session = "main"' in out
    assert "cuts the middle" in cli("explain", claw, "USER.md:200")[1]
    assert 'It appears with cwd = "shop"' in cli("explain", write(tmp_path / "code", CHAIN), "shop/AGENTS.md")[1]


def test_checks_reach_nested_files_and_messages_that_are_no_system_prompt(tmp_path, cli):
    manifest = "checks:\n  - {name: no till, lacks: till}\n"
    write(tmp_path, {**CHAIN, "oven/AGENTS.md": "Hot.\n" * 7000, "workbench.yaml": manifest})
    found = {(each["rule"], each["file"]) for each in as_json(cli, "check", tmp_path)["findings"]}
    assert found >= {("host-cut", "oven/AGENTS.md"), ("check", "workbench.yaml")}


@pytest.mark.parametrize(("files", "edited"), [(CLAW, "MEMORY.md"), (CHAIN, "shop/AGENTS.md")])
def test_golden_files_and_diffs_hold_wherever_the_folder_lies_and_see_each_file(tmp_path, cli, files, edited):
    here, there = write(tmp_path / "here", files), tmp_path / "a longer name"
    assert cli("check", here, "--update")[0] == 0
    shutil.copytree(here, there)
    assert cli("check", there)[0] == 0
    assert compared(DiskTree(here), DiskTree(there))[0] == []
    write(there, {edited: "Sweep the floor.\n"})
    assert cli("check", there)[0] == 1
    out = cli("diff", there, "--from", here)[1]
    assert "+Sweep the floor." in out
    assert compared(DiskTree(here), DiskTree(there))[1].unrendered == ()
    assert str(there) not in out


def test_a_change_in_text_that_is_cut_is_not_called_no_change(tmp_path):
    lines = [f"Note {number} is about rye bread.\n" for number in range(300)]
    old = write(tmp_path / "old", {**CLAW, "USER.md": "".join(lines)})
    new = write(tmp_path / "new", {**CLAW, "USER.md": "".join(lines).replace("200 is about rye", "200 is about oat")})
    reasons = {each.reason for each in compared(DiskTree(old), DiskTree(new))[1].unrendered}
    assert len(reasons) == 1
    assert "cuts the middle" in reasons.pop()


def test_a_version_keeps_an_ignored_file_and_not_the_settings_with_their_keys(tmp_path, cli):
    settings = '{"agents": {"defaults": {"bootstrapMaxChars": 5000}}, "apiKey": "sk-own"}'
    folder = write(tmp_path / "claw", {**CLAW, ".gitignore": "MEMORY.md\n", "openclaw.json": settings}, git=False)
    before = cli("render", folder)[1]
    assert cli("version", "save", folder, "first")[0] == 0
    write(folder, {"MEMORY.md": "Forgot.\n"})
    assert cli("render", folder, "--at", "first")[1] == before
    assert "openclaw.json" not in discover(DiskTree(folder), Selection()).files
    assert as_json(cli, "diff", folder, "--from", "first")["unrendered"] == []
    write(folder, {"openclaw.json": settings.replace("5000", "70000")}, git=False)
    [unseen] = as_json(cli, "diff", folder, "--from", "first")["unrendered"]
    assert (unseen["file"], unseen["text"]) == ("openclaw.json", "")


def account_of(folder, files, edits):
    return compared(DiskTree(write(folder / "old", files)), DiskTree(write(folder / "new", {**files, **edits})))


def compared(*trees):
    *cases, account = (each for each in compare_combinations(*trees, Selection()) if not isinstance(each, JobProgress))
    return [case.entry for case in cases if case.changed], account


def test_a_key_in_the_settings_is_not_printed_by_a_diff_and_other_settings_are(tmp_path):
    path, keyed = ".claude/settings.local.json", '{"env": {"ANTHROPIC_AUTH_TOKEN": "0123456789%s"}}'
    [line] = account_of(tmp_path / "a", {"CLAUDE.md": "Top.", path: keyed % "a"}, {path: keyed % "b"})[1].unrendered
    assert (line.file, line.text) == (path, "")
    plain = '{"env": {"MAX_THINKING_TOKENS": "%s", "API_KEY": "${FROM_THE_SHELL}"}}'
    lines = account_of(tmp_path / "b", {"CLAUDE.md": "Top.", path: plain % 10}, {path: plain % 20})[1].unrendered
    assert [line.text for line in lines] == [plain % 10, plain % 20]


def test_a_change_to_a_skills_own_page_is_not_set_aside(tmp_path):
    page = ".claude/skills/bake/ovens.md"
    files = {
        "CLAUDE.md": "Top.",
        ".claude/skills/bake/SKILL.md": "---\ndescription: Bakes\n---\nSee ovens.md",
        page: "Hot.",
    }
    changed, account = account_of(tmp_path, files, {page: "Cold."})
    assert changed + [line.file for line in account.unrendered if line.text == "Cold."] == [page]


@pytest.mark.parametrize("path", [".claude/commands/bake.md", ".cursor/rules/bake.mdc"])
def test_the_body_of_what_is_sent_on_request_is_compared(tmp_path, path):
    text = "---\ndescription: Bakes\n---\nKnead %s."
    changed, account = account_of(tmp_path, {path: text % "once"}, {path: text % "twice"})
    assert (changed, account.unrendered) == ([path], ())


@pytest.mark.parametrize(
    ("layers", "start", "end"),
    [
        ("[{file: TOOLS.md}]", "## ", "\n\nThe oven."),
        ("[{file: TOOLS.md}, {entry: true}]", "The oven.\n\n## ", "starter."),
    ],
)
def test_a_manifest_adds_to_a_stack(tmp_path, layers, start, end):
    write(tmp_path, {**CLAW, "TOOLS.md": "The oven.\n", "workbench.yaml": f"host: openclaw\nlayers: {layers}\n"})
    assembly = stack_of(tmp_path)
    assert assembly.text.startswith(start)
    assert assembly.text.endswith(end)
    assert assembly.text[assembly.omissions[0].position :].startswith("## ")
    assert assembly.findings == ()


@pytest.mark.parametrize("layers", ["[{text: Mine.}]", "[{text: Mine.}, {entry: true}]\nentry: system.j2"])
def test_the_layers_of_a_folders_own_prompt_stay_out_of_a_chosen_hosts_stack(tmp_path, layers):
    write(tmp_path, {**CHAIN, "system.j2": "Own.", "workbench.yaml": f"layers: {layers}\n"})
    assert stack_of(tmp_path).text.startswith("Mine.")
    assert (stack_of(tmp_path, "codex").entry, stack_of(tmp_path, "codex").text) == ("host:codex", "")


@pytest.mark.parametrize("hider", ["shop/CLAUDE.md", "shop/AGENTS.override.md"])
def test_a_nested_file_that_is_always_hidden_is_not_promised_for_its_directory(tmp_path, hider):
    host = "claude" if "CLAUDE" in hider else "codex"
    reasons = left_out(stack_of(write(tmp_path, {**CHAIN, hider: "Instead."}), host))
    assert (reasons[hider], reasons["shop/AGENTS.md"]) == ("only with cwd = shop", "sent only if the agent reads it")


def test_a_library_that_ships_one_skill_opens_as_its_stack_and_a_repository_of_skills_does_not(tmp_path):
    files = {**CHAIN, "package.json": "{}", "skill/use/SKILL.md": "---\nname: use\ndescription: Uses it\n---\nCall it."}
    assert project(tmp_path, files).prompts[0] == "skill/use/SKILL.md"
    assert project(tmp_path, {f"src/{name}.ts": "" for name in "abc"}).prompts == ("host:codex", "skill/use/SKILL.md")


def test_a_file_that_git_ignores_is_neither_new_nor_printed_in_a_diff_against_a_commit(tmp_path):
    ignored = {"CLAUDE.local.md": "Mine.", ".claude/rules/own.md": "Mine too."}
    write(tmp_path, {"CLAUDE.md": "Top.", ".gitignore": "*.local.md\n.claude/\n", **ignored}, git=False)
    with porcelain.init(tmp_path) as repo:
        porcelain.add(repo, [tmp_path / "CLAUDE.md", tmp_path / ".gitignore"])
        commit = porcelain.commit(repo, b"First", b"A <a@b>", committer=b"A <a@b>").decode()
    old = GitTree(tmp_path, commit, "", tmp_path)
    assert compared(old, DiskTree(tmp_path))[0] == []
    assert compared(old, DiskTree(tmp_path))[1].unrendered == ()
    os.utime(tmp_path / "CLAUDE.local.md", (2**31 - 1, 2**31 - 1))
    assert [(line.file, line.text) for line in compared(old, DiskTree(tmp_path))[1].unrendered] == [
        ("CLAUDE.local.md", "")
    ]


def test_the_matrix_page_neither_holds_nor_names_the_users_own_files(tmp_path, cli):
    write(Path.home(), {".claude/CLAUDE.md": "Mine. @./gone.md"}, git=False)
    page = cli("matrix", write(tmp_path, {"CLAUDE.md": "Top."}), "--allow", Path.home(), "--format", "html")[1]
    assert ("Top." in page, "Mine." in page, Path.home().name in page) == (True, False, False)


def test_a_version_from_before_stamps_opens_and_does_not_vouch_for_private_settings(tmp_path):
    history = History(write(tmp_path, {**CLAW, "openclaw.json": "{}"}, git=False))
    version = record(history, CLAW, "manual")
    listing = history.repository / "listings" / version.listing
    listing.write_text(listing.read_text().split()[0])
    changed, account = compared(history.tree(version), DiskTree(tmp_path))
    assert (changed, [line.file for line in account.unrendered]) == ([], ["openclaw.json"])
