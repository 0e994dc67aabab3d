"""The options that commands share, and the workspace and choices that they name."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from workbench import jobs
from workbench.errors import UsageError
from workbench.files.entry_names import split_entry
from workbench.files.journal import interrupted
from workbench.i18n import tr
from workbench.model.values import load_values
from workbench.tokens import DEFAULT_TOKENIZER, TOKENIZERS
from workbench.workspace import Choices, Workspace


def add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="the workspace, or one file as its folder's entry")
    parser.add_argument(
        "--allow", action="append", default=[], metavar="DIR", help="a folder outside it that may be read"
    )


def add_selection(parser: argparse.ArgumentParser, *, at: bool = True) -> None:
    """The folder, and all that chooses a prompt in it."""
    add_folder(parser)
    add = parser.add_argument
    add("--entry", metavar="FILE", help="the template to start from; by default the best-ranked one")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a value for a mode or slot")
    add("--vars", action="append", default=[], metavar="FILE", help="a JSON or YAML file of values")
    add("--scenario", metavar="NAME", help="a scenario of the manifest")
    add("--persona", metavar="FILE", help="the persona to use")
    add("--without", action="append", default=[], metavar="CAPABILITY", help="switch a capability off")
    add("--host", metavar="NAME", help="the program that loads the folder, such as openclaw, codex or claude")
    add("--dialect", metavar="NAME", help="how templates are read, such as jinja, nunjucks or transformers")
    add("--jinja", action="append", default=[], metavar="OPTION=VALUE", help="an option of the dialect")
    add("--samples", action="store_true", help="make up values and filters that a template can't do without")
    add("--tokenizer", choices=list(TOKENIZERS), default=DEFAULT_TOKENIZER, help="what counts the tokens")
    add("--snapshot", metavar="FILE", help="a frozen snapshot to use for the frozen layers")
    if at:
        add("--at", metavar="REV", help="a version, a git ref or another folder, instead of the files on disk")


def add_format(parser: argparse.ArgumentParser, *formats: str) -> None:
    parser.add_argument("--format", choices=formats, default=formats[0], help=f"{formats[0]} by default")


@contextmanager
def open_workspace(args: argparse.Namespace) -> Iterator[Workspace]:
    path = Path(args.folder)
    if path.is_file():
        args.entry = getattr(args, "entry", None) or path.name
        path = path.parent
    with Workspace(path, args.allow) as workspace:
        _warn_of_interrupted(workspace.folder, path)
        try:
            yield workspace
        finally:
            for remark in workspace.remarks:
                print(remark, file=sys.stderr)


def _warn_of_interrupted(folder: Path, typed: Path) -> None:
    for plan in interrupted(folder):
        offer = tr("Run “workbench version finish {folder}” or “workbench version undo {folder}”.", folder=typed)
        print(plan.summary, offer, file=sys.stderr)


def chosen(args: argparse.Namespace, workspace: Workspace) -> tuple[dict[str, Any], Choices]:
    """The values and the choices that the options of `add_selection` name."""
    choices = Choices(
        at=args.at,
        entry=_inside(workspace, args.entry),
        scenario=args.scenario,
        persona=_inside(workspace, args.persona),
        without=args.without,
        host=args.host,
        dialect=args.dialect,
        jinja=_pairs(args.jinja, "--jinja"),
        samples=args.samples,
        tokenizer=args.tokenizer,
        snapshot=jobs.read_snapshot(Path(args.snapshot)) if args.snapshot else None,
        typed=_pairs(args.set, "--set"),
    )
    return {name: value for path in args.vars for name, value in load_values(Path(path)).items()}, choices


def _pairs(words: list[str], option: str) -> dict[str, str]:
    pairs = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not (equals and name.strip()):
            raise UsageError(tr("{option} can't take {word}.", option=option, word=word), tr("Write NAME=VALUE."))
        pairs[name.strip()] = value
    return pairs


def _inside(workspace: Workspace, path: str | None) -> str | None:
    """A file may be named from the workspace, or from the current folder as a shell completes it."""
    file, key = split_entry(path or "")
    if file and (Path(file).is_absolute() or not (workspace.folder / file).is_file()):
        real = Path(file).resolve()
        if real.is_file() and real.is_relative_to(workspace.folder):
            return real.relative_to(workspace.folder).as_posix() + (f"#{key}" if key else "")
    return path
