"""Which plugins WorkBuddy loads, and from which copy. All other copies, and the catalogues, are set aside."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.files.yaml.loading import json_mapping
from workbench.hosts.workbuddy.plugin_tree import OWN_MARKET, PluginTree, welcome_roots
from workbench.i18n import tr
from workbench.model.listings import Shelf

EXPERT_MARKETS = (OWN_MARKET, "experts")
# Every prompt is made of these, whatever the lists of installed and enabled plugins say.
_TEMPLATE_PLUGINS = ("welcomemode-", "interactionmode-", "prompt-")


class Plugin(NamedTuple):
    name: str
    folder: str
    market: str = ""  # empty for the plugins that come with the templates


@dataclass
class Inventory:
    live: list[Plugin] = field(default_factory=list)
    shelves: list[Shelf] = field(default_factory=list)

    @property
    def built_in(self) -> dict[str, str]:
        """Name → folder."""
        return {plugin.name: plugin.folder for plugin in self.live if not plugin.market}

    @property
    def folders(self) -> tuple[str, ...]:
        """Those of all plugins and shelves."""
        return *(plugin.folder for plugin in self.live), *(shelf.folder for shelf in self.shelves)


def take_inventory(plugins: PluginTree) -> Inventory:
    return _Stocktaking(plugins).run()


class _Stocktaking:
    def __init__(self, plugins: PluginTree) -> None:
        self._plugins, self._manifests, self._found = plugins, plugins.manifests, Inventory()
        self._installed: dict[str, Any] | None = None  # None where no list says, and so the cache has to
        if plugins.store is not None:
            listed = self._manifests.read(plugins.store + "installed_plugins.json").get("plugins")
            self._installed = listed if isinstance(listed, dict) else None
        enabled = self._manifests.read("settings.json").get("enabledPlugins") if plugins.is_data_folder else None
        self._enabled: dict[str, Any] = enabled if isinstance(enabled, dict) else {}

    def run(self) -> Inventory:
        manifests, store, root = self._manifests, self._plugins.store, self._plugins.root
        self._built_in()
        if store is None:
            self._loose_experts()
            return self._found
        markets = [folder for folder in manifests.subfolders(store + "marketplaces/") if folder != root]
        experts = [folder for name in EXPERT_MARKETS if (folder := f"{store}marketplaces/{name}/") in markets]
        for market in experts:
            self._experts(market)
        for cache in manifests.subfolders(store + "cache/"):
            for plugin in manifests.subfolders(cache) if cache != root else ():
                versions = [plugin] if plugin in manifests.plugins else manifests.subfolders(plugin)
                self._choose_copy(_last(plugin), _last(cache), versions, _last(cache))
        for market in markets:
            if market not in experts:
                self._catalogue(market)
        return self._found

    def _built_in(self) -> None:
        plugins, manifests = self._plugins, self._manifests
        copies: dict[str, list[str]] = {}
        for folder, name in manifests.named_folders(plugins.root, plugins.layout == "marketplace").items():
            copies.setdefault(name, []).append(folder)
        for name, folders in copies.items():
            self._choose_copy(name, _last(plugins.root), folders, "")
        live = self._found.built_in
        for _, root in sorted(welcome_roots(manifests.paths)):
            if not plugins.root.startswith(root) and not root.startswith(plugins.root):
                for folder, name in manifests.named_folders(root, root in manifests.markets).items():
                    self._set_aside_copy(folder, live.get(name))

    def _choose_copy(self, name: str, market: str, versions: list[str], origin: str) -> None:
        found, key = self._found, f"{name}@{market}"
        # An expert runs from its marketplace's folder, even where the cache has a copy.
        running = next((each.folder for each in found.live if (each.name, each.market) == (name, market)), None)
        is_needed = not origin and name.startswith(_TEMPLATE_PLUGINS)
        if running is None and (self._installed is None or key in self._installed or not origin):
            running = self._installed_copy(key, versions) or self._manifests.newest(versions)
            if running is not None and self._enabled.get(key) is False and not is_needed:
                reason = tr("This plugin is switched off in settings.json, so WorkBuddy doesn't load it.")
                found.shelves += [Shelf(folder, tr("Switched off"), reason) for folder in versions]
                return
            if running is not None:
                found.live.append(Plugin(name, running, origin))
        for folder in versions:
            if folder != running:
                self._set_aside_copy(folder, running)

    def _installed_copy(self, key: str, versions: list[str]) -> str | None:
        """`installPath` is absolute, and perhaps from another system, so only its end counts."""
        entries = (self._installed or {}).get(key)
        for entry in entries if isinstance(entries, list) else [entries]:
            path = str(entry.get("installPath", "")) if isinstance(entry, dict) else ""
            version = _last(path.replace("\\", "/"))
            if copy := next((folder for folder in versions if _last(folder) == version), None):
                return copy
        return None

    def _set_aside_copy(self, folder: str, live: str | None) -> None:
        if live is None:
            reason = tr("This plugin isn't installed, so WorkBuddy doesn't load it.")
            self._found.shelves.append(Shelf(folder, tr("Not installed"), reason))
        elif folder:
            reason = tr("WorkBuddy loads another copy of this plugin, so edits here change no prompt.")
            self._found.shelves.append(Shelf(folder, tr("Other copies"), reason, live))

    def _experts(self, market: str) -> None:
        """They run from their marketplace's folder, and are installed by being in its list."""
        manifests = self._manifests
        listed = manifests.listed(market)
        has_list = market in manifests.markets and "plugins" in manifests.read(manifests.markets[market])
        for folder in dict.fromkeys([*manifests.subfolders(market + "plugins/"), *listed]):
            if folder in listed or not has_list:
                self._found.live.append(Plugin(listed.get(folder, _last(folder)), folder, _last(market)))
            else:
                reason = tr("{file} doesn't list this expert, so WorkBuddy doesn't offer it.", file="marketplace.json")
                self._found.shelves.append(Shelf(folder, tr("Not installed"), reason))

    def _catalogue(self, market: str) -> None:
        manifests, name = self._manifests, _last(market)
        reason = tr("This is in the catalogue {name} and isn't installed, so WorkBuddy doesn't load it.", name=name)
        self._found.shelves.append(Shelf(market, tr("Catalogue: {name}", name=name), reason))
        cache = f"{self._plugins.store}cache/{name}/"
        if not manifests.under(cache):
            return
        # A broken catalogue is not the user's to mend, so it isn't reported.
        sources = {folder: _last(folder) for folder in manifests.plugins if folder.startswith(market)}
        if market in manifests.markets and json_mapping(manifests.tree.text(manifests.markets[market])):
            sources.update(manifests.listed(market))
        live = {plugin.name: plugin.folder for plugin in self._found.live if plugin.market == name}
        shelved = {shelf.folder: shelf for shelf in self._found.shelves}
        for folder, plugin in sources.items():
            if folder in shelved:
                continue
            if plugin in live:
                self._set_aside_copy(folder, live[plugin])
            elif off := next((s for s in shelved.values() if s.folder.startswith(f"{cache}{plugin}/")), None):
                self._found.shelves.append(Shelf(folder, off.group, off.reason))

    def _loose_experts(self) -> None:
        """Outside an installation, any plugin beside the templates may be an expert."""
        taken = self._found.folders
        for folder in self._manifests.plugins:
            if folder not in taken and self._manifests.settings(folder).get("agentName"):
                self._found.live.append(Plugin(_last(folder), folder, "experts"))


def _last(folder: str) -> str:
    return folder.rstrip("/").rpartition("/")[2]
