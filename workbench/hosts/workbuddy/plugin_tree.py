"""Finding the plugins of a plugin tree, in the marketplace, cache and manifest-less layouts."""

import posixpath
import re
from dataclasses import dataclass
from typing import Any

from workbench.errors import WorkbenchError
from workbench.files.globs import clean_path
from workbench.files.tree import Tree
from workbench.files.yaml.loading import load_json
from workbench.findings import Finding

LISTING_FOLDERS = (".workbuddy-plugin", ".codebuddy-plugin", ".claude-plugin")
_MANIFEST = re.compile(rf"(.*/)?(?:{'|'.join(map(re.escape, LISTING_FOLDERS))})/(plugin|marketplace)\.json")
_VERSION = r"v?\d+(?:\.\d+)+[\w.+-]*"
_WELCOME = re.compile(rf"(|.*/)welcomemode[-/][^/]+/({_VERSION}/)?(?:prompt\.tpl|agents/[^/]+\.md)")
_GROUPS = {"welcomemode": "welcomemode-", "interactionmode": "interactionmode-", "skills": "skill-"}


@dataclass(frozen=True)
class PluginTree:
    """Folders are empty or end in `/`. `experts` maps each expert's agent file to its `plugin.json`."""

    layout: str  # cache, marketplace, or plugins for a tree without manifests
    root: str
    folders: dict[str, str]
    experts: dict[str, str]
    findings: list[Finding]

    @property
    def is_data_folder(self) -> bool:
        return self.root.startswith("plugins/")


def read_settings(tree: Tree, path: str, findings: list[Finding]) -> dict[str, Any]:
    """A broken file is reported, and its plugin is then known by its folder."""
    try:
        data = load_json(tree.read(path).text, path) if tree.exists(path) else {}
    except WorkbenchError as error:
        findings.append(Finding("plugin-manifest", "warning", error.cause, error.remedy, path, error.line))
        return {}
    return data if isinstance(data, dict) else {}


def welcome_roots(paths: tuple[str, ...]) -> set[tuple[bool, str]]:
    """Each folder that holds a welcome mode, after whether its plugins lack version folders."""
    found = (_WELCOME.fullmatch(path) for path in paths if "welcomemode" in path)
    return {(not match[2], match[1]) for match in found if match}


def find_plugins(tree: Tree) -> PluginTree | None:
    """None unless there is a welcome mode. Where both layouts are present, the cache is the one that the host reads."""
    paths = tree.paths()
    findings: list[Finding] = []
    manifests = [match for path in paths if "-plugin/" in path and (match := _MANIFEST.fullmatch(path))]
    own = {match[1] or "": match[0] for match in manifests if match[2] == "plugin"}
    markets = {match[1] or "": match[0] for match in manifests if match[2] == "marketplace"}
    settings = {folder: read_settings(tree, path, findings) for folder, path in own.items()}

    roots = welcome_roots(paths)
    if not roots:
        named = [folder for folder, data in settings.items() if str(data.get("name")).startswith("welcomemode-")]
        roots = {(True, next((market for market in markets if folder.startswith(market)), "")) for folder in named}
    if not roots:
        return None
    unversioned, root = min(roots)

    found = _by_folder_name(paths, root)
    if unversioned and root in markets:
        listed = read_settings(tree, markets[root], findings).get("plugins")
        for plugin in listed if isinstance(listed, list) else ():
            if isinstance(plugin, dict) and isinstance(plugin.get("source"), str) and plugin.get("name"):
                found[clean_path(root + plugin["source"]) + "/"] = str(plugin["name"])
    found.update({f: str(data["name"]) for f, data in settings.items() if f.startswith(root) and data.get("name")})
    present = {path[: n + 1] for path in paths for n, character in enumerate(path) if character == "/"} | {""}
    live = [folder for folder in found if folder in present and not tree.exists(folder + ".orphaned_at")]
    live.sort(key=lambda folder: [int(n) for n in re.findall(r"\d{1,9}", posixpath.basename(folder[:-1]))])

    agents = {f"{f}agents/{data['agentName']}.md": own[f] for f, data in settings.items() if data.get("agentName")}
    experts = {path: manifest for path, manifest in agents.items() if tree.exists(path)}
    layout = "cache" if not unversioned else "marketplace" if root in markets else "plugins"
    return PluginTree(layout, root, {found[folder]: folder for folder in live}, experts, findings)


def _by_folder_name(paths: tuple[str, ...], root: str) -> dict[str, str]:
    """With no manifests at all, `welcomemode/work/` is still the plugin `welcomemode-work`."""
    found = {}
    for folder in {posixpath.dirname(path[len(root) :]) for path in paths if path.startswith(root)}:
        parts = folder.split("/")
        depth = 2 if parts[0] in _GROUPS else 1
        if len(parts) >= depth and parts[0] and not parts[0].startswith("."):
            name = _GROUPS.get(parts[0], "") + parts[depth - 1]
            depth += len(parts) > depth and re.fullmatch(_VERSION, parts[depth]) is not None
            found[root + "/".join(parts[:depth]) + "/"] = name
    return dict(sorted(found.items()))
