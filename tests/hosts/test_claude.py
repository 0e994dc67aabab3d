"""Claude Code's documented rules."""

import json
import re
from pathlib import Path

import pytest

from tests.hosts.stacks import left_out, rules_found, sent, stack_of, write

SETTINGS = ".claude/settings.json"


@pytest.fixture
def claude(tmp_path):
    def render(files, **choices):
        return stack_of(write(tmp_path / "shop", files), "claude", **choices)

    render.root = tmp_path / "shop"
    return render


def marks(assembly):
    return re.findall(r"Q[A-Z0-9]+", sent(assembly))


def headed(body="", **fields):
    header = "".join(f"{key.replace('_', '-') if key != 'when_to_use' else key}: {v}\n" for key, v in fields.items())
    return f"---\n{header}---\n\n{body}\n"


def test_files_go_from_the_users_down_to_the_working_directory(claude):
    own = write(Path.home() / ".claude", {"CLAUDE.md": "QUSER", "rules/a.md": "QUSERRULE"}, git=False)
    files = {"CLAUDE.local.md": "QLOCAL", "CLAUDE.md": "QTOP", ".claude/CLAUDE.md": "QDOT", ".gitignore": "*.local.md"}
    files |= {".claude/rules/deep/a.md": "QRULE", "a/CLAUDE.md": "QA", "a/b/CLAUDE.md": "QB", "c/CLAUDE.md": "QC"}
    assembly = claude(files, allow=[own], cwd="a")
    assert marks(assembly) == ["QUSER", "QUSERRULE", "QTOP", "QDOT", "QRULE", "QLOCAL", "QA"]
    assert (assembly.text, [omission.kind for omission in assembly.omissions]) == ("", ["built_in"])
    assert any(layer.approximate for layer in assembly.layers)
    assert marks(claude({}, cwd="a", open_files=["a/b/x.py", "c/x.py"]))[-2:] == ["QA", "QB"]


def test_a_project_in_the_home_folder_gets_the_users_file_once():
    write(Path.home(), {".claude/CLAUDE.md": "QUSER"}, git=False)
    assembly = stack_of(write(Path.home() / "shop", {"AGENTS.md": "QAGENTS"}), "claude", allow=[Path.home()])
    assert marks(assembly) == ["QUSER", "QAGENTS"]


def test_the_users_own_folder_can_be_the_workspace():
    files = {"CLAUDE.md": "QUSER", "rules/a.md": "QRULE", "agents/a.md": headed("QBODY", name="a", description="A")}
    own = write(Path.home() / ".claude", files, git=False)
    assert marks(stack_of(own, entry="host:claude/a")) == ["QBODY", "QUSER", "QRULE"]


def test_agents_md_is_only_a_fallback(claude):
    assert marks(claude({"AGENTS.md": "QTOP", "a/AGENTS.md": "QA"}, cwd="a")) == ["QTOP", "QA"]
    hidden = claude({"CLAUDE.local.md": "QLOCAL"}, cwd="a")
    assert (marks(hidden), left_out(hidden)["a/AGENTS.md"]) == (["QLOCAL"], "hidden by CLAUDE.local.md")
    imported = claude({"CLAUDE.md": "@AGENTS.md\nQOWN"})
    assert (marks(imported), "AGENTS.md" in left_out(imported)) == (["QTOP", "QOWN", "QLOCAL"], False)


def test_imports_go_four_hops_and_skip_code_and_comments(claude):
    files = {f"d/{n}.md": f"Q{n} @{n + 1}.md" for n in range(1, 6)} | {"x.md": "QX"}
    text = "See @d/1.md and `@x.md`, ask @anna.\n~~~\n@x.md\n~~~\n<!-- @x.md -->\n@CLAUDE.md QEND"
    assembly = claude(files | {"CLAUDE.md": text})
    assert marks(assembly) == ["Q1", "Q2", "Q3", "Q4", "QEND"]
    assert "See @d/1.md and" in sent(assembly)
    assert rules_found(assembly) == [("host-skipped", "d/4.md")]


