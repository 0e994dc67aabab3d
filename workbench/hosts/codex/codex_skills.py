"""The developer message that lists the skills."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workbench.hosts.codex.codex_config import Config
from workbench.hosts.settings_files import read_settings
from workbench.hosts.skills import Skill, find_skills, largest_fitting
from workbench.hosts.stack import Stack, join, within, wrapper
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.model.assembly import Cap
from workbench.templating.traced_text import concat
from workbench.templating.tracer import Node

SKILL_FOLDERS = (".codex/skills", ".agents/skills")
_DEPTH = 6
_DESCRIPTION_CHARS = 1024


class _Line(NamedTuple):
    node: Node
    name: str
    description: str
    location: str

    def text(self, most: int) -> str:
        described = self.description[:most] + " " if most and self.description else ""
        ends = (wrapper(words, self.node) for words in ("- ", ": ", f"(file: {self.location})"))
        return concat([next(ends), self.name, next(ends), described, next(ends)])


def skills_at(files: StackFiles, folders: Sequence[str]) -> list[Skill]:
    """Those of these folders of the project, and then the user's."""
    roots = dict.fromkeys([*_roots_in(folders), *map(files.home, SKILL_FOLDERS)])
    return [skill for root in roots for skill in find_skills(files, root, _DEPTH)]


def _roots_in(folders: Sequence[str]) -> list[str]:
    return [within(folder, each) for each in SKILL_FOLDERS for folder in folders]


def send_skills(stack: Stack, config: Config) -> None:
    files, chain = stack.files, stack.files.chain(stack.cwd)
    project, skills = _roots_in(chain), skills_at(files, chain)
    if not skills:
        return
    message = stack.message("developer", tr("Skills"))
    own = stack.built_in(message, tr("Built-in guidance"))
    reasons = {skill.path: _why_unlisted(stack, skill) for skill in skills}
    used = list(dict.fromkeys(skill.root for skill in skills if not reasons[skill.path][0]))
    lines = []
    for skill in sorted(skills, key=lambda skill: (skill.root not in project, skill.name, skill.path)):
        node = stack.layer(message, "item", skill.name, file=skill.path)
        if reasons[skill.path][0]:
            stack.leave_out(node, *reasons[skill.path])
            continue
        name = skill.traced("name", node, " ".join(skill.name.split()))
        description = "" if config.omits_descriptions else " ".join(skill.field("description").split())
        location = f"r{used.index(skill.root)}{skill.path.removeprefix(skill.root)}"
        lines.append(_Line(node, name, description and skill.traced("description", node, description), location))
    if not lines:
        stack.send(message, "")
        return
    listed = [f"- `r{number}` = `{files.absolute(root)}`" for number, root in enumerate(used)]
    listing = join("\n", ["### Skill roots", *listed, "### Available skills", *_fitted(stack, message, lines, config)])
    stack.send(message, concat(["<skills_instructions>\n", own, listing, "\n</skills_instructions>"]))


def send_named_skills(stack: Stack) -> None:
    """`$name` in the user's message sends that skill's whole file."""
    named = set(re.findall(r"\$([\w-]+)", str(stack.values.get("message") or ""), re.ASCII))
    for skill in skills_at(stack.files, stack.files.chain(stack.cwd)) if named else ():
        if skill.name in named and skill.field("description"):
            message = stack.message("user", f"${skill.name}", approximate=True)
            body = stack.files.text(skill.path, stack.file(message, skill.path))
            before = f"<skill>\n<name>{skill.name}</name>\n<path>{stack.files.absolute(skill.path)}</path>\n"
            stack.send(message, concat([before, body, "\n</skill>"]))


def _why_unlisted(stack: Stack, skill: Skill) -> tuple[str, str]:
    """The reason, and a remedy unless the author means it."""
    if not skill.field("description"):
        return tr("it has no description"), tr("Add a description to its header.")
    settings = read_settings(stack.files, [f"{skill.folder}/agents/openai.yaml"])
    if not settings.get("policy.allow_implicit_invocation", True):
        return tr("only when it is named ({setting})", setting="allow_implicit_invocation: false"), ""
    return "", ""


def _fitted(stack: Stack, message: Node, lines: Sequence[_Line], config: Config) -> list[str]:
    """The list gets 2% of the context at 4 bytes a token. Descriptions shrink evenly, then the last skills go."""
    limit = config.context_tokens // 50 * 4

    def size(line: _Line, most: int) -> int:
        described = str.__getitem__(line.description, slice(most))
        return len(f"- {line.name}: {described}(file: {line.location})\n".encode(errors="replace")) + bool(described)

    used = sum(size(line, _DESCRIPTION_CHARS) for line in lines)
    stack.caps.append(Cap("", used, limit, "bytes", tuple(line.node.layer.file for line in lines)))
    most = _DESCRIPTION_CHARS
    if used > limit:
        # The real formula isn't known for certain.
        message.layer = message.layer._replace(approximate=True)
        most = largest_fitting(most, lambda chars: sum(size(line, chars) for line in lines) <= limit)
    texts, spent = [], 0
    for line in lines:
        if (spent := spent + size(line, most)) > limit:
            stack.leave_out(line.node, tr("the list of skills is full"), tr("Remove skills that you don't use."))
            continue
        why = tr("{host} lists at most {limit:,} characters of this description.", host=stack.title, limit=most)
        lost = stack.cut(line.node, line.description[most:], why, tr("Shorten it, and put what matters first."))
        texts.append(line.text(most) + lost)
    return texts
