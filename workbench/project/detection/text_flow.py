"""Following a prompt's text through the code, by names, to the calls that it is handed to. Nothing is run."""

import heapq
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from tree_sitter import Node

from workbench.files.entry_names import split_entry
from workbench.files.headers import data_format
from workbench.project.detection.code_index import (
    CALLS,
    FUNCTIONS,
    MEMBERS,
    STRINGS,
    CodeIndex,
    Place,
    arguments,
    enclosing,
    field,
    last_name,
    quoted,
    spelled,
)

# These bound the work for one prompt, whatever the repository's size.
_MOST_STEPS = 600
_MOST_FILES = 8  # in which one name is looked for, the nearest first
_MOST_DOUBT = 3

# What these hold or give is still the text, or something that it is in.
_PASSING = {
    *("parenthesized_expression", "boolean_operator", "conditional_expression", "ternary_expression", "await"),
    *("await_expression", "as_expression", "satisfies_expression", "non_null_expression", "subscript"),
    *("subscript_expression", "list", "tuple", "array", "dictionary", "object", "dotted_name"),
}
_JOINING = {"binary_operator", "binary_expression", "interpolation", "template_substitution", *STRINGS}
_ASSIGNING = {"assignment", "augmented_assignment", "assignment_expression", "variable_declarator"}
_ASSIGNING |= {"public_field_definition", "default_parameter", "typed_default_parameter", "as_pattern"}
_KEEPING_METHODS = {"read", "read_text", "open", "decode", "get", "joinpath", "resolve", "toString", "replace"}
_KEEPING_METHODS |= {"replaceAll", "strip", "trim", "lstrip", "rstrip", "copy"}
_KEEPING_CALLS = re.compile(r"open|join|joinpath|Path|str|get|getattr|dedent|cleandoc|resolve|(?i:_?(read|load).*)")
_WORD = re.compile(r"[^\W\d][\w$]*")


class Trail(NamedTuple):
    """What has happened on the way from the prompt."""

    doubt: int = 0  # grows at each step that only a shared name supports
    steps: int = 0
    stripped: Place | None = None  # the call that trimmed it
    changed: bool = False  # it has become a part of a longer text, or something in it was replaced
    caller: Place | None = None  # where the function that it is in returns to


class Use(NamedTuple):
    """A call, `%` or `return` that gets the text: as the object of the method `name`, or else as an argument."""

    place: Place
    name: str
    is_object: bool
    trail: Trail


def uses_of(index: CodeIndex, entry: str) -> Iterator[Use]:
    """The surest first."""
    return _Flow(index, entry).uses()


