"""OpenClaw's rules that the recorded requests don't exercise."""

import json
import random
import re

import pytest

from tests.hosts.stacks import left_out, rules_found, stack_of, write
from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.model.assembly import Cap
from workbench.model.selection import Selection

BASE = {"AGENTS.md": "Rules.", "SOUL.md": "Calm.", "IDENTITY.md": "Crumb."}


def claw(folder, files, config=None, **values):
    settings = {"openclaw.json": json.dumps(config)} if config else {}
    return stack_of(write(folder, {**BASE, **files, **settings}), "openclaw", portable=True, **values)


def caps(**limits):
    return {"agents": {"defaults": limits}}


def sections(assembly):
    return dict(re.findall(r"## <root>/(\S+)\n(.*?)(?=\n## <root>/|\Z)", assembly.text, re.DOTALL))


def skill(name, description="Does it.", more=""):
    return f"---\nname: {name}\ndescription: {description}\n{more}---\n\nBody.\n"


def units(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    ("session", "count", "reason"),
    [("main", 6, None), ("group", 5, "not in group chats"), ("cron", 4, "not in scheduled runs")],
)
def test_a_session_gets_its_files_in_order(tmp_path, session, count, reason):
    names = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md"]
    assembly = claw(tmp_path, dict.fromkeys(names, "Text."), session=session)
    assert list(sections(assembly)) == names[:count]
    assert left_out(assembly).get("MEMORY.md") == reason


def test_files_that_are_never_sent_are_greyed_and_only_lost_text_is_a_finding(tmp_path):
    others = ["TOOLS.md", "HEARTBEAT.md", "memory/2030-01-01.md", "shop/AGENTS.md", "user.md"]
    assembly = claw(tmp_path, dict.fromkeys(others, "Lost."))
    assert left_out(assembly)["TOOLS.md"] == "OpenClaw doesn't send TOOLS.md"
    assert left_out(assembly).keys() >= set(others)
    assert rules_found(assembly) == [("host-skipped", "TOOLS.md"), ("host-skipped", "user.md")]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("\n  a  \n\n\n\nb \t\n\n", "\n  a  \n\nb"),
        ("\n\n\n\na", "\n\na"),
        ("a\r\n\r\n\r\n\r\nb\r\n", "a\n\n\n\nb"),
        ("a\r\n\n\n\nb", "a\n\nb"),
        ("\ufeffa\r\n中\ufeff", "\ufeffa\n中"),
        ("a\x1c", "a\x1c"),
        (
            "说明：请先洗手，再和面。ok\r\n".encode("gbk"),
            "说明：请先洗手，再和面。ok".encode("gbk").decode(errors="replace"),
        ),
    ],
)
def test_cleaning_trims_the_end_then_folds_blank_lines_then_line_ends(tmp_path, written, expected):
    assert sections(claw(tmp_path, {"MEMORY.md": written}))["MEMORY.md"] == expected


def test_a_blank_file_loses_its_heading_and_an_absent_one_is_announced(tmp_path):
    write(tmp_path, {"SOUL.md": " \n\n", "IDENTITY.md": "Crumb."})
    assembly = stack_of(tmp_path, "openclaw", portable=True)
    assert sections(assembly) == {"AGENTS.md": "[MISSING] Expected at: <root>/AGENTS.md", "IDENTITY.md": "Crumb."}
    assert left_out(assembly) == {"SOUL.md": "empty"}
    assert {"AGENTS.md", "MEMORY.md"} <= assembly.reads


def test_a_link_that_leads_outside_and_a_huge_file_are_unreadable(tmp_path):
    folder = write(tmp_path / "agent", {**BASE, "MEMORY.md": "x" * (2 * 1024**2 + 1)})
    write(tmp_path, {"elsewhere.md": "Outside."}, git=False)
    (folder / "USER.md").symlink_to(tmp_path / "elsewhere.md")
    assembly = stack_of(folder, "openclaw", allow=[tmp_path], portable=True)
    assert [name for name, text in sections(assembly).items() if text.startswith("[UNREADABLE: ")] == [
        "USER.md",
        "MEMORY.md",
    ]
    assert rules_found(assembly) == [("host-skipped", "USER.md"), ("host-skipped", "MEMORY.md")]


