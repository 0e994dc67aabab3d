"""WorkBuddy's templates: Nunjucks, after the host has trimmed each file and decided the conditions on modes."""

import re
from collections.abc import Iterable, Mapping, Sequence

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from workbench.findings import Finding
from workbench.hosts.workbuddy.plugin_output import PluginEnvironment
from workbench.i18n import mark, tr
from workbench.templating.environment import TracedEnvironment
from workbench.templating.nunjucks.expression_parser import undefined_at
from workbench.templating.nunjucks.lexer import strips_after, strips_before, word_of
from workbench.templating.nunjucks.nunjucks_parser import NunjucksParser
from workbench.templating.nunjucks.nunjucks_syntax import Nunjucks
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.scan import Tag
from workbench.templating.source import Source
from workbench.templating.syntax import Parsed, ParserNote

_EARLY_NAMES = frozenset({"workMode", "interactionMode", "welcomeMode"})
_FENCED = re.compile(r"---[ \t]*\n.*?^---[ \t]*$", re.DOTALL | re.MULTILINE)


class _EarlyParser(NunjucksParser):
    """Notes each tag of a chain that is decided `early`, and each name that is `hidden` from it."""

    includes_are_calls = False

    def conditional(self, site: int) -> nodes.If:
        node = super().conditional(site)
        if any(name.name in _EARLY_NAMES for name in nodes.ExprStmt(node.test).find_all(nodes.Name)):
            self.notes += [ParserNote(tag, "early") for tag in self.chains[site]]
            for branch in [node, *node.elif_]:
                branch.test = _HideOtherNames(branch.lineno, self.notes).visit(branch.test)
        return node


class _HideOtherNames(NodeTransformer):
    def __init__(self, site: int, notes: list[ParserNote]) -> None:
        self.site, self.notes = site, notes

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        if node.name in _EARLY_NAMES:
            return node
        self.notes.append(ParserNote(self.site, "hidden", node.name))
        return undefined_at(node.lineno)


class PluginTemplates(Nunjucks):
    commented_on_purpose: Mapping[str, str] = {
        "PluginAgentPrompt": mark(
            "WorkBuddy does this on purpose, and sends the persona before the first user message instead."
        )
    }

    def body_range(self, path: str, text: str) -> tuple[int, int]:
        is_markdown = path.lower().endswith(".md")
        start = super().body_range(path, text)[0] if is_markdown else 0
        if is_markdown and not start and (fenced := _FENCED.match(text)):
            start = fenced.end()  # even a malformed header is removed
        start = len(text) - len(text[start:].lstrip(SPACE))
        return start, max(start, len(text.rstrip(SPACE)))

    def strips_late(self, tag: Tag) -> bool:
        """Only the whole chain tells whether one of its tags is early."""
        return word_of(tag) in ("if", "elif", "elseif", "else", "endif")

    def parse(self, tags: Sequence[Tag]) -> Parsed:
        return _EarlyParser(tags).parsed()

    def environment(self) -> TracedEnvironment:
        return PluginEnvironment(self.dialect)

    def findings(self, source: Source) -> Iterable[Finding]:
        yield from super().findings(source)
        for site, kind, name in dict.fromkeys(source.skeleton.notes):
            if kind == "hidden":
                cause = tr(
                    "{name} is always undefined here: WorkBuddy decides this condition early, from the modes alone.",
                    name=name,
                )
                remedy = tr("Test it in an if of its own, inside this one.")
                yield source.finding(site, "early-condition", "warning", cause, remedy)
            elif kind == "early" and (strips_before(tag := source.skeleton.tags[site - 1]) or strips_after(tag)):
                cause = tr(
                    "The - on this tag does nothing: WorkBuddy decides this condition early, from the modes alone."
                )
                yield source.finding(
                    site, "early-condition", "warning", cause, tr("Remove the -, and the whitespace itself.")
                )

    def file_ending(self) -> str:
        return "\n"