class _Flow:
    def __init__(self, index: CodeIndex, entry: str) -> None:
        self._index = index
        self._queue: list[tuple[int, int, int, Place, Trail]] = []
        self._order = count()
        self._seen: set[tuple[str, int]] = set()
        self._entry = entry
        self._start(*split_entry(entry))

    def uses(self) -> Iterator[Use]:
        for _ in range(_MOST_STEPS):
            if not self._queue:
                return
            *_, place, trail = heapq.heappop(self._queue)
            if (place.path, place.node.id) not in self._seen:
                self._seen.add((place.path, place.node.id))
                yield from self._step(place, trail)

    def _start(self, path: str, key: str) -> None:
        name, words = posixpath.basename(path), _WORD.findall(key)
        if not key:
            for spelling, doubt in ((name, 0), (stem := name.partition(".")[0], 2 * _doubt_of(stem) - 2)):
                for place in self._anywhere(spelling, path):
                    is_shared = "/" not in quoted(place.node) and self._index.names[name] > 1
                    self._add([place] if _names_file(place, spelling, path) else [], Trail(doubt + is_shared))
        elif words and data_format(path):
            self._by_key(words[-1], path, Trail(_doubt_of(words[-1]) - 1))
        elif string := self._index.string_at(f"{path}#{key}"):
            self._add([string], Trail())

    def _add(self, places: Iterable[Place], trail: Trail) -> None:
        trail = trail._replace(steps=trail.steps + 1)
        for place in places if trail.doubt <= _MOST_DOUBT else ():
            heapq.heappush(self._queue, (trail.doubt, trail.steps, next(self._order), place, trail))

    def _anywhere(self, word: str, near: str, paths: Iterable[str] | None = None) -> Iterator[Place]:
        holders = self._index.holders(word) if paths is None else paths
        for path in heapq.nlargest(_MOST_FILES, holders, key=lambda path: len(posixpath.commonprefix([path, near]))):
            yield from self._index.places(path, word)

    def _by_key(self, word: str, near: str, trail: Trail) -> None:
        """As an attribute, a parameter or a key of anything."""
        if trail.doubt <= _MOST_DOUBT:
            self._add((place for place in self._anywhere(word, near) if _is_exactly(place, word)), trail)

    def _by_definition(self, word: str, path: str, trail: Trail, is_member: bool) -> None:
        """In the file that defines it, and in those that import it."""
        self._add((place for place in self._index.places(path, word) if _is_exactly(place, word)), trail)
        if is_member:
            self._by_key(word, path, trail._replace(doubt=trail.doubt + _doubt_of(word)))
        else:
            importers = [other for other in self._index.holders(word) if _imports(self._index, other, path, word)]
            self._add((place for place in self._anywhere(word, path, importers) if _is_exactly(place, word)), trail)

    def _step(self, place: Place, trail: Trail) -> Iterator[Use]:
        path, node = place
        parent = node.parent
        if parent is None:
            return
        above = Place(path, parent)
        if parent.type in MEMBERS and node == field(parent, "object"):
            call = parent.parent
            if call and call.type in CALLS:
                yield from self._method(Place(path, call), last_name(parent), trail)
        elif parent.type == "binary_operator" and spelled(field(parent, "operator")) == "%":
            yield Use(above, "%", node == field(parent, "left"), trail)
        elif parent.type in _PASSING or parent.type in MEMBERS or parent.type in CALLS:
            # Under another key, a table holds another text.
            key = quoted(field(parent, "subscript", "index"))
            if not _is_condition(node, parent) and key in self._entry:
                # What a table holds under a file's name may be a cache of the text, or anything else.
                is_index = node.type not in STRINGS and node == field(parent, "subscript", "index")
                self._add([above], trail._replace(doubt=trail.doubt + is_index))
        elif parent.type in _JOINING:
            self._add([above], trail._replace(changed=trail.changed or spelled(field(parent, "operator")) in ("+", "")))
        elif parent.type in _ASSIGNING:
            self._assigned(place, parent, trail)
        elif parent.type == "pair" and node == field(parent, "value"):
            self._add([above._replace(node=parent.parent or parent)], trail)
            if _WORD.fullmatch(key := last_name(field(parent, "key"))) and key != "content":
                self._by_key(key, path, trail._replace(doubt=trail.doubt + _doubt_of(key), caller=None))
        elif parent.type in ("argument_list", "arguments") or node == field(parent, "value"):
            if parent.type.startswith(("argument", "keyword")) and (call := enclosing(node, CALLS)):
                yield from self._argument(Place(path, call), node, trail)
        elif parent.type == "return_statement":
            yield Use(above, "return", False, trail)
            self._returned(place, trail)
        elif parent.type in ("aliased_import", "import_specifier") and (alias := field(parent, "alias")):
            self._add(self._index.places(path, spelled(alias)), trail)

    def _method(self, call: Place, name: str, trail: Trail) -> Iterator[Use]:
        if name in ("strip", "trim") and not (trail.changed or arguments(call.node)):
            trail = trail._replace(stripped=call)
        yield Use(call, name, True, trail)
        if name.startswith("replace"):
            # Code that rewrites braces makes them mean something else to whatever comes next.
            rewrites = any(re.fullmatch("[{}]+", quoted(node)) for node in arguments(call.node))
            trail = trail._replace(changed=True, doubt=trail.doubt + rewrites)
        if name in _KEEPING_METHODS:
            trail = _after(name, trail)
            self._add([call], trail)

    def _assigned(self, value: Place, assignment: Node, trail: Trail) -> None:
        target = field(assignment, "left", "name", "alias")
        if target is None or target == value.node or not _WORD.fullmatch(word := last_name(target) or spelled(target)):
            return
        owner = enclosing(assignment, (*FUNCTIONS, "class_definition", "class_body"))
        if target.type.startswith("subscript"):
            return
        if owner and owner.type in FUNCTIONS and target.type not in MEMBERS:
            later = self._index.places(value.path, word, owner)
            self._add((p for p in later if p.node.start_byte >= assignment.end_byte and _is_variable(p.node)), trail)
        else:
            self._by_definition(word, value.path, trail._replace(caller=None), is_member=owner is not None)

    def _argument(self, call: Place, value: Node, trail: Trail) -> Iterator[Use]:
        name = last_name(call.node)
        yield Use(call, name, False, trail)
        given = arguments(call.node)
        keyword = last_name(value.parent) if value.parent and value.parent.type == "keyword_argument" else ""
        function = self._function(name, call.path)
        if function and (
            parameter := keyword or _parameter(function.node, given.index(value) if value in given else 0)
        ):
            places = self._index.places(function.path, parameter, field(function.node, "body"))
            self._add((place for place in places if _is_variable(place.node)), trail._replace(caller=call))
        elif keyword:
            self._by_key(keyword, call.path, trail._replace(doubt=trail.doubt + _doubt_of(keyword), caller=None))
        if function or _KEEPING_CALLS.fullmatch(name):
            # Following the function's own steps is surer, and tells whether it trims.
            joins = name == "join" and "path" not in spelled(field(call.node, "function"))
            trail = trail._replace(doubt=trail.doubt + bool(function), changed=trail.changed or joins)
            self._add([call], _after(name, trail))

    def _function(self, name: str, near: str) -> Place | None:
        """Its definition in the same file, or the only one elsewhere."""
        if not _WORD.fullmatch(name) or name in _KEEPING_METHODS or name in ("join", "format", "append"):
            return None
        elsewhere = self._index.holders(f"def {name}(" if near.endswith(".py") else f"function {name}(")
        for path in (near, *elsewhere) if len(elsewhere) == 1 else (near,):
            for _, node in self._index.places(path, name):
                if node.parent and node.parent.type in FUNCTIONS and node == field(node.parent, "name"):
                    return Place(path, node.parent)
        return None

    def _returned(self, value: Place, trail: Trail) -> None:
        function = enclosing(value.node, FUNCTIONS)
        if trail.caller:
            self._add([trail.caller], trail._replace(caller=None))
        elif function and (name := spelled(field(function, "name"))):
            self._by_definition(name, value.path, trail, is_member=bool(enclosing(function, ("block", "class_body"))))


