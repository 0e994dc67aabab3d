"""What WorkBuddy makes of a plugin tree: its entries, modes and slots, and a data folder's reminders."""

import re
from collections.abc import Collection
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.hosts.file_kinds import is_candidate, prose_kind
from workbench.hosts.survey import Survey
from workbench.hosts.workbuddy.inventory import Inventory, take_inventory
from workbench.hosts.workbuddy.plugin_files import RULES, files_of, is_skill
from workbench.hosts.workbuddy.plugin_tree import Manifests, PluginTree
from workbench.i18n import mark, tr
from workbench.model.listings import Listing, Shelf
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
    "WorkingMemoryContent": "memory/MEMORY.md",
    "UserLocalMemoryContent": "MEMORY.md",
    "UserMemoryContent": "memory/*_memory.md",
}
_IDENTITY_FILES = ("SOUL.md", "IDENTITY.md", "USER.md")
_ALWAYS_ON = "item.alwaysApply == true and item.enabled != false"
_PLUGIN_DATA = re.compile(r"settings\.json|\.\w+-plugin/\w+\.json|\.orphaned_at")


def survey_plugins(tree: Tree, plugins: PluginTree, dialect: Dialect, declared: Collection[str]) -> Survey:
    inventory, manifests = take_inventory(plugins), plugins.manifests
    folders = inventory.built_in
    # The longest folder comes first, so that a path is named after the plugin that really holds it.
    mounts = sorted(((name + "/", folder) for name, folder in folders.items()), key=lambda m: -len(m[1]))
    roots = Names.from_roots(dialect.roots).mounts if dialect.roots else ()
    survey = Survey(plugins.layout, Names((*mounts, *roots)), shelves=list(inventory.shelves))
    survey.aliases = {"interactionMode": "workMode"}
    survey.persona_slot, survey.slots = "PluginAgentPrompt", list(_SLOTS)
    for name, label, prefix, usual in _MODES:
        values = [plugin[len(prefix) :] for plugin in sorted(folders) if plugin.startswith(prefix)]
        values.sort(key=lambda value: (*usual, value).index(value))
        if name == "welcomeMode":
            entries = {value: _entry(manifests, folders[prefix + value]) for value in values}
            survey.entry_of = {value: entry for value, entry in entries.items() if entry}
            values = list(survey.entry_of)
            survey.entry_mode = name if values else ""
        survey.modes += [Mode(name, tuple(values), label)] if values else []
    survey.entries = list(survey.entry_of.values())
    survey.kinds.update(dict.fromkeys(survey.entries, "entry"))
    if "" in folders.values():
        survey.root_above = 2  # the folder is itself one plugin, such as `welcomemode/work`

    fragments = [path for path in declared if tree.exists(path)]
    for folder in folders.values():
        for path in manifests.under(folder):
            inner = (survey.names.name_of(path) or "").partition("/")[2]
            if path in survey.kinds or path in declared:
                continue
            if _PLUGIN_DATA.fullmatch(inner):
                survey.kinds[path] = "data"
            elif _is_fragment(inner):
                fragments.append(path)
    if plugins.layout == "marketplace":
        survey.kinds[manifests.markets[plugins.root]] = "data"
    for known in (known for plugin in inventory.live for known in files_of(plugin, manifests)):
        if known.path not in survey.kinds and known.path not in fragments:
            survey.kinds[known.path] = known.kind
            survey.listings.update({known.path: known.listing} if known.listing else {})
    if plugins.is_data_folder:
        _add_users_files(manifests, survey)
    elif plugins.store is None:
        _add_loose_files(tree, inventory, survey, declared)
    survey.add_templates(tree, dialect, [*survey.entries, *fragments])
    survey.prompts = list(survey.entries)
    survey.strays = set(fragments).difference(declared, *survey.includes.values())
    for path in survey.sources:
        if name := survey.names.name_of(path) or "":
            survey.labels[path] = re.sub(r"^(welcomemode|interactionmode|prompt)-|(?<=/)fragments/", "", name)
    if plugins.is_data_folder:
        _add_data_folder(manifests, survey)
    if not survey.entries:
        cause = tr("This folder has no welcomemode plugin, so WorkBuddy's system prompt isn't shown or counted.")
        remedy = tr("Copy the built-in plugins into {folder} to see it.", folder=plugins.root)
        survey.findings.append(Finding("plugin-manifest", "warning", cause, remedy))
    survey.findings += manifests.findings
    return survey


def _entry(manifests: Manifests, folder: str) -> str | None:
    agent = manifests.read(folder + "settings.json").get("agent")
    return next(filter(manifests.tree.exists, [f"{folder}agents/{agent}.md", folder + "prompt.tpl"]), None)


def _is_fragment(inner: str) -> bool:
    """A template inside a skill belongs to that skill's scripts."""
    is_template = inner.startswith("fragments/") or inner.endswith(TEMPLATE_ENDINGS)
    return is_template and is_candidate(inner) and not inner.startswith(("skills/", "scripts/", "assets/"))


def _add_users_files(manifests: Manifests, survey: Survey) -> None:
    """What a data folder holds outside its plugins."""
    for name in filter(manifests.tree.exists, _IDENTITY_FILES):
        survey.kinds[name] = "rule" if name == "USER.md" else "persona"
        survey.listings[name] = Listing(tr("Identity"))
    survey.kinds.update({path: "skill" for path in manifests.under("skills/") if is_skill(path)})
    for path in filter(is_candidate, manifests.under("agents/")):
        survey.kinds[path], survey.listings[path] = "document", Listing(tr("Sub-agents"), folded=True)
    if manifests.under("personas/"):
        reason = tr("WorkBuddy doesn't read this folder. Use New expert, and paste the text there.")
        survey.shelves.append(Shelf("personas/", tr("Not installed"), reason))


def _add_loose_files(tree: Tree, inventory: Inventory, survey: Survey, declared: Collection[str]) -> None:
    """A user's own copy of the templates may have personas, skills and rules beside it."""
    taken = inventory.folders
    for path in tree.paths():
        is_loose = not path.startswith(taken) and path not in survey.kinds and path not in declared
        if is_loose and is_candidate(path) and (kind := prose_kind(path, tree.text(path) or "")):
            survey.kinds[path] = kind


def _add_data_folder(manifests: Manifests, survey: Survey) -> None:
    """The host's own wording round these reminders isn't known, so the wrapper is approximate."""
    notes = [*filter(manifests.tree.exists, ["MEMORY.md"]), *manifests.under("memory/")]
    for index, slot in enumerate(survey.slots):
        for path in [path for path in notes if fnmatchcase(path, _MEMORY_FILES.get(slot.name, ""))][:1]:
            survey.slots[index] = replace(slot, file=path)
    parts: list[dict[str, Any]] = [
        {"id": "identity", "group": [{"file": name, "optional": True} for name in _IDENTITY_FILES], "author": "user"},
        {"id": "always-on rules", "value": RULES, "author": "user"},
        {"id": "expert", "value": "PluginAgentPrompt", "author": "plugin"},
    ]
    reminder = {
        "id": "reminder (approximate wrapper)",
        "group": parts,
        "wrap": "system-reminder",
        "place": "first_message",
    }
    survey.stack = {
        "layers": [{"id": "entry", "entry": True}, reminder] if survey.entries else [reminder],
        "collections": {RULES: {"files": ["rules/**/*.md", "rules/**/*.mdc"], "where": _ALWAYS_ON}},
    }