def test_a_file_at_its_cap_is_whole_and_one_unit_more_is_cut(tmp_path):
    assert sections(claw(tmp_path, {"USER.md": "🍞" * 2000 + "\n"}))["USER.md"] == "🍞" * 2000
    assembly = claw(tmp_path, {"USER.md": "a" + "🍞" * 2000})
    marker = "[...truncated, read USER.md for full content...]\n…(truncated USER.md: kept 2922+974 chars of 4001)…"
    # The pair that the head's last unit would split is dropped.
    assert sections(assembly)["USER.md"] == "a" + "🍞" * 1460 + f"\n\n{marker}\n\n" + "🍞" * 487
    assert Cap("USER.md", 4001, 4000, "chars") in assembly.caps
    assert rules_found(assembly) == [("host-cut", "USER.md")]
    [cut] = [each for each in assembly.omissions if each.kind == "cut"]
    assert (cut.start, cut.end) == (1461, 2001 - 487)
    assert assembly.text[cut.position :].startswith("\n\n[...truncated")


def test_line_ends_and_blank_lines_are_charged_before_they_are_cleaned(tmp_path):
    assembly = claw(tmp_path, {"USER.md": "a\r\n" * 1334 + "z"})
    assert "chars of 4003)" in assembly.text
    assert "\r" not in assembly.text.replace("\r\n", "")


def test_the_total_is_spent_in_order_and_later_files_vanish(tmp_path):
    files = {"AGENTS.md": "a" * 20_000, "SOUL.md": "s" * 20_000, "IDENTITY.md": "i" * 19_000, "USER.md": "u" * 3000}
    assembly = claw(tmp_path, {**files, "MEMORY.md": "Short."})
    assert "kept 673+224 chars of 3000" in sections(assembly)["USER.md"]
    assert "MEMORY" not in assembly.text
    assert left_out(assembly) == {"MEMORY.md": "the limit of 60,000 characters is used up"}
    assert rules_found(assembly) == [("host-cut", "USER.md"), ("host-skipped", "MEMORY.md")]
    assert assembly.caps[-1][:3] == ("", 62_006, 60_000)


@pytest.mark.parametrize(("left", "is_sent"), [(64, True), (63, False)])
def test_loading_stops_below_64_and_an_announcement_is_charged(tmp_path, left, is_sent):
    charged = len("Rules.Crumb.[MISSING] Expected at: <root>/SOUL.md")
    write(tmp_path, {"AGENTS.md": "Rules.", "IDENTITY.md": "Crumb.", "USER.md": "Mei."})
    write(tmp_path, {"openclaw.json": json.dumps(caps(bootstrapTotalMaxChars=charged + left))})
    assert ("Mei." in stack_of(tmp_path, "openclaw", portable=True).text) is is_sent


def test_no_cut_exceeds_its_cap_and_every_span_is_true(tmp_path):
    draw = random.Random(15)
    pieces = ["- item", "must 🍞", "prose  here", "\n", "\r\n", "\n\n\n", "# 标题", "```", "禁止", "x" * 250]
    for cap in (1, 20, 64, 110, 130, 200, 600, 1500):
        text = "".join(draw.choices(pieces, k=300))
        assembly = claw(tmp_path, {"AGENTS.md": text, "MEMORY.md": text}, caps(bootstrapMaxChars=cap))
        assert all(units(section) <= cap for section in sections(assembly).values())


