import pytest

from tests.hosts.workbuddy.data_folders import (
    BUILT_IN,
    CATALOGUE,
    DATA_FOLDER,
    EXPERT,
    INSTALLED,
    MANIFEST,
    OFFICE,
    PAINTER,
    SOURCE,
)
from workbench.assembly.assemble import assemble
from workbench.assembly.validation import validate
from workbench.checks.run import checking
from workbench.files.tree import MemoryTree, OverlayTree
from workbench.model.selection import Selection
from workbench.personas.gallery_groups import groups_of, shelved_files
from workbench.project.discovery import discover, prompt_files
from workbench.why.answers import Question
from workbench.why.explain import explain

MAIN = BUILT_IN + "welcomemode-work/1.0.0/prompt.tpl"


def tree_of(changes=None, encode=str.encode):
    files = {**DATA_FOLDER, **(changes or {})}
    return MemoryTree({path: encode(text) for path, text in files.items() if text is not None})


def sent(tree, **chosen):
    return [message.text for message in assemble(tree, Selection(**chosen)).messages]


def test_only_real_experts_and_identity_files_are_personas():
    assert discover(tree_of(), Selection()).personas == ("SOUL.md", EXPERT)


@pytest.mark.parametrize(
    "encode",
    [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda text: text.encode("utf-16")],
)
def test_the_request_holds_the_installed_copy_and_its_always_on_rules(encode):
    assert sent(tree_of(encode=encode)) == ["Work.", "<system-reminder>\nBe calm.\n\nSign memos.\n</system-reminder>"]


def test_an_experts_rules_come_only_with_it():
    rules = PAINTER + "rules/palette.md"
    assert "Use three colours." in sent(tree_of(), persona=EXPERT)[1]
    assert explain(tree_of(), Selection(), Question(rules)).way.selection.persona == EXPERT


def test_without_a_list_of_installed_plugins_the_newest_copies_are_live():
    system, reminder = sent(tree_of({INSTALLED: None}))
    assert system == "Downloaded, and not yet installed."
    assert reminder == "<system-reminder>\nBe calm.\n\nLeft behind.\n\nSign memos.\n</system-reminder>"


def test_a_broken_list_of_installed_plugins_is_reported():
    findings = discover(tree_of({INSTALLED: "{"}), Selection()).findings
    assert [(finding.rule, finding.file) for finding in findings] == [("plugin-manifest", INSTALLED)]


def test_the_files_that_a_version_keeps_give_the_same_request():
    tree = tree_of()
    kept = MemoryTree({path: tree.read_bytes(path) for path in prompt_files(tree)})
    assert "settings.json" not in kept.paths()
    assert sent(kept, persona=EXPERT) == sent(tree, persona=EXPERT)


def test_faults_in_a_catalogue_are_not_counted():
    *_, report = checking(tree_of(), Selection())
    assert [finding.rule for finding in report.findings] == ["commented-slot"]


def test_editing_an_expert_of_ones_own_raises_no_warning_of_updates():
    own = "plugins/marketplaces/my-experts/plugins/me/"
    tree = tree_of({own + MANIFEST: '{"agentName": "me"}', own + "agents/me.md": "Me."})
    *_, report = checking(OverlayTree(tree, {own + "agents/me.md": "I."}), Selection())
    assert "managed-folder" not in [finding.rule for finding in report.findings]


@pytest.mark.parametrize(
    ("path", "reason", "live"),
    [
        (SOURCE + "welcomemode/work/prompt.tpl", "another copy", MAIN),
        (BUILT_IN + "welcomemode-work/2.0.0/prompt.tpl", "another copy", MAIN),
        (OFFICE + "0.9.0/rules/memo.md", "another copy", OFFICE + "1.0.0/rules/memo.md"),
        (CATALOGUE + "office/rules/memo.md", "another copy", OFFICE + "1.0.0/rules/memo.md"),
        (CATALOGUE + "tax/agents/a.md", "in the catalogue official", ""),
        ("plugins/cache/official/mail/1.0.0/rules/mail.md", "switched off", ""),
        ("plugins/cache/official/left/1.0.0/rules/left.md", "isn't installed", ""),
        ("plugins/marketplaces/experts/plugins/gone/agents/gone.md", "doesn't list this expert", ""),
    ],
)
def test_why_says_why_a_file_is_set_aside_and_links_to_the_live_copy(path, reason, live):
    answer = explain(tree_of(), Selection(), Question(path))
    assert not answer.included
    assert reason in answer.reason
    assert answer.steps[-1].file == live


@pytest.mark.parametrize("mode", ["ask", "expert"])
def test_no_mode_and_no_comment_is_the_reason_for_an_expert(mode):
    chosen = explain(tree_of(), Selection(values={"workMode": mode}, persona=EXPERT), Question("绘灵"))
    assert "It is sent in every mode." in chosen.reason
    assert "workMode" not in repr(chosen.steps)
    assert explain(tree_of(), Selection(values={"workMode": mode}), Question(EXPERT)).reason == "No persona is chosen."


@pytest.mark.parametrize("name", ["绘灵", "Iris", "插画师", "painter"])
def test_an_expert_is_chosen_by_any_of_its_names(name):
    assert validate(tree_of(), Selection(persona=name), {})[1].persona == EXPERT


def test_all_else_stays_reachable_in_folded_groups():
    tree = tree_of()
    project = discover(tree, Selection())
    groups = groups_of(project, shelved_files(tree, project.shelves))
    assert [(group.title, len(group.kinds)) for group in groups if not group.folded] == [
        ("Experts", 1),
        ("Identity", 1),
        ("Rules of plugins", 3),
    ]
    assert {group.title: len(group.kinds) for group in groups if group.folded} == {
        "Team members": 1,
        "Sub-agents": 1,
        "Catalogue: official": 1,
        "Not installed": 2,
        "Other copies": 2,
        "Switched off": 1,
    }


def test_the_plugins_folder_alone_is_read_in_the_same_way():
    files = {path.removeprefix("plugins/"): text.encode() for path, text in DATA_FOLDER.items() if "/" in path}
    assert discover(MemoryTree(files), Selection()).personas == (EXPERT.removeprefix("plugins/"),)


def test_a_data_folder_without_the_templates_still_shows_its_first_message_and_says_what_is_missing():
    tree = tree_of({path: None for path in DATA_FOLDER if path.startswith((BUILT_IN, SOURCE))})
    project = discover(tree, Selection())
    assert (project.host, project.personas) == ("workbuddy", ("SOUL.md", EXPERT))
    assert ["system prompt isn't shown" in finding.message for finding in project.findings] == [True]
    system, first = sent(tree, persona=EXPERT)
    assert (system, first.startswith("<system-reminder>\nBe calm."), "画画" in first) == ("", True, True)
