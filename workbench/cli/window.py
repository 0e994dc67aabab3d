"""`workbench [FOLDER]`: open the window."""

import argparse
import gc
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="a folder or a file; by default, the last folder opened"
    )


def run(args: argparse.Namespace) -> int:
    # Starting makes much that lasts and little garbage. The application collects again after its first preview.
    gc.disable()
    try:
        from workbench.cli import desktop
        from workbench.start_folder import locate

        if args.folder:
            locate(args.folder)
        desktop.check_desktop()
        from workbench.gui.shell.import_hook import remove_import_hook
        from workbench.gui.shell.overrides import guard_overrides

        remove_import_hook()
        guard_overrides()
        from workbench.gui.shell import application

        return application.run(args.folder, desktop.font_command())
    finally:
        gc.enable()
