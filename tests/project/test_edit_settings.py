from dataclasses import replace

import pytest

from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.files.tree import OverlayTree
from workbench.model import choices
from workbench.model.project import MANIFEST
from workbench.model.selection import FromFile, Selection
from workbench.project.discovery import discover
from workbench.project.manifest import edit_settings

VALUES = {
    "workMode": "expert",
    "welcomeMode": "code",
    "modelName": "010",
    "IsWindows": "true",
    "productFeatures.BrowserUse": False,
    "WorkingMemoryContent": "two\nlines: 潮汐",
    "UserLocalMemoryContent": None,
    "UserMemoryContent": FromFile("memory/work.md"),
}


@pytest.fixture
def tree(example):
    return DiskTree(example())


def said(tree, selection):
    assembly = assemble(tree, selection)
    assert assembly.error is None
    return [message.text for message in assembly.messages]


def test_a_saved_scenario_gives_the_same_request(tree):
    chosen = Selection(values=VALUES, scenario="returning user", persona="personas/xiaoduo.md")
    text = edit_settings.with_new_scenario(tree.text(MANIFEST), "on", discover(tree, chosen), chosen)
    assert said(OverlayTree(tree, {MANIFEST: text}), Selection(scenario="on")) == said(tree, chosen)
    assert set(tree.text(MANIFEST).splitlines()) <= set(text.splitlines())


def test_saved_settings_give_the_same_prompt_to_everyone(tree):
    chosen = Selection(values=VALUES, persona="personas/xiaoduo.md", jinja={"trim_blocks": True})
    project = discover(tree, chosen)
    saved = OverlayTree(tree, {MANIFEST: edit_settings.with_settings(tree.text(MANIFEST), project, chosen)})
    modes = Selection(values={"workMode": "expert", "welcomeMode": "code"})
    assert said(saved, modes) == said(saved, edit_settings.after_settings(project, chosen)) == said(tree, chosen)
    assert said(tree, modes) != said(tree, chosen)


def test_choices_that_the_folder_no_longer_offers_are_passed_over(tree):
    gone = Selection(entry="gone.j2", values={"workMode": "gone"}, scenario="gone", persona="gone.md")
    assert choices.effective(discover(tree, Selection()), replace(gone, without=frozenset({"gone"}))) == Selection()
