"""Claude Code's system prompt: its own with an output style, or a sub-agent's body. And the list of sub-agents."""

from workbench.files.headers import as_list
from workbench.hosts.claude.claude_config import personal_root, project_roots
from workbench.hosts.claude.claude_layout import FOLDER
from workbench.hosts.claude.claude_skills import Offered
from workbench.hosts.claude.memory_files import memory_index, reminder
from workbench.hosts.headed_files import body_of, headed_files, is_on, stem_of
from workbench.hosts.skills import Skill
from workbench.hosts.stack import Stack, join, within, wrapper
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.templating.traced_text import concat


def find_headed(files: StackFiles, cwd: str, kind: str) -> list[Skill]:
    """The `agents` or `output-styles`, the strongest first: the nearest folder's, and last the user's."""
    roots = dict.fromkeys([*project_roots(files, cwd, kind), personal_root(files, kind)])
    return [file for root in roots for file in headed_files(files, root, ".md")]


def agent_fault(agent: Skill) -> str:
    """Why Claude Code skips the file, which it does without a word."""
    name = agent.field("name")
    if agent.is_broken:
        return tr("its header isn't valid YAML")
    if not (name and agent.field("description")):
        return tr("it has no name or no description")
    return tr("its name starts with - or holds :") if name.startswith("-") or ":" in name else ""


def agent_prompt(stack: Stack, agent: Skill, skills: list[Offered]) -> str:
    """The body replaces the built-in prompt. The skills that it names come whole, and so does its memory's index."""
    files, name = stack.files, agent.field("name")
    parts = [body_of(files, agent.path, stack.layer(stack.system, "persona", name, file=agent.path))]
    parts.append(stack.built_in(stack.system, tr("Environment details")))
    known = {each.name: each.skill for each in skills if not each.hidden_by}
    for wanted in as_list(agent.fields.get("skills")):
        if skill := known.get(wanted):
            node = stack.file(stack.system, skill.path, approximate=True)
            if is_on(skill, "disable-model-invocation"):
                stack.leave_out(node, tr("only when it is named ({setting})", setting="disable-model-invocation"))
            else:
                parts.append(body_of(files, skill.path, node))
    folders = {
        "user": personal_root(files, "agent-memory"),
        "project": within(stack.cwd, f"{FOLDER}/agent-memory"),
        "local": within(stack.cwd, f"{FOLDER}/agent-memory-local"),
    }
    if folder := folders.get(agent.field("memory")):
        parts.append(memory_index(stack, stack.system, within(folder, f"{name}/MEMORY.md")))
    return join("\n\n", parts)


def styled_prompt(stack: Stack, chosen: str) -> str:
    """The output style ends the system prompt of the main conversation."""
    text, is_found = stack.built_in(stack.system), False
    for style in find_headed(stack.files, stack.cwd, "output-styles"):
        node = stack.file(stack.system, style.path)
        if is_found or chosen.lower() != (style.field("name") or stem_of(style.path)).lower():
            stack.leave_out(node, tr("only if {setting} names it", setting="outputStyle"))
        elif stack.session != "main":
            stack.leave_out(node, tr("not for sub-agents"))
        else:
            note = "" if is_on(style, "keep-coding-instructions") else tr("replaces the coding guidance")
            node.layer, is_found = node.layer._replace(note=note), True
            text = concat([text, body_of(stack.files, style.path, node)])
    return text


def send_agents(stack: Stack, agents: list[Skill]) -> None:
    """The model is told each one's name and description."""
    if not agents:
        return
    message, lines = stack.message("user", tr("Sub-agents"), approximate=True), []
    winners: dict[str, str] = {}
    for agent in agents:
        name = agent.field("name")
        node = stack.layer(message, "item", name or stem_of(agent.path), file=agent.path)
        if fault := agent_fault(agent):
            # A file without a header is a note that lies among the agents.
            stack.leave_out(node, fault, tr("Correct the header.") if agent.fields else "")
        elif (winner := winners.setdefault(name, agent.path)) != agent.path:
            stack.leave_out(node, tr("hidden by {name}", name=stack.files.label(winner)))
        else:
            described = agent.traced("description", node)
            lines.append(concat([wrapper("- ", node), agent.traced("name", node), wrapper(": ", node), described]))
    stack.send(message, reminder(join("\n", lines)))
