"""The list of skills in Gemini CLI's system prompt."""

import re
from typing import NamedTuple

from workbench.hosts.gemini.gemini_config import Config
from workbench.hosts.gemini.gemini_layout import SKILL_FOLDERS
from workbench.hosts.headed_files import misplaced_skills, why_misplaced
from workbench.hosts.skills import Skill, find_skills, read_skill
from workbench.hosts.stack import Stack, join, within, wrapper
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.templating.traced_text import concat

_HEADER = re.compile(r"---\n(.*?)\n---", re.DOTALL)
_NAME = re.compile(r"^\s*name:[ \t]*(.*)$", re.MULTILINE)
_DESCRIPTION = re.compile(r"^\s*description:(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


class _Listed(NamedTuple):
    skill: Skill
    name: str
    description: str


def skills_in(files: StackFiles, root: str) -> list[Skill]:
    """Gemini doesn't sort them. Its directory search gives them from Z to A on Linux."""
    own = [read_skill(files, path, root)] if (path := f"{root}/SKILL.md") in files.below(root) else []
    return [*own, *reversed(find_skills(files, root))]


def skill_list(stack: Stack, config: Config) -> str:
    files = stack.files
    project = [within(stack.cwd, folder) for folder in SKILL_FOLDERS]
    roots = dict.fromkeys([*map(files.home, SKILL_FOLDERS), *project])
    listed: dict[str, _Listed] = {}
    left_out: list[tuple[Skill, str, str]] = []
    for skill in (skill for root in roots for skill in skills_in(files, root)):
        found = _read(files, skill)
        if found is None:
            remedy = tr("Start the file with a header that has both, and save it without a BOM.")
            left_out.append((skill, tr("it has no name or no description"), remedy))
        elif skill.root in project and not config.is_trusted:
            left_out.append((skill, tr("the folder isn't trusted"), ""))
        elif not config.has_skills or found.name.lower() in config.disabled_skills:
            left_out.append((skill, tr("switched off in the settings"), ""))
        else:
            # A later one of the same name takes the place of the earlier.
            if earlier := listed.get(found.name):
                left_out.append((earlier.skill, tr("hidden by {name}", name=files.label(skill.path)), ""))
            listed[found.name] = found
    left_out += [(skill, *why_misplaced(skill)) for root in roots for skill in misplaced_skills(files, root)]
    if not (listed or left_out):
        return ""
    group = stack.layer(stack.system, "group", tr("Skills"))
    items = []
    for skill, name, description in listed.values():
        node = stack.layer(group, "item", name, file=skill.path)
        pieces = (
            wrapper("  <skill>\n    <name>", node),
            skill.traced("name", node, name),
            wrapper("</name>\n    <description>", node),
            skill.traced("description", node, description),
            wrapper(f"</description>\n    <location>{files.absolute(skill.path)}</location>\n  </skill>", node),
        )
        items.append(concat(pieces))
    for skill, reason, remedy in left_out:
        stack.leave_out(stack.layer(group, "item", skill.name, file=skill.path), reason, remedy)
    if not items:
        stack.leave_out(group, tr("empty"))
        return ""
    return join("\n", [wrapper("<available_skills>", group), *items, wrapper("</available_skills>", group)])


def _read(files: StackFiles, skill: Skill) -> _Listed | None:
    """The header has to be the file's first bytes. Where YAML gives no two texts, Gemini reads it line by line."""
    header = _HEADER.match(skill.source)
    if header is None or files.read(skill.path).bom:
        return None
    name, description = skill.fields.get("name"), skill.fields.get("description")
    if skill.is_broken or not (isinstance(name, str) and isinstance(description, str)):
        names, descriptions = _NAME.findall(header[1]), _DESCRIPTION.findall(header[1])
        if not (names and descriptions):
            return None
        name = names[-1].strip()
        description = " ".join(filter(None, map(str.strip, descriptions[-1].split("\n"))))
    return _Listed(skill, re.sub(r'[:\\/<>*?"|]', "-", name), description)
