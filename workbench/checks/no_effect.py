"""Parts of a template that can't change any prompt: lost assignments, unused names, and text that nothing prints."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from jinja2 import nodes

from workbench.checks.places import Hit, excerpt, first_few, in_file
from workbench.errors import WorkbenchError
from workbench.files.tree import MemoryTree, Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.project import Project
from workbench.templating.dialects import Dialect
from workbench.templating.include_names import Names
from workbench.templating.rendering import Renderer
from workbench.templating.skeleton import Skeleton
from workbench.templating.source import Source
from workbench.templating.syntax import syntax_of

_SCOPES: dict[type[nodes.Node], str] = {
    nodes.For: "for",
    nodes.With: "with",
    nodes.Block: "block",
    nodes.FilterBlock: "filter",
}


@dataclass
class _Facts:
    """What a template's tags say, by site."""

    lost: list[tuple[int, str, str]] = field(default_factory=list)  # a `set`, its name, and the scope that it dies in
    restarted: list[tuple[int, str]] = field(default_factory=list)  # a `set` that adds to a name in a loop
    assigned: list[tuple[int, str]] = field(default_factory=list)  # each `set` and `macro` that calls nothing
    read: set[str] = field(default_factory=set)  # every name that is read, as a variable, an attribute or an import
    blocks: set[str] = field(default_factory=set)
    top_blocks: list[tuple[int, str]] = field(default_factory=list)
    extends: int = 0  # the site of an `extends` that always runs
    outside: list[tuple[int, bool]] = field(default_factory=list)  # output outside blocks, and whether it is prose


def without_effect(sources: Mapping[str, Source], tree: Tree, project: Project) -> Iterator[Finding]:
    sound = {path: source for path, source in sources.items() if not source.error}
    facts = {path: _facts(source.skeleton, source.dialect) for path, source in sound.items() if source.sites}
    read = {name for each in facts.values() for name in each.read}
    for path, own in facts.items():
        source = sound[path]
        found = [*_lost_assignments(source, own), *_repeated_conditions(source), *_outside_blocks(source, own)]
        found += _unplaced_blocks(source, facts, sound, tree, project.names)
        found += _set_in_included(source, sound, tree, project.names)
        # A template that can't be read may read any name, and a chat template's leftovers are its vendor's.
        if (
            len(sound) == len(sources)
            and _sees_all(source, tree, project.names)
            and not source.syntax.lays_out_messages
        ):
            found += _unread_names(source, own, read)
        yield from first_few(dict.fromkeys(found))


def _sees_all(source: Source, tree: Tree, names: Names) -> bool:
    """Whether every file that it includes or extends is known."""
    near = names.near(source.path)
    return all(
        not tag.patterns and all(near.resolve(name, tree) for name in tag.names) for tag in source.outline.includes
    )


def _warning(source: Source, site: int, message: str, remedy: str) -> Finding:
    return source.finding(site, "no-effect", "warning", message, remedy)


def _lost_assignments(source: Source, facts: _Facts) -> Iterator[Finding]:
    for site, name, scope in facts.lost:
        message = tr(
            "This set lasts only until end{tag}, so {name} doesn't have this value where it is read later.",
            tag=scope,
            name=name,
        )
        yield _warning(source, site, message, _how_to_keep(name, source.dialect))
    for site, name in facts.restarted:
        if all(site != other for other, _, _ in facts.lost):
            message = tr("{name} starts afresh in each turn of the loop, so this never adds up.", name=name)
            yield _warning(source, site, message, _how_to_keep(name, source.dialect))


def _how_to_keep(name: str, dialect: Dialect) -> str:
    if _loops_forget(dialect):
        return tr("Keep it in a namespace: set ns = namespace({name}=…) above, and set ns.{name} here.", name=name)
    return tr("Set it above as well.")


def _repeated_conditions(source: Source) -> Iterator[Finding]:
    tags = source.skeleton.tags
    for arm in source.outline.arms.values():
        for earlier in arm.chain[: arm.chain.index(arm.site)] if arm.kind == "elif" else ():
            if tags[earlier - 1][2:-1] == tags[arm.site - 1][2:-1]:
                message = tr(
                    "Line {line} has the same condition, so this branch never runs.", line=source.line(earlier)
                )
                yield _warning(source, arm.site, message, tr("Correct the condition, or join the two branches."))


