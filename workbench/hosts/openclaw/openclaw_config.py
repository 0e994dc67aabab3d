"""The settings of `openclaw.json` that decide what OpenClaw sends."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from workbench.hosts.openclaw.openclaw_layout import CONFIGS
from workbench.hosts.settings_files import read_settings
from workbench.hosts.stack import Stack
from workbench.i18n import tr
from workbench.model.values import lookup


@dataclass(frozen=True)
class Config:
    file_chars: int = 20_000
    total_chars: int = 60_000
    most_skills: int = 150
    skill_chars: int = 18_000
    context_tokens: int = 0  # 0 if it isn't known
    disabled_skills: frozenset[str] = frozenset()


def read_config(stack: Stack) -> Config:
    """The first that exists: in the workspace, beside it as in the state folder, or in the user's home."""
    paths = (*CONFIGS, "../openclaw.json", stack.files.home(CONFIGS[1]))
    found = read_settings(stack.files, islice(filter(stack.files.exists, paths), 1), json5=True)
    stack.report_settings(found.faults)
    if not found.files:
        return Config()
    [(path, settings)] = found.files.items()
    agent, usual = _agent_of(settings, stack), Config()

    def number(default: int, name: str, section: str) -> int:
        value = agent.get(name, lookup(settings, f"{section}.{name}"))
        if type(value) in (int, float) and 1 <= value < math.inf:
            return int(value)
        if value is not None:
            stack.report_settings({path: tr("{name} isn't a positive number.", name=name)})
        return default

    entries = found.table("skills.entries").items()
    return Config(
        number(usual.file_chars, "bootstrapMaxChars", "agents.defaults"),
        number(usual.total_chars, "bootstrapTotalMaxChars", "agents.defaults"),
        number(usual.most_skills, "maxSkillsInPrompt", "skills.limits"),
        number(usual.skill_chars, "maxSkillsPromptChars", "skills.limits"),
        number(usual.context_tokens, "contextTokens", "agents.defaults"),
        frozenset(name for name, entry in entries if isinstance(entry, Mapping) and entry.get("enabled") is False),
    )


def _agent_of(settings: Mapping[str, Any], stack: Stack) -> Mapping[str, Any]:
    """The agent whose workspace this is."""
    agents, files = lookup(settings, "agents.list"), stack.files
    for agent in agents if isinstance(agents, list) else ():
        if isinstance(agent, Mapping) and isinstance(place := agent.get("workspace"), str):
            place = place.rstrip("/")
            if place == files.absolute(".") or (place.startswith("~/") and files.home(place[2:]) == "."):
                return agent
    return {}
