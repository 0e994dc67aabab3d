"""Whatever a folder renders is matched exactly, and an edit of it is reported as just that."""

import random

from tests.captures.sampling import match, random_renders, rendered_again
from workbench.bundled import EXAMPLES
from workbench.files.disk import DiskTree
from workbench.providers.requests import FORMATS, build_request
from workbench.templating.spans import slice_spans

NEW_LINE = "Zebras graze quietly beyond fences."


def exact_fits(folders, each, seed):
    """For each random selection, whether it was matched exactly."""
    for folder in sorted(folders):
        tree, dice = DiskTree(folder), random.Random(seed)
        for assembly in random_renders(dice, tree, each):
            format = dice.choice([None, *FORMATS])
            found = match(tree, build_request(assembly, format) if format else assembly.text)
            if found.exact:
                assert rendered_again(tree, found).text == assembly.text, (folder, assembly.entry)
            yield found.exact


def edits(dice, assembly):
    """Of a line of prose that has more prose on both sides. Next to a slot, a new line could be part of its value."""
    lines, start, literal = assembly.text.split("\n"), 0, []
    for line in lines:
        spans = slice_spans(assembly.spans, start, start + len(line))
        literal.append(spans[0].file if len(spans) == 1 and spans[0].kind == "text" and not spans[0].slot else "")
        start += len(line) + 1
    inner = [n for n in range(1, len(lines) - 1) if all(literal[n - 1 : n + 2]) and lines.count(lines[n]) == 1]
    if inner:
        n = dice.choice(inner)
        changed = f"{lines[n][: len(lines[n]) // 2]} zebra {lines[n][len(lines[n]) // 2 :]}"
        for removed, added in (((), (NEW_LINE,)), ((lines[n],), ()), ((lines[n],), (changed,))):
            yield (
                "\n".join([*lines[:n], *added, *lines[n + len(removed) :]]),
                set(literal[n - 1 : n + 1]),
                removed,
                added,
            )


def reported_edits(folders, each, seed):
    """For each random edit, whether it was the one difference, in its file."""
    for folder in sorted(folders):
        tree, dice = DiskTree(folder), random.Random(seed)
        for assembly in random_renders(dice, tree, each):
            for text, files, removed, added in edits(dice, assembly):
                found = match(tree, text)
                assert not found.exact or rendered_again(tree, found).text == text
                told = [(each.file in files, each.removed, each.added) for each in found.differences]
                yield told == [(True, removed, added)] or (
                    folder.name,
                    assembly.entry,
                    removed,
                    added,
                    found.differences,
                )


def test_random_selections_of_the_examples_fit_exactly():
    fits = list(exact_fits(EXAMPLES.iterdir(), 3, seed=1))
    assert len(fits) >= 20 and sum(fits) >= 0.95 * len(fits)


def test_random_selections_of_the_corpus_fit_exactly(corpus):
    fits = list(exact_fits(filter(lambda path: path.is_dir(), corpus.iterdir()), 2, seed=1))
    assert len(fits) >= 20 and sum(fits) >= 0.95 * len(fits)


def test_an_added_removed_or_changed_line_is_reported_as_just_that():
    assert set(reported_edits([EXAMPLES / "office-agent", EXAMPLES / "portfolio-agent"], 1, seed=1)) == {True}