def _outside_blocks(source: Source, facts: _Facts) -> Iterator[Finding]:
    for site, is_prose in facts.outside if facts.extends else ():
        for _, start, end in [p for p in source.before(site) if p.kind == "text"] if is_prose else [source.tag(site)]:
            if (words := source.text[start:end].strip()) and start > source.tag(facts.extends).start:
                start = source.text.index(words, start)
                hit = Hit(
                    "no-effect",
                    start,
                    start + len(words),
                    tr(
                        "“{text}” is outside every block of a template that extends another, so it isn't sent.",
                        text=excerpt(words),
                    ),
                    tr("Move it into a block, or make it a comment."),
                )
                yield in_file(hit, source.path, source.text)


def _unplaced_blocks(
    source: Source, facts: Mapping[str, _Facts], sources: Mapping[str, Source], tree: Tree, names: Names
) -> Iterator[Finding]:
    own, line = facts[source.path], [source.path]
    while line[-1] in facts and facts[line[-1]].extends:
        child = sources[line[-1]]
        tag = next(each for each in child.outline.includes if each.site == facts[child.path].extends)
        certain = len(tag.names) == 1 and not tag.patterns
        parent = names.near(child.path).resolve(tag.names[0], tree) if certain else None
        if parent is None or parent not in sources or parent in line:
            return
        line.append(parent)
    if len(line) == 1 or any(each.kind == "extends" for each in sources[line[-1]].outline.includes):
        return
    placed = {name for path in line if path in facts for name in facts[path].read}
    placed |= {name for path in line[1:] if path in facts for name in facts[path].blocks}
    for site, name in own.top_blocks:
        if name not in placed:
            message = tr("{file} has no block named {name}, so this one is never sent.", file=line[1], name=name)
            yield _warning(source, site, message, tr("Correct its name, or add the block there."))


def _set_in_included(source: Source, sources: Mapping[str, Source], tree: Tree, names: Names) -> Iterator[Finding]:
    """A name that the included file also takes from outside is a slot with a default."""
    for include in source.outline.includes:
        path = names.near(source.path).resolve(include.names[0], tree) if include.names else None
        if include.kind != "include" or path is None or path not in sources:
            continue
        inner = sources[path].outline
        hidden = inner.defines - {use.path[0] for use in inner.uses}
        hidden -= {use.path[0] for use in source.outline.uses if use.site <= include.site}
        for use in source.outline.uses:
            if use.path[0] in hidden:
                hidden -= {use.path[0]}
                message = tr("{file} sets {name} only for itself, so it isn't set here.", file=path, name=use.path[0])
                yield _warning(source, use.site, message, tr("Import the name from that file, or set it here."))


def _unread_names(source: Source, facts: _Facts, read: set[str]) -> Iterator[Finding]:
    """A file of nothing but macros and values is a library, which the host's own code may use."""
    prints = any(
        not is_prose
        or any(source.text[start:end].strip() for kind, start, end in source.before(site) if kind == "text")
        for site, is_prose in facts.outside
    )
    for site, name in facts.assigned if prints or facts.extends else ():
        if name not in read and not name.startswith("_"):
            message = tr("No template reads {name}, so this has no effect.", name=name)
            yield _warning(source, site, message, tr("Use it, correct its name, or delete it."))


@lru_cache(maxsize=32)
def _loops_forget(dialect: Dialect) -> bool:
    """Whether a `set` in a loop leaves a name from outside the loop as it was. Jinja's does; Nunjucks's doesn't."""
    probe = MemoryTree({"probe": b"{% set a = 1 %}{% for n in [1] %}{% set a = 2 %}{% endfor %}{{ a }}"})
    try:
        return Renderer(probe, dialect.stock or dialect, Names(), (), False).render("probe", {})[0] == "1"
    except WorkbenchError:
        return False


@lru_cache(maxsize=1024)
def _facts(skeleton: Skeleton, dialect: Dialect) -> _Facts:
    template = syntax_of(dialect).parse(skeleton.tags).template
    walker = _Walker(_loops_forget(dialect))
    walker.walk(template.body)
    facts = walker.facts
    facts.blocks = {block.name for block in template.find_all(nodes.Block)}
    facts.extends = next((node.lineno for node in template.body if isinstance(node, nodes.Extends)), 0)
    _top_level(template.body, facts)
    return facts


