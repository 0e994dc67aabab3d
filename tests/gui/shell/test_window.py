import json
from collections import Counter

import psutil
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit, QPlainTextEdit

from tests.gui.driving import (
    button,
    choose,
    click,
    dialog,
    editor,
    labels,
    menu_items,
    named,
    preview_text,
    settle,
    shown,
    type_text,
    wait_until,
)
from workbench.bundled import RESOURCES
from workbench.gui import theme
from workbench.gui.shell import crashes
from workbench.gui.shell.open_folder import windows
from workbench.gui.shell.palette import Palette
from workbench.i18n import tr
from workbench.project.examples import list_examples

TONES = {"main.j2": "{% if tone == 'warm' %}W{% elif tone == 'dry' %}D{% endif %}", "notes/中文 notes.md": "a\nb\nc"}


def next_window(old):
    window = wait_until(lambda: next((window for window in windows if window is not old), None))
    settle(window, background=False)
    return window


def test_no_two_commands_share_a_shortcut(open_window, example):
    commands = open_window(example(), background=False).model.commands
    keys = Counter(keys.toString() for id in commands.table for keys in commands.action(id).shortcuts())
    assert len(keys) > 30
    assert [key for key, count in keys.items() if count > 1 or not key] == []


def test_every_control_has_a_name_and_the_window_fits_720p(open_window, example):
    window = open_window(example())
    kinds = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit)
    controls = [w for kind in kinds for w in shown(window, kind) if not isinstance(w.parent(), QComboBox)]
    unnamed = [w for w in controls if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))]
    assert len(controls) > 30
    assert unnamed == []
    assert (window.width(), window.height()) == (1280, 720)
    assert all(button(window, value) for value in ("work", "code", "design", "ask", "plan", "craft", "expert"))


def test_many_modes_overflow_into_a_menu(open_window, make_folder):
    modes = "".join(f"  mode_{n}: [first_{n}, second_{n}, third_{n}]\n" for n in range(12))
    window = open_window(make_folder({"workbench.yaml": f"modes:\n{modes}", "main.j2": "{{ mode_11 }}"}), False)
    assert window.top_bar.layout().sizeHint().width() <= window.width() == 1280
    submenu = menu_items(button(window, "More modes").menu())["mode_11: first_11"].menu()
    menu_items(submenu)["third_11"].trigger()
    settle(window, background=False)
    assert preview_text(window) == "third_11"


def test_the_persona_picker_changes_the_prompt(open_window, example):
    window = open_window(example(), background=False)
    click(window, "expert")
    texts = set()
    for persona in ("ledger", "xiaoduo", "none"):
        choose(button(window, "Persona"), persona)
        settle(window, background=False)
        texts.add(preview_text(window))
    assert len(texts) == 3


def test_the_palette_opens_files_and_chooses_values(open_window, make_folder):
    window = open_window(make_folder(TONES), background=False)
    for typed in ("中文:3", ">tone dry"):
        window.model.commands.trigger("palette")
        palette = shown(window, Palette)[0]
        type_text(palette.field, typed)
        QTest.keyClick(palette.field, Qt.Key.Key_Return)
        settle(window, background=False)
    assert window.model.cursor == ("notes/中文 notes.md", 4)
    assert preview_text(window) == "D"


@pytest.mark.new_workers
def test_a_dropped_file_opens_as_the_entry_and_the_old_folder_is_recent(open_window, make_folder):
    first = make_folder(TONES)
    other = make_folder({"system.j2": "System {{ a }}", "side.j2": "Side {{ a }}"}, "other")
    window = open_window(first, background=False)
    worker = psutil.Process(window.model.lanes.preview.worker.pid)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(other / "side.j2")])
    none = Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, none))
    window = next_window(window)
    assert (preview_text(window), editor(window).toPlainText()) == ("Side ", "Side {{ a }}")
    assert not worker.is_running()
    recent = menu_items(window.menuBar().actions()[0].menu())["Open recent"].menu()
    assert list(menu_items(recent)) == [str(first)]


def test_a_folder_that_is_gone_leaves_the_window_open(open_window, make_folder, tmp_path):
    window = open_window(make_folder(TONES), background=False)
    window.model.open_requested.emit(tmp_path / "<b>gone")
    assert "<b>gone: There is no such folder" in named(window, "notices").text()


def test_an_empty_folder_offers_the_examples(open_window, make_folder):
    window = open_window(make_folder({}), background=False)
    click(window, "office-agent")
    settle(window, background=False)
    assert "Office Agent" in preview_text(window)


def test_new_refuses_a_folder_with_files_then_makes_a_copy(open_window, make_folder, tmp_path):
    window = open_window(make_folder(TONES), background=False)
    window.model.commands.trigger("folder.new")
    assert dialog().list.topLevelItemCount() == len(list_examples())
    dialog().place.setText(str(window.model.folder))
    click(dialog(), "Create")
    assert "isn't an empty folder" in dialog().error.text()
    dialog().place.setText(str(tmp_path / "我的 agent"))
    click(dialog(), "Create")
    assert next_window(window).model.folder.name == "我的 agent"


