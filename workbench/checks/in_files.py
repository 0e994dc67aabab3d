"""Everything that can be found in a workspace's files without rendering them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from workbench import limits
from workbench.checks import (
    comments,
    conflict_markers,
    header_faults,
    in_strings,
    no_effect,
    repeats,
    safety,
    template_faults,
    unfilled_slots,
    unknown_slots,
    unused,
    whitespace,
)
from workbench.checks.fix_screening import screened
from workbench.checks.lint_settings import lint_of
from workbench.checks.places import about, first_few, in_file
from workbench.checks.rules import RULES
from workbench.checks.skill_folders import Skills
from workbench.errors import WorkbenchError, suggestion
from workbench.files.decoding import TextFile
from workbench.files.headers import body_start
from workbench.files.prose import blank_out
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.hosts.registry import HOSTS
from workbench.i18n import language, tr
from workbench.model.assembly import Assembly
from workbench.model.project import MANIFEST, TEMPLATE_ENDINGS, Project, PromptFile
from workbench.model.selection import Selection
from workbench.personas.wording_advice import persona_findings
from workbench.project.manifest.effective import manifest_of
from workbench.project.string_entries import holds_strings
from workbench.project.template_source import source_of
from workbench.templating.source import Source
from workbench.templating.syntax import syntax_of


class Folder:
    """Give each file to `visit`, then ask for `findings`. `first` is the first prompt that was rendered, if any."""

    def __init__(self, tree: Tree, project: Project, selection: Selection, first: Assembly | None) -> None:
        self.tree, self.project, self.selection = tree, project, selection
        # What the prompt says around its persona needn't be said in each persona again.
        text, spans = (first.text, first.spans) if first else ("", ())
        around = (span for span in spans if span.file not in project.personas)
        self._around_persona = "".join(text[span.start : span.end] for span in around)
        self._skills, self._known = Skills(tree, project), _known_names(project, selection)
        self._sources: dict[str, Source] = {}
        self._found: list[Finding] = []
        self._faults: list[Finding] = []

    def visit(self, file: PromptFile) -> None:
        try:
            content = self.tree.read(file.path)
        except WorkbenchError as error:
            self._found.append(replace(error.finding, severity="warning"))
            return
        with limits.timed(file.path):
            has_header = file.kind not in ("manifest", "data") and (
                not file.template or self.project.dialect.strip_headers
            )
            # A document with slots in its header is a form that the model fills in.
            is_form = file.kind == "document" or "templates" in file.path.split("/")
            if is_form and not file.template and "{{" in content.text[: body_start(content.text)]:
                has_header = False
            in_text = _text_findings(file.path, content, has_header, language())
            if file.kind == "data" and holds_strings(self.project, file.path):
                in_text = tuple(in_strings.within_strings(in_text, self.tree, self.project, file.path))
            self._found += in_text
            if file.kind == "skill":
                self._found += self._skills.findings(file.path)
            elif file.kind == "persona":
                tokenizer = self.selection.tokenizer
                self._found += persona_findings(self.tree, self.project, file.path, tokenizer, self._around_persona)
            if file.template:
                source = self._sources[file.path] = source_of(self.tree, self.project, file.path)
                self._faults += template_faults.template_faults(source, self.tree, self.project.names)
                self._found += source.findings
                self._found += self._screened(comments.commented_slots(source, self.project.persona_slot))
                self._found += self._screened(comments.swallowed_text(source))
                self._found += whitespace.glued_lines(source, partial(_ends_mid_line, self.tree, self.project))

    def findings(
        self, rendered: Collection[Finding], read: Collection[str], entries: Collection[str]
    ) -> Iterator[Finding]:
        """`rendered` is what renders have reported, and `read` what they read. Any of `entries` may be rendered."""
        tree, project = self.tree, self.project
        yield from project.findings
        for source in in_strings.string_sources(tree, project, dict.fromkeys((*project.prompts, *entries))):
            with limits.timed(source.path):
                self._faults += in_strings.faults_of(source, tree, project)
                self._found += in_strings.findings_of(source, tree, project, self._known)
        yield from self._found
        yield from self._unreported_faults(rendered, project.reach(*entries, *read))
        yield from unused.unused_files(project, read)
        yield from (finding for host in HOSTS for finding in host.findings(tree, project))
        yield from _unknown_rules(project)
        with limits.timed(""):
            found = list(unknown_slots.unknown_slots(self._sources.values(), self._known))
            found += self._unfilled_slots(read)
            found += unknown_slots.misspelt_persona_slot(self._sources.values(), project.persona_slot)
            found += no_effect.without_effect(self._sources, tree, project)
            # Each chat template belongs to another model, so two of them aren't meant to agree.
            if not syntax_of(project.dialect).lays_out_messages:
                prose = {path: _prose(source) for path, source in self._sources.items() if not source.error}
                found += repeats.drifted_copies(prose, {path: source.text for path, source in self._sources.items()})
        yield from found

    def _screened(self, found: Iterable[Finding]) -> Iterator[Finding]:
        return (screened(finding, self._sources[finding.file], self.project, self._known) for finding in found)

    def _unfilled_slots(self, read: Collection[str]) -> Iterator[Finding]:
        """A file without tags that nothing includes may be filled in another way, such as by `str.format`."""
        project = self.project
        included = {path for paths in project.includes.values() for path in paths}
        slots = self._known | {use.path[0] for source in self._sources.values() for use in source.outline.uses}
        for path, source in self._sources.items():
            if source.sites or path in included:
                yield from self._screened(unfilled_slots.unfilled_slots(source, slots))
            elif path.lower().endswith(TEMPLATE_ENDINGS):
                yield from self._screened(unfilled_slots.unfilled_slots(source, self._known))
        for path in sorted({*read, *project.personas} - self._sources.keys()):
            if path in project.files and project.files[path].kind not in ("manifest", "data", "skill"):
                yield from unfilled_slots.in_plain_text(path, self.tree.text(path) or "", slots, project.dialect)

    def _unreported_faults(self, rendered: Collection[Finding], reachable: Collection[str]) -> Iterator[Finding]:
        circling = {finding.file for finding in rendered if finding.rule == "include-cycle"}
        places = {(finding.rule, finding.place, finding.message) for finding in rendered if finding.severity == "error"}
        for fault in (
            *self._faults,
            *template_faults.include_cycles(self._sources, self.tree, self.project.names, circling),
        ):
            if (fault.rule, fault.place, fault.message) in places:
                continue
            if fault.rule == "unknown-filter" and self.selection.samples:
                yield replace(
                    fault, severity="hint", remedy=tr("A stand-in takes its place while sample values are on.")
                )
            else:
                yield fault if fault.file in reachable else replace(fault, severity="warning")


@lru_cache(maxsize=4096)
def _text_findings(path: str, file: TextFile, has_header: bool, language: str) -> tuple[Finding, ...]:
    rules = safety.secrets, safety.invisible_characters, conflict_markers.conflict_markers
    hits = [hit for rule in rules for hit in first_few(rule(file.text))]
    return (
        *header_faults.encoding(path, file),
        *(header_faults.header_faults(path, file.text) if has_header else ()),
        *(in_file(hit, path, file.text) for hit in hits),
    )


@lru_cache(maxsize=1024)
def _prose(source: Source) -> str:
    """The text without its statements and comments. What a `{{ … }}` prints is part of its sentence."""
    hidden = [(start, end) for kind, start, end in source.pieces if kind in ("block", "comment", "raw")]
    return blank_out(source.text, [(0, source.start), *hidden])


def _ends_mid_line(tree: Tree, project: Project, name: str) -> bool:
    path = project.names.resolve(name, tree)
    return path is not None and tree.text(path) is not None and whitespace.ends_mid_line(source_of(tree, project, path))


def _known_names(project: Project, selection: Selection) -> set[str]:
    declared: dict[str, object] = {slot.name: slot.default for slot in project.slots if slot.declared}
    declared |= dict.fromkeys(mode.name for mode in project.modes if not mode.inferred)
    if manifest := manifest_of(project):
        declared |= dict.fromkeys((*manifest.derive, *manifest.collections))
    given: list[Mapping[str, object]] = [declared, selection.values, *(each.values for each in project.scenarios)]
    return {name for values in given for name in unknown_slots.value_names(values)}


def _unknown_rules(project: Project) -> Iterator[Finding]:
    lint = lint_of(project)
    for name in lint.enable if lint else ():
        if name not in RULES:
            yield about(
                "unknown-rule", tr("There is no rule named {name}.", name=name), suggestion(name, RULES), MANIFEST
            )
