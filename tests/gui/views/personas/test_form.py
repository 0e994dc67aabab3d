import codecs
import random
import shutil

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from tests.gui.driving import button, click, dialog, labels, menu_items, named, settle, shown, type_text, wait_until
from tests.personas.samples import AWKWARD, WORDS
from workbench.gui.views.personas.chips import Chips
from workbench.gui.views.personas.form import PersonaForm
from workbench.gui.views.personas.text_box import TextBox

Key, Alt, Ctrl = Qt.Key, Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ControlModifier
PLAIN = "---\nname: Tide # mine\nquiet: false\ntools: Read, Bash\n---\n\n# Voice\n\n- One\n- Two\n\n# Rules\n\nProse.\n"


def press(key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)


def write(box, text):
    box.setFocus()
    box.place(len(box.value))
    type_text(box, text)


def opened(personas, make_folder, content=PLAIN, path="SOUL.md"):
    window, view = personas(make_folder({path: content}), background=False)
    return window, view, view.pane.forms[0], window.model.documents.get(path)


def test_a_field_of_a_crlf_file_changes_one_line(personas, make_folder):
    data = codecs.BOM_UTF8 + AWKWARD.replace("\n", "\r\n").encode()
    window, view, form, _ = opened(personas, make_folder, data)
    write(named(form.header, "Name"), "潮")
    write(form.cards[0].rows[0].box, "!")
    click(view, "Save")
    wanted = data.replace(b"'Tide'", "'Tide潮'".encode()).replace(b"more.", b"more.!")
    assert (window.model.folder / "SOUL.md").read_bytes() == wanted


def test_header_controls_edit_their_own_values(personas, make_folder):
    _, _, form, document = opened(personas, make_folder)
    write(named(form, "Name"), ":")
    assert 'name: "Tide:" # mine' in document.text
    type_text(named(form, "Name"), "x")
    named(form, "quiet", QCheckBox).click()
    type_text(named(form, "Add to Tools"), "Grep\n")
    menu_items(form.header.fields.controls[("tools",)].menu_for(1))["Deferred: load on demand"].trigger()
    assert button(form, "Bash · deferred")
    QTest.keyClick(button(form, "Read"), Key.Key_Delete)
    menu_items(form.header.field_menu())["Description"].trigger()
    type_text(QApplication.focusWidget(), "Calm")
    wanted = "---\nname: Tide:x # mine\nquiet: true\ntools: Defer(Bash), Grep\ndescription: Calm\n---\n"
    assert document.text == wanted + PLAIN.partition("\n---\n")[2]


def test_rows_and_cards_are_added_moved_and_removed_by_keyboard(personas, make_folder):
    _, _, form, document = opened(personas, make_folder)
    write(form.cards[0].rows[0].box, "\n")
    type_text(QApplication.focusWidget(), "New")
    press(Key.Key_Up, Alt)
    assert "- New\n- One\n- Two\n" in document.text
    press(Key.Key_Down)
    press(Key.Key_Delete, Alt)
    press(Key.Key_Backtab, Qt.KeyboardModifier.ShiftModifier)
    press(Key.Key_Down, Alt)
    click(form, "+ Add section")
    type_text(QApplication.focusWidget(), "示例\n")
    type_text(QApplication.focusWidget(), "x")
    assert document.text.endswith("---\n\n# Rules\n\nProse.\n\n# Voice\n\n- New\n- Two\n\n# 示例\n\n- x\n")


def test_a_row_is_dragged_into_another_card(personas, make_folder):
    _, _, form, document = opened(personas, make_folder)
    grip = form.cards[0].rows[0].grip
    target = grip.mapFromGlobal(form.cards[1].add_item.mapToGlobal(QPoint(10, 0)))
    QTest.mousePress(grip, Qt.MouseButton.LeftButton)
    QTest.mouseMove(grip, target)
    QTest.mouseRelease(grip, Qt.MouseButton.LeftButton, pos=target)
    assert document.text.endswith("- Two\n\n# Rules\n\nProse.\n\n- One\n")


