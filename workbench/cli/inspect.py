"""`workbench inspect`."""

import argparse
import shlex
import sys
from typing import Any

from workbench.cli import options
from workbench.cli.output import finding_json, write, write_json
from workbench.files.headers import header_fields
from workbench.files.tree import Tree
from workbench.model.project import Advice, Project
from workbench.templating.dialects import Dialect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    with options.open_workspace(args) as workspace:
        values, choices = options.chosen(args, workspace)
        project = workspace.inspect(values, **choices)
    if args.format == "json":
        write_json(_as_json(project, workspace.tree(args.at)))
    else:
        write(_as_text(project))
    for finding in project.findings:
        print(finding, file=sys.stderr)
    return int(any(finding.severity == "error" for finding in project.findings))


def _as_json(project: Project, tree: Tree) -> dict[str, Any]:
    def header(path: str, kind: str) -> Any:
        return {} if kind in ("data", "manifest") else dict(header_fields(tree.text(path) or ""))

    return {
        "dialect": project.dialect.name,
        "jinja": project.dialect.options(),
        "dialects": {
            entry: {
                "dialect": (dialect := project.dialect_of(entry)).name,
                "jinja": dialect.options(),
                "rendered": dialect.is_rendered,
                "evidence": [each._asdict() for each in evidence],
            }
            for entry, evidence in project.evidence.items()
        },
        "layout": project.layout,
        "host": project.host,
        "hosts": project.hosts,
        "prompts": project.prompts,
        "entries": project.entries,
        "modes": {mode.name: mode.values for mode in project.modes},
        "slots": {
            slot.name: {"type": slot.type, "choices": slot.choices, "files": slot.files} for slot in project.slots
        },
        "scenarios": [scenario.name for scenario in project.scenarios],
        "capabilities": project.capabilities,
        "files": [{"path": path, "kind": f.kind, "header": header(path, f.kind)} for path, f in project.files.items()],
        "advice": [{"reason": a.reason, "dialect": a.dialect, "jinja": a.jinja} for a in project.advice],
        "findings": [finding_json(finding) for finding in project.findings],
    }


def _advice_line(advice: Advice) -> str:
    flags = [f"--dialect {advice.dialect}"] if advice.dialect else []
    flags += [f"--jinja {shlex.quote(_setting(name, value))}" for name, value in advice.jinja.items()]
    return " ".join([advice.reason, "Try", *flags])


def _setting(name: str, value: Any) -> str:
    """As `--jinja` takes it."""
    if isinstance(value, bool):
        return f"{name}={str(value).lower()}"
    return f"{name}={','.join(value) if isinstance(value, tuple) else value}"


def _spelled(dialect: Dialect) -> str:
    settings = [_setting(name, value) for name, value in dialect.options().items()]
    return " ".join([dialect.name, *settings]) + ("" if dialect.is_rendered else f" (not rendered: {dialect.title})")


def _dialect_lines(project: Project, entry: str) -> list[str]:
    shown = [f"  {each.file}:{each.line}: {each.reason} {each.code}" for each in project.evidence[entry]]
    return [f"{entry}: {_spelled(project.dialect_of(entry))}", *shown] if shown else []


def _as_text(project: Project) -> str:
    advice = list(map(_advice_line, project.advice))
    if project.root_above:
        advice.append(f"Include names start from a folder above. Try opening {'/'.join(['..'] * project.root_above)}")
    sections = {
        "Prompts, best first": project.prompts,
        "Dialects of single prompts": [line for entry in project.evidence for line in _dialect_lines(project, entry)],
        "Entries, best first": project.entries,
        "Modes": [f"{mode.name}: {', '.join(mode.values)}" for mode in project.modes],
        "Slots": [f"{slot.name} ({slot.type})" for slot in project.slots],
        "Scenarios": [scenario.name for scenario in project.scenarios],
        "Capabilities": project.capabilities,
        "Files": [f"{file.kind:<9}{path}" for path, file in project.files.items()],
        "Prompt folders": project.prompt_folders,
        "Suggestions": advice,
    }
    lines = [f"Dialect: {_spelled(project.dialect)}", f"Layout: {project.layout}"]
    lines += [f"Host: {project.host}"] if project.host else []
    for title, rows in sections.items():
        lines += ["", f"{title}:", *(f"  {row}" for row in rows)] if rows else []
    return "\n".join(lines) + "\n"