def test_a_missing_import_is_reported_and_a_package_is_not(claude):
    [finding] = claude({"CLAUDE.md": "Use @types/node.\n@docs/gone.md"}).findings
    assert (finding.rule, finding.line) == ("missing-include", 2)


def test_an_import_from_the_home_folder_waits_for_consent(claude):
    notes = write(Path.home() / "notes", {"a.md": "QHOME"}, git=False)
    before = claude({"CLAUDE.md": "@~/notes/a.md"})
    assert (marks(before), before.offered, before.findings) == ([], (str(notes),), ())
    assert marks(claude({}, allow=[notes])) == ["QHOME"]
    assert marks(claude({}, allow=[notes], portable=True)) == []


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_block_comments_are_removed_and_marked(claude, ending):
    text = "<!-- QTOP -->\nOne <!-- QINLINE -->\n<!-- QLONG\n\nmore -->\n```\n<!-- QCODE -->\n```\n<!-- QEND -->\n"
    assembly = claude({"CLAUDE.md": text.replace("\n", ending)})
    assert marks(assembly) == ["QINLINE", "QCODE"]
    cuts = [omission.text for omission in assembly.omissions if omission.kind == "cut"]
    assert (cuts, assembly.findings) == (["<!-- QTOP -->\n", "<!-- QLONG\n\nmore -->\n", "<!-- QEND -->"], ())


@pytest.mark.parametrize(
    ("paths", "opened", "is_sent"),
    [
        ('["src/**/*.{ts,tsx}"]', "src/a/b.tsx", True),
        ('["src/**/*.{ts,tsx}"]', "lib/b.ts", False),
        ('["*.md"]', "docs/a.md", False),
        ("lib/*.py, **/*.sql", "db/a.sql", True),
        ("**/*.ts", "a.ts", True),
        ('["photos [2024/**", "a/**"]', "a/b/c", True),
        ('["' + "{a,b}" * 10 + '"]', "a" * 10, False),
    ],
)
def test_a_rule_with_paths_follows_a_matching_file(claude, paths, opened, is_sent):
    assert marks(claude({".claude/rules/a.md": headed("QRULE", paths=paths)})) == []
    assembly = claude({}, open_files=[opened])
    assert (marks(assembly), "paths:" in sent(assembly)) == (["QRULE"] * is_sent, False)


def test_excludes_match_absolute_paths_and_add_up(claude):
    files = {"CLAUDE.md": "QTOP", "a/CLAUDE.md": "QA", ".claude/rules/b.md": "QB"}
    files[SETTINGS] = json.dumps({"claudeMdExcludes": ["**/shop/CLAUDE.md", "a/CLAUDE.md"]})
    files[".claude/settings.local.json"] = json.dumps({"claudeMdExcludes": [f"{claude.root}/.claude/rules/**"]})
    assembly = claude(files, cwd="a")
    assert (marks(assembly), left_out(assembly)["CLAUDE.md"]) == (["QA"], "excluded by claudeMdExcludes")


def test_a_file_over_four_mebibytes_and_a_rule_of_cursors_are_skipped(claude):
    assembly = claude({"CLAUDE.md": "QBIG " + "x" * 4 * 1024**2, ".claude/rules/a.mdc": "QMDC"})
    assert (marks(assembly), [rule for rule, _ in rules_found(assembly)]) == ([], ["host-skipped"] * 2)


def test_automatic_memory_is_cut_and_is_for_the_main_session(claude):
    path = f"projects/{re.sub('[^A-Za-z0-9]', '-', str(claude.root))}/memory/MEMORY.md"
    own = write(Path.home() / ".claude", {path: "note\n" * 199 + "QLAST\nQLOST\n"}, git=False)
    assembly = claude({"CLAUDE.md": "QTOP"}, allow=[own])
    assert (marks(assembly), assembly.findings[0].rule) == (["QTOP", "QLAST"], "host-cut")
    assert assembly.caps[0][1:4] == (201, 200, "lines")
    assert marks(claude({}, allow=[own], session="subagent")) == ["QTOP"]
    assert marks(claude({}, allow=[own], session="explore")) == []


