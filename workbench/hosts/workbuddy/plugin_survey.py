"""What WorkBuddy makes of a plugin tree: its entries, modes and slots, and a data folder's reminders."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from workbench.files.globs import expand
from workbench.files.tree import Tree
from workbench.hosts.file_kinds import is_candidate, prose_kind
from workbench.hosts.survey import Survey
from workbench.hosts.workbuddy.plugin_tree import PluginTree, read_settings
from workbench.i18n import mark
from workbench.model.project import TEMPLATE_ENDINGS, Budget, Mode, Slot
from workbench.templating.dialects import Dialect
from workbench.templating.include_names import Names

_MODES = (
    ("welcomeMode", mark("Welcome"), "welcomemode-", ("work", "code", "design")),
    ("workMode", mark("Interaction"), "interactionmode-", ("ask", "plan", "craft", "expert")),
)
_SLOTS = (
    Slot("ResponseLanguage", choices=("English", "简体中文")),
    Slot("IsWindows", "switch", on="true", off=""),
    Slot("LocalSkillsMemoryEnabled", "switch", default="true", on="true", off=""),
    Slot("ExpertManagementEnabled", "switch", default="true", on="true", off=""),
    Slot("WorkingMemoryContent", "multiline", budget=Budget(8000)),
    Slot("UserLocalMemoryContent", "multiline", budget=Budget(4000)),
    Slot("UserMemoryContent", "multiline", budget=Budget(10000)),
    Slot("PluginAgentPrompt", "multiline"),
)
_MEMORY_FILES = {
    "WorkingMemoryContent": ("memory/MEMORY.md",),
    "UserLocalMemoryContent": ("MEMORY.md",),
    "UserMemoryContent": ("memory/*_memory.md",),
}
_IDENTITY_FILES = ("SOUL.md", "IDENTITY.md", "USER.md")
_PLUGIN_DATA = re.compile(r"settings\.json|\.\w+-plugin/\w+\.json|\.orphaned_at")


def survey_plugins(tree: Tree, plugins: PluginTree, dialect: Dialect, declared: Collection[str]) -> Survey:
    # The longest folder comes first, so that a path is named after the plugin that really holds it.
    mounts = sorted(((name + "/", folder) for name, folder in plugins.folders.items()), key=lambda m: -len(m[1]))
    roots = Names.from_roots(dialect.roots).mounts if dialect.roots else ()
    survey = Survey(plugins.layout, Names((*mounts, *roots)), findings=list(plugins.findings))
    survey.entry_mode, survey.aliases = "welcomeMode", {"interactionMode": "workMode"}
    survey.persona_slot, survey.slots = "PluginAgentPrompt", list(_SLOTS)
    for name, label, prefix, usual in _MODES:
        values = [plugin[len(prefix) :] for plugin in sorted(plugins.folders) if plugin.startswith(prefix)]
        values.sort(key=lambda value: (*usual, value).index(value))
        if name == survey.entry_mode:
            entries = {value: _entry(tree, plugins.folders[prefix + value], survey) for value in values}
            survey.entry_of = {value: entry for value, entry in entries.items() if entry}
            values = list(survey.entry_of)
        survey.modes += [Mode(name, tuple(values), label)] if values else []
    survey.entries = list(survey.entry_of.values())
    survey.kinds.update(dict.fromkeys(survey.entries, "entry"))
    if "" in plugins.folders.values():
        survey.root_above = 2  # the folder is itself one plugin, such as `welcomemode/work`

    fragments = [path for path in declared if tree.exists(path)]
    for path in tree.paths():
        name = survey.names.name_of(path) or ""
        inner = name.partition("/")[2] or path.removeprefix(plugins.root)
        is_live = (
            name or not (plugins.layout == "cache" and path.startswith(plugins.root))
        ) and "welcomemode" not in path
        if path in survey.kinds or path in declared:
            continue
        if _PLUGIN_DATA.fullmatch(inner) and path.startswith(plugins.root):
            survey.kinds[path] = "data"
        elif name and is_candidate(path) and (inner.startswith("fragments/") or path.endswith(TEMPLATE_ENDINGS)):
            fragments.append(path)
        elif is_live and is_candidate(path) and (kind := prose_kind(path, tree.text(path) or "")):
            survey.kinds[path] = kind
    for agent, manifest in plugins.experts.items():
        survey.kinds.update({agent: "persona", manifest: "data"})
    survey.add_templates(tree, dialect, [*survey.entries, *fragments])
    survey.prompts = list(survey.entries)
    survey.strays = set(fragments).difference(declared, *survey.includes.values())
    for path in survey.sources:
        if name := survey.names.name_of(path) or "":
            survey.labels[path] = re.sub(r"^(welcomemode|interactionmode|prompt)-|(?<=/)fragments/", "", name)
    if plugins.is_data_folder:
        _add_data_folder(tree, survey)
    return survey


def _entry(tree: Tree, folder: str, survey: Survey) -> str | None:
    agent = read_settings(tree, folder + "settings.json", survey.findings).get("agent")
    return next(filter(tree.exists, [f"{folder}agents/{agent}.md", folder + "prompt.tpl"]), None)


def _add_data_folder(tree: Tree, survey: Survey) -> None:
    """The host's own wording round these reminders isn't known, so the wrapper is approximate."""
    for index, slot in enumerate(survey.slots):
        for path in expand(_MEMORY_FILES.get(slot.name, ()), tree.paths())[:1]:
            survey.slots[index] = replace(slot, file=path)
    parts: list[dict[str, Any]] = [
        {"id": "identity", "group": [{"file": name, "optional": True} for name in _IDENTITY_FILES], "author": "user"},
        {"id": "always-on rules", "value": "rules", "author": "user"},
        {"id": "expert", "value": "PluginAgentPrompt", "author": "plugin"},
    ]
    reminder = {
        "id": "reminder (approximate wrapper)",
        "group": parts,
        "wrap": "system-reminder",
        "place": "first_message",
    }
    survey.stack = {
        "layers": [{"id": "entry", "entry": True}, reminder],
        "collections": {"rules": {"files": ["rules/**/*.md", "rules/**/*.mdc"], "where": "item.alwaysApply == true"}},
    }
