"""`workbench diff`: how the prompts of two trees differ, in every combination."""

import argparse
import sys
from typing import Any

from workbench.cli import options
from workbench.cli.output import finding_json, write, write_json
from workbench.diff.review_formats import Chapter, Review, as_html, as_markdown, as_text, review_combinations
from workbench.diff.sections import Section
from workbench.diff.text_diff import NEW, OLD
from workbench.diff.tree_diff import CombinationDiff
from workbench.findings import Finding
from workbench.i18n import tr

_WRITERS = {"text": as_text, "html": as_html, "markdown": as_markdown}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--from", dest="old", required=True, metavar="REV", help="a version, a git ref or another folder")
    add("--to", dest="at", metavar="REV", help="the same; by default the files on disk")
    options.add_selection(parser, at=False)
    add("--axis", action="append", default=[], metavar="NAME", help="also vary a switch, entry, persona or scenario")
    add("--source", action="store_true", help="compare the source files instead of the rendered prompts")
    options.add_format(parser, "text", "json", "html", "markdown")


def run(args: argparse.Namespace) -> int:
    names = args.old, args.at or tr("disk")
    with options.open_workspace(args) as workspace:
        values, choices = options.chosen(args, workspace)
        if args.source:
            files = workspace.diff_sources(args.old, values, **choices)
            if args.format == "json":
                write_json({"files": [{"path": f.path, "status": f.status, "hunks": _hunks(f)} for f in files]})
            else:
                write(_WRITERS[args.format](Review(*names, (Chapter("", files),) if files else ())))
            return int(bool(files))
        found = workspace.diff(args.old, values, axes=args.axis, **choices)
    failures = _failures(found, names)
    if args.format == "json":
        write_json({"combinations": [_combination_json(each) for each in found]})
    else:
        write(_WRITERS[args.format](review_combinations(*names, found)))
    for finding, name in failures:
        print(f"{finding} ({name})", file=sys.stderr)
    return int(bool(failures) or any(each.changed for each in found))


def _failures(found: list[CombinationDiff], names: tuple[str, str]) -> list[tuple[Finding, str]]:
    """Each error once, with its tree."""
    errors = [(each.render.old.error, each.render.new.error) for each in found]
    return list(
        dict.fromkeys((error, name) for pair in errors for error, name in zip(pair, names, strict=True) if error)
    )


def _combination_json(combination: CombinationDiff) -> dict[str, Any]:
    render = combination.render
    error = render.new.error or render.old.error
    return {
        "modes": dict(combination.modes),
        "changed": combination.changed,
        "added": combination.status == "added",
        "removed": combination.status == "removed",
        "tokens": {"from": render.old.tokens, "to": render.new.tokens},
        "tools_changed": render.tools_changed,
        "hunks": [hunk for section in render.messages for hunk in _hunks(section)],
        "error": error and finding_json(error),
    }


def _hunks(section: Section) -> list[dict[str, Any]]:
    hunks = []
    for index, hunk in enumerate(section.diff.hunks):
        origin = section.note(index).origin
        file, line = (origin.file, origin.line) if origin else (section.path, int(bool(section.path)))
        removed, added = (section.diff.words(hunk, side) for side in (OLD, NEW))
        hunks.append({"file": file, "line": line, "removed": removed, "added": added})
    return hunks
