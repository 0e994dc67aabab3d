"""The list of skills and commands that Claude Code offers the model."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from workbench.files.headers import as_list, body_start
from workbench.hosts.claude.claude_config import MANAGED, folders_below, personal_root, project_roots
from workbench.hosts.claude.claude_layout import FOLDER
from workbench.hosts.claude.memory_files import reminder
from workbench.hosts.headed_files import headed_files, is_on, misplaced_skills, stem_of, why_misplaced
from workbench.hosts.path_patterns import fits, why_unmatched
from workbench.hosts.settings_files import HostSettings
from workbench.hosts.skills import Skill, find_skills
from workbench.hosts.stack import Stack, join, within, wrapper
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.model.assembly import Cap
from workbench.templating.traced_text import concat, from_origin
from workbench.templating.tracer import Node

_DESCRIPTION_CHARS = 1536
_CONTEXT_CHARS = 200_000 * 4  # the usual context, of which the list gets 1%


class Offered(NamedTuple):
    skill: Skill
    name: str
    hidden_by: str = ""  # the file of a namesake that wins

    @property
    def patterns(self) -> list[str]:
        return as_list(self.skill.fields.get("paths")) if self.skill.path.endswith("/SKILL.md") else []


def skill_roots(stack: Stack) -> list[str]:
    """The strongest first."""
    files = stack.files
    roots = [f"{MANAGED}/{FOLDER}/skills", personal_root(files, "skills"), *project_roots(files, stack.cwd, "skills")]
    return list(dict.fromkeys(roots))


def offered_skills(stack: Stack) -> list[Offered]:
    """A skill beats a command of its name. One from the subfolder of an open file takes that folder into its name."""
    files, offered = stack.files, list[Offered]()
    winners: dict[str, str] = {}
    for skill, name in _named(files, stack):
        winner = winners.setdefault(name, skill.path)
        offered.append(Offered(skill, name, "" if winner == skill.path else winner))
    for folder in dict.fromkeys(
        each for opened in stack.open_files for each in folders_below(files, stack.cwd, opened)
    ):
        for skill in find_skills(files, within(folder, f"{FOLDER}/skills")):
            name = posixpath.basename(skill.folder)
            is_taken = winners.setdefault(name, skill.path) != skill.path
            offered.append(Offered(skill, f"{posixpath.relpath(folder, stack.cwd)}:{name}" if is_taken else name))
    return offered


def _named(files: StackFiles, stack: Stack) -> Iterator[tuple[Skill, str]]:
    for root in skill_roots(stack):
        yield from ((skill, posixpath.basename(skill.folder)) for skill in find_skills(files, root))
    for root in dict.fromkeys([personal_root(files, "commands"), *project_roots(files, stack.cwd, "commands")]):
        for command in headed_files(files, root, ".md"):
            yield command, ":".join([*command.folder[len(root) :].split("/")[1:], stem_of(command.path)])


def send_skills(stack: Stack, settings: HostSettings) -> None:
    offered = offered_skills(stack)
    misplaced = [skill for root in skill_roots(stack) for skill in misplaced_skills(stack.files, root)]
    if not (offered or misplaced):
        return
    message, overrides = stack.message("user", tr("Skills"), approximate=True), settings.table("skillOverrides")
    most = max(1, settings.get("skillListingMaxDescChars", _DESCRIPTION_CHARS))
    lines: list[tuple[Node, str, str]] = []
    for each in offered:
        node = stack.layer(message, "item", each.name, file=each.skill.path)
        if reason := _why_unlisted(stack, each, overrides.get(each.name)):
            stack.leave_out(node, reason)
            continue
        name = concat([wrapper("- ", node), wrapper(each.name, node)])
        described = "" if overrides.get(each.name) == "name-only" else _description(each.skill, node)
        stack.caps.append(Cap(each.skill.path, len(described), most, "chars"))
        lines.append((node, name, described))
    for skill in misplaced:
        stack.leave_out(stack.layer(message, "item", skill.name, file=skill.path), *why_misplaced(skill))
    budget = round(_CONTEXT_CHARS * min(1.0, max(0.0, settings.get("skillListingBudgetFraction", 0.01))))
    stack.send(message, reminder(join("\n", _fitted(stack, lines, most, budget))))


def _why_unlisted(stack: Stack, offered: Offered, override: object) -> str:
    if offered.hidden_by:
        return tr("hidden by {name}", name=stack.files.label(offered.hidden_by))
    if override in ("off", "user-invocable-only"):
        return tr("switched off in the settings")
    if is_on(offered.skill, "disable-model-invocation"):
        return tr("only when it is named ({setting})", setting="disable-model-invocation")
    folder = offered.skill.root.removesuffix(f"{FOLDER}/skills").rstrip("/") or "."
    if offered.patterns and not any(fits(opened, offered.patterns, folder) for opened in stack.open_files):
        return why_unmatched(offered.patterns)
    return ""


def _description(skill: Skill, node: Node) -> str:
    """Without one in the header, the first paragraph stands in."""
    described = skill.traced("description", node)
    if not described:
        body = skill.source[body_start(skill.source) :].lstrip("# \n")
        first = body.partition("\n\n")[0].rstrip()
        described = from_origin(first, "text", skill.path, len(skill.source) - len(body), "", node)
    return join(wrapper(" - ", node), [described, skill.traced("when_to_use", node)])


def _fitted(stack: Stack, lines: list[tuple[Node, str, str]], most: int, budget: int) -> Iterator[str]:
    """Every name stays. The descriptions of the skills that are used least go first, which we take to be the last."""
    room = budget - sum(len(name) + 1 for _, name, _ in lines)
    wanted = sum(min(len(described), most) + 2 for _, _, described in lines if described)
    if lines:
        stack.caps.append(
            Cap("", budget - room + wanted, budget, "chars", tuple(node.layer.file for node, _, _ in lines))
        )
    remedy = tr("Shorten descriptions, or raise skillListingBudgetFraction.")
    for node, name, described in lines:
        room -= min(len(described), most) + 2 if described else 0
        if room >= 0 or not described:
            why = tr("{host} lists at most {limit:,} characters of this description.", host=stack.title, limit=most)
            lost = stack.cut(node, described[most:], why, tr("Shorten it, and put what matters first."))
            yield concat([name, wrapper(": " if described else "", node), described[:most], lost])
        else:
            why = tr(
                "The skills take over {limit:,} characters, so {host} drops the descriptions of those used least.",
                host=stack.title,
                limit=budget,
            )
            yield concat([name, stack.cut(node, described, why, remedy)])
            remedy = ""  # one finding speaks for the whole list
