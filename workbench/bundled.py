"""Where the icons, translations, example workspaces and manual are installed."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_BASE = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _BASE / "resources"
EXAMPLES = _BASE / "templates"
DOCS = _BASE / "docs"
