"""Everything that can be found in one rendered prompt. It looks only at files that the render read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from workbench import limits
from workbench.checks import (
    comments,
    references,
    repeats,
    safety,
    stray_text,
    tool_faults,
    unfilled_slots,
    user_checks,
    volatile_prefix,
    xml_sections,
)
from workbench.checks.lint_settings import is_enabled, unsilenced
from workbench.checks.places import Hit, first_few, in_output
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import language
from workbench.model.assembly import Assembly, Message
from workbench.model.choices import scenario_of
from workbench.model.project import Project
from workbench.model.selection import Selection
from workbench.project.template_source import source_of
from workbench.sweep.render_cache import Render
from workbench.templating.source import Source
from workbench.templating.spans import Span, span_at
from workbench.templating.syntax import syntax_of

_READING_TOOL = re.compile(r"read|file|view|open|bash|shell|exec|python|terminal", re.IGNORECASE)
_WRITTEN = ("text", "inline")
# Past this size a text is a runaway's output, and no model takes it.
_LONGEST_TEXT = 2_000_000


def unsilenced_in(render: Render) -> tuple[Finding, ...]:
    """What the engine, the rules and the user's own checks find, less what is silenced."""
    return tuple(unsilenced(render.fact(found_in), render.tree, render.project))


def found_in(render: Render) -> tuple[Finding, ...]:
    tree, project, selection, assembly = render.tree, render.project, render.selection, render.assembly
    if assembly.error:
        return assembly.error, *assembly.findings
    failed = user_checks.failed_checks(tree, project, selection, assembly)
    return *assembly.findings, *failed, *rule_findings(tree, project, selection, assembly)


def rule_findings(tree: Tree, project: Project, selection: Selection, assembly: Assembly) -> list[Finding]:
    sent = _joined(message for message in assembly.messages if message.place != "history")
    if len(sent.text) > _LONGEST_TEXT:
        return []
    scenario = scenario_of(project, selection)
    with limits.timed(assembly.entry):
        found = [
            *stray_text.leaked_headers(sent, tree, project, assembly.entry),
            *tool_faults.tool_names(assembly, tree),
            *tool_faults.tool_schemas(assembly, tree),
            *tool_faults.dropped_tools(assembly, tree, selection.without | (scenario.without if scenario else set())),
            *(tool_faults.tool_descriptions(assembly, tree) if is_enabled("tool-description", project) else ()),
            *_unsafe_values(sent, assembly, tree),
            *first_few(unfilled_slots.printed_objects(sent, tree)),
            *stray_text.escaped_json(sent, tree, selection.tokenizer),
        ]
        # A chat template lays out a conversation: its output is no prose, and ends in the middle of a turn.
        if not syntax_of(project.dialect).lays_out_messages:
            found += _content(sent, assembly, tree, project)
            found += volatile_prefix.volatile_prefix(assembly, tree, project, selection.tokenizer)
    return found


def _joined(messages: Iterable[Message]) -> Message:
    text, spans = "", list[Span]()
    for message in messages:
        shift = len(text) + 2 * bool(text)
        spans += (
            [span._replace(start=span.start + shift, end=span.end + shift) for span in message.spans]
            if shift
            else message.spans
        )
        text += "\n\n" * bool(text) + message.text
    return Message("system", text, spans=tuple(spans))


def _content(sent: Message, assembly: Assembly, tree: Tree, project: Project) -> Iterator[Finding]:
    # A skill is written for an agent that reads the files beside it.
    has_skill = any(path in project.files and project.files[path].kind == "skill" for path in assembly.files)
    is_stack = assembly.entry in project.stacks  # its host has tools and instructions of its own
    can_read = is_stack or has_skill or any(_READING_TOOL.search(tool.name) for tool in assembly.tools)
    for hit in _text_hits(sent.text, assembly.files, can_read, language()):
        span = span_at(sent.spans, hit.start)
        if span and span.kind in _WRITTEN:
            yield in_output(hit, sent.spans, tree)
    if not is_stack:
        yield from (in_output(hit, assembly.spans, tree) for hit in references.no_instruction(assembly.text))
    yield from first_few(repeats.repeated_passages(sent, tree))


@lru_cache(maxsize=64)
def _text_hits(text: str, files: tuple[str, ...], can_read: bool, language: str) -> tuple[Hit, ...]:
    dangling = references.dangling_references(text, files, can_read)
    return *first_few(dangling), *first_few(xml_sections.unbalanced_sections(text))


def _unsafe_values(sent: Message, assembly: Assembly, tree: Tree) -> Iterator[Finding]:
    """What files hold is checked in the files; here are the values of slots, and untrusted text of any origin."""
    untrusted = {
        inner for index, layer in enumerate(assembly.layers) if layer.untrusted for inner in assembly.descendants(index)
    }
    for span in sent.spans:
        if span.kind == "slot":
            yield from _placed(first_few(safety.secrets(sent.text[span.start : span.end])), span.start, sent, tree)
    for foreign, run in groupby(sent.spans if untrusted else (), key=lambda span: span.layer in untrusted):
        if foreign:
            spans = list(run)
            hits = safety.untrusted_hits(sent.text[spans[0].start : spans[-1].end])
            yield from (replace(finding, severity="warning") for finding in _placed(hits, spans[0].start, sent, tree))


def _placed(hits: Iterable[Hit], shift: int, sent: Message, tree: Tree) -> Iterator[Finding]:
    for hit in hits:
        yield in_output(replace(hit, start=hit.start + shift, end=hit.end + shift), sent.spans, tree)


def problems_of(render: Render) -> tuple[Finding, ...]:
    tree, project = render.tree, render.project
    templates = [path for path in render.assembly.files if path in project.files and project.files[path].template]
    lost = [each for path in templates for each in _in_comments(source_of(tree, project, path), project.persona_slot)]
    return tuple(dict.fromkeys((*unsilenced_in(render), *unsilenced(lost, tree, project))))


@lru_cache(maxsize=256)
def _in_comments(source: Source, persona_slot: str) -> tuple[Finding, ...]:
    return *comments.commented_slots(source, persona_slot), *comments.swallowed_text(source)
