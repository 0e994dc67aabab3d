"""A new expert, as the plugin that WorkBuddy's validator accepts, and its entry in the marketplace's list."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from workbench.errors import FileError
from workbench.files.globs import starting_with
from workbench.files.tree import Tree
from workbench.files.yaml.loading import load_json
from workbench.hosts.homes import Home, NewFiles, NewItem, slug, with_header
from workbench.hosts.workbuddy.inventory import EXPERT_MARKETS
from workbench.i18n import tr

_EXPERT_FOLDER = re.compile(rf"((?:.*/)?marketplaces/({'|'.join(EXPERT_MARKETS)})/)plugins/([^/]+)/?")
_CHINESE = "[\u4e00-\u9fff]"  # compiled when it is used: a range this wide is slow
_TAGS = ({"en": "Advice", "zh": "咨询"}, {"en": "Review", "zh": "审阅"}, {"en": "Planning", "zh": "规划"})
_QUICK_PROMPTS = (
    {"en": "What can you help me with?", "zh": "你能帮我做什么？"},
    {"en": "Review my draft and suggest improvements.", "zh": "请审阅我的草稿，并提出改进建议。"},
    {"en": "Help me plan the next steps.", "zh": "帮我规划接下来的步骤。"},
)
_SHORTEST_CHINESE, _LONGEST_CHINESE = 40, 50  # of `displayDescription`
_FILLING = (
    "先弄清你的目标和背景，",
    "再给出清楚可行的建议，",
    "拿不准时会直说，",
    "并指出还缺什么信息，",
    "随时可以追问。",
)


@dataclass(frozen=True)
class ExpertHome(Home):
    is_plugin: ClassVar[bool] = True

    def identifier(self, tree: Tree, item: NewItem) -> str:
        """The validator refuses one letter, and `team-lead`."""
        name = slug(item.identifier or item.name, "expert", ascii_only=True)
        is_refused = len(name) < 2 or name == "team-lead"
        return super().identifier(tree, item._replace(identifier=f"{name}-expert" if is_refused else name))

    def is_free(self, tree: Tree, identifier: str) -> bool:
        folder = self._folder(identifier)
        return not starting_with(tree.paths(), folder) and super().is_free(tree, identifier)

    def files(self, tree: Tree, item: NewItem) -> NewFiles:
        name = self.identifier(tree, item)
        folder, path = self._folder(name), self.path.replace("{name}", name)
        settings = _settings(name, item)
        header = {key: settings[key] for key in ("name", "description", "displayName", "profession")}
        texts = {
            path: with_header({**header, "maxTurns": 50}, item.body),
            folder + ".codebuddy-plugin/plugin.json": _json(settings),
            **registration(tree, folder, settings),
        }
        return NewFiles(path, texts, folder + settings["avatar"])

    def _folder(self, identifier: str) -> str:
        return f"{self.path.partition('{name}')[0]}{identifier}/"


def registration(tree: Tree, folder: str, settings: Mapping[str, object] | None) -> dict[str, str]:
    """The marketplace's list with this expert in it or, without `settings`, out of it. Raises `FileError`."""
    from workbench.files.yaml import yaml_edit

    if not (match := _EXPERT_FOLDER.fullmatch(folder)):
        return {}
    path, source = match[1] + ".codebuddy-plugin/marketplace.json", f"./plugins/{match[3]}"
    name = str((settings or {}).get("name") or match[3])
    entry = {"name": name, "source": source, "description": str((settings or {}).get("description") or "")}
    if not tree.exists(path):
        # Without a list every expert of the folder was shown, and a new list must not hide them.
        homes = (_EXPERT_FOLDER.match(other) for other in starting_with(tree.paths(), match[1]))
        others = dict.fromkeys(home[3] for home in homes if home and home[0].endswith("/") and home[3] != match[3])
        plugins = [*({"name": each, "source": f"./plugins/{each}", "description": each} for each in others), entry]
        return {path: _json({"name": match[2], "description": "My experts", "plugins": plugins})} if settings else {}
    text = tree.read(path).text
    market = load_json(text, path)
    listed = market.get("plugins", []) if isinstance(market, dict) else None
    if not isinstance(listed, list):
        raise FileError(tr("This file holds no list of plugins."), tr("Write them as a list under plugins."), file=path)
    same = (
        n for n, e in enumerate(listed) if isinstance(e, dict) and (e.get("name") == name or e.get("source") == source)
    )
    if (index := next(same, None)) is None:
        return {path: yaml_edit.append(text, ("plugins",), entry, file=path, as_json=True)} if settings else {}
    if settings is None:
        return {path: yaml_edit.remove(text, ("plugins", index), file=path, as_json=True)}
    return {path: yaml_edit.set_value(text, ("plugins", index), {**listed[index], **entry}, file=path, as_json=True)}


def _settings(name: str, item: NewItem) -> dict[str, Any]:
    """The user writes one language, and the validator wants both, so the other side starts plain."""
    is_chinese = bool(re.search(_CHINESE, item.description))
    english_name = name.replace("-", " ").title() if re.search(_CHINESE, item.name) else item.name
    english = f"{english_name}, a custom expert" if is_chinese or not item.description else item.description
    return {
        "name": name,
        "plugin": name,
        "version": "1.0.0",
        "description": english,
        "expertType": "agent",
        "agentName": name,
        "agents": [f"./agents/{name}.md"],
        "displayName": {"en": english_name, "zh": item.name},
        "profession": {"en": english_name, "zh": item.name},
        "displayDescription": {"en": english, "zh": _card_text(item.description if is_chinese else "自定义专家")},
        "avatar": "avatars/expert.png",
        "categoryId": "12-IndustryConsultant",
        "defaultInitPrompt": _QUICK_PROMPTS[0],
        "tags": _TAGS,
        "quickPrompts": _QUICK_PROMPTS,
    }


def _card_text(description: str) -> str:
    """As long as the validator wants it."""
    text = description.rstrip("。") + "："
    for clause in _FILLING:
        if len(text) < _SHORTEST_CHINESE:
            text += clause
    return text[:-1][: _LONGEST_CHINESE - 1] + "。"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"
