"""Expert plugins: a `plugin.json` that lists an agent file under a name and an avatar."""

import posixpath

from workbench.files.tree import Tree
from workbench.files.yaml.loading import json_mapping
from workbench.hosts.registry import PLUGIN_LISTINGS


def listing_of(tree: Tree, path: str) -> str:
    """The path of the `plugin.json` whose `agentName` picks this file, if there is one."""
    agents, name = posixpath.split(path)
    if posixpath.basename(agents) != "agents":
        return ""
    listings = (posixpath.join(posixpath.dirname(agents), listing) for listing in PLUGIN_LISTINGS)
    return next((own for own in listings if f"{json_mapping(tree.text(own)).get('agentName')}.md" == name), "")


def plugin_folder(listing: str) -> str:
    """The folder of the plugin whose `plugin.json` this is."""
    return posixpath.dirname(posixpath.dirname(listing))