def digest_of(tmp_path, lines, cap=4000):
    filler = ["plain words"] * (cap // 12)
    text = claw(
        tmp_path, {"AGENTS.md": "\n".join([*filler, "", *lines, "", *filler])}, caps(bootstrapMaxChars=cap)
    ).text
    return re.search(r"(?:\[Policy digest from AGENTS.md\]\n(.*?)\n)?…\(truncated AGENTS", text, re.DOTALL)[1]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["lead in", "  *   spaced \t item"], "lead in\n* spaced item"),
        (["lead in", "", "1) item"], "1) item"),
        (["lead in", "```test", "2. item"], "2. item"),
        (["far", "near", "###### deep", "+ next"], "near\n###### deep\n+ next"),
        (["####### seven", "", "#tag", "", "-dash", "", "tests mustard", "", "必须"], None),
        (["open a PR", "", "请勿commit代码", "", "務必"], "open a PR\n请勿commit代码\n務必"),
        (["- " + "x" * 238], "- " + "x" * 238),
        (["- " + "x" * 239], "- " + "x" * 237 + "…"),
    ],
)
def test_the_digest_takes_headings_items_and_keywords_with_their_prose(tmp_path, lines, expected):
    assert digest_of(tmp_path, lines) == expected


def test_the_digest_prefers_priority_lines_skips_what_does_not_fit_and_keeps_the_order(tmp_path):
    items = [f"- {number} " + "x" * 226 for number in range(6)]
    digest = digest_of(tmp_path, [*items, "- short", "- never " + "y" * 200])
    assert digest.split("\n") == [*items[:5], "- short", "- never " + "y" * 200, "[...1 more policy lines omitted...]"]


def test_a_line_in_the_digest_is_not_marked_as_cut(tmp_path):
    filler = "plain words\n" * 1000
    assembly = claw(tmp_path, {"AGENTS.md": f"{filler}\n- rescued\n{filler}"})
    cuts = [each.text for each in assembly.omissions if each.kind == "cut"]
    assert len(cuts) == 2
    assert "rescued" not in "".join(cuts)
    assert "Truncation warning" in [layer.name for layer in assembly.layers if layer.kind == "built_in"]


def test_settings_are_json5_and_an_agents_own_beat_the_defaults(tmp_path):
    agents = f"{{defaults: {{bootstrapMaxChars: 500}}, list: [{{workspace: '{tmp_path}', bootstrapMaxChars: 900}},]}}"
    write(tmp_path, {**BASE, "openclaw.json": f"// mine\n{{agents: {agents}}}"})
    assert stack_of(tmp_path).caps[0] == Cap("AGENTS.md", 6, 900, "chars")
    assert stack_of(tmp_path, portable=True).caps[0].limit == 500


@pytest.mark.parametrize("text", ["{apiKey: 'sk-own", "[]", "", "{agents: {defaults: {bootstrapMaxChars: '500'}}}"])
def test_broken_settings_are_reported_without_their_text(tmp_path, text):
    assembly = claw(tmp_path, {"openclaw.json": text})
    assert rules_found(assembly) == [("host-skipped", "openclaw.json")]
    assert "sk-own" not in str(assembly.findings)
    assert assembly.caps[0].limit == 20_000


def test_settings_beside_the_workspace_wait_for_consent(tmp_path):
    write(tmp_path, {"openclaw.json": json.dumps(caps(bootstrapMaxChars=700))}, git=False)
    folder = write(tmp_path / "workspace", BASE)
    assert (stack_of(folder).caps[0].limit, stack_of(folder).offered) == (20_000, (str(tmp_path),))
    assert stack_of(folder, allow=[tmp_path]).caps[0].limit == 700


def listed(assembly, tag="name"):
    return re.findall(f"<{tag}>(.*?)</{tag}>", assembly.text, re.DOTALL)


def test_skills_are_sorted_escaped_and_found_six_levels_deep_even_if_ignored(tmp_path):
    files = {
        ".gitignore": "skills/\n",
        "skills/1/2/3/4/5/6/SKILL.md": skill("Zest", "'It''s \"so\" > that'"),
        "skills/1/2/3/4/5/6b/7/SKILL.md": skill("deep"),
        "skills/b/SKILL.md": skill("a_b", ">\n  Folded\n  twice."),
        "skills/c/SKILL.md": skill("a-b").replace("\n", "\r\n"),
    }
    assembly = claw(tmp_path, files)
    assert listed(assembly) == ["a_b", "a-b", "Zest"]
    assert listed(assembly, "description") == ["Folded twice.", "Does it.", "It&apos;s &quot;so&quot; &gt; that"]


