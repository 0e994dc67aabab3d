"""Reading YAML and JSON from untrusted files, with errors that name their line."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import yaml

from workbench import limits
from workbench.errors import FileError, LimitError
from workbench.files.yaml.remedies import remedy_for
from workbench.i18n import tr

_TAG = "tag:yaml.org,2002:"
_BLANK_REST = re.compile(r"[ \t]*[#\n\0]")


class Loader(yaml.SafeLoader):
    """Keeps what people mean as text: `no`, `on`, `010`, `1.10`, `12:30` and dates.

    As in YAML 1.2, a plain value in brackets may hold `?`, and a tab may follow a key or a value.
    """

    def scan_plain(self) -> Any:
        if not self.flow_level:
            return super().scan_plain()
        # The scanner takes the text from its buffer, and only looks ahead through `peek`.
        peek = self.peek
        self.peek = lambda index=0: peek(index).replace("?", "x")  # type: ignore[method-assign]
        try:
            return super().scan_plain()
        finally:
            del self.peek

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while self.buffer[self.pointer] == "\t" and not self._is_indentation():
            self.forward()
            super().scan_to_next_token()

    def construct_document(self, node: yaml.Node) -> Any:
        if "*" in self.buffer:
            _check_expansion(node, "")
        return super().construct_document(node)

    def _is_indentation(self) -> bool:
        before = self.buffer[self.pointer - self.column : self.pointer]
        return not (self.flow_level or before.strip() or _BLANK_REST.match(self.buffer, self.pointer))


Loader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag in (_TAG + "null", _TAG + "merge")]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
for _name, _pattern, _first in (
    ("bool", r"(?:true|True|TRUE|false|False|FALSE)$", "tTfF"),
    ("int", r"-?(?:0|[1-9][0-9]{0,30})$", "-0123456789"),
    ("float", r"-?(?:0|[1-9][0-9]*)\.(?:0|[0-9]*[1-9])$", "-0123456789"),
):
    Loader.add_implicit_resolver(_TAG + _name, re.compile(_pattern), list(_first))


class _QuickLoader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    yaml_implicit_resolvers = Loader.yaml_implicit_resolvers


def quick_fields(text: str) -> dict[Any, Any] | None:
    """A short, valid mapping that needs none of our rules, as libyaml reads it three times faster. Otherwise None."""
    if len(text) > 8000 or text.count("[") + text.count("{") > 50 or re.search(r"\t|&[\w-]|- +-|!", text):
        return None
    try:
        fields = yaml.load(text, _QuickLoader)
    except (yaml.YAMLError, ValueError):
        return None
    return fields if isinstance(fields, dict) else None


def compose_yaml(text: str, path: str = "") -> yaml.Node | None:
    """The node tree, with marks in code points of `text`. Blank documents are passed over."""
    with yaml_errors(text, path):
        nodes = [node for node in yaml.compose_all(text, Loader=Loader) if node.value != ""]
    if len(nodes) > 1:
        line = nodes[1].start_mark.line + 1
        raise FileError(
            tr("This file holds more than one YAML document."), tr("Keep one."), file=path, line=line, rule="yaml"
        )
    if nodes and "*" in text:
        _check_expansion(nodes[0], path)
    return nodes[0] if nodes else None


def load_yaml(text: str, path: str = "") -> Any:
    return load_node(compose_yaml(text, path), text, path)


def load_node(node: yaml.Node | None, text: str, path: str = "") -> Any:
    """The value of what `compose_yaml` gave. Merge keys are resolved in the node itself."""
    with yaml_errors(text, path):
        return None if node is None else Loader("").construct_document(node)


@contextmanager
def yaml_errors(text: str, path: str = "", first_line: int = 1) -> Iterator[None]:
    """Turn whatever PyYAML raises over this text into a `FileError` that names the line."""
    try:
        yield
    except (yaml.YAMLError, RecursionError, ValueError, KeyError, AttributeError, IndexError) as error:
        raise _invalid(error, text, path, first_line) from None


def load_json(text: str, path: str = "") -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(
            tr("This isn't valid JSON: {reason}.", reason=getattr(error, "msg", error)),
            _json_remedy(text, getattr(error, "pos", 0)),
            file=path,
            line=getattr(error, "lineno", 0),
            rule="json",
        ) from None


def _json_remedy(text: str, position: int) -> str:
    if not text.strip():
        return tr("The file is empty: write {empty} for no entries.", empty="{}")
    if text.startswith("```", position):
        return tr("Remove the code fence round the file's text.")
    if text.startswith(("//", "/*", "#"), position):
        return tr("Remove the comment: JSON has none.")
    # Python points at the comma from 3.13 on, and before that at the bracket.
    if re.match(r",\s*[\]}]", text[max(0, text.rfind(",", 0, position + 1)) :]):
        return tr("Remove the comma before the closing bracket.")
    return tr("Check the quotes, commas and brackets around this line.")


def load_data(text: str, path: str = "") -> Any:
    """JSON or YAML. JSON goes first, because YAML rejects JSON that is indented with tabs."""
    try:
        return load_json(text, path)
    except FileError:
        if path.lower().endswith(".json"):
            raise
    return load_yaml(text, path)


def _invalid(error: Exception, text: str, path: str, first_line: int) -> FileError:
    mark = getattr(error, "problem_mark", None)
    position = mark.index if mark else getattr(error, "position", 0)
    reason = getattr(error, "problem", None) or getattr(error, "reason", None) or error
    lines, row = text.split("\n"), text.rstrip().count("\n", 0, position)
    return FileError(
        tr("This isn't valid YAML: {reason}.", reason=reason),
        remedy_for(lines[row])
        # A key whose colon isn't read as one runs on, and fails a line later.
        or (remedy_for(lines[row - 1]) if row and re.search(r"\w(：|:[\xa0\u3000])", lines[row - 1]) else "")
        or tr("Check the indentation, and quote values that hold a colon or start with a symbol."),
        file=path,
        line=first_line + row,
        rule="yaml",
    )


def _check_expansion(root: yaml.Node, path: str) -> None:
    pending, visited = [root], 0
    while pending:
        node = pending.pop()
        visited += 1 + (len(node.value) // 200 if isinstance(node, yaml.ScalarNode) else 0)
        if visited + len(pending) > limits.YAML_NODES:
            cause = tr("This YAML expands to more than the limit of {count:,} values.", count=limits.YAML_NODES)
            raise LimitError(cause, tr("Remove the aliases that repeat it."), file=path)
        if isinstance(node, yaml.MappingNode):
            pending.extend(part for pair in node.value for part in pair)
        elif isinstance(node, yaml.SequenceNode):
            pending.extend(node.value)


def json_mapping(text: str | None) -> dict[str, Any]:
    """Empty for a text that is missing, broken or no mapping."""
    try:
        data = load_json(text or "")
    except FileError:
        return {}
    return data if isinstance(data, dict) else {}
