"""`workbench persona`: print a persona's fields and sections, or set a field."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from workbench.checks.header_faults import header_faults
from workbench.cli.output import write, write_json
from workbench.errors import UsageError
from workbench.files.headers import data_format
from workbench.i18n import tr
from workbench.personas.plain_persona import Outline, edit_persona, outline
from workbench.personas.skill_limits import skill_findings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a persona, skill or rule, or a JSON, YAML or TOML file"
    )
    parser.add_argument(
        "--set",
        metavar="FIELD=VALUE",
        action="append",
        default=[],
        help="set a field and save the file; a.b names a nested field (repeatable)",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="text by default")


def run(args: argparse.Namespace) -> int:
    path: Path = args.file
    if not path.is_file():
        cause = tr("This is a folder.") if path.is_dir() else tr("This file doesn't exist.")
        raise UsageError(cause, tr("Name a Markdown file, such as SOUL.md."), file=str(path))
    text = edit_persona(path, dict(map(_assignment, args.set))).text
    found = outline(text, str(path))
    faults = () if data_format(path.name) else header_faults(str(path), text)
    for finding in (*faults, *skill_findings(path.as_posix(), text, path.absolute().parent.name)):
        print(finding, file=sys.stderr)
    if args.format == "json":
        write_json(asdict(found))
    else:
        write(_described(found))
    return 0


def _assignment(argument: str) -> tuple[str, str]:
    name, equals, value = argument.partition("=")
    if not equals or not all(step.strip() for step in name.split(".")):
        raise UsageError(tr("{text} doesn't name a field and a value.", text=argument), tr("Write --set FIELD=VALUE."))
    return name.strip(), value


def _described(found: Outline) -> str:
    lines = [
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)}"
        for name, value in found.fields.items()
    ]
    blocks = ["\n".join(line.rstrip().replace("\n", "\n  ") for line in lines)]
    for section in found.sections:
        heading = f"{'#' * section.level} {section.title}\n" if section.level else ""
        blocks.append((heading + section.text).rstrip())
    return "\n\n".join(filter(None, blocks)) + "\n"
