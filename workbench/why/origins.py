"""Following the names in a condition back through `set`, loops and macros to the inputs behind them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.i18n import tr
from workbench.templating.source import Source
from workbench.why.definitions import definitions_at
from workbench.why.include_graph import KEYWORDS, IncludeGraph, Route

Tokens = Sequence[tuple[str, str]]

_MOST_ORIGINS = 24
_CHANGES = {"append", "extend", "insert", "update", "push"}
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = set(".,()[]:="), set(".([=")


class Origin(NamedTuple):
    """A tag that gives a name its value."""

    text: str
    file: str
    site: int
    inputs: tuple[str, ...]  # those that it names itself


class Trail:
    """All that decides some tags on a route. `words` and `literals` are what is written in it."""

    def __init__(self, graph: IncludeGraph, route: Route, tags: Sequence[tuple[str, int]]) -> None:
        self._graph, self._route = graph, route
        self._own = set(tags)
        self._passed = {(test.file, test.site) for hop in route for test in hop.tests}
        self._followed: set[tuple[str, int, str]] = set()
        self._origins: dict[tuple[str, int, str], Origin] = {}
        self.inputs: dict[str, None] = {}
        self.words: set[str] = set()
        self.literals: dict[str | int | float, None] = {}
        for path, site in tags:
            if source := graph.source(path):
                self._follow(source, site, _expression(source, site))

    @property
    def origins(self) -> list[Origin]:
        """From the condition outwards."""
        return list(self._origins.values())

    def _follow(self, source: Source, site: int, tokens: Tokens) -> tuple[str, ...]:
        """Returns the inputs that the tokens name themselves."""
        for kind, value in tokens:
            if kind == "string":
                self.literals[value[1:-1]] = None
                self.words.update(value[1:-1].split("."))
            elif kind in ("integer", "float") and value.replace(".", "", 1).isdecimal():
                self.literals[int(value) if kind == "integer" else float(value)] = None
            elif kind == "name":
                self.words.add(value)
        names = [name for name in dict.fromkeys(_names_in(tokens)) if not self._is_bound(source, site, name)]
        inputs = tuple(name for name in names if name.partition(".")[0] in self._graph.project.input_names)
        self.inputs.update(dict.fromkeys(inputs))
        return inputs

    def _is_bound(self, source: Source, site: int, name: str, depth: int = 0) -> bool:
        """Whether a template gives the name its value. If so, that is followed."""
        root, outline = name.partition(".")[0], source.outline
        offset = source.tag(site).start
        macro = next((each for each in definitions_at(source, offset) if each.kind == "macro"), None)
        setters = list(_setters(source, site, name))
        for other in setters:
            self._add(source, other, name, source.statement(other), _expression(source, other))
        for loop in reversed(self._graph.arms_at(source.path, offset)):
            tokens = _tokens(source, loop)
            if outline.arms[loop].kind == "for" and root in (*_before(tokens, "in"), "loop"):
                if (source.path, loop) not in self._own:
                    self._add(source, loop, "", f"for {source.statement(loop)}", _expression(source, loop))
                return True
        if macro and root in outline.macros.get(macro.name, ()):
            self._add_argument(source, macro.site, macro.name, root)
            return True
        if any(not self._graph.arms_at(source.path, source.tag(other).start) for other in setters):
            return True
        for hop in self._route:
            if hop.target == source.path != hop.file and depth < len(self._route) and not hop.through:
                outer = self._graph.source(hop.file)
                if outer and self._is_bound(outer, outer.tag_starts.index(hop.offset) + 1, name, depth + 1):
                    return True
        return bool(setters) and root not in self._graph.project.input_names

    def _add_argument(self, home: Source, site: int, macro: str, parameter: str) -> None:
        hop = next((hop for hop in self._route if (hop.target, hop.through) == (home.path, macro)), None)
        caller = self._graph.source(hop.file) if hop else None
        if hop and caller:
            call = caller.tag_starts.index(hop.offset) + 1
            given = _arguments(_tokens(caller, call), macro)
            value = given.get(parameter) or given.get(home.outline.macros[macro].index(parameter))
            if value:
                return self._add(caller, call, parameter, f"{macro}({parameter}={_spelled(value)})", value)
        if default := _arguments(_tokens(home, site), macro).get(parameter):
            text = tr("{assignment}, by default", assignment=f"{macro}({parameter}={_spelled(default)})")
            self._add(home, site, parameter, text, default)
        return None

    def _add(self, source: Source, site: int, name: str, text: str, tokens: Tokens) -> None:
        if (source.path, site, name) in self._followed or len(self._followed) >= _MOST_ORIGINS:
            return
        self._followed.add((source.path, site, name))
        key = source.path, site, text
        self._origins[key] = Origin(text, source.path, site, ())
        inputs = self._follow(source, site, tokens)
        # A `set` that stands under a condition of its own depends on that too.
        guards = self._graph.guards(source.path, self._graph.arms_at(source.path, source.tag(site).start))
        conditions = []
        for test in guards:
            if (test.file, test.site) not in self._passed and test.site != site:
                inputs += self._follow(source, test.site, _expression(source, test.site))
                if source.outline.arms[test.site].kind != "for":
                    conditions.append(test.text if test.wanted else f"not ({test.text})")
        if conditions:
            text = tr("{assignment}, if {condition}", assignment=text, condition=" and ".join(conditions))
        self._origins[key] = Origin(text, source.path, site, tuple(dict.fromkeys(inputs)))


def _tokens(source: Source, site: int) -> Tokens:
    return source.skeleton.tags[site - 1][1:-1]


def _before(tokens: Tokens, word: str) -> list[str]:
    """The words between a tag's keyword and the first `word`."""
    words = [value for _, value in tokens[1:]]
    return words[: words.index(word)] if word in words else words