def _top_level(body: Iterable[nodes.Node], facts: _Facts) -> None:
    for node in body:
        if isinstance(node, nodes.Output):
            facts.outside += [(child.lineno, isinstance(child, nodes.TemplateData)) for child in node.nodes]
        elif isinstance(node, nodes.Block):
            facts.top_blocks.append((node.lineno, node.name))
        elif isinstance(node, nodes.If | nodes.For):
            _top_level(node.iter_child_nodes(), facts)


class _Walker:
    """Follows names through the scopes, in the order in which the tags are written."""

    def __init__(self, loops_forget: bool) -> None:
        self.facts, self._loops_forget = _Facts(), loops_forget
        self._scopes: list[dict[str, list[int]]] = [{}]  # the names of each open scope → where it sets them
        self._tags = [""]
        self._ended: dict[str, list[tuple[int, str]]] = {}  # the sets of scopes that have ended, with the scope's tag

    def walk(self, body: Iterable[nodes.Node]) -> None:
        for node in body:
            match node:
                case nodes.Name():
                    self._read(node.name)
                case nodes.Assign() | nodes.AssignBlock():
                    self._assign(node)
                case nodes.For():
                    self.walk([node.iter])
                    self._scope(node, [node.target], [*filter(None, [node.test]), *node.body])
                    self.walk(node.else_)
                case nodes.With():
                    self.walk(node.values)
                    self._scope(node, node.targets, node.body)
                case nodes.Macro() | nodes.CallBlock():
                    self.walk(node.iter_child_nodes(exclude=("args", "body")))
                    # A macro runs when it is called, so it neither follows nor precedes what stands around it.
                    ended, self._ended = self._ended, {}
                    self._scope(node, node.args, node.body)
                    self._ended = ended
                    if isinstance(node, nodes.Macro):
                        self.facts.assigned.append((node.lineno, node.name))
                case nodes.Block() | nodes.FilterBlock():
                    self._scope(node, [], list(node.iter_child_nodes()))
                case nodes.FromImport():
                    self.facts.read.update(name if isinstance(name, str) else name[0] for name in node.names)
                case nodes.Getattr(attr=name) | nodes.NSRef(name=name) | nodes.Const(value=str() as name):
                    self.facts.read.add(name)
                    self.walk(node.iter_child_nodes())
                case _:
                    self.walk(node.iter_child_nodes())

    def _read(self, name: str) -> None:
        self.facts.read.add(name)
        for site, tag in self._ended.pop(name, ()):
            self.facts.lost.append((site, name, tag))

    def _assign(self, node: nodes.Assign | nodes.AssignBlock) -> None:
        self.walk(node.iter_child_nodes(exclude=("target",)))
        if isinstance(node.target, nodes.NSRef):
            self.facts.read.add(node.target.name)
        for name in _names([node.target]):
            self._ended.pop(name, None)
            outer = any(name in scope for scope in self._scopes[:-1])
            if outer and not self._loops_forget:
                continue
            if outer and self._tags[-1] == "for" and name not in self._scopes[-1] and _adds_to(node, name):
                self.facts.restarted.append((node.lineno, name))
            self._scopes[-1].setdefault(name, []).append(node.lineno)
            if isinstance(node.target, nodes.Name) and not (isinstance(node, nodes.Assign) and node.find(nodes.Call)):
                self.facts.assigned.append((node.lineno, name))

    def _scope(self, node: nodes.Node, targets: Iterable[nodes.Node], body: Iterable[nodes.Node]) -> None:
        own = _names(targets)
        shadowed = {name: self._ended.pop(name) for name in own if name in self._ended}
        self._scopes.append({name: [] for name in own})
        self._tags.append(_SCOPES.get(type(node), ""))
        self.walk(body)
        tag = self._tags.pop()
        for name, sites in self._scopes.pop().items():
            if tag and sites and name not in own:
                self._ended.setdefault(name, []).append((sites[0], tag))
        self._ended |= shadowed


def _names(targets: Iterable[nodes.Node]) -> list[str]:
    return [each.name for target in targets for each in nodes.ExprStmt(target).find_all(nodes.Name)]


def _adds_to(node: nodes.Assign | nodes.AssignBlock, name: str) -> bool:
    """`set n = n + 1`."""
    value = node.node if isinstance(node, nodes.Assign) else None
    counts = isinstance(value, nodes.Add | nodes.Sub) and isinstance(value.right, nodes.Const)
    return counts and isinstance(value, nodes.BinExpr) and _names([value.left]) == [name]
