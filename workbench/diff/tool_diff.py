"""Differences between the tools of two renders."""

import json
from collections.abc import Sequence

from workbench.diff.sections import Section, status_of
from workbench.diff.text_diff import diff_texts
from workbench.i18n import tr
from workbench.model.assembly import Tool


def compare_tools(old: Sequence[Tool], new: Sequence[Tool]) -> tuple[Section, ...]:
    """The list of names in order, then each definition that differs."""
    if not old and not new:
        return ()
    sections = [Section(diff_texts(_listing(old), _listing(new)), tr("Tools, in order"))]
    before, after = ({tool.name: tool for tool in tools} for tools in (old, new))
    for name, tool in {**before, **after}.items():
        diff = diff_texts(_definition(before.get(name)), _definition(after.get(name)))
        if diff.hunks:
            sections.append(Section(diff, name, path=tool.file, status=status_of(name in before, name in after)))
    return tuple(sections)


def same_tools(old: Sequence[Tool], new: Sequence[Tool]) -> bool:
    return _listing(old) == _listing(new) and list(map(_definition, old)) == list(map(_definition, new))


def _listing(tools: Sequence[Tool]) -> str:
    return "".join((tr("{name} (deferred)", name=tool.name) if tool.deferred else tool.name) + "\n" for tool in tools)


def _definition(tool: Tool | None) -> str:
    if tool is None:
        return ""
    schema = json.dumps(tool.schema, ensure_ascii=False, indent=2, default=str) if tool.schema else ""
    return "".join(f"{part}\n" for part in (tool.description, schema) if part)
