"""The options that commands share, and the workspace, tree and selection that they name."""

import argparse
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from workbench import jobs
from workbench.errors import UsageError, suggestion
from workbench.files.decoding import decode
from workbench.files.globs import clean_path
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.tokens import DEFAULT_TOKENIZER, TOKENIZERS
from workbench.workspace import Workspace


@dataclass(frozen=True)
class Target:
    workspace: Workspace
    tree: Tree
    selection: Selection
    project: Project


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
    add("--dialect", metavar="NAME", help="jinja, transformers or workbuddy")
    add("--jinja", action="append", default=[], metavar="OPTION=VALUE", help="an option of the dialect")
    add("--samples", action="store_true", help="make up values and filters that a template can't do without")
    add("--tokenizer", choices=list(TOKENIZERS), default=DEFAULT_TOKENIZER, help="what counts the tokens")
    add("--snapshot", metavar="FILE", help="a frozen snapshot to use for the frozen layers")
    if at:
        add("--at", metavar="REV", help="a version, a git ref or another folder, instead of the files on disk")


def add_format(parser: argparse.ArgumentParser, *formats: str) -> None:
    parser.add_argument("--format", choices=formats, default=formats[0], help=f"{formats[0]} by default")


def open_workspace(args: argparse.Namespace) -> Workspace:
    path = Path(args.folder)
    if path.is_file():
        args.entry = getattr(args, "entry", None) or path.name
        path = path.parent
    for folder in args.allow:
        if not Path(folder).is_dir():
            raise UsageError(tr("This folder doesn't exist."), tr("Check its name."), file=folder)
    return Workspace(path, args.allow)


def open_target(args: argparse.Namespace, at: str | None = None) -> Target:
    """What the options of `add_selection` name. `at` stands in for `--at`."""
    workspace = open_workspace(args)
    from workbench.model.values import load_values, parse_value

    tree = workspace.tree(at or getattr(args, "at", None))
    selection = Selection(
        entry=_inside(workspace, tree, args.entry),
        scenario=args.scenario,
        persona=_inside(workspace, tree, args.persona),
        without=frozenset(args.without),
        dialect=args.dialect,
        jinja=_pairs(args.jinja, "--jinja"),
        samples=args.samples,
        tokenizer=args.tokenizer,
        snapshot=_read_snapshot(args.snapshot) if args.snapshot else None,
    )
    values = {name: value for path in args.vars for name, value in load_values(Path(path)).items()}
    typed = _pairs(args.set, "--set")
    project = workspace.run(jobs.discover, tree, selection)
    values.update({name: parse_value(project, name, text) for name, text in typed.items()})
    _mention_slips(typed, project)
    nulls = frozenset(name for name, value in values.items() if value is None)
    persona = _persona_named(selection.persona, tree, project)
    return Target(workspace, tree, replace(selection, values=values, nulls=nulls, persona=persona), project)


def _mention_slips(names: Iterable[str], project: Project) -> None:
    """A name that nothing uses is no error, because another entry or version may use it."""
    known = [*project.input_names, *(slot.name for slot in project.slots), *project.aliases, *project.shapes]
    for name in names:
        if name not in known and (near := get_close_matches(name, known, n=1, cutoff=0.8)):
            print(tr("Nothing uses {name}.", name=name), suggestion(name, near), file=sys.stderr)


def _persona_named(word: str | None, tree: Tree, project: Project) -> str | None:
    """A persona's file may be named without its folder and ending."""
    if not word or tree.exists(clean_path(word)):
        return word and clean_path(word)
    named = [path for path in project.personas if word in (Path(path).name, Path(path).stem)]
    if len(named) != 1:
        raise UsageError(
            tr("There is no persona named {name}.", name=word), suggestion(word, named or project.personas)
        )
    return named[0]


def _pairs(words: list[str], option: str) -> dict[str, str]:
    pairs = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not (equals and name.strip()):
            raise UsageError(tr("{option} can't take {word}.", option=option, word=word), tr("Write NAME=VALUE."))
        pairs[name.strip()] = value
    return pairs


def _inside(workspace: Workspace, tree: Tree, path: str | None) -> str | None:
    """A file may be named from the workspace, or from the current folder as a shell completes it."""
    if path and (Path(path).is_absolute() or not tree.exists(path)):
        real = Path(path).resolve()
        if real.is_file() and real.is_relative_to(workspace.folder):
            return real.relative_to(workspace.folder).as_posix()
    return path


def _read_snapshot(path: str) -> str:
    """It is checked here, where an error can still name its file."""
    from workbench.assembly import snapshots

    try:
        text = decode(Path(path).read_bytes(), path).text
    except OSError as error:
        raise UsageError(
            tr("This file can't be read: {reason}.", reason=error.strerror), tr("Check its name."), file=path
        ) from None
    snapshots.load(text, path)
    return text
