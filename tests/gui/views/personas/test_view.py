import json

from PySide6.QtWidgets import QLineEdit, QMenu

from tests.gui.driving import click, dialog, labels, menu_items, named, preview_text, settle, type_text, wait_until


def act(view, path, text):
    menu = QMenu(view)
    view.doing.fill_menu(menu, path)
    menu_items(menu)[text].trigger()


def answer(text, verb):
    dialog().findChild(QLineEdit).setText(text)
    click(dialog(), verb)


def test_a_new_chinese_persona_is_used_in_expert_mode_and_rolled_back(personas, example):
    window, view = personas(example())
    click(view, "+ New")
    type_text(named(dialog(), "Name", QLineEdit), "小岚")
    click(dialog(), "Create")
    wait_until(lambda: window.model.good.persona == "personas/小岚.md")
    settle(window)
    assert "Not in this prompt. It is sent when Interaction is expert." in view.landing.text()
    click(view, "Switch to expert")
    settle(window)
    assert "你是小岚" in preview_text(window)
    assert not view.landing.isVisible()
    assert "safety.md follows this persona" in labels(view)

    file, form = window.model.folder / "personas/小岚.md", view.pane.forms[0]
    original = file.read_bytes()
    window.activateWindow()
    wait_until(window.isActiveWindow)
    form.cards[1].focus(0)
    type_text(form.cards[1].rows[0].box, "多用比喻。")
    settle(window)
    [(start, end)] = view.preview.prompt.view.marks.lit.ranges
    assert window.model.good.text[start:end] == form.editing.persona.cards[1].text.strip()
    click(view, "Save")
    settle(window)
    assert file.read_bytes() != original

    click(view, "History")
    settle(window)
    click(window.view("compare"), "Restore this file")
    wait_until(lambda: file.read_bytes() == original)
    settle(window)
    window.show_view("personas")
    assert "比喻" not in form.cards[1].rows[0].box.value


def test_personas_alone_are_searched_and_previewed_verbatim(personas, make_folder):
    files = {"agents/a.md": "---\nname: <b>Ant</b>\n---\nDig {{ x }}.", "agents/b.md": "---\nname: Bee\n---\nBuzz."}
    window, view = personas(make_folder(files))
    for query, path, body in (("bee", "agents/b.md", "Buzz."), ("ant", "agents/a.md", "Dig {{ x }}.")):
        view.gallery.search.clear()
        type_text(view.gallery.search, query + "\n")
        settle(window)
        assert list(view.gallery.items) == [path]
        assert view.gallery.items[path].figure == "in use"
        assert preview_text(window).endswith(body)


def test_the_default_persona_is_duplicated_renamed_and_deleted(personas, example):
    window, view = personas(example())
    folder = window.model.folder
    act(view, "personas/ledger.md", "Duplicate…")
    answer("Abacus", "Create")
    wait_until(lambda: window.model.good.persona == "personas/abacus.md")
    assert (folder / "personas/abacus.md").read_text("utf-8").startswith("---\nname: Abacus\n")

    view.choose("personas/ledger.md")
    settle(window)
    act(view, "personas/ledger.md", "Rename…")
    answer("Big Book", "Rename")
    wait_until(lambda: view.path == "personas/big-book.md")
    settle(window)
    assert "default: personas/big-book.md" in (folder / "workbench.yaml").read_text("utf-8")
    assert view.gallery.name_of(view.path) == "Big Book"

    act(view, view.path, "Delete…")
    click(dialog(), "Move to trash")
    settle(window)
    assert list(view.gallery.items) == ["personas/abacus.md", "personas/quill.md", "personas/xiaoduo.md"]
    assert "big-book" not in (folder / "workbench.yaml").read_text("utf-8")
    assert view.path in view.gallery.items
    assert not window.model.stale


def test_twins_are_edited_side_by_side(personas, make_folder):
    window, view = personas(make_folder({"personas/a.md": "# Role\n\nHello\n"}))
    act(view, "personas/a.md", "Add a Chinese twin")
    wait_until(lambda: len(view.pane.forms) == 2)
    type_text(view.pane.forms[1].cards[0].rows[0].box, "你好")
    click(view, "Save")
    assert (window.model.folder / "personas/a.zh_CN.md").read_text("utf-8") == "# Role\n\n你好Hello\n"
    assert (window.model.folder / "personas/a.md").read_text("utf-8") == "# Role\n\nHello\n"


def test_the_listing_of_an_expert_is_edited_in_both_languages(personas, make_folder):
    listing = json.dumps({"name": "tax", "agentName": "tax", "displayName": {"en": "Tax", "zh": "务"}}, indent=2)
    window, view = personas(make_folder({".codebuddy-plugin/plugin.json": listing, "agents/tax.md": "Count.\n"}))
    assert view.gallery.name_of("agents/tax.md") == "Tax"
    type_text(named(view, "Display name zh"), "税")
    click(view, "Save")
    saved = (window.model.folder / ".codebuddy-plugin/plugin.json").read_text("utf-8")
    assert saved == listing.replace("\\u52a1", "税务")


def test_a_persona_that_no_slot_takes_can_be_given_one(personas, make_folder):
    window, view = personas(make_folder({"main.j2": "Hi. {{ who }}", "SOUL.md": "Be kind."}), "SOUL.md")
    assert preview_text(window) == "Be kind."
    click(view, "Choose its slot…")
    menu = view.landing.findChild(QMenu)
    menu_items(menu)["who"].trigger()
    menu.close()
    settle(window)
    assert preview_text(window) == "Hi. Be kind."


def test_a_folder_without_personas_offers_a_first_one(personas, make_folder):
    window, view = personas(make_folder({"main.j2": "Hi. {{ persona }}"}))
    click(view, "New persona…")
    click(dialog(), "Create")
    wait_until(lambda: "You are Compass" in window.model.good.text)
    assert view.path == "personas/compass.md"
