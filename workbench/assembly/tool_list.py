"""The tools of a request: from the manifest, from JSON files and from headers, then narrowed by rules."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from workbench.assembly.conditions import expression_condition, unmet_reason
from workbench.errors import FileError
from workbench.files.globs import clean_path
from workbench.files.headers import as_list, header_fields
from workbench.files.yaml.loading import load_data
from workbench.i18n import tr
from workbench.model.assembly import Layer, Tool
from workbench.model.project import MANIFEST
from workbench.model.tool_definitions import tool_in
from workbench.model.tool_names import read_declared_tool

if TYPE_CHECKING:
    from workbench.assembly.scope import Scope


def declared_tools(scope: "Scope") -> list[Tool]:
    tools = []
    for index, spec in enumerate(scope.manifest.tools if scope.manifest else ()):
        reason = ""
        if spec.owner in scope.without:
            reason = tr("{name} is off", name=spec.owner)
        elif spec.when:
            reason = unmet_reason([expression_condition(scope, spec.when, ("tools", index, "when"))])
        own = Tool(spec.name or "", spec.deferred, spec.description, spec.parameters, MANIFEST)
        for tool in _read_file(clean_path(spec.file), scope) if spec.file else [own]:
            deferred = tool.deferred or spec.deferred
            tools.append(replace(tool, deferred=deferred, owner=spec.owner or "", reason=reason, data=spec.data))
    return tools


def tools_for_templates(scope: "Scope") -> list[dict[str, Any]]:
    """The value `tools`. Headers are read only while rendering, so their tools aren't in it."""
    keys = ("name", "description", "deferred", "owner")
    offered = (tool for tool in _apply_rules(scope.tools, scope) if not tool.reason)
    return [{**tool.data, **{key: getattr(tool, key) for key in keys}} for tool in offered]


def request_tools(scope: "Scope", layers: Iterable[Layer]) -> list[Tool]:
    """All tools in order, without repeats. One that is left out has a reason."""
    tools: dict[str, Tool] = {}
    for tool in scope.tools:
        if tool.name not in tools or tools[tool.name].reason:
            tools[tool.name] = tool
    deferred: list[str] = []
    loaded: list[str] = []
    declaring = (layer.file for layer in layers if layer.included and layer.kind not in ("slot", "item"))
    for path in dict.fromkeys(path for path in declaring if path.lower().endswith(".md")):
        for name, defers in map(
            read_declared_tool, as_list(header_fields(scope.renderer.read_to_print(path).text).get("tools"))
        ):
            if defers is not None:
                (deferred if defers else loaded).append(name)
            tools.setdefault(name, Tool(name, file=path))
    named = [name for name in tools if "*" not in name]
    united = [
        replace(tool, deferred=(tool.deferred or _among(name, deferred)) and not _among(name, loaded))
        for name, tool in tools.items()
        # A pattern stands for tools of its own only where it covers none that is named.
        if name in named or name not in deferred + loaded or not any(fnmatchcase(other, name) for other in named)
    ]
    return _apply_rules(united, scope)


def _among(name: str, patterns: Iterable[str]) -> bool:
    return any(name == pattern or ("*" in pattern and fnmatchcase(name, pattern)) for pattern in patterns)


def _apply_rules(tools: list[Tool], scope: "Scope") -> list[Tool]:
    for index, rule in enumerate(scope.manifest.tool_rules if scope.manifest else ()):
        if rule.when and not scope.evaluate(rule.when, ("tool_rules", index, "when")):
            continue
        reason = tr("dropped when {condition}", condition=rule.when) if rule.when else tr("dropped by a tool rule")
        tools = [replace(tool, deferred=True) if _among(tool.name, rule.defer) else tool for tool in tools]
        for n, tool in enumerate(tools):
            if _among(tool.name, rule.without) or (rule.only is not None and not _among(tool.name, rule.only)):
                tools[n] = replace(tool, reason=tool.reason or reason)
    return tools


def _read_file(path: str, scope: "Scope") -> Iterator[Tool]:
    data = load_data(scope.renderer.read(path).text, path)
    for wrapper in ("result", "tools"):
        data = data.get(wrapper, data) if isinstance(data, dict) else data
    for number, outer in enumerate(data if isinstance(data, list) else [data], 1):
        if (tool := tool_in(outer, path)) is None:
            cause = tr("Tool {number} has no name, or its schema isn't a mapping.", number=number)
            raise FileError(cause, tr("List the tools as OpenAI, Anthropic or MCP does."), file=path)
        yield tool
