"""The dialect that was worked out for a prompt: its evidence, and correcting it."""

from dataclasses import replace

from tests.gui.driving import button, click, dialog, editor, named, preview_text, settle

FILES = {
    "pyproject.toml": "",
    "agent.py": 'text = open("prompts/system.md").read()\nprompt = text.format(name=name)\n',
    "prompts/system.md": "You are an agent. Say {{hi}}.",
    "prompts/other.md": "You are {{#if kind}}kind{{/if}}.",
}


def choose_entry(window, entry):
    window.model.select(replace(window.model.chosen, entry=entry))
    settle(window, background=False)


def test_the_status_bar_links_to_the_code_that_fills_the_prompt(open_window, make_folder):
    window = open_window(make_folder(FILES), background=False)
    assert (preview_text(window), button(window, "Dialect and settings").text()) == (
        "You are an agent. Say {hi}.",
        "format",
    )
    click(window, "from agent.py:2")
    settle(window, background=False)
    assert editor(window).textCursor().block().text() == "prompt = text.format(name=name)"


def test_a_correction_holds_for_its_prompt_alone_and_can_be_saved(open_window, make_folder, cli):
    folder = make_folder(FILES)
    window = open_window(folder, background=False)
    click(window, "Dialect and settings")
    dialog().names.setCurrentIndex(dialog().names.findData("none"))
    dialog().names.activated.emit(dialog().names.currentIndex())
    settle(window, background=False)
    assert preview_text(window) == "You are an agent. Say {{hi}}."
    click(dialog(), "Save to folder")
    assert cli("render", folder, "--entry", "prompts/system.md")[1] == "You are an agent. Say {{hi}}."
    choose_entry(window, "prompts/other.md")
    assert "prompts/other.md" in window.model.project.prompts
    assert named(window, "unrendered").isVisible() and "Handlebars" in named(window, "unrendered").text()
