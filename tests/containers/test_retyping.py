"""The shortcut for a key in a string gives what parsing would."""

import random

import pytest

from workbench.containers.registry import container_of
from workbench.containers.retyping import retyped

WORDS = "Keep to the marked channel, and never guess a depth. "
PYTHON = r'''
RULES = "@\n" '@\N{BULLET} \x41 @\\'
CHAT = [{"role": "@", "content": f"@{RULES} {{@}} {port!r} @".format()}, ("system", r"@\d"), {"@": "@"}]
def brief(storm):  # @
    text = dedent("""@
        @""").strip("@")
    if storm == "@":
        text += "@" + RULES + name("@")
    for tug in tugs:
        text += f"@{tug}"
    return " @".join([text, "@" if storm else "@"])
'''
TYPESCRIPT = r"""
import { RULES } from "@"
export const SYSTEM = `@${RULES} $@ ${storm ? "@" : name(`@`)} \u0041@\``.trim() // @
const brief = () => { const parts = ["@"]; if (calm) parts.push('@'); return parts.join("@") }
"""


@pytest.mark.parametrize(("path", "code"), [("a.py", PYTHON), ("a.ts", TYPESCRIPT)], ids=["python", "typescript"])
def test_retyping_gives_what_reading_does(path, code):
    chance, container, old = random.Random(3), container_of(path), code.replace("@", WORDS)
    before, taken = container.read(old), 0
    for _ in range(600):
        at = chance.randrange(len(old))
        typed = chance.choice(["", "a", " ", "潮。", "N", "u", '"', "\\", "{", "$", "\n"])
        new = old[:at] + typed + old[at + chance.choice([0, 0, 1, 5, 53]) :]
        if found := retyped(before, old, new):
            taken += 1
            assert repr(found) == repr(container.read(new)), new
    assert taken > 50
