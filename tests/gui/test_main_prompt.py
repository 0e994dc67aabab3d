"""Opening a repository whose prompts are in its code."""

from types import SimpleNamespace

from tests.gui.driving import click, labels, preview_text, settle, shown, wait_until
from workbench.files.disk import DiskTree
from workbench.gui.shell.entry_picker import EntryPopup
from workbench.gui.shell.scan_progress import ScanProgress
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.worker.progress import JobProgress

QUESTION = "Which is the main prompt?"
FILES = {
    "pyproject.toml": "",
    "app/clerk.py": 'SYSTEM_PROMPT = "You are a clerk."\n',
    "app/cook.py": 'SYSTEM_PROMPT = "You are a cook."\n',
    "app/prompts.py": "".join(f'TITLE_{word}_PROMPT = "Write a title for the talk."\n' for word in "ABCD"),
}


def test_the_window_asks_between_equals_and_remembers(open_window, make_folder):
    folder = make_folder(FILES)
    window = open_window(folder)
    assert (preview_text(window), window.question.text()) == ("You are a clerk.", QUESTION)
    click(window.question, "cook.py#SYSTEM_PROMPT")
    settle(window)
    assert (preview_text(window), QUESTION in labels(window)) == ("You are a cook.", False)
    window.close()
    window = open_window(folder)
    assert (preview_text(window), QUESTION in labels(window)) == ("You are a cook.", False)


def test_the_answer_can_be_saved_for_the_command_line(open_window, make_folder, cli):
    folder = make_folder(FILES)
    window = open_window(folder)
    click(window.question, "cook.py#SYSTEM_PROMPT")
    click(window, "Save it there")
    assert cli("render", folder)[1] == "You are a cook."
    assert "app/clerk.py#SYSTEM_PROMPT" in discover(DiskTree(folder), Selection()).prompts


def test_a_string_that_is_saved_half_typed_stays_in_the_preview(open_window, make_folder):
    window = open_window(make_folder(FILES))
    documents = window.model.documents
    documents.open("app/clerk.py").set_text('SYSTEM_PROMPT = "You are a clerk.\n')
    settle(window)
    documents.save("app/clerk.py")
    settle(window)
    assert (preview_text(window), window.model.assembly.error.file) == ("You are a clerk.", "app/clerk.py")


def test_the_picker_has_the_contenders_first_and_other_strings_under_their_file(open_window, make_folder):
    window = open_window(make_folder(FILES))
    click(window.question, "Another…")
    (popup,) = shown(window, EntryPopup)
    assert [entry.title for entry in popup.list.entries][:5] == [
        "Likely main prompts",
        "SYSTEM_PROMPT",
        "SYSTEM_PROMPT",
        "app/prompts.py",
        "TITLE_A_PROMPT",
    ]
    assert popup.list.entries[2].detail == "app/cook.py"


def test_long_names_leave_the_window_its_width_and_a_dismissed_question_stays_away(open_window, make_folder):
    name = "VERY_" * 20 + "SYSTEM_PROMPT"
    files = {f"app/{word * 9}.py": f'{name} = "You are a {word}."' for word in ("clerk", "cook", "pilot", "tug")}
    window = open_window(make_folder({"pyproject.toml": "", **files}), background=False)
    assert window.question.isVisible() and window.width() == 1280
    click(window.question, "Dismiss")
    window.model.project_changed.emit()
    assert window.question.isHidden()


def test_the_search_shows_its_progress_until_the_first_preview(open_window, make_folder, monkeypatch):
    window = open_window(make_folder(FILES))
    with monkeypatch.context() as patch:
        patch.setattr(window.model.lanes.preview, "worker", SimpleNamespace(progress=JobProgress(1200, 5000)))
        strip = ScanProgress(window.model)
        wait_until(strip.isVisible)
    assert (strip.label.text(), strip.bar.value()) == ("Looking for prompts: 1,200 of 5,000 files", 1200)
    window.model.refresh()
    wait_until(strip.isHidden)
