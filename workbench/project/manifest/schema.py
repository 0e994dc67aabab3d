"""The manifest's JSON Schema. `python -m workbench.project.manifest.schema` rewrites the published copy."""

import json
from dataclasses import asdict
from typing import Any

from workbench.bundled import RESOURCES
from workbench.project.manifest.root import Manifest
from workbench.templating.dialects import OPTIONS, Dialect

SCHEMA_FILE = RESOURCES / "workbench.schema.json"


def manifest_schema() -> dict[str, Any]:
    schema = Manifest.model_json_schema()
    types = {bool: "boolean", str: "string", tuple: ["array", "string"]}
    options = {name: {"type": types[type(value)]} for name, value in asdict(Dialect()).items() if name in OPTIONS}
    schema["properties"]["jinja"].update(properties=options, additionalProperties=False)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


if __name__ == "__main__":
    SCHEMA_FILE.write_bytes(json.dumps(manifest_schema(), ensure_ascii=False, indent=1).encode() + b"\n")
