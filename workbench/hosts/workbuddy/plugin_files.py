"""What the files of a loaded plugin are: its expert, other agents, skills and rules. Only `plugin.json` is read."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from workbench.files.globs import clean_path
from workbench.hosts.file_kinds import is_candidate
from workbench.hosts.workbuddy.inventory import EXPERT_MARKETS, Plugin
from workbench.hosts.workbuddy.plugin_tree import OWN_MARKET, Manifests
from workbench.i18n import tr
from workbench.model.listings import Listing
from workbench.model.project import FileKind

RULES = "rules"  # the collection of always-on rules
_RULE = re.compile(r"rules/.+\.mdc?")
_AGENT = re.compile(r"agents/[^/]+\.md")


class Known(NamedTuple):
    path: str
    kind: FileKind
    listing: Listing | None = None


def files_of(plugin: Plugin, manifests: Manifests) -> Iterator[Known]:
    folder, settings = plugin.folder, manifests.settings(plugin.folder)
    expert = _expert_of(plugin, manifests)
    origin = plugin.name
    members = {f"{each.get('id')}.md": each for each in _listed(settings.get("members")) if isinstance(each, dict)}
    named_rules = {clean_path(path) for path in _listed(settings.get("rules")) if isinstance(path, str)}
    if folder in manifests.plugins:
        yield Known(manifests.plugins[folder], "data")
    for path in manifests.under(folder):
        inner = path[len(folder) :]
        if path == expert:
            group = tr("My experts") if plugin.market == OWN_MARKET else tr("Experts")
            shown = {**members.get(inner.removeprefix("agents/"), {}), **settings}
            names = _texts(shown.get("displayName")) or _names(members.get(inner.removeprefix("agents/"), {}))
            yield Known(path, "persona", Listing(group, origin, names, _texts(shown.get("profession")), choosable=True))
        elif is_skill(inner):
            yield Known(path, "skill", Listing(tr("Skills of plugins"), origin, folded=True))
        elif (_RULE.fullmatch(inner) and is_candidate(path)) or inner in named_rules:
            yield Known(path, "rule", Listing(tr("Rules of plugins"), origin, collection=RULES, needs_persona=expert))
        elif _AGENT.fullmatch(inner) and is_candidate(path) and not plugin.name.startswith("welcomemode-"):
            member = members.get(inner.removeprefix("agents/"), {})
            group = tr("Team members") if expert and settings.get("expertType") == "team" else tr("Sub-agents")
            listing = Listing(group, origin, _names(member), _texts(member.get("profession")), folded=True)
            yield Known(path, "document", listing)


def is_skill(path: str) -> bool:
    """A page under `references/` is reading material, whatever its name."""
    return f"/{path}".endswith("/SKILL.md") and "/references/" not in f"/{path}"


def _expert_of(plugin: Plugin, manifests: Manifests) -> str:
    """Elsewhere than among the experts, it takes `expertType`: a plugin without it only brings sub-agents."""
    settings = manifests.settings(plugin.folder)
    path = f"{plugin.folder}agents/{settings.get('agentName')}.md"
    is_expert = settings.get("agentName") and (settings.get("expertType") or plugin.market in ("", *EXPERT_MARKETS))
    return path if is_expert and path in manifests.under(plugin.folder) else ""


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _names(member: Mapping[str, Any]) -> dict[str, str]:
    return _texts(member.get("name")) or _texts(member.get("displayName"))


def _texts(value: Any) -> dict[str, str]:
    """`{en, zh}`, or one text for both."""
    sides = value if isinstance(value, dict) else {"en": value}
    return {
        str(key)[:2]: " ".join(text.split()) for key, text in sides.items() if isinstance(text, str) and text.strip()
    }
