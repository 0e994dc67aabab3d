"""Prompts inside code and data files, in the window."""

import pytest
import yaml

from tests.gui.driving import editor, named, preview_text, settle, type_text, wait_until
from workbench.gui.services.recorder import Recorder
from workbench.gui.views.compare.rollback import Rollback
from workbench.gui.views.personas.text_box import TextBox
from workbench.history.record_version import record
from workbench.model.choices import with_entry

CODE = """import os

RETRIES = 2
SYSTEM_PROMPT = "You are the harbour pilot.\\nAnswer in knots."
NIGHT_PROMPT = f"You are the night pilot of {port}."
"""
MANIFEST = "format: 1\nprompts: ['agent.py#SYSTEM_PROMPT', 'agent.py#NIGHT_PROMPT']\n"


@pytest.fixture
def window(open_window, make_folder):
    return open_window(make_folder({"agent.py": CODE, "workbench.yaml": MANIFEST}))


def test_the_editor_opens_at_the_string_and_the_preview_follows_each_key(window):
    model, code = window.model, editor(window)
    assert code.selection()[0] == CODE.index("You are the harbour")
    type_text(code, "Hi. ")
    settle(window, background=False)
    assert preview_text(window) == "Hi. You are the harbour pilot.\nAnswer in knots."

    type_text(code, '"')
    settle(window, background=False)
    assert model.assembly.error.place == "agent.py:4"
    assert preview_text(window).startswith("Hi. You are")

    model.documents.revert("agent.py")
    model.select(with_entry(model.project, model.chosen, "agent.py#NIGHT_PROMPT"))
    settle(window, background=False)
    assert code.selection()[0] == CODE.index("You are the night")
    assert [slot.name for slot in model.project.slots] == ["port"]


def test_a_rollback_keeps_code_that_is_saved_and_code_that_is_not(window):
    model = window.model
    recorder = model.service(Recorder)
    version = record(recorder.history, recorder.known_files(), "manual", name="first", always=True)
    document = model.documents.open("agent.py")
    document.set_text(CODE.replace("knots", "miles").replace("= 2", "= 3"))
    model.documents.save("agent.py")
    document.set_text(document.text.replace("import os", "import re").replace("night", "day"))
    settle(window)
    Rollback(model, recorder.history.tree(version), "first", ("agent.py",)).start()
    wait_until(lambda: "knots" in document.text and document.dirty, 20)
    assert (model.folder / "agent.py").read_text() == CODE.replace("= 2", "= 3")
    assert document.text == CODE.replace("= 2", "= 3").replace("import os", "import re")


AGENTS = """# The crew
pilot:
  role: >
    Harbour pilot
  goal: Bring each ship in safely
  backstory: >
    You are a pilot who has brought ships into {port}
    for thirty years. You never guess a depth.
cook:
  role: Cook
  goal: Feed the crew
  backstory: You are the cook. You keep your answers short, and you know what is in the stores.
"""


def test_an_agent_in_yaml_is_edited_in_the_persona_form(open_window, make_folder):
    manifest = "format: 1\nprompts: ['agents.yaml#pilot.backstory']\n"
    window = open_window(make_folder({"agents.yaml": AGENTS, "workbench.yaml": manifest}))
    window.activateWindow()
    window.model.show("personas")
    settle(window)
    for name, typed in (("backstory", " Or a tide."), ("goal", ": 准时")):
        box = named(window, name, TextBox)
        box.setFocus()
        box.place(len(box.value))
        type_text(box, typed)
    settle(window)
    text = window.model.documents.get("agents.yaml").text
    assert text == AGENTS.replace("depth.", "depth. Or a tide.").replace(
        "Bring each ship in safely", '"Bring each ship in safely: 准时"'
    )
    assert preview_text(window) == yaml.safe_load(text)["pilot"]["goal"]


def test_opening_a_window_keeps_each_dialect_and_no_key(open_window, make_folder):
    code = 'API_KEY = "sk-test0000aaaa1111"\nSYSTEM_PROMPT = "You are the pilot of {port}."\n'
    window = open_window(make_folder({"agent.py": code, "run.py": "SYSTEM_PROMPT.format(port=port)\n"}))
    history = window.model.service(Recorder).history
    wait_until(lambda: history.latest() and history.has_dialects(history.latest()), 20)
    (history.folder / "agent.py").unlink()
    kept = history.tree(history.latest())
    assert "sk-" not in kept.text("agent.py")
    assert kept.kept_dialects()["agent.py#SYSTEM_PROMPT"]["dialect"] == "format"
