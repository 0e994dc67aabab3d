"""Finding the plugins of a plugin tree, in the marketplace, cache and manifest-less layouts."""

import posixpath
import re
from bisect import bisect_left
from typing import Any, NamedTuple

from workbench.errors import WorkbenchError
from workbench.files.globs import clean_path, starting_with
from workbench.files.tree import Tree
from workbench.files.yaml.loading import load_json
from workbench.findings import Finding

LISTING_FOLDERS = (".workbuddy-plugin", ".codebuddy-plugin", ".claude-plugin")
OWN_MARKET = "my-experts"
_MANIFEST = re.compile(rf"(.*/)?(?:{'|'.join(map(re.escape, LISTING_FOLDERS))})/(plugin|marketplace)\.json")
_VERSION = r"v?\d+(?:\.\d+)+[\w.+-]*"
_WELCOME = re.compile(rf"(|.*/)welcomemode[-/][^/]+/({_VERSION}/)?(?:prompt\.tpl|agents/[^/]+\.md)")
_STORE = re.compile(r"(|.*/)(?:cache|marketplaces)/[^/]+/")
_BUILT_IN = "plugins/cache/workbuddy-builtin/"
_EXPERT_LISTING = re.compile(r"plugins/marketplaces/(?:my-)?experts/(?:.*/)?\.(?:work|code)buddy-plugin/")
_GROUPS = {"welcomemode": "welcomemode-", "interactionmode": "interactionmode-", "skills": "skill-"}


class Manifests:
    """Where the `plugin.json` and `marketplace.json` files are. A catalogue has hundreds, so each is read on demand."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.paths = tree, tree.paths()
        found = [match for path in self.paths if "-plugin/" in path and (match := _MANIFEST.fullmatch(path))]
        self.plugins = {match[1] or "": match[0] for match in found if match[2] == "plugin"}  # by folder
        self.markets = {match[1] or "": match[0] for match in found if match[2] == "marketplace"}
        self.findings: list[Finding] = []
        self._read: dict[str, dict[str, Any]] = {}

    def read(self, path: str) -> dict[str, Any]:
        """A broken file is reported, and its plugin is then known by its folder."""
        if path not in self._read:
            try:
                data = load_json(self.tree.read(path).text, path) if self.tree.exists(path) else {}
            except WorkbenchError as error:
                self.findings.append(Finding("plugin-manifest", "warning", error.cause, error.remedy, path, error.line))
                data = {}
            self._read[path] = data if isinstance(data, dict) else {}
        return self._read[path]

    def settings(self, folder: str) -> dict[str, Any]:
        return self.read(self.plugins[folder]) if folder in self.plugins else {}

    def under(self, folder: str) -> tuple[str, ...]:
        """The files in a folder, at any depth."""
        return starting_with(self.paths, folder)

    def subfolders(self, folder: str) -> list[str]:
        found: list[str] = []
        paths, index = self.under(folder), 0
        while index < len(paths):
            name, slash, _ = paths[index][len(folder) :].partition("/")
            if slash and not name.startswith("."):
                found.append(f"{folder}{name}/")
            # "0" follows "/", so this skips all that the subfolder holds.
            index = bisect_left(paths, f"{folder}{name}0") if slash else index + 1
        return found

    def listed(self, market: str) -> dict[str, str]:
        """Folder → name, for the plugins in a marketplace's own list."""
        plugins = self.read(self.markets[market]).get("plugins") if market in self.markets else None
        return {
            clean_path(market + plugin["source"]) + "/": str(plugin["name"])
            for plugin in (plugins if isinstance(plugins, list) else ())
            if isinstance(plugin, dict) and isinstance(plugin.get("source"), str) and plugin.get("name")
        }

    def named_folders(self, root: str, is_market: bool) -> dict[str, str]:
        """Folder → name, for every copy of every plugin below `root`."""
        found = _by_folder_name(self.under(root), root)
        found.update(self.listed(root) if is_market else {})
        for folder in self.plugins:
            if folder.startswith(root) and (name := self.settings(folder).get("name")):
                found[folder] = str(name)
        return {folder: name for folder, name in found.items() if self.under(folder)}

    def newest(self, folders: list[str]) -> str | None:
        """The highest version that hasn't been superseded."""
        current = [folder for folder in folders if not self.tree.exists(folder + ".orphaned_at")]
        return max(reversed(current), key=_version_of, default=None)


class PluginTree(NamedTuple):
    """The plugins that hold the templates. Folders are empty or end in `/`."""

    layout: str  # cache, marketplace, or plugins for a tree without manifests
    root: str
    manifests: Manifests

    @property
    def store(self) -> str | None:
        """The folder that holds `cache` and `marketplaces`, if the tree is part of an installation."""
        match = _STORE.fullmatch(self.root)
        return match[1] if match else None

    @property
    def is_data_folder(self) -> bool:
        return self.root.startswith("plugins/")


def welcome_roots(paths: tuple[str, ...]) -> set[tuple[bool, str]]:
    """Each folder that holds a welcome mode, after whether its plugins lack version folders."""
    found = (_WELCOME.fullmatch(path) for path in paths if "welcomemode" in path)
    return {(not match[2], match[1]) for match in found if match}


def find_plugins(tree: Tree) -> PluginTree | None:
    """Where both layouts are present, the cache is the one that the host reads."""
    manifests = Manifests(tree)
    roots = welcome_roots(manifests.paths)
    if not roots and _is_data_folder(manifests):
        return PluginTree("cache", _BUILT_IN, manifests)
    if not roots:
        named = [f for f in manifests.plugins if str(manifests.settings(f).get("name")).startswith("welcomemode-")]
        roots = {(True, next((m for m in manifests.markets if folder.startswith(m)), "")) for folder in named}
    if not roots:
        return None
    unversioned, root = min(roots)
    layout = "cache" if not unversioned else "marketplace" if root in manifests.markets else "plugins"
    return PluginTree(layout, root, manifests)


def _is_data_folder(manifests: Manifests) -> bool:
    """Its templates may lie inside the application, or not have been copied with it."""
    around = manifests.tree.surroundings
    listings = (*manifests.plugins.values(), *manifests.markets.values())
    return bool(around and around.root.name == ".workbuddy") or any(map(_EXPERT_LISTING.match, listings))


def _version_of(folder: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", posixpath.basename(folder[:-1]))]


def _by_folder_name(paths: tuple[str, ...], root: str) -> dict[str, str]:
    """With no manifests at all, `welcomemode/work/` is still the plugin `welcomemode-work`."""
    found = {}
    for folder in {path[len(root) :].rpartition("/")[0] for path in paths}:
        parts = folder.split("/")
        depth = 2 if parts[0] in _GROUPS else 1
        if len(parts) >= depth and parts[0] and not parts[0].startswith("."):
            name = _GROUPS.get(parts[0], "") + parts[depth - 1]
            depth += len(parts) > depth and re.fullmatch(_VERSION, parts[depth]) is not None
            found[root + "/".join(parts[:depth]) + "/"] = name
    return dict(sorted(found.items()))
