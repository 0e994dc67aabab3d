"""Writing results: exact UTF-8, whatever the terminal's encoding and line ends."""

import json
import sys
from typing import Any

from workbench.findings import Finding


def write(text: str) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def write_json(data: object) -> None:
    write(json.dumps(data, ensure_ascii=False, indent=2, default=str) + "\n")


def finding_json(finding: Finding) -> dict[str, Any]:
    return {key: getattr(finding, key) for key in ("rule", "severity", "file", "line", "message", "remedy")}
