"""The routes by which a place in a template can reach the prompt, and the conditions along each."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from workbench.errors import WorkbenchError
from workbench.files.entry_names import file_of
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Layer
from workbench.model.project import Project
from workbench.project.template_source import source_of
from workbench.templating.contained.contained_source import ContainedSource
from workbench.templating.outline import Include
from workbench.templating.scan import STRING
from workbench.templating.source import Source
from workbench.why.definitions import Definition, calls_super, definitions_at, definitions_in, mentions

MOST_ROUTES = 64
_MOST_HOPS = 5_000
# A word after a dot, a pipe or `is` names an attribute, a filter or a test.
_WORDS = re.compile(r"(\.\s*|\|\s*|\bis\s+(?:not\s+)?)?\b([^\W\d]\w*)")
KEYWORDS = {"and", "or", "not", "in", "if", "else", "true", "false", "none", "null", "True", "False", "None"}


class Test(NamedTuple):
    """A condition on the way to a place."""

    text: str
    wanted: bool  # the outcome that leads on
    names: tuple[str, ...]  # the inputs behind it
    plain: bool  # it can be evaluated from those alone
    file: str = ""
    offset: int = 0
    site: int = 0  # its own arm; 0 outside templates
    arm: int = 0  # the arm that it guards
    seen: bool | None = None  # the outcome, where the assembly has recorded it


class Hop(NamedTuple):
    """The tag at `offset` of `file` brings in `target` if the tests pass. The first hop of a route has no `file`."""

    target: str
    tests: tuple[Test, ...] = ()
    file: str = ""
    offset: int = 0
    through: str = ""  # the macro, block or variable of `target` that the tag prints, if it includes no file


Route = tuple[Hop, ...]


def tests_of(route: Route) -> list[Test]:
    return [test for hop in route for test in hop.tests]


class IncludeGraph:
    """The include graph of the prompt that `assembly` is one form of."""

    def __init__(self, tree: Tree, project: Project, assembly: Assembly) -> None:
        self.tree, self.project, self.assembly = tree, project, assembly
        self._names = project.names.near(assembly.entry)
        self._sources: dict[str, Source | None] = {}
        self._routes: dict[str, list[Route]] = {}

    def source(self, path: str) -> Source | None:
        """None for a file that isn't a template, or can't be read."""
        if path not in self._sources:
            self._sources[path] = None
            with suppress(WorkbenchError):
                if path in self.project.files and self.project.files[path].template:
                    self._sources[path] = source_of(self.tree, self.project, path)
                elif path in self._strings:
                    self._sources[path] = source_of(self.tree, self.project, self._strings[path])
        return self._sources[path]

    @cached_property
    def _strings(self) -> dict[str, str]:
        """In this prompt, a container stands for the string in it that is rendered."""
        layers = (layer for layer in self.assembly.layers if layer.key and layer.kind != "fragment")
        entries = [*(f"{layer.file}#{layer.key}" for layer in layers), self.assembly.entry]
        return {file_of(entry): entry for entry in entries if file_of(entry) != entry}

    def embeddings_of(self, path: str, start: int, end: int) -> list[tuple[str, int]]:
        """Where this prompt's strings name a constant that holds a stretch of a file."""
        sources = (source for source in map(self.source, self._strings) if isinstance(source, ContainedSource))
        segments = (segment for source in sources for segment in source.decoded.segments if segment.via)
        inside = (each for each in segments if each.file == path and each.start < end and start < each.end)
        return list(dict.fromkeys((each.via[0].origin, each.via[0].start) for each in inside))

    def cut_at(self, path: str, line: int) -> str:
        """Why a line is cut from this prompt, if it is."""
        text = self.tree.text(path) or ""
        cuts = (each for each in self.assembly.omissions if each.kind == "cut" and each.file == path)
        return next((cut.label for cut in cuts if line_at(text, cut.start) <= line <= line_at(text, cut.end)), "")

    @cached_property
    def starts(self) -> tuple[Hop, ...]:
        """The templates that the stack renders, or would render under other values."""
        project, starts = self.project, []
        for index, layer in enumerate(self.assembly.layers):
            picked = project.entry_mode and layer.file in project.entry_of.values()
            if layer.kind in ("entry", "template") and layer.file and not picked:
                starts.append(Hop(layer.file, self.layer_tests(index)))
        for value, entry in project.entry_of.items() if project.entry_mode else ():
            starts.append(Hop(entry, (_equals(project.entry_mode, value),)))
        entry = self.assembly.entry or next(iter(project.entries), "")
        return tuple(starts) if starts or not entry else (Hop(file_of(entry)),)

    @cached_property
    def scope(self) -> list[str]:
        """The templates that the starts can reach, each after one that includes it."""
        found = list(dict.fromkeys(start.target for start in self.starts))
        known = set(found)
        for path in found:
            fresh = [other for other in self._included_by(path) if other not in known]
            found += fresh
            known.update(fresh)
        return found

    def _included_by(self, path: str) -> tuple[str, ...]:
        return self.project.includes.get(self._strings.get(path, path), ())

    def sources(self) -> Iterator[Source]:
        """Those of `scope` that can be read."""
        return filter(None, map(self.source, self.scope))

    def layer_tests(self, index: int) -> tuple[Test, ...]:
        """The conditions that the assembly has recorded for a layer and those above it."""
        tests: tuple[Test, ...] = ()
        while index >= 0:
            tests = (*self.own_tests(self.assembly.layers[index]), *tests)
            index = self.assembly.layers[index].parent
        return tests

    def own_tests(self, layer: Layer) -> Iterator[Test]:
        for condition in layer.conditions:
            text, names = condition.text, tuple(name for name, _ in condition.values)
            plain = self._is_plain(text, names)
            yield Test(text, condition.wanted, names, plain, condition.file, condition.offset, seen=condition.holds)

    def guards(self, path: str, arms: Sequence[int]) -> tuple[Test, ...]:
        """What must hold for these nested arms to run: their own conditions, and none before them in their chains."""
        source, tests = self.source(path), []
        for site in arms if source else ():
            assert source is not None
            chain = source.outline.arms[site].chain
            for other in (source.outline.arms[earlier] for earlier in chain[: chain.index(site) + 1]):
                if other.kind != "else":
                    text = source.statement(other.site)
                    plain = other.kind != "for" and self._is_plain(text, other.names)
                    text = f"for {text}" if other.kind == "for" else text
                    offset = source.tag(other.site).start
                    tests.append(Test(text, other.site == site, other.names, plain, path, offset, other.site, site))
        return tuple(tests)

    def arms_at(self, path: str, offset: int) -> list[int]:
        """The arms around an offset, outermost first. An arm's own tag counts as inside it."""
        source = self.source(path)
        if source is None:
            return []
        arms = source.outline.arms.values()
        return [arm.site for arm in arms if source.tag(arm.site).start <= offset < source.tag(arm.end).start]

    def routes(self, path: str) -> list[Route]:
        """Up to `MOST_ROUTES`. A list of that length may be incomplete."""
        if path not in self._routes:
            self._routes[path] = list(islice(self._walk(path, (), iter(range(_MOST_HOPS))), MOST_ROUTES))
        return self._routes[path]

    def routes_to(self, path: str, offset: int) -> list[Route]:
        """Routes to one place. The last hop holds the conditions within its file, and has no target."""
        last = Hop("", self.guards(path, self.arms_at(path, offset)), path, offset)
        if self._printers(path, offset) is None:
            return [(*route, last) for route in self.routes(path)]
        return list(islice(self._walk(path, (last,), iter(range(_MOST_HOPS))), MOST_ROUTES))

    def obstacle_at(self, path: str, offset: int) -> str:
        """Why no values can make this prompt print a place in one of its templates, if its structure tells."""
        source = self.source(path)
        if source is None or path not in self.scope:
            return ""
        if isinstance(source, ContainedSource) and not source.spells(offset):
            return tr("It isn't part of {name}.", name=source.string.key)
        around = definitions_at(source, offset)
        for each in around:
            if each.kind == "macro" and not self.routes_to(path, source.tag(each.site).end):
                return tr("Nothing in this prompt calls the macro {name}.", name=each.name)
            if each.kind == "set" and not self.routes_to(path, source.tag(each.site).end):
                return tr("Nothing in this prompt prints {name}.", name=each.name)
            for child, block in self._blocks(each.name) if each.kind == "block" else ():
                if path in self._ancestors(child.path) and not calls_super(child, block):
                    return tr("{file} overrides the block {name}.", file=self.project.label(child.path), name=each.name)
        if around and around[-1].kind == "block" and not self.routes_to(path, source.tag(around[-1].site).end):
            return tr("The template that this one extends has no block {name}.", name=around[-1].name)
        extends = [each for each in source.outline.includes if each.kind == "extends" and not each.guards]
        prose = any(piece.kind != "block" and piece.start <= offset < piece.end for piece in source.pieces)
        if extends and prose and not around and offset >= source.tag(extends[0].site).end:
            return tr("A template that extends another prints only its blocks.")
        return ""

    def _blocks(self, name: str) -> Iterator[tuple[Source, Definition]]:
        for source in self.sources():
            yield from ((source, each) for each in definitions_in(source) if (each.kind, each.name) == ("block", name))

    def _ancestors(self, path: str) -> list[str]:
        """The templates that one extends, the nearest first."""
        found = [path]
        for source in filter(None, map(self.source, found)):
            tags = [include for include in source.outline.includes if include.kind == "extends"]
            found += [target for tag in tags for target, _ in self._targets(source, tag) if target not in found]
        return found[1:]

    def _printers(self, path: str, offset: int) -> list[Hop] | None:
        """The tags that print the macro, block or variable that holds a place. None if it is printed where it is."""
        source = self.source(path)
        around = definitions_at(source, offset) if source else []
        # A block inside another stands where that one does.
        holder = next((each for each in around if each.kind != "block"), around[-1] if around else None)
        if holder is None:
            return None
        if holder.kind == "block":
            if not (ancestors := self._ancestors(path)):
                return None
            tags = [(other, block.site) for other, block in self._blocks(holder.name) if other.path in ancestors]
            tags = tags or [(other, site) for other in self.sources() for site in mentions(other, holder.name)]
        else:
            tags = [(other, site) for other in self.sources() for site in mentions(other, holder.name)]
        places = [(other.path, other.tag(site).start) for other, site in tags if path in self.scope]
        return [Hop(path, self.guards(file, self.arms_at(file, at)), file, at, holder.name) for file, at in places]

    def _walk(self, path: str, rest: Route, fuel: Iterator[int]) -> Iterator[Route]:
        if rest and (printers := self._printers(path, rest[0].offset)) is not None:
            for hop in printers:
                if hop not in rest and next(fuel, None) is not None:
                    yield from self._walk(hop.file, (hop, *rest), fuel)
            return
        yield from ((start, *rest) for start in self.starts if start.target == path)
        for hop in self._incoming.get(path, ()):
            if next(fuel, None) is None:
                # The search gives up here, so it claims no condition for what is left.
                yield (Hop(path), *rest)
                return
            if hop.file != path and all(hop.file != later.target or later.through for later in rest):
                yield from self._walk(hop.file, (hop, *rest), fuel)

    @cached_property
    def _incoming(self) -> dict[str, list[Hop]]:
        incoming: dict[str, list[Hop]] = {}
        for source in self.sources():
            for include in source.outline.includes:
                guards, offset = self.guards(source.path, include.guards), source.tag(include.site).start
                for target, tests in self._targets(source, include):
                    incoming.setdefault(target, []).append(Hop(target, guards + tests, source.path, offset))
        return incoming

    def _targets(self, source: Source, include: Include) -> Iterator[tuple[str, tuple[Test, ...]]]:
        """The files that a tag can bring in, each with the test that its computed name amounts to."""
        uses = [use for use in source.outline.uses if use.site == include.site]
        names, offset = tuple(dict.fromkeys(use.name for use in uses)), source.tag(include.site).start
        computed = (Test(source.statement(include.site), True, names, False, source.path, offset),) if names else ()
        for name in include.names:
            if path := self._names.resolve(name, self.tree):
                yield path, computed
        for pattern in include.patterns:
            shape = re.compile("(.*)".join(map(re.escape, pattern.split("*"))))
            part = next((use.name for use in uses if use.how == "include"), None)
            for path in self._included_by(source.path):
                if match := shape.fullmatch(self._names.name_of(path) or path):
                    exact = part and part.partition(".")[0] not in self._shadowed
                    yield path, (_equals(str(part), match[1], source.path, offset),) if exact else computed

    @cached_property
    def _shadowed(self) -> set[str]:
        """Names that some template sets, which another may then see instead of the input."""
        names: set[str] = set()
        for path in self.project.files:
            if source := self.source(path):
                names.update(source.outline.defines, *(include.locals for include in source.outline.includes))
        return names

    def _is_plain(self, text: str, names: Sequence[str]) -> bool:
        words = {word for lead, word in _WORDS.findall(STRING.sub(" ", text)) if not lead} - KEYWORDS
        return words == {name.partition(".")[0] for name in names} and not words & self._shadowed


def _equals(name: str, value: str, file: str = "", offset: int = 0) -> Test:
    return Test(f"{name} == {json.dumps(value, ensure_ascii=False)}", True, (name,), True, file, offset)
