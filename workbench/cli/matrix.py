"""`workbench matrix`."""

import argparse
import sys

from workbench.cli import options
from workbench.cli.output import write, write_json
from workbench.matrix import matrix_formats


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_format(parser, "text", "json", "csv", "html")
    parser.add_argument(
        "--axis",
        action="append",
        default=[],
        metavar="NAME",
        help="also vary a switch, a slot with choices, a capability, or scenario, persona or entry",
    )


def run(args: argparse.Namespace) -> int:
    with options.open_workspace(args) as workspace:
        values, choices = options.chosen(args, workspace)
        matrix, coverage = workspace.matrix_table(
            values, axes=args.axis, coverage=args.format != "csv", detailed=args.format == "html", **choices
        )
        if args.format == "text":
            write(matrix_formats.matrix_text(matrix, coverage))
        elif args.format == "json":
            write_json(matrix_formats.matrix_json(matrix, coverage))
        elif args.format == "csv":
            write(matrix_formats.matrix_csv(matrix))
        else:
            write(workspace.matrix_html(matrix, coverage, args.at))
    errors = list(dict.fromkeys(cell.error for cell in matrix.cells if cell and cell.error))
    for error in errors:
        print(error, file=sys.stderr)
    return 1 if errors else 0
