"""`workbench explain`."""

import argparse
from collections.abc import Iterator

from workbench.cli import options
from workbench.cli.output import write, write_json
from workbench.i18n import tr
from workbench.why.answers import Explanation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    parser.add_argument("name", metavar="NAME", help="a file, slot, skill, tool or layer, or FILE:LINE")
    options.add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    with options.open_workspace(args) as workspace:
        values, choices = options.chosen(args, workspace)
        answer = workspace.explain(args.name, values, **choices)
    if args.format == "text":
        write("".join(f"{line}\n" for line in _lines(answer)))
    else:
        facts = {key: getattr(answer, key) for key in ("kind", "name", "included", "reason")}
        chain = [step._asdict() for step in answer.steps]
        assumed = answer.assumption.assumed if answer.assumption else ()
        write_json({**facts, "chain": chain, "appears_with": answer.way and answer.way.label, "assumed": assumed})
    return 0


def _lines(answer: Explanation) -> Iterator[str]:
    yield answer.verdict(answer.name)
    yield answer.reason
    yield ""
    for step in answer.steps:
        detail = f"  ({step.detail})" if step.detail else ""
        yield f"  {step.symbol} {step.text}{detail}" + (f"  [{step.file}:{step.line}]" if step.file else "")
    if answer.way:
        yield ""
        yield tr("It appears with {values}.", values=answer.way.label)
    elif answer.assumption:
        yield ""
        yield tr("None of the values tried bring it in.")
        yield answer.assumption.proviso
