"""The list of skills in the system prompt, shortened in stages until it fits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workbench.hosts.openclaw.js_text import head, length, one_line, respelled
from workbench.hosts.openclaw.openclaw_config import Config
from workbench.hosts.openclaw.skill_gates import unknown_needs, why_unlisted
from workbench.hosts.skills import Skill, find_skills, largest_fitting
from workbench.hosts.stack import Stack, wrapper
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.model.assembly import Cap
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.traced_text import concat, plain
from workbench.templating.tracer import Node

_ROOTS = ("skills", ".agents/skills")
_HOME_ROOTS = (".agents/skills", ".openclaw/skills")
_DEPTH = 6
_LONGEST, _SHORTEST, _SHORTEST_SQUEEZED = 220, 4, 64  # of a shortened description
_WHOLE = -1  # in place of a length: descriptions aren't shortened
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}
_SPECIAL = re.compile("[&<>\"']")
# As `localeCompare` sorts: punctuation in this order, then digits, then letters whatever their case.
_COLLATION = {ord(letter): rank for rank, letter in enumerate(" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$")}


class _Item(NamedTuple):
    name: str
    description: str
    location: str
    node: Node

    def text(self, most: int) -> str:
        def tag(name: str, text: str) -> str:
            escaped = respelled(text, _SPECIAL, _ENTITIES.__getitem__)
            return concat([wrapper(f"    <{name}>", self.node), escaped, wrapper(f"</{name}>\n", self.node)])

        described = tag("description", _shortened(self.description, most)) if most else ""
        tags = [tag("name", self.name), described, tag("location", wrapper(self.location, self.node))]
        return concat([wrapper("  <skill>\n", self.node), *tags, wrapper("  </skill>\n", self.node)])

    def size(self, most: int) -> int:
        """Of `text`, without the cost of tracing it."""
        texts = plain(self.name) + self.location + (_shortened(plain(self.description), most) if most else "")
        tags = "  <skill>\n    <name></name>\n    <location></location>\n  </skill>\n"
        tags += "    <description></description>\n" if most else ""
        return len(tags) + length(_SPECIAL.sub(lambda found: _ENTITIES[found[0]], texts))


def all_skills(files: StackFiles) -> list[Skill]:
    """Of two with one name, the first wins."""
    roots = dict.fromkeys([*_ROOTS, *map(files.home, _HOME_ROOTS)])
    return [skill for root in roots for skill in find_skills(files, root, _DEPTH)]


def skill_list(stack: Stack, config: Config) -> str:
    if not (skills := all_skills(stack.files)):
        return ""
    group = stack.layer(stack.system, "group", tr("Skills"))
    items = _items(stack, group, skills, config)
    count, most = _fit(items, config)
    paths = tuple(item.node.layer.file for item in items)
    stack.caps.append(Cap("", _size(items, len(items), _WHOLE), config.skill_chars, "chars", paths))
    note = _note(count, len(items), most)
    most = _squeezed(items, count, most, config)
    texts: list[str] = []
    is_reported = False
    for index, item in enumerate(items):
        if index >= count:
            stack.leave_out(item.node, tr("the list of skills is full"), tr("Remove skills that you don't use."))
            continue
        kept = len(_shortened(item.description, most).removesuffix("...")) if most else 0
        lost = one_line(item.description)[kept:] if most != _WHOLE and length(one_line(item.description)) > most else ""
        why = tr("{host} lists at most {limit:,} characters of this description.", host=stack.title, limit=most)
        # One finding speaks for the whole list.
        remedy = "" if is_reported else tr("The list of skills is too long. Remove skills, or shorten descriptions.")
        texts += [item.text(most), stack.cut(item.node, lost, why, remedy)]
        is_reported = is_reported or bool(lost)
    if not count:
        stack.leave_out(group, tr("empty"))
        return ""
    return concat([wrapper(f"{note}<available_skills>\n", group), *texts, wrapper("</available_skills>", group)])


def _items(stack: Stack, group: Node, skills: Sequence[Skill], config: Config) -> list[_Item]:
    winners = {skill.name: skill for skill in reversed(skills) if skill.field("description")}
    items = []
    for skill in sorted(skills, key=lambda skill: (skill.name.lower().translate(_COLLATION), skill.name.swapcase())):
        node = stack.layer(group, "item", skill.name, file=skill.path)
        reason, remedy = why_unlisted(skill, config, stack.files.portable)
        if not remedy and (winner := winners[skill.name]) is not skill:
            reason = tr("hidden by {name}", name=stack.files.label(winner.path))
            remedy = tr("Give it another name, or delete it.") if winner.root == skill.root else ""
        if reason:
            stack.leave_out(node, reason, remedy)
            continue
        if needs := unknown_needs(skill):
            note = tr("needs {names}", names=", ".join(needs))
            node.layer = node.layer._replace(note=note, approximate=True)
        name = skill.traced("name", node, skill.name)
        items.append(_Item(name, skill.traced("description", node), stack.files.absolute(skill.path), node))
    return items


def _fit(items: Sequence[_Item], config: Config) -> tuple[int, int]:
    """How many skills are listed, and how long their descriptions may be."""

    def fits(count: int, most: int) -> bool:
        return _size(items, count, most) <= config.skill_chars

    count = min(len(items), config.most_skills)
    if fits(count, _WHOLE):
        return count, _WHOLE
    if not fits(count, 0):
        count = largest_fitting(count, lambda count: fits(count, 0))
    most = largest_fitting(_LONGEST, lambda most: fits(count, max(most, _SHORTEST)))
    return count, most


def _squeezed(items: Sequence[_Item], count: int, most: int, config: Config) -> int:
    """With a small context, the list aims at one character for every five tokens."""
    aim = config.context_tokens // 5
    if not aim or not most or _size(items, count, most) <= aim:
        return most
    rest = _size(items, count, most) - sum(item.size(most) for item in items[:count])
    fitting = largest_fitting(_LONGEST, lambda chars: rest + sum(item.size(chars) for item in items[:count]) <= aim)
    return min(max(fitting, _SHORTEST_SQUEEZED), _LONGEST if most == _WHOLE else most)


def _size(items: Sequence[_Item], count: int, most: int) -> int:
    """What counts against the limit. That includes the built-in sentences before the list, which vary a little."""
    sentences = {_WHOLE: 332, 0: 325}.get(most, 340) + len("<available_skills>\n</available_skills>")
    listed = sentences + sum(item.size(most) for item in items[:count]) if count else 0
    return len(_note(count, len(items), most)) + listed


def _note(count: int, total: int, most: int) -> str:
    descriptions = "descriptions shortened" if most else "descriptions omitted"
    if count < total:
        how = "" if most == _WHOLE else f" (compact format, {descriptions})"
        return f"⚠️ Skills truncated: included {count} of {total}{how}. Run `openclaw skills check` to audit.\n"
    if most != _WHOLE:
        return f"⚠️ Skills catalog using compact format ({descriptions}). Run `openclaw skills check` to audit.\n"
    return ""


def _shortened(description: str, most: int) -> str:
    if most == _WHOLE:
        return description
    line = one_line(description)
    return line if length(line) <= most else concat([head(line, max(0, most - 3)).rstrip(SPACE), "..."])
