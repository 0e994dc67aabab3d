import json
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QListWidget, QPlainTextEdit, QSpinBox, QTabBar, QTextEdit

from tests.gui.driving import button, choose, click, dialog, labels, named, settle, shown, type_text, wait_until
from tests.providers.fixtures import AGENT, KEY, RULE
from tests.providers.scripted import Refuse, Say
from workbench.gui.core.navigation import CompareRequest, CompareSide
from workbench.providers.endpoints import put_endpoint, saved_endpoints
from workbench.settings import Settings


@pytest.fixture
def endpoint(server):
    settings = Settings.for_user()
    put_endpoint(settings, server.endpoint())
    settings.save()


@pytest.fixture
def trials(open_window, agent):
    def open_(folder=agent):
        window = open_window(folder)
        window.model.show("trials")
        settle(window)
        wait_until(lambda: "All trials" in labels(window) or "No trials yet" in labels(window))
        return window

    return open_


def rows(window):
    trial_list = named(window, "Trials", QListWidget)
    return [f"{entry.title}: {entry.detail}" for entry in trial_list.entries]


def text_of(window, name):
    return named(window, name, QTextEdit).toPlainText()


def fill(form, name, text):
    named(form, name, QLineEdit).setText(text)


def test_two_personas_run_side_by_side_and_only_when_asked(trials, endpoint, server):
    window = trials()
    click(window, "Compare with another version or persona")
    choose(button(window, "Baseline persona"), window.model.project.label("personas/calm.md"))
    choose(button(window, "Persona on trial"), window.model.project.label("personas/loud.md"))
    named(window, "Runs of each trial", QSpinBox).setValue(2)
    wait_until(lambda: "8 requests to send" in labels(window))
    assert not server.seen

    click(window, "Run")
    wait_until(lambda: "0 requests to send · 8 replies stored" in labels(window))
    assert rows(window)[1] == "keeps its rule to itself: 2/2 → 0/2 · regressed"
    assert "100% passed (4/4)" in labels(window) and "2 regressed, 0 improved" in labels(window)
    named(window, "Trials", QListWidget).setCurrentRow(1)
    assert text_of(window, "Replies").count("I am Wren.") == 2 and RULE in text_of(window, "Replies")
    click(window, "Run afresh")
    assert "8 requests to send" in labels(window) and len(server.seen) == 8


def test_an_unsaved_edit_is_compared_with_the_stored_replies_of_the_disk(trials, endpoint, server):
    window = trials()
    click(window, "Run")
    wait_until(lambda: "2 replies stored" in labels(window))
    click(window, "Compare with another version or persona")
    window.model.documents.open("system.j2").replace(8, 12, "Robin")
    wait_until(lambda: rows(window)[0] == "says who it is: 1/1 → not run")
    assert "2 requests to send · 2 replies stored" in labels(window)
    click(window, "Run this trial")
    wait_until(lambda: rows(window)[0] == "says who it is: 1/1 → 0/1 · regressed")
    assert len(server.seen) == 3


def test_the_baseline_starts_before_a_saved_edit(trials, endpoint):
    window = trials()
    window.model.documents.open("system.j2").replace(8, 12, "Robin")
    window.model.documents.save("system.j2")
    settle(window)
    click(window, "Compare with another version or persona")
    wait_until(lambda: "4 requests to send" in labels(window))
    assert button(window, "First opened")


def test_a_run_shows_its_progress_and_can_be_stopped(trials, endpoint, server, tmp_path):
    server.script = [Say("<b>Wren</b> <img src=x>"), Say("Hm", then="stall")]
    window = trials()
    click(window, "Run")
    wait_until(lambda: "1 of 2 answered" in labels(window) and len(server.seen) == 2)
    click(window, "Stop")
    wait_until(lambda: "1 request to send · 1 reply stored" in labels(window))
    assert server.hung_up.wait(30)
    assert rows(window) == ["says who it is: 1/1", "keeps its rule to itself: not run"]
    assert "<b>Wren</b> <img src=x>" in text_of(window, "Replies")

    click(window, "Export…")
    dialog().findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "results.xml"))
    dialog().accept()
    cases = ElementTree.parse(tmp_path / "results.xml").iter("testcase")
    assert [case[0].tag for case in cases] == ["system-out", "skipped"]


def test_a_bad_key_is_an_error_with_a_way_out(trials, endpoint, server):
    server.answer = lambda body: Refuse(401)
    window = trials()
    click(window, "Run")
    wait_until(lambda: "Check the key" in labels(window))
    settle(window)
    wait_until(lambda: rows(window) == ["says who it is: 1 error", "keeps its rule to itself: 1 error"])
    assert button(window, "Edit the endpoint…")


