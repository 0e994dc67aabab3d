"""What to tell the user before a capture's values are written into the folder."""

from workbench.checks.safety import secrets
from workbench.files.lines import line_at


def secrets_in(text: str) -> list[tuple[int, str]]:
    """The line and a warning for each thing that looks secret."""
    return sorted((line_at(text, hit.start), hit.message) for hit in secrets(text))
