"""How the cost of a diff grows from 50 KB to 500 KB. Run `python -m tests.benchmarks diff`."""

import gc
import random
import time

from tests.benchmarks.figures import heading, report
from workbench.diff import text_diff
from workbench.diff.sections import Section
from workbench.diff.strips import lay_out
from workbench.diff.text_diff import diff_texts

MOST = 12
ROUNDS = 7


def sentence(dice):
    return " ".join("".join(dice.choices("etaoinshrdlu", k=dice.randint(2, 8))) for _ in range(9)) + "."


def chinese(dice):
    return "".join(chr(0x4E00 + dice.randrange(2000)) for _ in range(18)) + "。"


def filled(size, make):
    lines, length = [], 0
    while length < size:
        lines.append(make())
        length += len(lines[-1].encode()) + 1
    return lines


def edited(dice, lines, every):
    """One line in `every` is changed, doubled or removed, so the edits grow with the text."""
    result = []
    for index, line in enumerate(lines):
        if index % every != every // 2:
            result.append(line)
        else:
            result += dice.choice([[f"{line[:20]} changed {line[24:]}"], [line, line], []])
    return result


def cases(size):
    dice = random.Random(1)
    few = [sentence(dice) for _ in range(5)]
    prose = filled(size, lambda: sentence(dice))
    for name, lines, every, joint in (
        ("prose", prose, 50, "\n"),
        ("Chinese", filled(size, lambda: chinese(dice)), 50, "\n"),
        ("one line, repeated", filled(size, lambda: few[0]), 50, "\n"),
        ("five lines, repeated", filled(size, lambda: dice.choice(few)), 50, "\n"),
        ("no line breaks", prose, 50, " "),
    ):
        yield name, joint.join(lines), joint.join(edited(dice, lines, every))
    yield "every line edited", "\n".join(prose), "\n".join(f"{line} More." for line in prose)
    yield "nothing in common", "\n".join(prose), "\n".join(filled(size, lambda: sentence(dice)))


def seconds(old, new):
    text_diff._diff_of_unequal.cache_clear()
    gc.collect()
    start = time.process_time()
    lay_out([Section(diff_texts(old, new))])
    return time.process_time() - start


def main():
    heading("Diff of 500 KB, against 50 KB")
    for (name, *small), (_, *large) in zip(cases(50_000), cases(500_000), strict=True):
        short, long = zip(*[(seconds(*small), seconds(*large)) for _ in range(ROUNDS)], strict=True)
        report(name[0].upper() + name[1:], long, short, MOST)


if __name__ == "__main__":
    main()
