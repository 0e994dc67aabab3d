"""`workbench match`: which files, modes and values made a captured request, and what doesn't fit."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from workbench import limits
from workbench.captures import summary
from workbench.captures.outcome import Match
from workbench.cli import options
from workbench.cli.output import write, write_json
from workbench.i18n import tr

_VERDICT_KEYS = ("exact", "fits", "set_aside", "samples", "doubtful")
_FIT_KEYS = ("entry", "modes", "values", "persona", "without", "undecided", "host", "files")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    parser.add_argument("file", metavar="FILE", help="the captured request, log or text; - for standard input")
    parser.add_argument("--request", type=int, metavar="N", help="which one, if the file holds several")
    parser.add_argument(
        "--lenient", action="store_true", help="succeed also if only a host's text, CRLF or block spacing differs"
    )
    options.add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    with options.open_workspace(args) as workspace:
        capture = sys.stdin.buffer.read(limits.CAPTURE_BYTES + 1) if args.file == "-" else Path(args.file)
        values, choices = options.chosen(args, workspace)
        match = workspace.match(capture, values, request=args.request, **choices)
    if args.format == "json":
        differences = [difference._asdict() for difference in match.differences]
        found = {"version": match.version, "differences": differences, "tools": match.tools._asdict()}
        write_json({**{key: getattr(match, key) for key in (*_VERDICT_KEYS, *_FIT_KEYS)}, **found})
    else:
        write("".join(f"{line}\n" for line in _lines(match)))
    return int(not (match.fits if args.lenient else match.exact))


def _lines(match: Match) -> Iterator[str]:
    yield " ".join(filter(None, (summary.verdict(match), summary.version_note(match))))
    yield from (f"  {name}: {value}" for name, value in summary.settings(match))
    if match.files:
        yield tr("From: {files}", files=", ".join(match.files))
    yield from summary.notes(match)
    for file, line, removed, added, tool in match.differences:
        if tool:
            yield "\n" + tr("Tool {name}", name=tool)
        else:
            yield f"\n{file}:{line}" if file else ""
        yield from (f"- {text}" for text in removed)
        yield from (f"+ {text}" for text in added)
