import os
import subprocess
import sys

import pytest

from tests.gui.driving import click, dialog, preview_text, wait_until
from workbench.i18n import set_language
from workbench.settings import Settings
from workbench.start_folder import starting_folder


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the system's language isn't a variable")
@pytest.mark.parametrize(
    ("system", "setting", "example"), [("zh_CN", "", "office-agent-zh"), ("zh_CN", "en", "office-agent")]
)
def test_the_program_knows_its_language_before_it_copies_the_example(qapp, home, system, setting, example):
    if setting:
        settings = Settings.for_user()
        settings.set("language", setting)
        settings.save()
    environment = {**os.environ, "LANGUAGE": system, "LC_ALL": f"{system}.UTF-8"}
    with subprocess.Popen([sys.executable, "-m", "workbench"], env=environment) as program:
        try:
            wait_until(lambda: any(home.glob("examples/*")))
        finally:
            program.kill()
    assert [folder.name for folder in home.glob("examples/*")] == [example]


def test_a_chinese_first_start_shows_a_chinese_prompt(open_window):
    set_language("zh_CN")
    assert preview_text(open_window(starting_folder())).startswith("你是办公助手")


def test_a_copy_from_before_the_language_changed_is_kept():
    english = starting_folder()
    set_language("zh_CN")
    assert starting_folder() == english
    assert list(english.parent.iterdir()) == [english]


def test_the_example_picker_suggests_the_edition_in_the_interfaces_language(open_window, make_folder, tmp_path):
    set_language("zh_CN")
    window = open_window(make_folder({"system.md": "Hi"}))
    window.model.settings.set("new_in", str(tmp_path))
    window.model.open_requested.disconnect()
    window.model.commands.trigger("folder.new")
    click(dialog(), "创建")
    assert (tmp_path / "office-agent-zh" / "personas" / "算盘.md").is_file()
