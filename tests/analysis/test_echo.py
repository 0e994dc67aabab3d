import random

import pytest

from workbench.analysis.echo import Echo, echo
from workbench.files.tree import MemoryTree
from workbench.stack.assemble import assemble
from workbench.stack.selection import Selection
from workbench.templating.dialects import DIALECTS

FILES = {
    "main.j2": (
        "You are {{ name }}, 潮汐 🌊.\n  {% if name %}\n  Short {%- endif %} and {# note #}plain.\n"
        "{% include 'part.md' %}\n{% for n in [1, 2] %}Row {{ n }} here\n{% endfor %}{% raw %}a b{% endraw %} end\n"
    ),
    "part.md": "\n First line.\nSecond line.\n\n",
}


def render(files, dialect):
    tree = MemoryTree({path: text.encode() for path, text in files.items()})
    return assemble(tree, Selection(entry="main.j2", values={"name": "Tern"}, dialect=dialect))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_echo_is_what_the_render_gives(dialect):
    rng, before, echoed = random.Random(5), render(FILES, dialect), 0
    for _ in range(400):
        path = rng.choice(["main.j2", "main.j2", "part.md"])
        old = FILES[path]
        at = rng.randint(0, len(old))
        new = old[:at] + rng.choice(["", "x", "字", " ", "\n", "{", "%"]) + old[at + rng.choice([0, 0, 1, 3]) :]
        if guess := echo(Echo(before.text, before.spans), DIALECTS[dialect], path, old, new):
            echoed += 1
            after = render({**FILES, path: new}, dialect)
            assert (guess.text, tuple(guess.spans)) == (after.text, after.spans), repr(new)
    assert echoed > 60


def test_typing_at_the_end_of_a_line_is_echoed_and_moves_the_boundary():
    before = render(FILES, "jinja")
    old = FILES["part.md"]
    guess = echo(Echo(before.text, before.spans, (2, 90)), DIALECTS["jinja"], "part.md", old, old.replace(".", ". ", 1))
    assert "First line. \n" in guess.text
    assert guess.boundaries == (2, 91)
