"""Expert plugins: a `plugin.json` that lists an agent file under a name and an avatar."""

import posixpath
from collections.abc import Mapping
from typing import Any

from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.files.yaml.loading import load_json
from workbench.hosts.registry import PLUGIN_LISTINGS


def listing_fields(text: str) -> Mapping[str, Any]:
    try:
        data = load_json(text)
    except WorkbenchError:
        return {}
    return data if isinstance(data, dict) else {}


def listing_of(tree: Tree, path: str) -> str:
    """The path of the `plugin.json` whose `agentName` picks this file, if there is one."""
    agents, name = posixpath.split(path)
    if posixpath.basename(agents) != "agents":
        return ""
    listings = (posixpath.join(posixpath.dirname(agents), listing) for listing in PLUGIN_LISTINGS)
    return next((own for own in listings if f"{listing_fields(tree.text(own) or '').get('agentName')}.md" == name), "")
