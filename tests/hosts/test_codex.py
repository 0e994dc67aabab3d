"""Codex's rules that the recorded requests don't exercise."""

import pytest

from tests.hosts.stacks import left_out, rules_found, sent, stack_of, write
from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.model.assembly import Cap
from workbench.model.selection import Selection

CONFIG = ".codex/config.toml"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path / "me")
    return tmp_path / "me"


def codex(folder, files, **values):
    return stack_of(write(folder, files), "codex", **values)


def inside(assembly):
    return sent(assembly, "user").partition("<INSTRUCTIONS>\n")[2].removesuffix("\n</INSTRUCTIONS>")


def skill(description="Does it."):
    return f"---\ndescription: {description}\n---\n\nBody.\n"


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff# 规则\r\n\r\nKeep it.\n\r\n".encode(),
        "# Rules\r\n每晚清点零钱，不要忘记关灯。ok\nEnd\n".encode("gbk"),
        "Rules\nHere\n".encode("utf-16"),
        b"Fine \xff\xfe\x00\x81 after\n",
    ],
)
def test_bytes_are_sent_as_they_are_and_what_is_not_utf8_is_replaced(tmp_path, data):
    assert inside(codex(tmp_path, {"AGENTS.md": data})) == data.decode(errors="replace")


def test_an_override_hides_its_neighbour_and_only_a_blank_one_is_a_finding(tmp_path):
    files = {"AGENTS.md": "Root.", "AGENTS.override.md": " \n", "a/AGENTS.md": "Old.", "a/AGENTS.override.md": "New."}
    assembly = codex(tmp_path, {**files, ".gitignore": "*.override.md\n"}, cwd="a")
    assert inside(assembly) == "New."
    assert left_out(assembly)["a/AGENTS.md"] == "hidden by AGENTS.override.md"
    assert rules_found(assembly) == [("host-skipped", "AGENTS.md")]


def test_files_off_the_way_say_which_directory_they_need(tmp_path):
    assert left_out(codex(tmp_path, {"AGENTS.md": "Root.", "a/AGENTS.md": "A."}))["a/AGENTS.md"] == "only with cwd = a"


def test_the_projects_settings_give_the_cap_and_further_names(tmp_path):
    settings = 'project_doc_max_bytes = 9\nproject_doc_fallback_filenames = ["TEAM.md"]\n'
    files = {CONFIG: settings, "TEAM.md": "1234\n", "a/AGENTS.md": "中文", "a/TEAM.md": "No.", "a/b/AGENTS.md": "Deep."}
    assembly = codex(tmp_path, files, cwd="a/b")
    assert inside(assembly) == "1234\n\n\n中\ufffd"
    assert assembly.caps == (Cap("", 16, 9, "bytes", ("TEAM.md", "a/AGENTS.md", "a/b/AGENTS.md")),)
    assert rules_found(assembly) == [("host-cut", "a/AGENTS.md"), ("host-skipped", "a/b/AGENTS.md")]
    assert [(each.message, each.text) for each in assembly.omissions if each.kind == "cut"] == [(1, "文"), (1, "Deep.")]


def test_the_cap_counts_the_bom_and_each_carriage_return(tmp_path):
    assembly = codex(tmp_path, {CONFIG: "project_doc_max_bytes = 8", "AGENTS.md": "\ufeffa\r\nb\r\nc\r\n"})
    assert inside(assembly) == "\ufeffa\r\nb\r"


@pytest.mark.parametrize("value", ["", "'2'"])
def test_broken_settings_are_reported_and_the_defaults_hold(tmp_path, value):
    assembly = codex(tmp_path, {CONFIG: f"project_doc_max_bytes = {value}", "AGENTS.md": "Root."})
    assert (inside(assembly), rules_found(assembly)) == ("Root.", [("host-skipped", CONFIG)])


def test_the_users_own_file_needs_consent_is_trimmed_and_comes_first(tmp_path, home):
    write(home, {".codex/AGENTS.override.md": "\n", ".codex/AGENTS.md": "\n Mine. \n"}, git=False)
    folder = write(tmp_path / "shop", {"AGENTS.md": "Root.\n", CONFIG: "project_doc_max_bytes = 6"})
    withheld = stack_of(folder, "codex")
    assert (inside(withheld), withheld.offered) == ("Root.\n", (str(home / ".codex"),))
    assert not any(str(home) in path for path in withheld.reads)
    assert inside(stack_of(folder, "codex", [home])) == "Mine.\n\n--- project-doc ---\n\nRoot.\n"
    (folder / "AGENTS.md").unlink()
    assert sent(stack_of(folder, "codex", [home]), "user").startswith("# AGENTS.md instructions\n\n<INSTRUCTIONS>\n")


