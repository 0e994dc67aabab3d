"""A tool as OpenAI, Anthropic, Gemini or MCP spells it."""

from typing import Any

from workbench.model.assembly import Tool

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema")


def tool_in(definition: Any, file: str = "") -> Tool | None:
    """None if it has no name, or a schema that isn't a mapping."""
    tool = definition.get("function", definition) if isinstance(definition, dict) else None
    if not isinstance(tool, dict) or not isinstance(tool.get("name"), str):
        return None
    schema = next((tool[key] for key in _SCHEMA_KEYS if tool.get(key) is not None), None)
    if not isinstance(schema, dict | None):
        return None
    return Tool(tool["name"], bool(definition.get("defer_loading")), str(tool.get("description") or ""), schema, file)
