"""`workbench matrix`."""

import argparse
import sys
from contextlib import nullcontext

from workbench import jobs
from workbench.cli import options
from workbench.cli.output import write, write_json
from workbench.errors import failure
from workbench.matrix import matrix_formats
from workbench.matrix.arrangement import Grid
from workbench.matrix.whole_matrix import TokenCounter, survey
from workbench.sweep.axes import axes_of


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
    with nullcontext() if args.format == "html" else TokenCounter(args.tokenizer) as counter:
        target = options.open_target(args)
        workspace, tree = target.workspace, target.tree
        axes = axes_of(target.project, target.selection, args.axis)
        matrix, coverage = survey(workspace, tree, target.selection, axes, counter, with_coverage=args.format != "csv")
    errors = list(dict.fromkeys(cell.error for cell in matrix.cells if cell and cell.error))
    if misuse := next((error for error in errors if error.rule == "usage"), None):
        raise failure(misuse)
    if args.format == "text":
        write(matrix_formats.matrix_text(matrix, coverage))
    elif args.format == "json":
        write_json(matrix_formats.matrix_json(matrix, coverage))
    elif args.format == "csv":
        write(matrix_formats.matrix_csv(matrix))
    else:
        write(workspace.run(jobs.export_matrix, "html", workspace.folder.name, tree, matrix, Grid.of(axes), coverage))
    for error in errors:
        print(error, file=sys.stderr)
    return 1 if errors else 0
