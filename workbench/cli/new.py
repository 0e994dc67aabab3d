"""`workbench new`."""

import argparse
from pathlib import Path

from workbench.cli.output import write
from workbench.project.examples import copy_example, default_example, list_examples


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = ", ".join(example.name for example in list_examples())
    parser.add_argument("folder", metavar="FOLDER", help="a new or empty folder")
    parser.add_argument("--from", dest="example", default=default_example(), metavar="EXAMPLE", help=f"one of {names}")


def run(args: argparse.Namespace) -> int:
    folder = copy_example(args.example, Path(args.folder))
    write(f"Copied {args.example} to {folder}\n")
    return 0