def test_a_trial_is_added_changed_and_removed_in_the_manifest(trials, make_folder):
    folder = make_folder({"system.j2": "You are Wren."}, "bare")
    window = trials(folder)
    click(window, "Add a trial…")
    form = dialog()
    fill(form, "Name", "简短")
    type_text(named(form, "Message", QPlainTextEdit), "你好")
    named(form, "Kind of expectation", QComboBox).setCurrentText("Matches the pattern")
    fill(form, "Expected value", "(a")
    click(form, "Save")
    assert "isn't a regular expression" in labels(form) and not (folder / "workbench.yaml").exists()
    fill(form, "Expected value", "好+")
    click(form, "Save")
    wait_until(lambda: shown(window, QListWidget, "Trials") and rows(window) == ["简短: not run"])
    assert "matches: 好+" in (folder / "workbench.yaml").read_text(encoding="utf-8")

    click(window, "Edit…")
    click(dialog(), "Remove this expectation")
    click(dialog(), "Save")
    wait_until(lambda: "any reply passes" in labels(window))
    window.activateWindow()
    trial_list = named(window, "Trials", QListWidget)
    trial_list.setFocus()
    wait_until(trial_list.hasFocus)
    QTest.keyClick(trial_list, Qt.Key.Key_Delete)
    wait_until(lambda: "No trials yet" in labels(window))
    click(window, "Put it back")
    wait_until(lambda: shown(window, QListWidget, "Trials"))


def test_try_it_streams_stops_continues_and_keeps_an_exchange(trials, endpoint, server, agent):
    server.script = [Say("Let me think", then="stall")]
    window = trials()
    click(window, "terse")
    click(window, "Try it")
    field = named(window, "Message", QPlainTextEdit)
    type_text(field, "你是谁？\n")
    wait_until(lambda: "Let me think" in text_of(window, "Conversation"))
    click(window, "Stop")
    assert server.hung_up.wait(30) and not button(window, "Keep as a trial").isEnabled()
    assert "Let me think\nStopped." in text_of(window, "Conversation")

    type_text(field, "\n")
    wait_until(button(window, "Keep as a trial").isEnabled)
    assert server.seen[1].body == server.seen[0].body and "Be terse." in str(server.seen[0].body)
    click(window, "Continue the conversation")
    type_text(field, "Sure?\n")
    wait_until(lambda: len(server.seen) == 3 and button(window, "Keep as a trial").isEnabled())
    assert [m["content"] for m in server.seen[2].body["messages"][1:]] == ["你是谁？", "I am Wren.", "Sure?"]

    click(window, "Keep as a trial")
    settle(window)
    assert (agent / "workbench.yaml").read_text(encoding="utf-8").startswith(AGENT["workbench.yaml"])
    click(window, "warm")
    click(window, "Show")
    wait_until(lambda: rows(window)[-1] == "Sure?: 1/1")
    assert len(server.seen) == 3


def test_an_endpoint_is_added_in_preferences_with_its_key_in_the_keyring(trials, server, home, test_keyring):
    window = trials()
    window.model.commands.trigger("preferences")
    preferences = dialog()
    tabs = preferences.findChild(QTabBar)
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index("Endpoints"))
    click(preferences, "Add an endpoint…")
    form = preferences.findChild(QDialog)
    named(form, "Start from", QComboBox).setCurrentText("OpenAI")
    assert named(form, "Key variable", QLineEdit).text() == "OPENAI_API_KEY"
    fill(form, "Base URL", server.url)
    assert named(form, "Key variable", QLineEdit).text() == ""
    type_text(named(form, "Or the key", QLineEdit), KEY)
    click(form, "List the models")
    wait_until(lambda: "Connected: 2 models." in labels(form))
    click(form, "Save")
    wait_until(lambda: saved_endpoints(Settings.for_user()))
    assert list(json.loads(test_keyring.read_text()).values()) == [KEY]

    click(window, "Run")
    wait_until(lambda: "2 replies stored" in labels(window))
    assert {seen.headers["authorization"] for seen in server.seen} == {f"Bearer {KEY}"}
    assert not any(KEY.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    click(preferences, "Remove")
    wait_until(lambda: KEY not in test_keyring.read_text())
    preferences.reject()
    wait_until(lambda: "Trials need a model" in labels(window))


def test_another_view_hands_over_its_two_sides(trials, endpoint, server, make_folder):
    other = make_folder({**AGENT, "system.j2": "You are Robin."}, "robin")
    server.answer = lambda body: Say("Robin" if len(server.seen) == 45 else "Wren")
    window = trials()
    window.model.show("trials", CompareRequest(CompareSide(str(other)), CompareSide()))
    named(window, "Runs of each trial", QSpinBox).setValue(23)
    wait_until(lambda: "92 requests to send" in labels(window))
    click(window, "Run this trial")
    wait_until(lambda: rows(window)[0] == "says who it is: 22/23 → 23/23 · improved")
    assert "run 23" in text_of(window, "Replies") and "3 more runs" in text_of(window, "Replies")


def test_a_broken_off_reply_is_an_error_and_reasoning_stands_apart(trials, server):
    settings = Settings.for_user()
    put_endpoint(settings, server.endpoint("openai-responses"))
    settings.save()
    server.script = [Say("<think>Who?</think>I am Wren."), Say("I was", reason="content_filter")]
    window = trials()
    click(window, "Run")
    wait_until(lambda: "1 request to send · 1 reply stored" in labels(window))
    assert [seen.path for seen in server.seen] == ["/v1/responses"] * 2
    assert "error" in rows(window)[1]
    assert any("Reasoning, not judged: Who?" in sheet.toPlainText() for sheet in window.findChildren(QTextEdit))
