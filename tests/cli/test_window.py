import ctypes.util
import shutil
import sys
from pathlib import Path

import PySide6
import pytest

from workbench.cli import desktop

linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lacks these")


def test_a_missing_folder_is_wrong_usage(cli, tmp_path):
    status, _, error = cli(tmp_path / "nowhere")
    assert status == 2
    assert "nowhere: There is no such folder" in error


@linux
def test_a_missing_display_is_named(cli, tmp_path, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    status, _, error = cli(tmp_path)
    assert status == 1
    assert "there is no display" in error


@linux
def test_a_missing_library_is_named(tmp_path):
    # Away from its folder, a Qt library can't find the others. None of these tests loads this one or its needs.
    library = Path(PySide6.__file__).parent / "Qt" / "lib" / "libQt6QmlModels.so.6"
    if ctypes.util.find_library("Qt6Qml"):
        pytest.skip("The system has a Qt of its own")
    assert "libQt6Qml.so.6" in desktop.missing_libraries([Path(shutil.copy(library, tmp_path))])


def test_libraries_are_translated_into_packages():
    missing = ["libxcb-cursor.so.0", "libxkbcommon-x11.so.0", "libEGL.so.1", "libglib-2.0.so.0", "libdbus-1.so.3"]
    assert desktop.install_command(missing, "debian") == (
        "sudo apt install libxcb-cursor0 libxkbcommon-x11-0 libegl1 libglib2.0-0 libdbus-1-3"
    )
    assert desktop.install_command(missing[:3], "arch") == "sudo pacman -S xcb-util-cursor libxkbcommon-x11 libglvnd"
    assert desktop.install_command(missing, "") == ""
