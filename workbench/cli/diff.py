"""`workbench diff`: how the prompts of two trees differ, with every changed line accounted for."""

import argparse
import sys
from dataclasses import asdict
from typing import Any

from workbench.cli import options
from workbench.cli.output import finding_json, write, write_json
from workbench.diff.case_diff import CombinationDiff
from workbench.diff.chapters import Chapter
from workbench.diff.review_formats import Review, as_html, as_markdown, as_text
from workbench.diff.sections import Section
from workbench.diff.text_diff import NEW, OLD
from workbench.findings import Finding
from workbench.history.revisions import range_end
from workbench.i18n import tr
from workbench.model.selection import as_data

_WRITERS = {"text": as_text, "html": as_html, "markdown": as_markdown}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--from", dest="old", required=True, metavar="REV", help="a version, a git ref, a folder, or A...B")
    add("--to", dest="at", metavar="REV", help="the same; by default the files on disk")
    options.add_selection(parser, at=False)
    add("--axis", action="append", default=[], metavar="NAME", help="also vary a switch, entry, persona or scenario")
    add("--source", action="store_true", help="compare the source files instead of the rendered prompts")
    options.add_format(parser, "text", "json", "html", "markdown")


def run(args: argparse.Namespace) -> int:
    with options.open_workspace(args) as workspace:
        names = args.old, args.at or range_end(workspace.folder, args.old) or tr("disk")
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
        write_json(
            {
                "combinations": list(map(_combination_json, found)),
                "unrendered": list(map(asdict, found.unrendered)),
                "not_prompts": found.account.not_prompts,
                "unsearched": found.account.unsearched,
            }
        )
    else:
        write(_WRITERS[args.format](Review.of(*names, found)))
    for finding, name in failures:
        print(f"{finding} ({name})", file=sys.stderr)
    return int(bool(failures) or found.changed)


def _failures(found: list[CombinationDiff], names: tuple[str, str]) -> list[tuple[Finding, str]]:
    """Each error once, with its tree."""
    errors = [(each.render.old.error, each.render.new.error) for each in found]
    return list(
        dict.fromkeys((error, name) for pair in errors for error, name in zip(pair, names, strict=True) if error)
    )


def _combination_json(combination: CombinationDiff) -> dict[str, Any]:
    render = combination.render
    error = render.new.error or render.old.error
    selection = next(filter(None, reversed(combination.selections)))
    values = combination.values.items()
    return {
        "entry": combination.entry,
        "modes": dict(combination.modes),
        "values": {name: as_data(value) for name, value in values},
        "scenario": selection.scenario,
        "persona": selection.persona,
        "without": sorted(selection.without),
        "assumed": list(combination.assumed),
        "samples": list(combination.samples),
        "label": combination.label,
        "changed": combination.changed,
        "added": combination.status == "added",
        "removed": combination.status == "removed",
        "tokens": {"from": render.old.tokens, "to": render.new.tokens},
        "request_tokens": {"from": render.old.request_tokens, "to": render.new.request_tokens},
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