def _after(call: str, trail: Trail) -> Trail:
    """Up to the reading of a file it was the file's name that was followed."""
    return trail._replace(changed=False, stripped=None) if call.startswith("read") else trail


def _doubt_of(word: str) -> int:
    """A name of one word, such as `system`, is shared by more things than `system_template` is."""
    return 1 if re.search(r"\w[_-]\w|[a-z][A-Z]", word) else 2


def _is_exactly(place: Place, word: str) -> bool:
    return place.node.type not in STRINGS or quoted(place.node) == word


def _is_variable(node: Node) -> bool:
    return node.type == "identifier" and node != field(node.parent, "attribute")


def _is_condition(node: Node, parent: Node) -> bool:
    if parent.type == "conditional_expression":
        return node == parent.named_children[1]
    return node == field(parent, "condition")


def _names_file(place: Place, spelling: str, path: str) -> bool:
    """Whether a string ends in the file's name, after folders that are the file's own."""
    written = quoted(place.node)
    if not (written == spelling or written.endswith("/" + spelling)):
        return False
    folder = written.removesuffix(spelling).rstrip("/").rpartition("/")[2]
    return not _WORD.fullmatch(folder) or folder == posixpath.basename(posixpath.dirname(path))


def _imports(index: CodeIndex, path: str, definer: str, word: str) -> bool:
    """Whether a file names the module, or else takes the word from a package above it and has none of its own."""
    *folders, module = posixpath.splitext(definer)[0].split("/")
    name, data = re.escape(word), index.data(path)
    if path == definer or re.search(rf"(?m)^(?:export )?(?:const |def )?{name}\b *[=:(]".encode(), data):
        return False
    homes = "|".join(map(re.escape, [module, *folders[-2:]]))
    python = rf"\b{re.escape(module)}\.{name}\b|from [\w.]*\b(?:{homes}) import (?:\*|(?:\([^)]*?|[^\n(]*?)\b{name}\b)"
    javascript = rf"\{{[^{{}}]*\b{name}\b[^{{}}]*\}}\s*from\s*[\"'](?:@|[^\"'\n]*\b(?:{homes})(?:\.\w+)?[\"'])"
    return bool(re.search((python if path.endswith(".py") else javascript).encode(), data))


def _parameter(function: Node, position: int) -> str:
    listed = field(function, "parameters")
    names = [found[0] for node in (listed.named_children if listed else ()) if (found := _WORD.match(spelled(node)))]
    names = names[1:] if names[:1] in (["self"], ["cls"]) else names
    return names[position] if position < len(names) else ""
