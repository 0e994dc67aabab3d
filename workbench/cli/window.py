"""`workbench [FOLDER]`: open the window."""

import argparse
import gc
from pathlib import Path

from workbench import jobs
from workbench.worker.client import Worker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="a folder or a file; by default, the last folder opened"
    )


def run(args: argparse.Namespace) -> int:
    # The worker loads the engine while this process imports Qt.
    worker = Worker(jobs.load_decoder, jobs.load_manifest_model)
    worker.start()
    # Starting makes much that lasts and little garbage. The application collects again after its first preview.
    gc.disable()
    try:
        from workbench.cli import desktop
        from workbench.start_folder import locate

        if args.folder:
            locate(args.folder)
        desktop.check_desktop()
        from workbench.gui.shell.overrides import guard_overrides

        guard_overrides()
        from workbench.gui.shell import application

        return application.run(args.folder, worker, desktop.font_command())
    finally:
        gc.enable()
        worker.kill()
