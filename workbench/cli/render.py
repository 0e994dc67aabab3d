"""`workbench render`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from workbench import jobs
from workbench.cli import options
from workbench.cli.output import finding_json, write, write_json
from workbench.errors import UsageError, WorkbenchError
from workbench.files.conversion import foreign_files
from workbench.files.write_plan import write_named_file
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.token_counts import Counts, count_assembly
from workbench.providers.requests import FORMATS, build_request

_LAYER_KEYS = ("id", "kind", "name", "parent", "file", "included", "reason", "author", "locked", "place", "note")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_format(parser, "text", "json", *FORMATS)
    parser.add_argument("--model", metavar="NAME", help="the model to name in a provider's request")
    parser.add_argument("--freeze", metavar="FILE", help="also save a snapshot of the frozen layers")


def run(args: argparse.Namespace) -> int:
    with options.open_workspace(args) as workspace:
        values, choices = options.chosen(args, workspace)
        assembly = workspace.render(values, **choices)
        named = map(Path, filter(None, (*args.vars, args.snapshot)))
        for finding in foreign_files(workspace.tree(args.at), assembly.reads, named):
            print(finding, file=sys.stderr)
        if args.freeze:
            _save_snapshot(Path(args.freeze), workspace.freeze(values, **choices))
    if assembly.samples:
        print(tr("Sample values stand in for: {names}.", names=", ".join(assembly.samples)), file=sys.stderr)
    if args.format == "text":
        write(assembly.text)
    elif args.format == "json":
        write_json(_as_json(assembly, count_assembly(assembly, args.tokenizer), args.tokenizer))
    else:
        write_json(build_request(assembly, args.format, args.model))
    return 0


def _save_snapshot(path: Path, text: str) -> None:
    if path.is_file() and path.stat().st_size:
        try:
            jobs.read_snapshot(path)
        except WorkbenchError:
            cause = tr("This file exists, and isn't a snapshot.")
            raise UsageError(cause, tr("Give --freeze another name."), file=str(path)) from None
    write_named_file(path, text.encode("utf-8", "backslashreplace"))


def _as_json(assembly: Assembly, counts: Counts, tokenizer: str) -> dict[str, Any]:
    return {
        "entry": assembly.entry,
        "text": assembly.text,
        "spans": [span._asdict() for span in assembly.spans],
        "layers": [
            {**{key: getattr(layer, key) for key in _LAYER_KEYS}, "tokens": tokens}
            for layer, tokens in zip(assembly.layers, counts.layers, strict=True)
        ],
        "tools": [{"name": tool.name, "deferred": tool.deferred} for tool in assembly.tools],
        "messages": [{"role": m.role, "text": m.text, "place": m.place} for m in assembly.messages],
        "boundaries": assembly.boundaries,
        "samples": assembly.samples,
        "tokens": counts.total,
        "request_tokens": counts.request,
        "tokenizer": tokenizer,
        "findings": [finding_json(finding) for finding in assembly.findings],
    }