def test_reading_outside_needs_consent_which_is_remembered(open_window, make_folder):
    make_folder({"memory.md": "Secret tide."}, "outside")
    folder = make_folder({"main.j2": "{{ m }}", "workbench.yaml": "slots: {m: {file: ../outside/memory.md}}"})
    window = open_window(folder, background=False)
    assert preview_text(window) == ""
    click(named(window, "offers"), "Allow this folder")
    settle(window, background=False)
    assert preview_text(window) == "Secret tide."
    window.close()
    window = open_window(folder, background=False)
    assert preview_text(window) == "Secret tide."
    window.model.commands.trigger("allowed")
    click(dialog(), "Withdraw consent")
    assert preview_text(next_window(window)) == ""


def test_the_parent_is_offered_when_includes_start_there(open_window, make_folder):
    root = make_folder({"agent/main.j2": "{% include 'agent/part.j2' %}!", "agent/part.j2": "Part"})
    window = open_window(root / "agent", background=False)
    click(named(window, "offers"), "Open workspace")
    window = next_window(window)
    assert (window.model.folder, preview_text(window)) == (root, "Part!")


def test_a_repository_offers_its_prompt_folder(open_window, make_folder):
    code = {f"src/module_{number}.py": "" for number in range(60)}
    prompts = {"app/prompts/system.j2": "{% include 'part.j2' %}{{ a }}!", "app/prompts/part.j2": "Part"}
    root = make_folder({**code, **prompts, ".git/HEAD": "", "README.md": "# App", "pyproject.toml": ""})
    window = open_window(root, background=False)
    click(named(window, "offers"), "Open app/prompts")
    assert next_window(window).model.folder == root / "app" / "prompts"


def test_dialect_settings_apply_at_once_and_are_saved_on_request(open_window, make_folder, cli):
    folder = make_folder({"main.j2": "{% if true %}\nA <<v>>{% endif %}"})
    window = open_window(folder, background=False)
    click(window, "Dialect and settings")
    dialog().switches["trim_blocks"].click()
    for name, text in (("variable_start_string", "{%"), ("variable_start_string", "<<"), ("variable_end_string", ">>")):
        dialog().fields[name].selectAll()
        type_text(dialog().fields[name], text)
        assert dialog().error.isVisible() == (text == "{%")
    settle(window, background=False)
    assert preview_text(window) == "A "
    assert not (folder / "workbench.yaml").exists()
    click(dialog(), "Save to folder")
    assert cli("render", folder, "--set", "v=1")[:2] == (0, "A 1")


def test_advice_is_offered_and_taken(open_window, make_folder):
    template = "{% for m in messages %}{{ m.content }}{% endfor %}{% if add_generation_prompt %}>{% endif %}"
    window = open_window(make_folder({"chat.jinja": template}), background=False)
    click(named(window, "offers"), "Use transformers")
    settle(window, background=False)
    assert button(window, "Dialect and settings").text() == "transformers"
    assert not window.offers.isVisible()


def test_preferences_change_theme_zoom_and_language_and_keep_unsaved_text(open_window, make_folder, home):
    window = open_window(make_folder(TONES))
    type_text(editor(window), "Unsaved ")
    size = named(window, "preview").font().pointSizeF()
    window.model.commands.trigger("preferences")
    for name, text in (("Theme", "Dark"), ("Zoom", "150%"), ("Language", "简体中文")):
        named(dialog(), name).setCurrentText(text)
    assert named(window, "preview").palette().color(QPalette.ColorRole.Base).lightness() < 60
    assert named(window, "preview").font().pointSizeF() == size * 1.5
    click(dialog(), "Close")
    window = next_window(window)
    assert button(window, "编排").isChecked()
    assert QApplication.translate("QPlatformTheme", "Cancel") == "取消"
    wait_until(lambda: "main.j2" in labels(window) and not window.model.busy)
    click(window, tr("Restore"))
    assert window.model.documents.edits()["main.j2"].startswith("Unsaved ")
    assert json.loads((home / "settings.json").read_text(encoding="utf-8"))["theme"] == "dark"
    theme.apply("light")


def test_damaged_settings_are_named_and_left_alone(open_window, make_folder, home):
    (home / "settings.json").write_text("{broken")
    window = open_window(make_folder(TONES), background=False)
    assert "settings.json: This file is damaged." in named(window, "notices").text()
    window.close()
    assert (home / "settings.json").read_text() == "{broken"


def test_an_unexpected_exception_is_logged_and_shown(open_window, make_folder, home):
    window = open_window(make_folder(TONES), background=False)
    crashes.report_exception(ValueError, ValueError("<b>odd"), None)
    assert "ValueError: <b>odd" in named(window, "notices").text()
    assert "ValueError: <b>odd" in (home / "errors.log").read_text()
    click(named(window, "notices"), "Details")
    assert "errors.log" in labels(dialog())
    click(dialog(), "Close")


def test_help_lists_the_shortcuts_and_the_version(open_window, make_folder):
    window = open_window(make_folder(TONES), background=False)
    window.model.commands.trigger("help.shortcuts")
    table = named(dialog(), "Keyboard shortcuts")
    assert table.findItems("tone: next value", Qt.MatchFlag.MatchExactly)[0].text(1) == "Alt+1"
    click(dialog(), "Close")
    window.model.commands.trigger("help.about")
    assert "Prompt Workbench 0." in labels(dialog())
    click(dialog(), "Close")


def test_both_themes_have_the_same_tokens():
    light, dark = (json.loads((RESOURCES / "themes" / f"{name}.json").read_text()) for name in ("light", "dark"))
    assert light["colours"].keys() == dark["colours"].keys()
    assert len(light["layers"]) == len(dark["layers"])
