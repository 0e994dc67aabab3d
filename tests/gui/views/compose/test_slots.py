from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from tests.gui.driving import button, choose, click, dialog, labels, named, preview_text, settle, shown, type_text

FOLDER = {
    "workbench.yaml": """\
# Kept as it is.
slots:
  name: {default: ""}
  size: {type: choice, choices: [small, large], default: small}
  count: {type: number, default: 1}
  notes: {type: multiline, default: ""}
  tags: {type: list, default: [a]}
  memory: {file: memory.txt}
""",
    "main.j2": (
        "{{ name }}|{{ size }}|{{ count + 1 }}|{{ notes }}|{{ tags | join('+') }}|{{ memory }}|"
        "{% if can.browse %}B{% endif %}{% if can.draw %}D{% endif %}"
    ),
    "memory.txt": "old",
    "other.txt": "new",
}


def parts(window):
    settle(window, background=False)
    return preview_text(window).split("|")


def test_each_type_has_its_control(open_window, make_folder):
    window = open_window(make_folder(FOLDER), background=False)
    assert parts(window) == ["", "small", "2", "", "a", "old", ""]
    type_text(named(window, "name", QLineEdit), "<b>潮")
    QTest.keyClick(named(window, "size", QComboBox), Qt.Key.Key_Down)
    named(window, "count").selectAll()
    type_text(named(window, "count"), "41")
    click(window, "can")
    named(window, "can.draw", QCheckBox).click()
    click(window, "notes")
    type_text(dialog().area, "one\n5\u00a0m")
    click(dialog(), "OK")
    click(window, "tags")
    dialog().area.setPlainText("- x\n- no")
    click(dialog(), "OK")
    choose(button(window, "More for memory"), "From a file…")
    dialog().selectFile(str(window.model.folder / "other.txt"))
    dialog().accept()
    assert parts(window) == ["<b>潮", "large", "42", "one\n5 m", "x+no", "new", "D"]
    assert "5\u00a0m" in window.model.assembly.text
    assert "1 of 2 on" in labels(named(window, "slots"))


def test_bad_values_are_refused_and_cancel_takes_back(open_window, make_folder):
    window = open_window(make_folder(FOLDER), background=False)
    type_text(named(window, "count"), "x")
    assert "count is a number" in window.status.message.text()
    click(window, "tags")
    dialog().area.setPlainText("[b]")
    assert parts(window)[2:5] == ["2", "", "b"]
    dialog().area.setPlainText("[b, ")
    click(dialog(), "OK")
    assert "isn't valid YAML" in dialog().error.text()
    click(dialog(), "Cancel")
    assert parts(window)[4] == "a"


def test_values_are_remembered_per_user_until_they_are_saved(open_window, make_folder):
    folder = make_folder(FOLDER)
    window = open_window(folder, background=False)
    type_text(named(window, "name"), "no")
    window.close()
    assert (folder / "workbench.yaml").read_text() == FOLDER["workbench.yaml"]

    window = open_window(folder, background=False)
    assert parts(window)[0] == "no"
    window.model.commands.trigger("folder.save_settings")
    assert parts(window)[0] == "no"
    assert window.model.chosen.values == {}
    assert (folder / "workbench.yaml").read_text() == FOLDER["workbench.yaml"].replace('""', '"no"', 1)
    window.model.documents.open("workbench.yaml").qt.undo()
    assert parts(window)[0] == ""


def test_values_become_a_scenario(open_window, make_folder, cli):
    folder = make_folder(FOLDER)
    window = open_window(folder, background=False)
    type_text(named(window, "name"), "Ana")
    choose(button(window, "Scenario"), "Save values as a scenario…")
    type_text(dialog().findChild(QLineEdit), "回访: day 2")
    click(dialog(), "Save")
    assert parts(window)[0] == "Ana"
    assert cli("render", folder, "--samples", "--scenario", "回访: day 2")[1].startswith("Ana|")
    choose(button(window, "Scenario"), "none")
    assert parts(window)[0] == ""
    type_text(named(window, "name"), "Bo")
    choose(button(window, "Scenario"), "回访: day 2")
    assert parts(window)[0] == named(window, "name").text() == "Ana"


def test_samples_are_announced_marked_and_editable(open_window, make_folder):
    window = open_window(make_folder({"main.j2": "{% for k, v in env.items() %}{{ k }}={{ v }}{% endfor %}"}), False)
    assert "env" in named(window, "samples").text()
    assert named(window, "env").property("sample")
    click(named(window, "samples"), "Turn off")
    settle(window, background=False)
    click(named(window, "stale"), "Use sample values")
    settle(window, background=False)
    click(window, "env")
    dialog().area.setPlainText('{"tide": 4}')
    click(dialog(), "OK")
    assert parts(window) == ["tide=4"]
    assert not named(window, "env").property("sample")
    assert not shown(window, QWidget, "samples")


def test_a_chat_template_has_an_editable_conversation(open_window, make_folder):
    template = (
        "{{ bos_token }}{{ messages[0].role }}{% for m in messages %}|{{ m.role }}:{{ m.content }}{% endfor %}"
        "{% if add_generation_prompt %}|go{% endif %}"
    )
    window = open_window(make_folder({"chat.jinja": template, "workbench.yaml": "dialect: transformers"}), False)
    click(window, "messages")
    click(dialog(), "Remove")
    click(dialog(), "Add a message")
    type_text(dialog().areas[-1], "五点。")
    click(dialog(), "OK")
    said = parts(window)
    assert said[1].startswith("user:")
    assert "assistant:五点。" in said