def test_a_skill_in_another_encoding_is_listed_as_the_host_misreads_it(tmp_path):
    description = "每晚清点零钱，不要忘记关灯。"
    assembly = claw(tmp_path, {"skills/a/SKILL.md": skill("a", description).encode("gbk")})
    assert listed(assembly, "description") == [description.encode("gbk").decode(errors="replace")]


def test_a_skill_in_the_home_folder_needs_consent_and_loses_to_the_workspace(tmp_path, monkeypatch):
    home = write(tmp_path / "me", {f".agents/skills/{name}/SKILL.md": skill(name, "Mine.") for name in "ab"}, git=False)
    monkeypatch.setattr("pathlib.Path.home", lambda: home)
    folder = write(tmp_path / "agent", {**BASE, "skills/a/SKILL.md": skill("a")})
    assert listed(stack_of(folder)) == ["a"]
    assert stack_of(folder).offered == (str(home / ".agents/skills"),)
    assert listed(stack_of(folder, allow=[home / ".agents/skills"]), "description") == ["Does it.", "Mine."]


def test_a_skills_requirements_hold_here_and_not_in_a_portable_render(tmp_path):
    gates = {"a": '{"requires": {"anyBins": ["no-such-tool"]}}', "b": '{"os": ["no-such-system"]}', "c": "{}"}
    files = {f"skills/{n}/SKILL.md": skill(n, more=f'metadata: {{"openclaw": {gate}}}\n') for n, gate in gates.items()}
    assert listed(claw(tmp_path, files)) == ["a", "b", "c"]
    assert listed(stack_of(tmp_path)) == ["c"]
    assert listed(claw(tmp_path, {}, {"skills": {"entries": {"b": {"enabled": False}}}})) == ["a", "c"]


def many(count, description):
    return {f"skills/s{number:03}/SKILL.md": skill(f"s{number:03}", description) for number in range(count)}


def test_long_descriptions_shrink_to_220(tmp_path):
    assembly = claw(tmp_path, many(20, "d" * 1000))
    assert assembly.text.startswith("⚠️ Skills catalog using compact format (descriptions shortened).")
    assert set(listed(assembly, "description")) == {"d" * 217 + "..."}
    assert rules_found(assembly) == [("host-cut", "skills/s000/SKILL.md")]


def test_descriptions_go_before_the_last_skills_do(tmp_path):
    limits = {"skills": {"limits": {"maxSkillsPromptChars": 1600}}}
    assembly = claw(tmp_path, many(10, "d" * 100), limits)
    assert (len(listed(assembly)), listed(assembly, "description")) == (10, [])
    assembly = claw(tmp_path, many(12, "d" * 100), limits)
    assert assembly.text.startswith("⚠️ Skills truncated: included 10 of 12 (compact format, descriptions omitted).")
    assert left_out(assembly)["skills/s011/SKILL.md"] == "the list of skills is full"


def test_at_most_150_skills_are_listed(tmp_path):
    assembly = claw(tmp_path, many(151, "d"), {"skills": {"limits": {"maxSkillsPromptChars": 90_000}}})
    assert assembly.text.startswith("⚠️ Skills truncated: included 150 of 151. ")


def test_a_small_context_squeezes_descriptions(tmp_path):
    assert set(listed(claw(tmp_path, many(9, "d" * 300), caps(contextTokens=4000)), "description")) == {
        "d" * 61 + "..."
    }


def test_a_chosen_persona_stands_in_for_the_soul(tmp_path):
    tree = DiskTree(write(tmp_path, {**BASE, "personas/brisk.md": "Brisk."}))
    assert sections(assemble(tree, Selection(persona="personas/brisk.md", portable=True)))["SOUL.md"] == "Brisk."
    assert sections(assemble(tree, Selection(persona="IDENTITY.md", portable=True)))["SOUL.md"] == "Calm."
