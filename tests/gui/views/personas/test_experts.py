import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTreeWidget, QWidget

from tests.gui.driving import click, dialog, editor, labels, named, save_as, settle, shown, type_text, wait_until
from tests.hosts.workbuddy.data_folders import CATALOGUE, DATA_FOLDER, EXPERT, MANIFEST, OFFICE, OWN_LIST, PAINTER

EXPERTS_LIST = "plugins/marketplaces/experts/.codebuddy-plugin/marketplace.json"


@pytest.fixture
def data(personas, make_folder):
    window, view = personas(make_folder(DATA_FOLDER), EXPERT)
    window.activateWindow()
    wait_until(window.isActiveWindow)
    return window, view


def test_a_new_expert_is_registered_chosen_and_deleted_whole(data):
    window, view = data
    click(view, "+ New")
    type_text(named(dialog(), "Name", QLineEdit), "小岚")
    type_text(named(dialog(), "Identifier", QLineEdit), "lan")
    click(dialog(), "Create")
    wait_until(lambda: "你是小岚" in window.model.good.messages[-1].text)
    plugin = window.model.folder / "plugins/marketplaces/my-experts/plugins/lan"
    assert QImage(str(plugin / "avatars/expert.png")).size().toTuple() == (512, 512)
    view.doing.delete(view.path)
    click(dialog(), "Move to trash")
    settle(window)
    assert not plugin.exists()
    assert json.loads((window.model.folder / OWN_LIST).read_text("utf-8"))["plugins"] == []
    assert not window.model.stale


def test_details_start_folded_and_the_avatar_is_chosen_from_a_file(data, tmp_path):
    window, view = data
    assert not shown(view, QWidget, "agentName")
    click(view, "Plugin details")
    assert named(view, "agentName").value == "painter"
    photo = QImage(900, 600, QImage.Format.Format_RGB32)
    photo.fill(Qt.GlobalColor.red)
    photo.save(str(tmp_path / "Me.jpg"))
    view.pane.forms[0].listing.avatar.click()
    save_as(tmp_path / "Me.jpg")
    click(view, "Save")
    plugin = window.model.folder / PAINTER
    assert json.loads((plugin / MANIFEST).read_text("utf-8"))["avatar"] == "avatars/me.png"
    assert QImage(str(plugin / "avatars/me.png")).size().toTuple() == (512, 512)


def test_cards_fold_rows_indent_and_tab_runs_forwards(data):
    _, view = data
    form = view.pane.forms[0]
    role, detail, voice = form.cards
    role.focus(1)
    QTest.keyClick(role.rows[1].box, Qt.Key.Key_BracketRight, Qt.KeyboardModifier.ControlModifier)
    assert "- 画画\n  - 上色\n" in form.editing.document.text
    role.fold.click()
    assert [widget.isVisible() for widget in (role.rows[0], detail, voice)] == [False, False, True]
    form.travel(back=True)
    assert role.rows[1].isVisible()

    view.gallery.list.setFocus()
    for _ in range(12):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert view.pane.isAncestorOf(QApplication.focusWidget())
    assert form.isAncestorOf(QApplication.focusWidget())


def test_searches_find_names_in_both_languages_and_in_folded_groups(data):
    window, view = data
    assert CATALOGUE + "tax/agents/a.md" not in view.gallery.items
    for query, path in (
        ("绘灵", EXPERT),
        ("小墨", PAINTER + "agents/inker.md"),
        ("税务", CATALOGUE + "tax/agents/a.md"),
    ):
        view.gallery.search.setText(query)
        settle(window)
        assert list(view.gallery.items) == [path]
    window.model.palette_requested.emit(">绘灵")
    matches = named(window, "Matches", QTreeWidget)
    assert matches.topLevelItem(0).text(0) == "Persona: Iris · Illustrator"
    matches.window().close()


def test_the_editor_leads_from_a_copy_to_the_live_one(data):
    window, _ = data
    window.model.reveal(CATALOGUE + "office/rules/memo.md")
    assert "WorkBuddy loads another copy" in labels(window)
    click(window, "Open the live copy")
    assert editor(window).shown.path == OFFICE + "1.0.0/rules/memo.md"


def test_the_document_scrolls_to_the_chosen_expert(personas, make_folder):
    window, view = personas(make_folder({**DATA_FOLDER, "SOUL.md": "Be calm.\n" * 300}))
    view.choose(EXPERT)
    document = view.preview.prompt.view
    settle(window)
    [(start, end)] = document.marks.lit.ranges
    assert document.request.between(start, end).startswith("# 角色")
    wait_until(lambda: start in range(*document.visible_range()))


def test_saving_an_experts_description_updates_the_marketplaces_list(data):
    window, view = data
    listing, market = (window.model.documents.open(path) for path in (PAINTER + MANIFEST, EXPERTS_LIST))
    listing.set_text(listing.text.replace("{", '{"description": "Paints.", ', 1))
    click(view, "Save")
    assert json.loads((window.model.folder / EXPERTS_LIST).read_text("utf-8"))["plugins"] == [
        {"name": "painter", "source": "./plugins/painter", "description": "Paints."}
    ]
    assert not market.dirty
