"""What the window needs from a Linux desktop. Qt aborts without it, and blames the wrong library."""

import ctypes
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.i18n import tr

_INSTALL = {"debian": "sudo apt install", "fedora": "sudo dnf install", "arch": "sudo pacman -S"}
_FONTS = {"debian": "fonts-noto-cjk", "fedora": "google-noto-sans-cjk-fonts", "arch": "noto-fonts-cjk"}
# Debian names most packages after the library and its version; these are the exceptions.
_DEBIAN = {"libglib-2.0": "libglib2.0-0", "libgthread-2.0": "libglib2.0-0", "libX11-xcb": "libx11-xcb1"}
_ARCH = {
    "libxcb-cursor": "xcb-util-cursor",
    "libxcb-icccm": "xcb-util-wm",
    "libxcb-keysyms": "xcb-util-keysyms",
    "libxcb-image": "xcb-util-image",
    "libxcb-render-util": "xcb-util-renderutil",
    "libxcb-util": "xcb-util",
    "libxcb": "libxcb",
    "libGL": "libglvnd",
    "libEGL": "libglvnd",
    "libglib": "glib2",
    "libgthread": "glib2",
    "libfontconfig": "fontconfig",
    "libfreetype": "freetype2",
    "libdbus": "dbus",
    "libwayland": "wayland",
}


class DesktopError(WorkbenchError):
    rule = "desktop"


def check_desktop() -> None:
    """Raises `DesktopError`, with the command that mends it."""
    if sys.platform != "linux":
        return
    plugin = os.environ.get("QT_QPA_PLATFORM", "").partition(":")[0]
    on_x11 = plugin == "xcb" or not (plugin or os.environ.get("WAYLAND_DISPLAY"))
    remedy = tr("Start it from a desktop session, or over ssh -X. Commands such as workbench render need no display.")
    if on_x11 and not os.environ.get("DISPLAY"):
        raise DesktopError(tr("The window can't open, because there is no display."), remedy)
    if missing := missing_libraries(_qt_libraries(on_x11)):
        command = install_command(missing, system_family())
        raise DesktopError(
            tr("The window can't open, because Qt needs these libraries: {names}.", names=", ".join(missing)),
            tr("Install them with: {command}", command=command) if command else tr("Install their packages."),
        )
    if on_x11 and not _display_answers():
        cause = tr("The window can't open, because the display {name} doesn't answer.", name=os.environ["DISPLAY"])
        raise DesktopError(cause, remedy)


def _qt_libraries(on_x11: bool) -> list[Path]:
    spec = importlib.util.find_spec("PySide6")
    qt = Path(spec.origin).parent / "Qt" if spec and spec.origin else Path()
    paths = [qt / "lib" / "libQt6Gui.so.6", *[qt / "plugins" / "platforms" / "libqxcb.so"] * on_x11]
    return [path for path in paths if path.is_absolute() and path.exists()]


def missing_libraries(libraries: Iterable[Path]) -> list[str]:
    """Loading costs nothing extra, as Qt is about to. Only a failure asks `ldd`, which lists all that is missing."""
    missing: list[str] = []
    for library in libraries:
        try:
            ctypes.CDLL(str(library))
        except OSError as error:
            missing += re.findall(r"^(lib\S+): cannot open", str(error))
            if ldd := shutil.which("ldd"):
                listing = subprocess.run([ldd, library], capture_output=True, text=True, check=False).stdout
                missing += re.findall(r"(lib\S+) => not found", listing)
    return sorted(set(missing))


def _display_answers() -> bool:
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return True  # a Qt that isn't from the wheel may do without it, and is left to speak for itself
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open, because an X server resets when its last client leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def system_family() -> str:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return ""
    names = f"{release.get('ID', '')} {release.get('ID_LIKE', '')}".replace("ubuntu", "debian").split()
    return next((name for name in names if name in _INSTALL), "")


def install_command(libraries: Iterable[str], family: str) -> str:
    if family not in _INSTALL:
        return ""
    return " ".join([_INSTALL[family], *dict.fromkeys(_package(library, family) for library in libraries)])


def _package(library: str, family: str) -> str:
    name, _, version = library.partition(".so.")
    if family == "fedora":
        return f"'{library}()(64bit)'"
    if family == "arch":
        return next((package for start, package in _ARCH.items() if name.startswith(start)), name.lower())
    return _DEBIAN.get(name) or name.lower() + "-" * name[-1].isdigit() + version


def font_command() -> str:
    family = system_family()
    return f"{_INSTALL[family]} {_FONTS[family]}" if family else ""