def test_a_heading_typed_into_prose_becomes_a_card_once_the_box_is_left(personas, make_folder):
    _, _, form, _ = opened(personas, make_folder)
    write(form.cards[1].rows[0].box, "\n\n# More\n- a")
    assert len(form.cards) == 2
    form.cards[0].rows[1].box.setFocus()
    wait_until(lambda: len(form.cards) == 3)
    assert (form.cards[2].rows[0].box.value, QApplication.focusWidget().value) == ("a", "Two")


def test_form_and_source_share_one_undo_history(personas, make_folder):
    window, view, form, document = opened(personas, make_folder)
    write(form.cards[0].rows[0].box, " typo")
    press(Key.Key_Z, Ctrl)
    assert form.cards[0].rows[0].box.value == "One"
    write(form.cards[0].rows[0].box, " more")
    view.pane.toggle_source()
    view.pane.source.editor.select(document.text.index("Two"))
    type_text(view.pane.source.editor, "2")
    view.pane.toggle_source()
    assert QApplication.focusWidget().value == "2Two"
    press(Key.Key_Z, Ctrl)
    assert [row.box.value for row in form.cards[0].rows] == ["One more", "Two"]
    window.model.commands.trigger("edit.undo")
    assert document.text == PLAIN
    window.model.commands.trigger("edit.redo")
    assert form.cards[0].rows[0].box.value == "One more"


def test_random_form_edits_then_undo_give_back_the_bytes(personas, make_folder):
    data = codecs.BOM_UTF8 + AWKWARD.replace("\n", "\r\n", 20).encode()
    window, _, form, document = opened(personas, make_folder, data)
    for seed in range(4):
        rng = random.Random(seed)
        for _ in range(20):
            box = rng.choice(shown(form, TextBox))
            box.setFocus()
            box.place(rng.randint(0, len(box.value)))
            keys = [
                (Key.Key_Up, Alt),
                (Key.Key_Down, Alt),
                (Key.Key_Delete, Alt),
                (Key.Key_Return,),
                (Key.Key_Backspace,),
            ]
            if (kind := rng.random()) < 0.4:
                type_text(box, rng.choice(WORDS).replace("\n", "") or "x")
            elif kind < 0.85:
                press(*rng.choice(keys))
            else:
                rng.choice([form.add_section, rng.choice(form.cards).add_item, rng.choice(form.cards).add_text]).click()
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            assert [[row.box.value for row in card.rows] for card in form.cards] == [
                [row.value for row in card.rows] for card in form.editing.persona.cards
            ]
        assert document.file.to_bytes() != data
        while document.qt.isUndoAvailable():
            form.travel(back=True)
        window.model.documents.save("SOUL.md")
        assert (window.model.folder / "SOUL.md").read_bytes() == data


def test_an_input_method_is_not_disturbed_by_the_preview(personas, make_folder):
    window, _, form, document = opened(personas, make_folder)
    box = form.cards[0].rows[0].box
    write(box, "甲")
    QApplication.sendEvent(box, QInputMethodEvent("yi", []))
    settle(window)
    type_text(box, "乙")
    assert (document.text, box.hasFocus()) == (PLAIN.replace("One", "One甲乙"), True)


def test_advice_is_applied_in_one_click(personas, make_folder):
    window, view, form, document = opened(personas, make_folder, "# 语气\n\n- 开门见山。\n")
    wait_until(lambda: "Asks for directness" in labels(form.cards[0]))
    click(form.cards[0], "Add a boundary")
    wait_until(lambda: "不确定时" in document.text)
    settle(window)
    assert "Asks for directness" not in labels(view)
    assert QApplication.focusWidget().value.startswith("不确定时")


def test_a_skill_with_an_invalid_header_is_edited_and_checked(personas, make_folder):
    text = "---\nname: Chart\ndescription: Two jobs: chart and warn\n---\nBody\n"
    window, view, form, document = opened(personas, make_folder, text, "chart/SKILL.md")
    assert named(form, "Description").value == "Two jobs: chart and warn"
    wait_until(lambda: "strict host" in labels(form))
    click(form, "Name it chart")
    wait_until(lambda: document.dirty)
    write(named(form, "Description"), "!")
    settle(window)
    assert document.text == '---\nname: chart\ndescription: "Two jobs: chart and warn!"\n---\nBody\n'
    assert "▲" not in labels(view)


