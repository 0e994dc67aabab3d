"""A comparison written out for review: as plain text, Markdown for a pull request, or one HTML page."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from workbench.diff.case_diff import CombinationDiff
from workbench.diff.chapters import Chapter
from workbench.diff.outcome import Account, TreeDiff, Unrendered, location_of
from workbench.diff.sections import Section
from workbench.diff.strips import LINE_BREAK, Cell, Strip, caption_of, lay_out, visible
from workbench.diff.text_diff import NEW, OLD
from workbench.diff.unified import unified
from workbench.diff.whole_diff import list_changes
from workbench.files.report_formats import join, page, tag
from workbench.files.tree import Tree
from workbench.i18n import tr, trn
from workbench.model.selection import Selection

# GitHub refuses a comment of more than 65,536 characters.
_MARKDOWN_CHARS = 60_000
_MARKDOWN_ROWS = 100
_FILES_NAMED = 10


def _listed(paths: tuple[str, ...]) -> str:
    return ", ".join(paths[:_FILES_NAMED]) + (", …" if len(paths) > _FILES_NAMED else "")


@dataclass(frozen=True)
class Review:
    old: str
    new: str
    chapters: tuple[Chapter, ...]
    combinations: tuple[CombinationDiff, ...] = ()
    unrendered: tuple[Unrendered, ...] = ()
    not_prompts: tuple[str, ...] = ()
    unsearched: tuple[str, ...] = ()

    @classmethod
    def of(cls, old: str, new: str, found: TreeDiff) -> "Review":
        account = found.account
        return cls(old, new, account.chapters, tuple(found), found.unrendered, account.not_prompts, account.unsearched)

    @property
    def unrendered_runs(self) -> list[list[Unrendered]]:
        return Account((), self.unrendered).unrendered_runs()

    @property
    def changed(self) -> list[CombinationDiff]:
        return [combination for combination in self.combinations if combination.changed]

    @property
    def verdict(self) -> str:
        if not self.combinations:
            return "" if self.chapters else tr("No differences.")
        one, many = len(self.changed), len(self.combinations)
        verdict = trn("{count} of {n} combination differs.", "{count} of {n} combinations differ.", many, count=one)
        if failing := sum(bool(each.render.old.error and each.render.new.error) for each in self.combinations):
            verdict += " " + trn("{n} fails to render on both sides.", "{n} fail to render on both sides.", failing)
        if lines := len(self.unrendered):
            verdict += " " + trn("{n} changed line isn't rendered.", "{n} changed lines aren't rendered.", lines)
        if self.not_prompts:
            verdict += " " + tr("Changed, but part of no prompt: {files}.", files=_listed(self.not_prompts))
        if self.unsearched:
            verdict += " " + tr("Not searched for prompts: {files}.", files=_listed(self.unsearched))
        return verdict


def review_trees(
    write: Callable[[Review], str], trees: tuple[Tree, Tree], names: tuple[str, str], selection: Selection
) -> str:
    """The window's list of combinations, written out. This runs in a worker."""
    return write(Review.of(*names, TreeDiff(list_changes(*trees, selection))))


def as_text(review: Review) -> str:
    lines = [f"{each.label}: {each.summary}\n" for each in review.changed]
    if review.verdict:
        lines.append(f"{review.verdict}\n")
    for chapter in review.chapters:
        if chapter.title:
            lines.append(f"\n=== {chapter.title}\n")
        lines.append(_unified(review, chapter))
    for run in review.unrendered_runs:
        lines.append(f"\n=== {_heading(run)}\n{run[0].reason}\n{_source_lines(run)}")
    return "".join(lines)


def _heading(run: Sequence[Unrendered]) -> str:
    return tr("Not rendered: {place}", place=location_of(run))


def _source_lines(run: Sequence[Unrendered]) -> str:
    return "".join(f"{'+' if each.change == 'added' else '-'}{each.text}\n" for each in run if each.text)


def as_unified(review: Review) -> str:
    rendered = "".join(_unified(review, chapter) for chapter in review.chapters)
    return rendered + "".join(f"# {_heading(run)}\n{_source_lines(run)}" for run in review.unrendered_runs)


def _unified(review: Review, chapter: Chapter) -> str:
    files = all(section.title == section.path != "" for section in chapter.sections)
    return unified(chapter.sections) if files else unified(chapter.sections, review.old, review.new)


