"""The entry point: pick a command, run it, and turn errors into messages and exit statuses."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from workbench.worker.launch import child_started_ahead

# Each command is a module with `add_arguments(parser)` and `run(args) -> int`, imported only when it is used.
COMMANDS = {
    "new": ("new", "copy an example into a new folder"),
    "inspect": ("inspect", "list the entries, modes, slots and files that were discovered"),
    "render": ("render", "print the system prompt, or the whole request"),
    "explain": ("explain", "say why a file, slot, skill or tool is in or out"),
    "matrix": ("matrix", "render every combination of modes"),
    "check": ("check", "report problems in every combination"),
    "diff": ("diff", "compare the prompts of two versions"),
    "match": ("match", "find the files, modes and values that made a captured request"),
    "version": ("version", "save, list or restore versions"),
    "persona": ("persona", "print or edit a persona's fields"),
    "try": ("trials", "run the trials against a model"),
}


def command_parser(name: str) -> argparse.ArgumentParser:
    module_name, summary = COMMANDS[name]
    module = importlib.import_module(f"workbench.cli.{module_name}")
    parser = argparse.ArgumentParser(prog=f"workbench {name}", description=summary, allow_abbrev=False)
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)
    return parser


def _window_parser() -> argparse.ArgumentParser:
    from workbench import __version__
    from workbench.cli import window

    commands = "\n".join(f"  {name:<9}{summary}" for name, (_, summary) in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="workbench",
        usage="workbench [FOLDER]\n       workbench COMMAND [--help] ...",
        description="Edit, preview and compare an agent's system prompt. Without a command, the window opens.",
        epilog=f"commands:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"Prompt Workbench {__version__}")
    window.add_arguments(parser)
    parser.set_defaults(run=window.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    is_command = bool(words) and words[0] in COMMANDS
    # Qt takes longer to load than the engine, so the window's worker has the time for what most folders need next.
    preload = ("load_engine",) if is_command else ("load_engine", "load_manifest_model")
    with child_started_ahead(*preload):
        return _run(words, is_command)


def _run(words: list[str], is_command: bool) -> int:
    from workbench.errors import UsageError, WorkbenchError

    if is_command:
        args = command_parser(words[0]).parse_intermixed_args(words[1:])
    else:
        args = _window_parser().parse_args(words)
    try:
        return int(args.run(args))
    except WorkbenchError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does; Python would report that again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
