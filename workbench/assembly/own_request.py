"""An entry that brings its own values, or holds several messages."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.assembly.layer_text import LayerText
from workbench.assembly.messages import history_of, make_message
from workbench.assembly.omissions import without_marks
from workbench.assembly.scope import Scope
from workbench.files.entry_names import split_entry
from workbench.model.assembly import Layer, Message, Omission, Place
from workbench.model.project import MANIFEST, Project
from workbench.project.record_lists import records_of
from workbench.templating.dialects import Dialect
from workbench.templating.rendering import Renderer
from workbench.templating.syntax import syntax_of
from workbench.templating.tracer import Node
from workbench.templating.whole_requests import BringsValues, HoldsMessages, Said


def own_values(renderer: Renderer, entry: str) -> Mapping[str, Any]:
    syntax = syntax_of(renderer.dialect)
    if entry in ("", MANIFEST) or not isinstance(syntax, BringsValues):
        return {}
    return {str(name): value for name, value in syntax.own_values(entry, renderer).items()}


def record_texts(scope: Scope, entry: str) -> list[LayerText]:
    """A layer for each message of the list of records that the entry opens, each in its own dialect."""
    made: list[LayerText] = []
    for number, (record, role) in enumerate(records_of(scope.renderer.tree, entry)):
        dialect, (file, key) = scope.project.dialect_of(record), split_entry(record)
        text, node = _renderer_for(scope.renderer, dialect).render(record, scope.values)
        place: Place = "system" if not number and role == "system" else "turn"
        name = key if number else "entry"
        node.layer = Layer(name, "entry", key, file=file, key=key, role=role, place=place)
        node.layer = node.layer._replace(locked=file in scope.project.locked)
        made.append((text.strip() if dialect.strip_result else text, node))
    return made


def _renderer_for(renderer: Renderer, dialect: Dialect) -> Renderer:
    """One that reports to the same records."""
    if dialect == renderer.dialect:
        return renderer
    usual = renderer.environment
    other = Renderer(renderer.tree, dialect, renderer.names, renderer.trace.inputs, usual.sampling)
    other.reads, other.sources, other.trace = renderer.reads, renderer.sources, renderer.trace
    other.barred, other.assumed = renderer.barred, renderer.assumed
    other.environment.stood_in, other.environment.assumptions = usual.stood_in, usual.assumptions
    if usual.sampling or renderer.assumed:
        other.environment.make_up_parts()
    return other


def own_messages(scope: Scope, entry: str, text: str, made: Sequence[LayerText]) -> list[Said]:
    """The messages that the entry holds, a system prompt first. Nothing for an entry that is one text."""
    syntax = syntax_of(scope.renderer.dialect)
    if entry not in ("", MANIFEST) and isinstance(syntax, HoldsMessages):
        said = syntax.messages(entry, scope.renderer, text, scope.plain) or [Said("system", "")]
    else:
        is_list = len(made) == len(records_of(scope.renderer.tree, entry))
        said = [Said(node.layer.role, words) for words, node in made if is_list and node.layer.role]
    if not said:
        return []
    return [*([] if said[0].role == "system" else [Said("system", "")]), *said, *_conversation(scope)]


def _conversation(scope: Scope) -> list[Said]:
    """A scenario's history and message follow, unless the entry has slots of those names for them."""
    history, message = (
        None if name in scope.project.shapes else scope.plain.get(name) for name in ("history", "message")
    )
    said = [Said(turn.role, turn.text) for turn in history_of(history)]
    return [*said, Said("user", message)] if message and isinstance(message, str) else said


def as_request(
    said: Sequence[Said], project: Project, index: Mapping[Node, int]
) -> tuple[tuple[Message, ...], tuple[Omission, ...]]:
    messages: list[Message] = []
    left_out: list[Omission] = []
    for number, (role, marked) in enumerate(said):
        text, marks = without_marks(marked, project)
        place = "turn" if role == "user" and number == len(said) - 1 else "history" if number else "system"
        messages.append(make_message(role, place, text, index))
        left_out += [mark._replace(message=number) for mark in marks]
    return tuple(messages), tuple(left_out)
