"""WorkBuddy's templates: Nunjucks, after the host has trimmed each file and decided the conditions on modes."""

import re
from collections.abc import Iterable, Iterator, Mapping

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from workbench.findings import Finding
from workbench.i18n import mark, tr
from workbench.templating.nunjucks.nunjucks_parser import NunjucksParser, undefined_at
from workbench.templating.nunjucks.nunjucks_syntax import Nunjucks
from workbench.templating.source import Source
from workbench.templating.syntax import ParserNote

_EARLY_NAMES = frozenset({"workMode", "interactionMode", "welcomeMode"})
_JS_SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
_FENCED = re.compile(r"---[ \t]*\n.*?^---[ \t]*$", re.DOTALL | re.MULTILINE)


class _EarlyParser(NunjucksParser):
    """Notes each tag of a chain that is decided `early`, and each name that is `hidden` from it."""

    def parse_statement(self) -> nodes.Node | list[nodes.Node]:
        node = super().parse_statement()
        if isinstance(node, nodes.If) and any(
            n.name in _EARLY_NAMES for n in nodes.ExprStmt(node.test).find_all(nodes.Name)
        ):
            sites = self.chains[node.lineno]
            self.notes += [ParserNote(site, "early") for site in sites]
            for site, branch in zip(sites, [node, *node.elif_], strict=False):
                branch.test = _HideOtherNames(site, self.notes).visit(branch.test)
        return node


class _HideOtherNames(NodeTransformer):
    def __init__(self, site: int, notes: list[ParserNote]) -> None:
        self.site, self.notes = site, notes

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        if node.name in _EARLY_NAMES or node.name == "null":
            return node
        self.notes.append(ParserNote(self.site, "hidden", node.name))
        return undefined_at(node.lineno)


class PluginTemplates(Nunjucks):
    parser = _EarlyParser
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
        start = len(text) - len(text[start:].lstrip(_JS_SPACE))
        return start, max(start, len(text.rstrip(_JS_SPACE)))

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
        yield from _stripping_differences(source)

    def file_ending(self) -> str:
        return "\n"


def _stripping_differences(source: Source) -> Iterator[Finding]:
    """Early tags and includes are gone before Nunjucks sees the text, and with them the bounds of a `-`."""
    early = {note.site for note in source.skeleton.notes if note.kind == "early"}
    gone = {*early, *(include.site for include in source.outline.includes)}
    for site, tokens in enumerate(source.skeleton.tags, 1):
        left, right = tokens[0][1].endswith("-"), tokens[-1][1].startswith("-")
        past_left = left and site - 1 in gone and not source.before(site)
        past_right = right and site + 1 in gone and not source.before(site + 1)
        if site in early and (left or right):
            cause = tr("WorkBuddy ignores the - on this tag and keeps the whitespace that the preview removes.")
        elif past_left or past_right:
            cause = tr(
                "In WorkBuddy this - also strips whitespace beyond the tag beside it; in the preview it doesn't."
            )
        else:
            continue
        yield source.finding(
            site, "dialect-difference", "warning", cause, tr("Remove the -, and the whitespace itself.")
        )