def _expression(source: Source, site: int) -> Tokens:
    """What a tag reads, without its keyword and the names that it binds."""
    tokens = _tokens(source, site)
    if not tokens or source.tag(site).kind != "block":  # a half-typed tag has none
        return tokens
    divider = {"for": "in", "set": "="}.get(tokens[0][1])
    return tokens[len(_before(tokens, divider)) + 2 :] if divider else tokens[1:]


def _names_in(tokens: Tokens) -> Iterator[str]:
    """The dotted names that an expression reads."""
    words = ["", "", *(value for _, value in tokens), "", ""]
    for at, (kind, word) in enumerate(tokens, 2):
        applied = words[at - 1] in (".", "|", "is") or words[at - 2 : at] == ["is", "not"]
        if kind == "name" and word not in (*KEYWORDS, "is") and not applied and words[at + 1] != "=":
            end = at
            while words[end + 1] == "." and words[end + 2].isidentifier() and words[end + 3] != "(":
                end += 2
            yield "".join(words[at : end + 1])


def _setters(source: Source, site: int, name: str) -> Iterator[int]:
    """The tags of a file that set or change a name, and may have run before a site."""
    root, _, key = name.partition(".")
    around = definitions_at(source, source.tag(site).start)
    # A macro, a block or a parent runs after the whole file.
    late = bool(around) or ("name", "extends") in _tokens(source, site)[:1]
    for other in (other for other in source.sites if ("name", root) in _tokens(source, other)):
        tokens, holders = _tokens(source, other), definitions_at(source, source.tag(other).start)
        if other == site or any(each.kind == "macro" and each not in around for each in holders):
            continue
        words = [value for _, value in tokens]
        keyword = words[0] if source.tag(other).kind == "block" else ""
        targets = "".join(_before(tokens, "=")).split(",") if keyword == "set" else []
        rest = words[words.index(root) + 1 :]
        changed = len(rest) > 2 and rest[0] == "." and rest[1] in _CHANGES and rest[2] == "("
        bound = root in targets or (keyword == "with" and rest[:1] == ["="])
        in_time = other < site or (late and not holders)
        if changed or f"{root}.{key.partition('.')[0]}" in targets or (bound and in_time):
            yield other


def _arguments(tokens: Tokens, macro: str) -> dict[int | str, Tokens]:
    """Those of a call to a macro, by position or keyword. If an import renamed it, those of the first call."""
    words = [value for _, value in tokens]
    calls = [at for at in range(1, len(words)) if words[at] == "(" and tokens[at - 1][0] == "name"]
    start = next((at for at in calls if words[at - 1] == macro), calls[0] if calls else len(words))
    parts: list[list[tuple[str, str]]] = [[]]
    depth = 0
    for kind, word in tokens[start + 1 :]:
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        if depth < 0:
            break
        if word == "," and not depth:
            parts.append([])
        else:
            parts[-1].append((kind, word))
    found: dict[int | str, Tokens] = {}
    for position, part in enumerate(parts):
        if len(part) > 2 and part[1][1] == "=":
            found[part[0][1]] = part[2:]
        else:
            found[position] = part
    return found


def _spelled(tokens: Tokens) -> str:
    text = ""
    for _, word in tokens:
        joined = not text or word in _NO_SPACE_BEFORE or text[-1] in _NO_SPACE_AFTER
        text += word if joined else f" {word}"
    return text
