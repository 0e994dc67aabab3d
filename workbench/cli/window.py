"""`workbench [FOLDER]`: open the window."""

import argparse
from pathlib import Path

from workbench.cli import desktop
from workbench.history.starting import locate, starting_folder
from workbench.stack.live import ENGINE
from workbench.worker import Worker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="a folder or a file; by default, the last folder opened"
    )


def run(args: argparse.Namespace) -> int:
    if args.folder:
        locate(args.folder)
    # The worker imports the engine while this process imports Qt.
    worker = Worker(*ENGINE)
    worker.start()
    try:
        desktop.check_desktop()
        path = args.folder or starting_folder()
        from workbench.gui.shell import application

        return application.run(path, worker, desktop.font_command())
    finally:
        worker.kill()
