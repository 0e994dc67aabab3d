"""What happens to an exception that nothing caught: it is logged and shown, and the window goes on."""

import contextlib
import sys
import time
import traceback
from functools import partial
from pathlib import Path
from types import TracebackType

from workbench import __version__
from workbench.errors import WorkbenchError
from workbench.files.home import home
from workbench.gui.core.navigation import Notice
from workbench.gui.shell.open_folder import windows
from workbench.gui.widgets.dialogs import tell
from workbench.i18n import tr

LOG_BYTES = 1024 * 1024

_last = ("", 0.0)


def log_path() -> Path:
    return home() / "errors.log"


def report_exception(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    global _last
    if isinstance(error, WorkbenchError) and windows:
        windows[-1].model.report(error)
        return
    details = "".join(traceback.format_exception(kind, error, trace))
    # A fault in painting comes again with every repaint, also the one that showing it causes.
    repeated = details == _last[0] and time.monotonic() - _last[1] < 2
    _last = details, time.monotonic()
    if repeated:
        return
    if sys.stderr:
        sys.stderr.write(details)
    _log(details)
    if windows:
        window = windows[-1]
        cause = details.strip().rpartition("\n")[2]
        text = tr("Something unexpected went wrong, and you can go on working. {cause}", cause=cause)
        where = tr("The details are in {file}.", file=log_path())
        show = partial(tell, window, tr("Unexpected error"), f"{cause}\n\n{where}", details)
        window.model.notify(Notice(text, "error", ((tr("Details"), show),)))


def _log(details: str) -> None:
    path = log_path()
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} Prompt Workbench {__version__}\n{details}\n")
