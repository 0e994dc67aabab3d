"""`workbench version`: save, list or restore versions."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbench.cli import options
from workbench.cli.output import write, write_json
from workbench.errors import UsageError
from workbench.files.journal import interrupted
from workbench.history.purge import private_files_warning
from workbench.history.restore_files import Restored
from workbench.history.version import Version
from workbench.i18n import tr
from workbench.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["save", "list", "restore", "reattach", "finish", "undo", "purge"])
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
    if args.action in ("finish", "undo"):
        return _settle(args)
    with options.open_workspace(args) as workspace:
        versions = workspace.versions
        if args.action == "purge":
            _show_files(versions.purge(), tr("purged {path}"), tr("No version holds a private file."), args)
            return 0
        if private := versions.private_files(once=True):
            offer = tr("“workbench version purge” removes them.")
            print(private_files_warning(private), offer, file=sys.stderr)
        if args.action == "restore":
            # A file given in place of the folder must not restore everything around it.
            files = args.file or [Path(args.folder).name] * Path(args.folder).is_file()
            _show_restored(versions.restore(args.name, [Path(file).as_posix() for file in files]), args)
            return 0
        if args.action == "reattach":
            versions.reattach(Path(args.name))
        listed = [versions.save(args.name)] if args.action == "save" else versions.list()
        left = versions.left_out() if args.action == "save" else {}
    for path, reason in left.items():
        print(tr("left out {path}: {reason}", path=path, reason=reason), file=sys.stderr)
    if args.format == "json":
        write_json({"versions": [_version_json(version) for version in listed]})
    elif listed:
        write("".join(f"{each.short_id}  {each.time:%Y-%m-%d %H:%M:%S}  {each.title}\n" for each in listed))
    else:
        write(tr("There are no versions yet. Save one with “workbench version save”.") + "\n")
    return 0


def _settle(args: argparse.Namespace) -> int:
    with Workspace(args.folder, args.allow) as workspace:
        plans = interrupted(workspace.folder)
    if args.action == "finish":
        changed = [path for plan in plans for path in plan.finish()]
    else:
        changed = [path for plan in reversed(plans) for path in plan.undo()]
    _show_files(changed, tr("changed {path}"), tr("Nothing was interrupted."), args)
    return 0


def _show_files(paths: Sequence[str], line: str, none: str, args: argparse.Namespace) -> None:
    if args.format == "json":
        write_json({"files": paths})
    else:
        write("".join(line.format(path=path) + "\n" for path in paths) or none + "\n")


def _check(args: argparse.Namespace) -> None:
    if args.action == "restore" and not args.name:
        raise UsageError(tr("Say which version to restore."), tr("“workbench version list” shows them."))
    if args.action == "reattach" and not args.name:
        raise UsageError(tr("Say which history to reattach."), tr("Give the path that the folder had before it moved."))
    if args.action in ("list", "finish", "undo", "purge") and args.name:
        raise UsageError(tr("“{action}” takes no name.", action=args.action), tr("Leave it out."))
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
        undo = before and before.id
        write_json({"written": restored.written, "deleted": restored.deleted, "left": restored.left, "undo": undo})
        return
    lines = [tr("restored {path}", path=path) for path in restored.written]
    lines += [tr("deleted {path}", path=path) for path in restored.deleted]
    lines += [tr("left {path} as it is: {reason}", path=path, reason=reason) for path, reason in restored.left.items()]
    if before:
        lines.append(tr("To undo this, restore the version {id}.", id=before.short_id))
    elif restored.left:
        lines.append(tr("The other files already match {title}.", title=args.name))
    else:
        lines.append(tr("The files already match {title}.", title=args.name))
    write("\n".join([*lines, ""]))
