import json

from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.personas import placement
from workbench.personas.gallery_groups import groups_of, told_apart
from workbench.personas.starters import new_path, renamed_path
from workbench.personas.summaries import listed, summarize_personas
from workbench.personas.twins import twins_of
from workbench.project.discovery import discover
from workbench.tokens import count


def summary(files, path, language="en"):
    tree = MemoryTree({name: data if isinstance(data, bytes) else data.encode() for name, data in files.items()})
    return summarize_personas(tree, {path: "persona"}, language)[0]


def test_a_soul_takes_its_name_and_emoji_from_the_identity_beside_it():
    files = {"a/SOUL.md": "# SOUL.md\n\n_You keep time._\n", "a/IDENTITY.md": "- **Name:** Tick\n- **Emoji:** ⏰\n"}
    found = summary(files, "a/SOUL.md")
    assert (found.name, found.emoji, found.description, found.tag) == ("Tick", "⏰", "You keep time.", "SOUL")
    assert found.tokens == count(files["a/SOUL.md"].strip())
    assert found.matches("TIME tick") and not found.matches("tock")


def test_an_expert_is_shown_as_its_plugin_lists_it():
    listing = {"name": "x", "agentName": "tax", "displayName": {"en": "Tax", "zh": "税务"}, "avatar": "avatars/a.png"}
    files = {"x/.codebuddy-plugin/plugin.json": json.dumps(listing), "x/agents/tax.md": "Hi", "x/avatars/a.png": b"PNG"}
    found = summary(files, "x/agents/tax.md", "zh_CN")
    assert (found.name, found.avatar) == ("税务", b"PNG")


def test_an_avatar_outside_the_folder_is_not_read(make_folder, tmp_path):
    (tmp_path / "secret.png").write_bytes(b"PNG")
    tree = DiskTree(make_folder({"SOUL.md": "---\navatar: ../secret.png\n---\n"}))
    assert summarize_personas(tree, {"SOUL.md": "persona"})[0].avatar == b""


def test_twins_find_each_other():
    paths = ["p/a.md", "p/a.zh_CN.md", "p/a.agent.md", "q/a.md"]
    assert twins_of("p/a.md", paths) == ["p/a.zh_CN.md"]
    assert twins_of("p/a.zh_CN.md", paths) == ["p/a.md"]
    assert renamed_path("p/a.zh_CN.md", "New Name") == "p/new-name.zh_CN.md"


def test_a_new_file_goes_beside_its_like(make_folder):
    tree = DiskTree(make_folder({"team/a/SOUL.md": "x", "team/b/SOUL.md": "y", "s/SKILL.md": "z"}))
    project = discover(tree, Selection())
    assert list(listed(project).values()) == ["persona", "persona", "skill"]
    assert new_path(tree, project, "小舵 / 2") == "team/小舵-2/SOUL.md"
    assert new_path(tree, project, "A") == "team/a-2/SOUL.md"


def test_a_chosen_persona_lands_in_expert_mode_before_the_locked_layer(example):
    tree, path = DiskTree(example()), "personas/quill.md"
    project = discover(tree, Selection())
    chosen = placement.choosing(project, Selection(), assemble(tree, Selection()), path)
    assert placement.layer_of(assemble(tree, chosen), path) is None
    assembly = assemble(tree, chosen.with_values({"workMode": "expert"}))
    assert [assembly.layers[n].file for n in placement.locked_after(assembly, path)] == [
        "prompt-common/fragments/safety.md"
    ]


def test_choosing_a_file_that_the_stack_names_frees_the_slot_instead_of_filling_it(make_folder):
    manifest = "personas: {files: 'agents/*', slot: who}\nlayers:\n- first_of: [{value: who}, {file: SOUL.md}]\n"
    tree = DiskTree(make_folder({"workbench.yaml": manifest, "SOUL.md": "Own.", "agents/a.md": "Agent."}))
    project, before = discover(tree, Selection()), Selection(persona="agents/a.md")
    after = placement.choosing(project, before, assemble(tree, before), "SOUL.md")
    assert after.persona is None
    assert placement.in_use(project, assemble(tree, after)) == {"SOUL.md"}


def test_the_gallery_groups_by_kind_and_origin_and_tells_namesakes_apart():
    files = dict.fromkeys(("home/agents/a.md", "work/agents/a.md", "skills/x/SKILL.md", "skills/x/y/SKILL.md"), b"Hi.")
    tree = MemoryTree(files)
    project = discover(tree, Selection())
    titles = [group.title for group in groups_of(project, {})]
    assert titles == ["Personas · home/agents", "Personas · work/agents", "Skills"]
    summaries = summarize_personas(tree, listed(project), tokenizer=None)
    assert told_apart(summaries) == {"home/agents/a.md": "home", "work/agents/a.md": "work"}
