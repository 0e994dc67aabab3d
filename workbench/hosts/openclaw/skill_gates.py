"""Whether OpenClaw offers a skill: its header can hide it, or require programs and a system."""

import shutil
import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from workbench.files.headers import as_list
from workbench.hosts.openclaw.openclaw_config import Config
from workbench.hosts.settings_files import load_json5
from workbench.hosts.skills import Skill
from workbench.i18n import tr
from workbench.model.values import lookup


def why_unlisted(skill: Skill, config: Config, portable: bool) -> tuple[str, str]:
    """The reason, and a remedy unless the author means it. A `portable` render takes every requirement as met."""
    if not skill.field("description"):
        return tr("it has no description"), tr("Add a description to its header.")
    if skill.field("disable-model-invocation").lower() in ("true", "yes", "on", "1"):
        return tr("only when it is named ({setting})", setting="disable-model-invocation"), ""
    if skill.name in config.disabled_skills:
        return tr("disabled in {file}", file="openclaw.json"), ""
    gates = _gates(skill)
    if portable:
        return "", ""
    if (systems := as_list(gates.get("os"))) and sys.platform not in systems:
        return tr("only on {systems}", systems=", ".join(systems)), ""
    absent = [name for name in as_list(lookup(gates, "requires.bins")) if not _is_installed(name)]
    if not any(map(_is_installed, alternatives := as_list(lookup(gates, "requires.anyBins")))):
        absent += alternatives
    if absent and gates.get("always") is not True:
        return tr("it needs {programs}, which this computer lacks", programs=", ".join(absent)), ""
    return "", ""


def unknown_needs(skill: Skill) -> list[str]:
    """The variables and settings that it requires, which only the running host knows."""
    gates = _gates(skill)
    return [*as_list(lookup(gates, "requires.env")), *as_list(lookup(gates, "requires.config"))]


def _gates(skill: Skill) -> Mapping[str, Any]:
    metadata = skill.fields.get("metadata")
    metadata = load_json5(metadata) if isinstance(metadata, str) else metadata
    # `clawdbot` is its earlier name.
    found = metadata.get("openclaw", metadata.get("clawdbot")) if isinstance(metadata, Mapping) else None
    return found if isinstance(found, Mapping) else {}


@lru_cache(maxsize=512)
def _is_installed(program: str) -> bool:
    """Only the search path is looked in: a folder may not ask about other places."""
    return not set(program) & set("/\\:\0") and shutil.which(program) is not None
