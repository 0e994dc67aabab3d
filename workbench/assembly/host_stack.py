"""Having a host build its stack, and placing the stack's messages and omissions in the assembly."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from workbench.assembly.messages import make_message
from workbench.errors import UsageError
from workbench.files.globs import clean_path, is_outside
from workbench.files.headers import as_list
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.hosts.registry import stack_host_named
from workbench.hosts.stack import Stack
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Layer
from workbench.model.project import MANIFEST, StackEntry
from workbench.project.host_stacks import ROOT_SLOT
from workbench.templating.tracer import Node, check_output


def build_stack(
    tree: Tree, entry: StackEntry, values: Mapping[str, Any], persona: str, portable: bool, reads: dict[str, None]
) -> Stack:
    """Adds to `reads` even if it fails. Raises `WorkbenchError`."""
    host = stack_host_named(entry.host)(tree)
    session = "subagent" if entry.agent else str(values.get("session") or "main")
    stack = Stack(
        StackFiles(tree, portable, str(values.get(ROOT_SLOT) or ""), reads),
        host.full_title(),
        _inside(tree, "cwd", str(values.get("cwd") or ".")) if "cwd" in entry.inputs else ".",
        session if entry.agent or session in host.sessions else "main",
        tuple(_inside(tree, "open_files", path) for path in as_list(values.get("open_files")))
        if "open_files" in host.inputs
        else (),
        entry.agent,
        persona if host.persona_slot else "",
        entry.reads,
        entry.unsent,
        values,
    )
    host.build(stack)
    stack.list_the_rest(entry.sent_with)
    check_output(sum(len(sent.text) for sent in stack.sent.values()), "")
    return stack


def _inside(tree: Tree, slot: str, typed: str) -> str:
    path, around = clean_path(typed), tree.surroundings
    if is_outside(path) and around:
        path = around.path_of(around.absolute(path))
    if is_outside(path):
        cause = tr("{name} must lie inside the workspace, and {path} doesn't.", name=slot, path=typed)
        raise UsageError(cause, tr("Give a path from the folder's top, such as src/api."))
    return path


def nodes_after(stack: Stack | None, place: str) -> list[Node]:
    """The top layers of the stack's further messages, which follow the system prompt."""
    return list(stack.sent)[1:] if stack and place == "system" else []


def declaring_tools(stack: Stack | None, layers: Sequence[Layer]) -> Sequence[Layer]:
    """A host sends a rule's header as text or drops it. Only a sub-agent's own header chooses tools."""
    if stack is None:
        return layers
    return [layer for layer in layers if layer.kind == "persona" and stack.agent]


def findings_of(stack: Stack, layers: Sequence[Layer]) -> list[Finding]:
    """A file that the host leaves out isn't lost if a manifest's layer adds it."""
    added = {each.file for each in layers if each.included and each.origin == MANIFEST}
    return [finding for finding in stack.findings if finding.rule != "host-skipped" or finding.file not in added]


def with_stack(assembly: Assembly, stack: Stack, index: Mapping[Node, int]) -> Assembly:
    """The assembly with the stack's further messages, omissions and caps."""
    if stack.system not in index:  # a manifest's condition has left it out
        return assembly
    system, *conversation = assembly.messages
    own, *others = stack.sent.values()
    start = _start_of(own.text, assembly, index[stack.system])
    omissions = [each._replace(position=min(len(system.text), start + each.position)) for each in own.omissions]
    messages = [system]
    for sent in others:
        if sent.text:
            messages.append(make_message(sent.role, "first_message", sent.text, index))
        end = 0 if sent.text else len(messages[-1].text)
        omissions += [each._replace(message=len(messages) - 1, position=end + each.position) for each in sent.omissions]
    moved = [
        each._replace(message=each.message + len(messages) - 1) if each.message else each for each in assembly.omissions
    ]
    return replace(
        assembly,
        messages=(*messages, *conversation),
        omissions=tuple(sorted([*omissions, *moved], key=lambda each: (each.message, each.position))),
        caps=(*stack.caps, *assembly.caps),
        offered=tuple(dict.fromkeys(stack.files.withheld.values())),
    )


def _start_of(text: str, assembly: Assembly, top: int) -> int:
    """Where the host's part of the system prompt starts. A manifest's layers may stand before it."""
    after = max((span.end for span in assembly.spans if span.layer < top), default=0)
    return max(after, assembly.text.find(text, after))
