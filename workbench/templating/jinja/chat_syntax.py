"""Chat templates as a `Syntax`: Jinja as the transformers package sets it up."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NoReturn

from jinja2 import nodes, pass_context
from jinja2.parser import Parser
from jinja2.runtime import Context
from jinja2.sandbox import modifies_known_mutable

from workbench.files.entry_names import file_of
from workbench.files.yaml.loading import json_mapping
from workbench.i18n import tr
from workbench.templating.dialects import TOKENIZER_CONFIG, Dialect
from workbench.templating.environment import ExplainedError, TracedEnvironment
from workbench.templating.jinja.jinja_syntax import Jinja
from workbench.templating.jinja.parser import TagParser
from workbench.templating.scan import Tag
from workbench.templating.whole_requests import Files


class _ChatParser(TagParser):
    def __init__(self, tags: Sequence[Tag], dialect: Dialect) -> None:
        super().__init__(tags, dialect)
        self.extensions["generation"] = _parse_generation


class ChatTemplates(Jinja):
    lays_out_messages = True
    own_names = frozenset({"raise_exception", "strftime_now"})
    parser = _ChatParser

    def environment(self) -> TracedEnvironment:
        return _ChatEnvironment(self.dialect)

    def own_values(self, entry: str, files: Files) -> Mapping[str, Any]:
        """The special tokens of the tokenizer's settings, which hold the template or lie beside it."""
        path = posixpath.join(posixpath.dirname(file_of(entry)), TOKENIZER_CONFIG)
        settings = json_mapping(files.read(path).text) if files.exists(path) else {}
        tokens = {name: value for name, value in settings.items() if name.endswith("_token")}
        spelled = {name: token.get("content") if isinstance(token, dict) else token for name, token in tokens.items()}
        return {name: token for name, token in spelled.items() if isinstance(token, str)}


class _ChatEnvironment(TracedEnvironment):
    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect)
        self.filters["tojson"] = _chat_json
        self.globals.update(raise_exception=_refuse, strftime_now=_strftime_now)
        self.context_class = _chat_context  # type: ignore[assignment]

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return super().is_safe_attribute(obj, attr, value) and not modifies_known_mutable(obj, attr)


def _chat_context(environment: TracedEnvironment, values: dict[str, Any], *args: Any, **kwargs: Any) -> Context:
    """The values as transformers hands them over."""
    values = {"tools": None, "documents": None, "add_generation_prompt": False, **values}
    if isinstance(messages := values.get("messages"), list):
        values["messages"] = [_tidied(message) if isinstance(message, dict) else message for message in messages]
    return TracedEnvironment.context_class(environment, values, *args, **kwargs)


def _tidied(message: dict[str, Any]) -> dict[str, Any]:
    """A message loses its null fields, and has its reasoning under each name that templates read."""
    message = {key: value for key, value in message.items() if value is not None}
    for name in ("reasoning_content", "thinking", "reasoning"):
        if name in message:
            return {"thinking": message[name], **message, "reasoning_content": message[name]}
    return message


def _chat_json(
    x: Any, ensure_ascii: bool = False, indent: Any = None, separators: Any = None, sort_keys: bool = False
) -> str:
    return json.dumps(x, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys)


def _refuse(message: str) -> NoReturn:
    cause = tr("The template refuses its input: {reason}.", reason=str(message).rstrip(".")[:300])
    raise ExplainedError(cause, tr("Change the values that it is given."))


@pass_context
def _strftime_now(context: Context, format: str) -> str:
    """The value `now` stands in for the clock, so that a scenario's output is repeatable."""
    now = context.get("now")
    return (now if isinstance(now, datetime) else datetime.now()).strftime(format)


def _parse_generation(parser: Parser) -> nodes.Node:
    site = next(parser.stream).lineno
    return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True), lineno=site)
