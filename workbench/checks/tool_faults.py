"""Tools: names that providers reject, descriptions that leave the model guessing, and text about absent ones."""

import json
import math
import re
from collections.abc import Collection, Iterator

from workbench.checks.places import Hit, about, in_file, in_output
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import TOOL_NAME, Assembly, Tool
from workbench.templating.spans import span_at

# In a header, `Bash(git add:*)`, `mcp__mail__*` and `edit/files` grant permissions; none is sent as a name.
_PERMISSION = re.compile(r"\(.*\)$|[*/.]", re.DOTALL)
_LIMITS = re.compile(
    r"\b(?:do not|don['’]t|never|not (?:for|when|to)|instead|avoid|unless|only (?:use|when|for|if))\b"
    r"|不要|不用|不适[用合]|不应|不能|不得|勿|禁止|改用|仅[在当用限]|只[在有用]",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"\bexamples?\b|\be\.g\.|\bfor instance\b|\bsuch as\b|例如|示例|举例|比如|例[：:]|如[：:]", re.IGNORECASE
)
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")
_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "multipleOf")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|[。！？；\n]")


def tool_names(assembly: Assembly, tree: Tree) -> Iterator[Finding]:
    for tool in assembly.tools:
        defined = not tool.file.lower().endswith(".md")
        if not TOOL_NAME.fullmatch(tool.name) and (defined or not _PERMISSION.search(tool.name)):
            message = tr("Providers reject the tool name “{name}”.", name=tool.name)
            yield _at_tool(tool, tree, "tool-name", message, tr("Use 1 to 64 ASCII letters, digits, _ and -."))


def tool_schemas(assembly: Assembly, tree: Tree) -> Iterator[Finding]:
    for tool in assembly.tools:
        for key, value in _misspelt(tool.schema):
            shown = f"{key}: {json.dumps(value, ensure_ascii=False, default=str)}"
            message = tr("The schema of {name} has {entry}, which isn't JSON Schema.", name=tool.name, entry=shown)
            remedy = tr("Choose from: {names}.", names=", ".join(_TYPES)) if key == "type" else tr("Write a number.")
            yield _at_tool(tool, tree, "tool-schema", message, remedy)


def _misspelt(schema: object) -> Iterator[tuple[str, object]]:
    pending = [schema]
    while pending:
        part = pending.pop()
        if isinstance(part, list):
            pending += part
        elif isinstance(part, dict):
            types = part.get("type", [])
            yield from (("type", one) for one in (types if isinstance(types, list) else [types]) if one not in _TYPES)
            for key in _BOUNDS:
                bound = part.get(key, 0)
                if not (type(bound) is int or (type(bound) is float and math.isfinite(bound))):
                    yield key, bound
            pending += (part.get(key) for key in ("items", "anyOf", "oneOf", "allOf", "additionalProperties"))
            for named in (part.get(key) for key in ("properties", "$defs", "definitions")):
                pending += named.values() if isinstance(named, dict) else ()


def tool_descriptions(assembly: Assembly, tree: Tree) -> Iterator[Finding]:
    for tool in assembly.tools:
        sentences = [sentence for sentence in _SENTENCE_END.split(tool.description) if sentence.strip()]
        purpose = any(not _LIMITS.match(part.strip()) and not _EXAMPLE.match(part.strip()) for part in sentences)
        example = _EXAMPLE.search(tool.description) or f"{tool.name}(" in tool.description
        parts = (
            (purpose, tr("what it is for")),
            (_LIMITS.search(tool.description), tr("when not to use it")),
            (example or "examples" in (tool.schema or {}), tr("an example")),
        )
        if lacking := [part for present, part in parts if not present]:
            message = tr("The description of {name} lacks: {parts}.", name=tool.name, parts=", ".join(lacking))
            remedy = tr("The model picks a tool by its description alone: add a sentence for each.")
            yield _at_tool(tool, tree, "tool-description", message, remedy)


def dropped_tools(assembly: Assembly, tree: Tree, switched_off: Collection[str]) -> Iterator[Finding]:
    offered = {tool.name for tool in assembly.tools}
    for tool in assembly.dropped_tools:
        if tool.owner not in switched_off or tool.name in offered:
            continue
        cause = tr("This names the tool {name}, which is gone while {owner} is off.", name=tool.name, owner=tool.owner)
        remedy = tr("Move the sentence into a layer that {owner} owns.", owner=tool.owner)
        mention = _mention(tool.name)
        for message in (message for message in assembly.messages if message.place != "history"):
            for match in mention.finditer(message.text):
                span = span_at(message.spans, match.start())
                if span and span.file and span.slot != "message":
                    yield in_output(Hit("dropped-tool", *match.span(), cause, remedy), message.spans, tree)
        for other in assembly.tools:
            if mention.search(other.description):
                yield _at_tool(
                    other, tree, "dropped-tool", cause, tr("Remove it from the description of {name}.", name=other.name)
                )


def _mention(name: str) -> re.Pattern[str]:
    """A name that is also an ordinary word counts only where it is marked as a tool's."""
    word = re.escape(name)
    if re.fullmatch(r"[A-Za-z][a-z]*", name):
        capitalised = rf"|(?<=[a-z,] ){word}\b" if name[0].isupper() else ""
        marked = rf"(?<=`){word}(?=[`(])|\b{word}(?= tool\b|\(| ?工具)|(?<=[Uu]se ){word}\b|(?<=[Cc]all ){word}\b"
        return re.compile(marked + capitalised, re.ASCII)
    return re.compile(rf"(?<![\w-]){word}(?![\w-])", re.ASCII)


def _at_tool(tool: Tool, tree: Tree, rule: str, message: str, remedy: str) -> Finding:
    text = (tree.text(tool.file) if tool.file else None) or ""
    name = rf"({re.escape(tool.name)})(?![\w-])"
    match = re.search(rf"name[\"']?\s*:\s*[\"']?{name}", text) or re.search(rf"(?<![\w-]){name}", text)
    if match is None:
        return about(rule, message, remedy, tool.file)
    return in_file(Hit(rule, *match.span(1), message, remedy), tool.file, text)
