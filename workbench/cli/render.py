"""`workbench render`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbench import jobs
from workbench.cli import options
from workbench.cli.output import finding_json, write, write_json
from workbench.errors import UsageError, WorkbenchError
from workbench.files.conversion import foreign_files
from workbench.files.write_plan import write_named_file
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Message
from workbench.model.token_counts import Counts, count_assembly
from workbench.providers.requests import FORMATS, build_request

_LAYER_KEYS = (
    "id",
    "kind",
    "name",
    "parent",
    "file",
    "included",
    "reason",
    "author",
    "locked",
    "place",
    "note",
    "approximate",
)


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
    if assembly.unrendered:
        print(assembly.unrendered, file=sys.stderr)
    if names := ", ".join(assembly.unfilled):
        print(tr("These slots have no value, and stand as written: {names}.", names=names), file=sys.stderr)
    if assembly.samples:
        print(tr("Sample values stand in for: {names}.", names=", ".join(assembly.samples)), file=sys.stderr)
    for folder in assembly.offered:
        print(tr("The host also reads {folder}. Add --allow to include it.", folder=folder), file=sys.stderr)
    for finding in (each for each in assembly.findings if each.rule == "host-cut"):
        print(finding, file=sys.stderr)
    if args.format == "text":
        _write_text(assembly)
    elif args.format == "json":
        write_json(_as_json(assembly, count_assembly(assembly, args.tokenizer), args.tokenizer))
    else:
        write_json(build_request(assembly, args.format, args.model))
    return 0


def _write_text(assembly: Assembly) -> None:
    """The system prompt or, where a host puts the folder's files in messages instead, those."""
    opening = [message for message in assembly.messages if message.place == "first_message"]
    if opening and not assembly.text:
        note = tr("This folder gives no system prompt, so this is its first message ({roles}).", roles=_roles(opening))
        print(note, file=sys.stderr)
        write("\n\n".join(message.text for message in opening))
        return
    if others := assembly.instructions[1:]:
        note = tr("The host also sends other messages ({roles}); --format json has them.", roles=_roles(others))
        print(note, file=sys.stderr)
    write(assembly.text)


def _roles(messages: Sequence[Message]) -> str:
    return ", ".join(message.role for message in messages)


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
        "messages": [
            {"role": m.role, "text": m.text, "place": m.place, "spans": [span._asdict() for span in m.spans]}
            for m in assembly.messages
        ],
        "caps": [cap._asdict() for cap in assembly.caps],
        "omissions": [omission._asdict() for omission in assembly.omissions],
        "boundaries": assembly.boundaries,
        "samples": assembly.samples,
        "tokens": counts.total,
        "request_tokens": counts.request,
        "tokenizer": tokenizer,
        "findings": [finding_json(finding) for finding in assembly.findings],
    }
