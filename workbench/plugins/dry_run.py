"""What a package would inject: the workspace rendered with and without it. Nothing is written. It runs in a worker."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.diff.cache_prefix import tools_text
from workbench.diff.sections import Section
from workbench.diff.text_diff import diff_texts
from workbench.diff.tool_diff import compare_tools, same_tools
from workbench.editing.workspace_paths import within
from workbench.files.tree import OverlayTree, Tree
from workbench.findings import Finding
from workbench.i18n import mark, tr
from workbench.model.assembly import Assembly
from workbench.model.selection import Selection
from workbench.plugins.contents import contents_of
from workbench.plugins.destinations import Placement, placements
from workbench.plugins.effects import Effect, Injection, Offer
from workbench.plugins.installation import registrations
from workbench.plugins.package import Package, read_package
from workbench.plugins.package_cases import PackageCase, own_cases, summary, usual_cases
from workbench.project.discovery import discover
from workbench.sweep.render_cache import render_of
from workbench.tokens import count_each

_PLACES = {
    "system": mark("System prompt"),
    "first_message": mark("Before the first message"),
    "turn": mark("This turn"),
}


def examine_package(tree: Tree, selection: Selection, folder: Path) -> Offer:
    """Raises `WorkbenchError` for a folder that can't be a skill or plugin."""
    package = read_package(folder)
    contents = contents_of(package, selection.tokenizer)
    return Offer(package, contents, placements(package, tree, discover(tree, selection)))


def preview_package(
    tree: Tree, selection: Selection, package: Package, placement: Placement
) -> Iterator[Injection | None]:
    """Yields None after each case, so that other jobs can slip in, and the result last."""
    # A snapshot would hide what the package does to the conversations that start later.
    selection = replace(selection, snapshot=None)
    files = {target: package.tree.text(path) for path, target in placement.files(package).items()}
    replaced = {path: None for path in tree.paths() if any(within(path, target) for target in placement.targets)}
    after = OverlayTree(tree, {**replaced, **files, **registrations(tree, package, placement)})
    project = discover(after, selection)
    tally = _Tally(tree, after, frozenset(files), selection.tokenizer)
    cases, possible = usual_cases(project, selection)
    for case in cases:
        tally.add(case)
        yield None
    changed = sum(map(len, tally.cases.values()))
    own = list(own_cases(project, after, selection, files, tally.candidates))
    for case in own:
        tally.add(case)
        yield None
    effects = tuple(
        replace(effect, where=summary(tally.cases[called, change], cases + own))
        for (called, change), effect in tally.effects.items()
        # What happens whatever the message needn't be listed again as happening when it is called for.
        if tally.scored or not (called and len(tally.cases.get((False, change), ())) == len(cases))
    )
    findings = tuple(tally.findings)
    yield Injection(effects, changed, len(cases), possible, frozenset(tally.read), tuple(tally.reasons), findings)


@dataclass
class _Tally:
    before: Tree
    after: Tree
    files: frozenset[str]
    tokenizer: str
    scored: bool = False
    effects: dict[tuple[bool, Hashable], Effect] = field(default_factory=dict)
    cases: dict[tuple[bool, Hashable], list[PackageCase]] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)
    candidates: dict[str, str] = field(default_factory=dict)
    reasons: dict[str, None] = field(default_factory=dict)
    findings: dict[Finding, None] = field(default_factory=dict)

    def add(self, case: PackageCase) -> None:
        old, new = render_of(self.before, case.before).assembly, render_of(self.after, case.selection).assembly
        self.read |= new.reads & self.files
        for candidate in new.candidates:
            if candidate.file in self.files:
                self.candidates[candidate.file] = candidate.name
                self.scored |= candidate.score is not None
                self.reasons.update({candidate.reason: None} if candidate.reason else {})
        known = {(finding.rule, finding.message) for finding in old.findings}
        self.findings.update({f: None for f in new.findings if (f.rule, f.message) not in known})
        if new.error:
            return
        texts = [(_text(old, place), _text(new, place)) for place in _PLACES]
        if all(one == other for one, other in texts) and same_tools(old.tools, new.tools):
            return
        tools = tuple(tool.name for tool in new.tools if all(tool.name != had.name for had in old.tools))
        key = case.own, (tools, *(_lines_only_in(other, one) for one, other in texts))
        sizes = count_each(
            ["\n".join([tools_text(a), *(m.text for m in a.messages)]) for a in (old, new)], self.tokenizer
        )
        cost = sizes[1] - sizes[0]
        chosen = {(candidate.collection, candidate.name) for candidate in old.candidates if candidate.chosen}
        displaced = [c.name for c in new.candidates if not c.chosen and (c.collection, c.name) in chosen]
        if (effect := self.effects.get(key)) is None:
            sections = [
                Section(diff_texts(one, other), tr(title))
                for title, (one, other) in zip(_PLACES.values(), texts, strict=True)
                if one != other
            ]
            sections += [section for section in compare_tools(old.tools, new.tools) if section.differs]
            effect = Effect(0, (), case.own, (cost, cost), tuple(sections), tools)
        self.cases.setdefault(key, []).append(case)
        self.effects[key] = replace(
            effect,
            count=effect.count + 1,
            tokens=(min(cost, effect.tokens[0]), max(cost, effect.tokens[1])),
            displaced=tuple(dict.fromkeys([*effect.displaced, *displaced])),
        )


def _text(assembly: Assembly, place: str) -> str:
    return next((message.text for message in assembly.messages if message.place == place), "")


def _lines_only_in(text: str, other: str) -> tuple[str, ...]:
    return tuple(filter(None, Counter(text.split("\n")) - Counter(other.split("\n"))))
