"""`workbench matrix`."""

import argparse
import sys
from contextlib import nullcontext

from workbench import jobs
from workbench.analysis.combinations import axes_of
from workbench.analysis.matrix import export
from workbench.analysis.matrix.layout import Grid
from workbench.analysis.matrix.surveying import TokenCounter, survey
from workbench.cli import options
from workbench.cli.output import write, write_json
from workbench.errors import failure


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
        write(export.matrix_text(matrix, coverage))
    elif args.format == "json":
        write_json(export.matrix_json(matrix, coverage))
    elif args.format == "csv":
        write(export.matrix_csv(matrix))
    else:
        write(workspace.run(jobs.export_matrix, "html", workspace.folder.name, tree, matrix, Grid.of(axes), coverage))
    for error in errors:
        print(error, file=sys.stderr)
    return 1 if errors else 0
