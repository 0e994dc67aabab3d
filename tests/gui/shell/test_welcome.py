from pathlib import Path

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTextBrowser, QWidget

from tests.gui.driving import click, menu_items, named, settle, shown
from workbench.editing.name_ranking import matched_ranges
from workbench.i18n import set_language
from workbench.start_folder import starting_folder


def test_the_first_start_shows_the_prompt_and_leads_through_the_three_jobs(open_window):
    window = open_window(starting_folder())
    strip = named(window, "welcome")
    assert "This is an example" in strip.text()
    assert not shown(window, QPlainTextEdit, "editor")
    views = []
    for link in ("Show me the three main jobs", "Next: Preview the combinations", "Next: Compare versions"):
        click(strip, link)
        settle(window)
        views.append(window.current_view)
    assert views == ["personas", "matrix", "compare"]


def test_a_hosts_usual_folder_is_offered_only_where_it_exists(open_window):
    (Path.home() / ".openclaw" / "workspace").mkdir(parents=True)
    window = open_window(starting_folder())
    asked = []
    window.model.open_requested.disconnect()
    window.model.open_requested.connect(asked.append)
    click(named(window, "welcome"), "Open OpenClaw")
    assert asked == [Path.home() / ".openclaw" / "workspace"]
    assert "Open WorkBuddy" not in [w.text() for w in shown(window, QWidget) if w.inherits("QAbstractButton")]


def test_many_hosts_folders_share_one_link(open_window):
    for name in (".claude", ".codex", ".gemini"):
        (Path.home() / name).mkdir()
    window, asked = open_window(starting_folder(), background=False), []
    window.model.open_requested.disconnect()
    window.model.open_requested.connect(asked.append)
    click(named(window, "welcome"), "Open an agent's folder…")
    menu = QApplication.activePopupWidget()
    menu_items(menu)["Open Codex CLI"].trigger()
    menu.close()
    assert asked == [Path.home() / ".codex"]


def test_the_strip_stays_dismissed_and_no_other_folder_has_it(open_window, make_folder):
    example = starting_folder()
    assert not shown(open_window(make_folder({"system.md": "Hi"})), QWidget, "welcome")
    window = open_window(example)
    named(named(window, "welcome"), "Dismiss").click()
    window.close()
    assert not shown(open_window(example), QWidget, "welcome")


@pytest.mark.parametrize(("language", "title"), [("en", "The three main jobs"), ("zh_CN", "三项主要用法")])
def test_help_opens_the_guide_in_the_interfaces_language_and_follows_its_links(
    open_window, make_folder, language, title
):
    window = open_window(make_folder({"system.md": "Hi"}))
    set_language(language)
    window.model.commands.action("help.guide").trigger()
    manual = window.findChild(QTextBrowser)
    assert manual.toPlainText().startswith(title)
    manual.anchorClicked.emit(QUrl("architecture.md#the-window"))
    assert manual.textCursor().block().text() == "The window"
    manual.window().close()


def test_the_palette_marks_whole_words_and_scattered_letters():
    assert matched_ranges("Loop agt", "plan/agent-loop.md") == [(5, 6), (6, 7), (9, 10), (11, 15)]
