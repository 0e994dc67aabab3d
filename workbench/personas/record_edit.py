"""Setting a field of an agent that a data file defines."""

from typing import Any

from workbench.containers.encoding import encode_value
from workbench.files.yaml.yaml_edit import KeyPath
from workbench.personas.header_edit import set_field


def set_record_field(text: str, keys: KeyPath, value: Any, file: str) -> str:
    """Of a text only the part that differs is written, so that its other lines stay wrapped as they are."""
    edit = encode_value(file, text, ".".join(map(str, keys)), value) if isinstance(value, str) else None
    return edit.applied_to(text) if edit else set_field(text, keys, value, file)