def test_an_untrusted_project_sends_no_instructions_yet_lists_its_skills(tmp_path, home):
    folder = write(tmp_path / "shop", {"AGENTS.md": "Root.", ".agents/skills/a/SKILL.md": skill()})
    write(home, {CONFIG: f"[projects.'{folder}']\ntrust_level = 'untrusted'\n"}, git=False)
    assembly = stack_of(folder, "codex", [home])
    assert [message.role for message in assembly.messages] == ["system", "developer"]


def test_a_subfolder_of_a_repository_gets_the_files_above_it_with_consent(tmp_path):
    write(tmp_path, {"AGENTS.md": "Root.", "shop/AGENTS.md": "Shop."})
    assert stack_of(tmp_path / "shop").offered == (str(tmp_path),)
    assert inside(stack_of(tmp_path / "shop", allow=[tmp_path])) == "Root.\n\nShop."


def test_a_repository_inside_another_starts_its_own_chain(tmp_path):
    write(tmp_path / "shop", {"AGENTS.md": "Shop."})
    assert inside(codex(tmp_path, {"AGENTS.md": "Root."}, cwd="shop")) == "Shop."


def test_skill_roots_are_numbered_from_the_top_and_the_users_skills_come_last(tmp_path, home):
    write(home, {".agents/skills/a/SKILL.md": skill()}, git=False)
    paths = ["shop/.agents/skills/b", ".agents/skills/c", "oven/.agents/skills/d"]
    folder = write(tmp_path / "shop", {f"{path}/SKILL.md": skill() for path in paths})
    assert sent(stack_of(folder, "codex", [home], cwd="shop"), "developer").split("\n")[1:-1] == [
        "### Skill roots",
        f"- `r0` = `{folder}/.agents/skills`",
        f"- `r1` = `{folder}/shop/.agents/skills`",
        f"- `r2` = `{home}/.agents/skills`",
        "### Available skills",
        "- b: (file: r1/b/SKILL.md)",
        "- c: (file: r0/c/SKILL.md)",
        "- a: (file: r2/a/SKILL.md)",
    ]


def test_a_skill_that_links_out_of_the_folder_is_offered(tmp_path):
    write(tmp_path, {"shared/bake/SKILL.md": skill(), "shop/.agents/skills/own/SKILL.md": skill()}, git=False)
    (tmp_path / "shop/.agents/skills/bake").symlink_to(tmp_path / "shared/bake")
    assert stack_of(tmp_path / "shop").offered == (str(tmp_path / "shared/bake"),)
    assert "- bake: " in sent(stack_of(tmp_path / "shop", allow=[tmp_path / "shared/bake"]))


def test_descriptions_are_sent_only_if_asked_for_up_to_1024_characters(tmp_path):
    files = {CONFIG: "features.omit_skill_descriptions = false", ".agents/skills/a/SKILL.md": skill("d" * 1030)}
    assembly = codex(tmp_path, files)
    assert f"- a: {'d' * 1024} (file: r0/a/SKILL.md)" in sent(assembly)
    assert rules_found(assembly) == [("host-cut", ".agents/skills/a/SKILL.md")]


def test_a_full_list_shrinks_descriptions_evenly_and_then_drops_the_last_skills(tmp_path):
    settings = "features.omit_skill_descriptions = false\nmodel_context_window = "
    skills = {f".agents/skills/{name}/SKILL.md": skill("d" * 90) for name in "abc"}
    assert sent(codex(tmp_path, {**skills, CONFIG: settings + "1500"})).count(f": {'d' * 12} (") == 3
    assert list(left_out(codex(tmp_path, {CONFIG: settings + "700"}))) == [".agents/skills/c/SKILL.md", "Instructions"]


def test_a_skill_that_the_message_names_is_sent_whole(tmp_path):
    files = {".agents/skills/bake/SKILL.md": skill(), ".agents/skills/bakery/SKILL.md": skill("Other.")}
    assembly = codex(tmp_path, files, message="Use $bake now.")
    assert skill() in sent(assembly, "user")
    assert "Other." not in sent(assembly)


def test_a_working_directory_outside_is_refused(tmp_path):
    tree = DiskTree(write(tmp_path, {"AGENTS.md": "Root."}))
    assert "cwd must lie inside the workspace" in assemble(tree, Selection(values={"cwd": "../x"})).error.message
