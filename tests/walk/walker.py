"""Takes random steps in a real window, and notices exceptions, Qt warnings and hangs."""

import faulthandler
import os
import random
import shutil
import sys
import threading
import traceback

from PySide6.QtCore import QEvent, QObject, QThread, QTimer, QtMsgType, QUrl, Slot, qInstallMessageHandler
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from tests.conftest import EXAMPLES, FIXTURES
from tests.gui.conftest import HARMLESS
from tests.gui.driving import empty_clipboard, wait_until
from tests.walk.fence import breaches
from tests.walk.moves import Moves
from workbench import gui
from workbench.gui.core import documents
from workbench.gui.shell.open_folder import windows
from workbench.providers.endpoints import put_endpoint
from workbench.settings import Settings

FOLDERS = {path.name: path for path in sorted(EXAMPLES.iterdir())}
FOLDERS |= {"plugin-tree": FIXTURES / "plugin-tree/cache", "strings-in-code": FIXTURES / "strings-in-code"}
_LONGEST_WORK = 90  # seconds for the jobs that one step starts


class Walker(QObject):
    """After `patience` seconds in one step, the process prints where it stands and ends."""

    def __init__(self, folder, server, patience):
        super().__init__()
        self._folder, self._server, self._patience = folder, server, patience
        self._faults = []
        self._moving = False
        sys.excepthook = lambda _kind, error, _trace: self._note(error)
        sys.unraisablehook = threading.excepthook = lambda caught: self._note(caught.exc_value)
        qInstallMessageHandler(self._listen)
        for scheme in ("file", "http", "https", "mailto"):
            QDesktopServices.setUrlHandler(scheme, self, "open_nothing")
        documents.move_to_trash = lambda _path: False
        self._unblock = QTimer(self, interval=50, timeout=self._leave_inner_loop)
        self._unblock.start()

    def walk(self, name, seed, steps, hurried=False):
        """Returns the faults of the first step that had any. A `hurried` user doesn't always wait for the window."""
        place = self._folder / f"{name}-{seed}"
        workspace = shutil.copytree(FOLDERS[name], place / "work" / name)
        os.environ.update(WORKBENCH_HOME=str(place / "home"), LANGUAGE="zh_CN" if seed % 4 == 3 else "en")
        settings = Settings.for_user()
        put_endpoint(settings, self._server.endpoint())
        settings.set("new_in", str(place))
        settings.save()
        self._faults, known = [], len(breaches(self._folder))
        print(f"Walk of {name}, seed {seed}", flush=True)
        chance = random.Random()
        moves = Moves(chance, lambda text: print(f"  {step}. {text}", flush=True), place)
        faulthandler.dump_traceback_later(2 * _LONGEST_WORK, exit=True)
        for step in range(1, steps + 1):
            # A step that finds the window in another state then doesn't change the draws of all later ones.
            chance.seed(f"{name} {seed} {step}")
            try:
                if not windows:
                    gui.open_window(workspace).resize(1280, 720)
                self._wait(hurried and chance.random() < 0.8)
                if windows and not self._faults:
                    self._moving = True
                    faulthandler.dump_traceback_later(self._patience, exit=True)
                    moves.make_one(windows[-1])
            except Exception as error:
                self._note(error)
            self._moving = False
            faulthandler.dump_traceback_later(2 * _LONGEST_WORK, exit=True)
            if self._faults:
                break
        else:
            self._wait(False)
        self._close_all()
        empty_clipboard()
        faulthandler.cancel_dump_traceback_later()
        return self._faults + [f"Refused: {breach}" for breach in breaches(self._folder)[known:]]

    @Slot(QUrl)
    def open_nothing(self, url):
        print(f"     (would open {url.scheme()}:)", flush=True)

    def _wait(self, briefly):
        def is_ready(model):
            return model.ready and (briefly or not (model.rendering or model.lanes.busy()))

        wait_until(lambda: self._faults or all(is_ready(window.model) for window in windows), _LONGEST_WORK)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _leave_inner_loop(self):
        """A click on a button with a menu returns only when the menu closes."""
        front = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if self._moving and front and QThread.currentThread().loopLevel():
            front.close()

    def _close_all(self):
        self._moving = True
        while front := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            front.close()
        for window in list(windows):
            window.close()
        self._moving = False
        self._wait(True)

    def _note(self, error):
        self._faults.append("".join(traceback.format_exception(error)))

    def _listen(self, kind, _context, text):
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg) and not any(part in text for part in HARMLESS):
            self._faults.append(f"Qt warned: {text}\n{''.join(traceback.format_stack(limit=6)[:-1])}")