def as_markdown(review: Review) -> str:
    heading = tr("Prompt changes: {old} → {new}", old=_escaped(review.old), new=_escaped(review.new))
    parts = [f"### {heading}", _escaped(review.verdict)]
    if review.changed:
        rows = (f"| {_escaped(each.label)} | {each.summary} |" for each in review.changed[:_MARKDOWN_ROWS])
        more = ["| … | |"] if len(review.changed) > _MARKDOWN_ROWS else []
        parts.append("\n".join((f"| {tr('Combination')} | {tr('Change')} |", "|---|---|", *rows, *more)))
    room, left_out = _MARKDOWN_CHARS - sum(map(len, parts)), 0
    # What isn't rendered comes first, as the table says nothing of it.
    blocks = [(_heading(run), _escaped(run[0].reason), _source_lines(run)) for run in review.unrendered_runs]
    for title, remark, text in blocks + [(each.title, "", _unified(review, each)) for each in review.chapters]:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
        part = "\n\n".join(
            filter(None, (title and f"**{_escaped(title)}**", remark, text and f"{fence}diff\n{text}{fence}"))
        )
        if len(part) > room:
            left_out += 1
        else:
            parts.append(part)
            room -= len(part) + 2
    if left_out:
        parts.append(
            trn(
                "{n} diff is too long for a comment. The HTML report has it.",
                "{n} diffs are too long for a comment. The HTML report has them.",
                left_out,
            )
        )
    return "\n\n".join(filter(None, parts)) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#@$]", r"\\\g<0>", " ".join(text.split()))


def as_html(review: Review) -> str:
    rows = [tag("tr", tag("td", each.label), tag("td", each.summary)) for each in review.changed]
    table = tag("table", tag("tr", tag("th", tr("Combination")), tag("th", tr("Change"))), rows) if rows else None
    chapters = ((tag("h2", c.title) if c.title else None, _table(review, c.sections)) for c in review.chapters)
    unrendered = (
        (tag("h2", _heading(run)), tag("p", run[0].reason, class_="muted"), _source_table(run))
        for run in review.unrendered_runs
    )
    title = tr("Prompt changes: {old} → {new}", old=review.old, new=review.new)
    return page(title, tag("p", review.verdict, class_="muted"), table, chapters, unrendered, style="review")


def _source_table(run: Sequence[Unrendered]) -> Markup:
    rows = []
    for each in run:
        tone, sign = ("new", "+") if each.change == "added" else ("old", "−")
        rows.append(tag("tr", tag("td", f"{each.line} {sign}", class_=f"n {tone}"), tag("td", each.text, class_=tone)))
    return tag("table", rows, class_="diff")


def _table(review: Review, sections: Sequence[Section]) -> Markup:
    heads = tag("tr", ((tag("th", class_="n"), tag("th", name)) for name in (review.old, review.new)))
    return tag("table", heads, (_row(sections[strip.section], strip) for strip in lay_out(sections)), class_="diff")


def _row(section: Section, strip: Strip) -> Markup:
    if strip.kind in ("same", "change"):
        return tag("tr", (_cell(section, side, strip.cells[side], strip.kind == "change") for side in (OLD, NEW)))
    return tag("tr", tag("td", caption_of(section, strip), colspan=4, class_=f"bar {strip.kind}"))


def _cell(section: Section, side: int, cell: Cell | None, changed: bool) -> Markup:
    if cell is None:
        return tag("td", colspan=2, class_="none")
    tone = ("old", "new")[side] if changed else ""
    number = f"{cell.number} {'−+'[side] if changed else ' '}" if cell.number else ""
    text = visible(section.diff.texts[side][cell.start : cell.end], cell.marks) or LINE_BREAK * changed
    return join((tag("td", number, class_=f"n {tone}"), tag("td", _marked(text, cell, side), class_=tone or None)))


def _marked(text: str, cell: Cell, side: int) -> Iterator[str]:
    at = 0
    for start, end in cell.marks:
        yield text[at:start]
        yield tag(("del", "ins")[side], text[start:end])
        at = end
    yield text[at:]


def write_review(write: Callable[[Review], str], review: Review) -> str:
    """`write` is one of the `as_` functions. A long review would hold up the window."""
    return write(review)