def test_a_locked_file_is_edited_only_after_unlocking(personas, make_folder):
    _, view = personas(make_folder({"SOUL.md": PLAIN, "workbench.yaml": "locked: [SOUL.md]\n"}))
    assert not named(view, "Name").isEnabled()
    click(view, "Unlock…")
    click(dialog(), "Unlock")
    assert named(view, "Name").isEnabled()


def test_real_files_open_in_the_form_and_save_unchanged(personas, corpus, tmp_path):
    for kind in ("agents", "souls", "skills", "mdc"):
        for folder in corpus.glob(f"{kind}-*"):
            shutil.copytree(folder, tmp_path / "real" / folder.name, copy_function=shutil.copyfile)
    window, _ = personas(tmp_path / "real", background=False)
    for path in sorted((tmp_path / "real").rglob("*.md*")):
        name = path.relative_to(tmp_path / "real").as_posix()
        form = PersonaForm(window.model, name)
        wait_until(lambda form=form: form.complete)
        assert len(form.cards) == len(form.editing.persona.cards)
        assert form.editing.document.file.to_bytes() == (corpus / name).read_bytes()
        form.deleteLater()


def test_the_other_cards_keep_their_widgets_and_the_tab_order_follows(personas, make_folder):
    text = "".join(f"# Part {n}\n\n- Rule {n}\n\n" for n in range(30))
    _, view = personas(make_folder({"SOUL.md": text}), background=False)
    form = view.pane.forms[0]
    before = list(form.cards)
    form.cards[1].remove()
    assert form.cards == [before[0], *before[2:]]
    form.travel(True)
    assert form.cards[2:] == before[2:]
    form.cards[5].move_to(2)
    form.cards[3].rows[0].box.insertPlainText("!")
    assert "# Part 2\n\n- !Rule 2" in form.editing.document.text
    titles, widget = [], form.nextInFocusChain()
    while widget is not form:
        titles += [card.title.value for card in form.cards if card.title is widget]
        widget = widget.nextInFocusChain()
    assert titles == [f"Part {n}" for n in (0, 1, 5, 2, 3, 4, *range(6, 30))]


def test_saving_takes_a_tool_that_is_still_being_typed(personas, make_folder):
    window, view = personas(make_folder({"personas/a.md": "---\nname: A\ntools: Read\n---\nBe A.\n"}))
    entry = shown(view, Chips)[0].entry
    entry.setFocus()
    wait_until(entry.hasFocus)
    type_text(entry, "Bash")
    QTest.keyClick(entry, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    assert "tools: Read, Bash" in (window.model.folder / "personas/a.md").read_text()


def test_three_pasted_items_become_three_rows_and_one_undo_step(personas, make_folder):
    _, _, form, document = opened(personas, make_folder)
    write(form.cards[0].rows[0].box, "\n")
    before = document.text
    QApplication.clipboard().setText("- 甲\r\n- 乙\r\n- 丙\r\n")
    press(Key.Key_V, Ctrl)
    assert [row.box.value for row in form.cards[0].rows] == ["One", "甲", "乙", "丙", "Two"]
    assert document.text == PLAIN.replace("- Two", "- 甲\n- 乙\n- 丙\n- Two")
    assert QApplication.focusWidget() is form.cards[0].rows[3].box
    press(Key.Key_Z, Ctrl)
    assert document.text == before


def test_a_header_below_a_comment_is_moved_and_never_doubled(personas, make_folder):
    head = "---\nname: tides\ndescription: Tides\n---\n"
    text = f"<!-- built by make -->\n{head}Read.\n"
    window, _, form, document = opened(personas, make_folder, text, "skills/tides/SKILL.md")
    menu_items(form.header.field_menu())["Name"].trigger()
    assert document.text == text
    settle(window, True)
    click(form, "Move it below the header")
    wait_until(lambda: document.text == f"{head}<!-- built by make -->\nRead.\n")
    assert named(form.header, "Name").value == "tides"
