"""Dialects and options that a folder's files point to."""

import re
from collections.abc import Container, Iterator

from workbench.files.headers import read_header
from workbench.hosts.survey import Survey
from workbench.i18n import tr
from workbench.model.project import Advice
from workbench.project.inputs import is_chat_template
from workbench.templating.dialects import CHAT_TEMPLATES, JINJA, NUNJUCKS, Dialect
from workbench.templating.source import Source


def advise(survey: Survey, dialect: Dialect, paths: Container[str]) -> Iterator[Advice]:
    """`paths` are the files that count: a web page says nothing about the prompts."""
    sources = [source for path, source in survey.sources.items() if source and path in paths]
    if dialect.syntax != JINJA.syntax:
        return
    broken = [source for source in sources if source.error]
    if any(is_chat_template(source.outline.inputs, dialect) for source in sources) or _has_tag(broken, "generation"):
        yield Advice(tr("These look like chat templates."), CHAT_TEMPLATES.name)
        return
    if any(
        re.search(r"[=!]==", source.text[source.error.start : source.error.end]) for source in broken if source.error
    ):
        yield Advice(tr("These templates use ===, as Nunjucks does."), NUNJUCKS.name)
    if _has_tag(broken, "break", "continue") and not dialect.loopcontrols:
        yield Advice(tr("These templates use break or continue."), jinja={"loopcontrols": True})
    if _has_tag(broken, "do") and not dialect.do:
        yield Advice(tr("These templates use the do tag."), jinja={"do": True})
    dollars = sum(len(re.findall(r"\$\{ ?[A-Za-z_]\w* ?\}", source.text)) for source in sources)
    if dialect.variable_start_string == "{{" and dollars > 2 + sum(len(source.outline.prints) for source in sources):
        delimiters = {"variable_start_string": "${", "variable_end_string": "}"}
        yield Advice(tr("Variables here are written between ${ and }."), jinja=delimiters)
    if not dialect.lstrip_blocks and sum(map(_indented_tags, sources)) >= 4:
        reason = tr("Indented tags leave stray spaces and blank lines, unless the host trims them.")
        yield Advice(reason, jinja={"trim_blocks": True, "lstrip_blocks": True})
    included = survey.included()
    if not dialect.strip_headers and any(source.path in included and read_header(source.text) for source in sources):
        yield Advice(tr("Included files have headers, which the host may remove."), jinja={"strip_headers": True})


def _has_tag(sources: list[Source], *words: str) -> bool:
    return any(
        len(tag) > 1 and tag[0][0] == "block_begin" and tag[1][1] in words for s in sources for tag in s.skeleton.tags
    )


def _indented_tags(source: Source) -> int:
    return (
        len(re.findall(r"^[ \t]+\{% [^\n]* %\}$", source.text, re.MULTILINE))
        if source.dialect.block_start_string == "{%"
        else 0
    )
