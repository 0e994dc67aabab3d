"""`workbench version`: save, list or restore versions."""

import argparse
from pathlib import Path
from typing import Any

from workbench.cli import options
from workbench.cli.output import write, write_json
from workbench.errors import UsageError
from workbench.history.restore_files import Restored
from workbench.history.version import Version
from workbench.i18n import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["save", "list", "restore", "reattach"])
    options.add_folder(parser)
    parser.add_argument(
        "name",
        metavar="NAME",
        nargs="?",
        default="",
        help="save: a name for the version; restore: a REV; reattach: the path that the folder had before it moved",
    )
    parser.add_argument("--file", action="append", default=[], metavar="PATH", help="restore only this file")
    options.add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    _check(args)
    with options.open_workspace(args) as workspace:
        versions = workspace.versions
        if args.action == "restore":
            # A file given in place of the folder must not restore everything around it.
            files = args.file or [Path(args.folder).name] * Path(args.folder).is_file()
            _show_restored(versions.restore(args.name, [Path(file).as_posix() for file in files]), args)
            return 0
        if args.action == "reattach":
            versions.reattach(Path(args.name))
        listed = [versions.save(args.name)] if args.action == "save" else versions.list()
    if args.format == "json":
        write_json({"versions": [_version_json(version) for version in listed]})
    elif listed:
        write("".join(f"{each.short_id}  {each.time:%Y-%m-%d %H:%M:%S}  {each.title}\n" for each in listed))
    else:
        write(tr("There are no versions yet. Save one with “workbench version save”.") + "\n")
    return 0


def _check(args: argparse.Namespace) -> None:
    if args.action == "restore" and not args.name:
        raise UsageError(tr("Say which version to restore."), tr("“workbench version list” shows them."))
    if args.action == "reattach" and not args.name:
        raise UsageError(tr("Say which history to reattach."), tr("Give the path that the folder had before it moved."))
    if args.action == "list" and args.name:
        raise UsageError(tr("“list” takes no name."), tr("Leave it out."))
    if args.action != "restore" and args.file:
        raise UsageError(tr("Only “restore” takes --file."), tr("Leave it out."))


def _version_json(version: Version) -> dict[str, Any]:
    return {
        "id": version.id,
        "name": version.title,
        "time": version.time.isoformat(),
        "named": bool(version.name),
        "files": list(version.paths),
    }


def _show_restored(restored: Restored, args: argparse.Namespace) -> None:
    before = restored.before
    if args.format == "json":
        write_json({"written": restored.written, "deleted": restored.deleted, "undo": before and before.id})
    elif before is None:
        write(tr("The files already match {title}.", title=args.name) + "\n")
    else:
        lines = [tr("restored {path}", path=path) for path in restored.written]
        lines += [tr("deleted {path}", path=path) for path in restored.deleted]
        write("\n".join([*lines, tr("To undo this, restore the version {id}.", id=before.short_id), ""]))
