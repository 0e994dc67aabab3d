import json

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.captures.test_fitting import FOLDER, SENT
from tests.gui.driving import button, click, dialog, labels, preview_text, settle, shown
from tests.history.keeping import contents
from tests.hosts.stacks import write
from workbench.diff.text_diff import NEW
from workbench.gui.views.compare.compare_view import CompareView

KEY = "sk-" + "a8Fk3Jd92LmQx7Pz01VbNc55"


@pytest.fixture
def window(tmp_path, open_window):
    window = open_window(write(tmp_path / "harbour", FOLDER, git=False))
    window.model.show("compare")
    settle(window)
    return window


def paste(window, text):
    view = shown(window, CompareView)[0]
    QApplication.clipboard().setText(text)
    QTest.keySequence(view, QKeySequence.StandardKey.Paste)
    settle(window)
    return view.capture


def test_a_pasted_capture_leads_to_its_sources_and_sets_the_window(window):
    page = paste(window, SENT)
    assert "Exact" in labels(page)
    sheet = page.canvas.sheet
    point = QPoint(sheet.text_left(NEW) + 1, sheet.tops[3] + 5)
    QTest.mouseClick(page.canvas.viewport(), Qt.MouseButton.LeftButton, pos=point)
    settle(window)
    assert window.model.cursor[:2] == ("rules.md", FOLDER["rules.md"].index("Never"))
    window.model.show("compare")
    click(window, "Use these values")
    settle(window)
    assert preview_text(window) == SENT


def test_a_dropped_log_lists_its_requests_and_names_the_version_that_fits(window, tmp_path):
    document = window.model.documents.open("rules.md")
    document.set_text(document.text.replace("lead", "pilot"))
    log, data, view = tmp_path / "log.jsonl", QMimeData(), shown(window, CompareView)[0]
    log.write_text("\n".join(json.dumps({"system": text, "messages": []}) for text in (SENT, "Bake some bread.")))
    data.setUrls([QUrl.fromLocalFile(str(log))])
    no_keys = Qt.KeyboardModifier.NoModifier
    view.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, no_keys))
    settle(window)
    assert "1 difference is left after the best fit. The version “First opened" in labels(view)
    click(view, "Compare with that version")
    settle(window)
    assert "Exact" in labels(view)
    view.capture.side.requests.setCurrentRow(1)
    settle(window)
    assert "Nothing in this folder resembles" in labels(view)


def test_a_secret_is_saved_only_after_it_was_shown_and_allowed(window):
    before = contents(window.model.folder)
    paste(window, SENT + KEY.join("  "))
    click(window, "Save as a scenario…")
    settle(window)
    assert KEY in dialog().written.toPlainText() and "looks like an API key" in labels(dialog())
    assert not button(dialog(), "Save").isEnabled() and contents(window.model.folder) == before
    click(dialog(), "Save it all the same")
    click(dialog(), "Save")
    window.model.show("compose")
    settle(window)
    assert (window.model.selection.scenario, preview_text(window)) == ("captured", SENT + KEY.join("  "))


def test_a_search_can_be_cancelled_and_started_again(window):
    page = paste(window, SENT)
    page.state.restart()
    click(page, "Cancel")
    settle(window)
    assert "Cancelled" in labels(page) and not button(page, "Use these values").isEnabled()
    click(page, "Match again")
    settle(window)
    assert "Exact" in labels(page)