def test_skills_are_listed_hidden_and_gated(claude):
    own = write(Path.home() / ".claude", {"skills/twin/SKILL.md": headed(description="QPERSONAL")}, git=False)
    skills = {
        "twin": headed(description="QPROJECT"),
        "when": headed("QBODY", description="QWHAT", when_to_use="QWHEN"),
        "bare": "QFIRST paragraph\n\nQSECOND",
        "manual": headed(description="QMANUAL", disable_model_invocation="true"),
        "gated": headed(description="QGATED", paths='"*.sql"'),
        "short": headed(description="QSHORT"),
        "group/deep": headed(description="QDEEP"),
    }
    files = {f".claude/skills/{name}/SKILL.md": text for name, text in skills.items()}
    files |= {".claude/commands/git/push.md": headed(description="QPUSH"), ".claude/commands/when.md": "QCOMMAND"}
    files |= {"web/.claude/skills/when/SKILL.md": headed(description="QWEB")}
    files[SETTINGS] = '{"skillOverrides": {"short": "name-only"}}'
    assembly = claude(files, allow=[own])
    assert marks(assembly) == ["QPERSONAL", "QFIRST", "QWHAT", "QWHEN", "QPUSH"]
    assert {"- short", "- git:push: QPUSH"} <= set(sent(assembly).split("\n"))
    assert rules_found(assembly) == [("host-skipped", ".claude/skills/group/deep/SKILL.md")]
    later = sent(claude({}, open_files=["a.sql", "web/a.ts"]))
    assert "QGATED" in later and "- web:when: QWEB" in later


def test_descriptions_have_a_cap_each_and_one_together(claude):
    files = {f".claude/skills/s{n}/SKILL.md": headed(description="x" * 1400) for n in range(1, 8)}
    assembly = claude(files | {".claude/skills/s0/SKILL.md": headed(description="y" * 1536 + "QLOST")})
    lines = sent(assembly).split("\n")[2:-1]
    assert (lines[0], lines[-3:]) == ("- s0: " + "y" * 1536, ["- s5", "- s6", "- s7"])
    assert [rule for rule, _ in rules_found(assembly)] == ["host-cut"] * 2
    assert "- s7: x" in sent(claude({SETTINGS: '{"skillListingBudgetFraction": 0.02}'}))


def test_a_sub_agent_has_its_body_the_instructions_its_skills_and_no_style(claude):
    agent = headed("QBODY", name="till", description="QDESC", skills="[count]", memory="project", tools="Read")
    files = {"CLAUDE.md": "QTOP", ".claude/agents/shop/a.md": agent, ".claude/agent-memory/till/MEMORY.md": "QNOTE"}
    files |= {".claude/skills/count/SKILL.md": headed("QSKILL", description="QLISTED")}
    files |= {".claude/output-styles/calm.md": headed("QCALM", name="Calm"), ".claude/output-styles/loud.md": "QLOUD"}
    main = claude(files | {SETTINGS: '{"outputStyle": "Calm"}'})
    assert (main.text, marks(main)) == ("QCALM", ["QCALM", "QTOP", "QLISTED", "QDESC"])
    assert marks(claude({}, entry="host:claude/till")) == ["QBODY", "QSKILL", "QNOTE", "QTOP"]
    assert claude({SETTINGS: '{"agent": "till"}'}).text.startswith("QBODY")


@pytest.mark.parametrize("fields", [{"name": "a"}, {"name": "a:b", "description": "A"}, {"description": "A"}])
def test_an_agent_that_claude_skips_silently_is_reported(claude, fields):
    assembly = claude({".claude/agents/a.md": headed("QBODY", **fields), ".claude/agents/README.md": "Notes."})
    assert rules_found(assembly) == [("host-skipped", ".claude/agents/a.md")]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_comments_go_and_imports_follow_their_line_whatever_the_line_ends(tmp_path, end):
    text = "Top.\n<!-- note -->\nSee @a.md\n```\n<!-- code --> @a.md\n```\nLast.".replace("\n", end)
    seen = sent(stack_of(write(tmp_path, {"CLAUDE.md": text, "a.md": "Imported."})))
    assert f"Top.{end}See @a.md" in seen
    assert seen.index("Imported.") < seen.index("<!-- code -->")
