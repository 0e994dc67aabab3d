import random

import pytest

from workbench.assembly.assemble import assemble
from workbench.editing.typed_places import InFile, InValue, Places, Refusal
from workbench.editing.typed_run import Run
from workbench.editing.typed_search import find_spelling
from workbench.editing.typed_sharing import count_sharers
from workbench.editing.typed_spelling import sent_texts
from workbench.files.tree import MemoryTree, OverlayTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.project.template_source import source_of

PLAIN = Selection()


def tree_of(files):
    return MemoryTree({path: text.encode() for path, text in files.items()})


def places_in(tree, selection=PLAIN, message=0):
    project = discover(tree, selection)
    return Places(assemble(tree, selection), message, project, lambda path: path in project.locked)


def typed(tree, selection, start, end, text):
    """The tree after an edit of the system prompt, made as the window makes it; or why it can't be made."""
    assembly, places = assemble(tree, selection), places_in(tree, selection)
    place = places.of(start, end)
    if not isinstance(place, InFile):
        return place
    run = Run(assembly, 0, start, end, text)
    rewrite = run.rewrite(places, place, discover(tree, selection), tree.text(place.file))
    if (plain := rewrite.as_typed()) is not None:
        edited = OverlayTree(tree, {place.file: plain})
        if sent_texts(message.text for message in assemble(edited, selection).messages) == rewrite.expected:
            return edited
    spelled = find_spelling(tree, selection, rewrite)
    return spelled and OverlayTree(tree, {place.file: spelled.text})


def type_at(source, marked, text, name="system.j2", **choices):
    """`marked` is the prompt with `|` at the caret, or at both ends of the selection."""
    tree, selection = tree_of({name: source}), Selection(**choices)
    assert assemble(tree, selection).text == marked.replace("|", "")
    start, end = marked.index("|"), marked.rindex("|") - (marked.count("|") - 1)
    edited = typed(tree, selection, start, end, text)
    assert assemble(edited, selection).text == marked[:start] + text + marked[marked.rindex("|") + 1 :]
    return edited.text(name)


@pytest.mark.parametrize(
    ("source", "marked", "text", "written"),
    [
        ("Be kind.{{ a }}", "Be |kind.", "very ", "Be very kind.{{ a }}"),
        ("Use X.{{ a }}", "Use |X|.", "{{ name }}", "Use {{ '{{' }} name }}.{{ a }}"),
        ("a{b{{ a }}", "a{|b", "%", "a{{ '{%' }}b{{ a }}"),
        ("a{x{b{{ a }}", "a{|x|{b", "", "a{{ '{{' }}b{{ a }}"),
        ("a{{ a }}", "a|", "{", "a{{ '{' }}{{ a }}"),
        ("{% raw %}ab{% endraw %}", "a|b", "{{", "{% raw %}a{{b{% endraw %}"),
        ("a {%- if 1 %}{% endif %}b", "a|b", " ", "a{{ ' ' }} {%- if 1 %}{% endif %}b"),
        ("a{# note #}b{% if 0 %}c{% endif %}d", "|abd|", "x", "x{# note #}{% if 0 %}c{% endif %}"),
        ("a{{ '{{' }}b", "a{|{|b", "", "a{b"),
        ("a\n{% if 1 %}b{% endif %}", "a\n|b", "x", "a\n{% if 1 %}xb{% endif %}"),
    ],
)
def test_what_is_typed_is_what_the_model_gets(source, marked, text, written):
    assert type_at(source, marked, text) == written


def test_tags_typed_into_a_file_without_any_stay_text():
    assert "{{ x }}" not in type_at("Be kind.", "Be |kind.", "{{ x }}", name="system.md")


def test_a_persona_is_no_template_and_needs_no_escapes():
    tree = tree_of({"system.j2": "{{ persona }}", "personas/a.md": "---\nname: a\n---\n你好。"})
    edited = typed(tree, Selection(persona="personas/a.md"), 2, 2, "{{ 名 }}")
    assert edited.text("personas/a.md") == "---\nname: a\n---\n你好{{ 名 }}。"


def test_text_that_would_end_a_raw_block_and_break_the_file_is_refused():
    assert typed(tree_of({"system.j2": "{% raw %}ab{% endraw %}"}), PLAIN, 1, 1, "{% endraw %}") is None


def test_spaces_that_a_filter_trims_are_written_plainly():
    tree = tree_of({"system.j2": "{% set a %}x{% endset %}{{ a | trim }}"})
    assert typed(tree, PLAIN, 1, 1, " ").text("system.j2") == "{% set a %}x {% endset %}{{ a | trim }}"


def test_a_slots_text_is_part_of_its_value():
    places = places_in(tree_of({"system.j2": "Hi {{ name | trim }}!"}), Selection(values={"name": " Ann "}))
    assert places.of(4, 5) == InValue("name", " Ann ", 2, 3)


@pytest.mark.parametrize(
    ("start", "end", "reason"),
    [(1, 2, "computed"), (2, 5, "more than one source"), (5, 5, "is locked"), (7, 9, "a loop")],
)
def test_what_cant_be_edited_says_why_and_names_its_source(start, end, reason):
    files = {
        "system.j2": "{{ 'abc' | upper }}{% include 'law.md' %}{% for i in [1, 2] %}x{% endfor %}",
        "law.md": "Obey",
        "workbench.yaml": "format: 1\nentry: system.j2\nlocked: [law.md]\n",
    }
    place = places_in(tree_of(files)).of(start, end)
    assert isinstance(place, Refusal)
    assert reason in place.reason
    assert place.file in files


def test_sharing_counts_the_combinations_that_print_the_place():
    source = "All.{% if mode == 'a' %}Only a.{% elif mode == 'b' %}B.{% endif %}"
    tree = tree_of({"system.j2": source, "workbench.yaml": "format: 1\nmodes: {mode: [a, b, c]}\n"})
    answers = [
        list(count_sharers(tree, PLAIN, "system.j2", source.index(word) + 1, ""))[-1] for word in ("All", "Only")
    ]
    assert answers == ["used by 3 of 3 combinations", "used by 1 of 3 combinations"]


WORDS = ["word", "你好", "😀", " ", " ", "\n", "\n", "  ", "}", "%", "-", "'", '"', "\\", "# "]
KEYS = [*WORDS, "{", "{{", "{%", "{#", "#}", "}}", "{{ x }}", "{% if x %}", "$x", "\t"]
TAGS = [
    "{{ name }}", "{{- name -}}", "{# note #}", "{#- note -#}", "{% if on %}yes \n{% endif %}",
    "\n  {% if on %}\nin\n  {% else %}\nout\n{% endif %}\n", "{%- if not on -%} no {%- endif -%}",
    "{% for i in [1, 2] %}item {{ i }};{% endfor %}",
]  # fmt: skip


def generated(rng, includes):
    tags = [*TAGS, *(f"{{% include '{path}' %}}" for path in includes)]
    parts = ["".join(rng.choices(WORDS, k=rng.randint(1, 4))) + rng.choice(tags) for _ in range(rng.randint(1, 4))]
    return "Start " + "".join(parts) + rng.choice(["end", "end\n", ""])


def tags_of(tree, selection, path):
    source = source_of(tree, discover(tree, selection), path)
    spelled = [source.text[piece.start : piece.end] for piece in source.pieces if piece.kind != "text"]
    return [tag for tag in spelled if not tag.lstrip("{- ").startswith("'")]


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_give_exactly_the_typed_text_and_harm_no_tag(seed):
    rng = random.Random(seed)
    ending = rng.choice(["\n", "\r\n"])
    files = {"system.j2": generated(rng, ["part.j2"]) + "{% include 'part.j2' %}", "part.j2": generated(rng, [])}
    tree = tree_of({path: text.replace("\n", ending) for path, text in files.items()})
    options = {"trim_blocks": rng.random() < 0.5, "lstrip_blocks": rng.random() < 0.5}
    dialect = rng.choice(["jinja", "nunjucks"])
    selection = Selection("system.j2", {"name": "N", "on": True}, dialect=dialect, jinja=options)
    made = 0
    for _ in range(12):
        before, places = assemble(tree, selection), places_in(tree, selection)
        stops = [i for i in range(len(before.text) + 1) if before.text[max(0, i - 1) : i + 1] != "\r\n"]
        first = rng.randrange(len(stops))
        start, end = stops[first], stops[min(len(stops) - 1, first + rng.choice([0, 0, 1, 3]))]
        text, place = "".join(rng.choices(KEYS, k=rng.randint(start == end, 2))), places.of(start, end)
        if not isinstance(place, InFile):
            continue
        edited = typed(tree, selection, start, end, text)
        after, run = assemble(edited, selection), Run(before, 0, start, end, text)
        old = tree.text(place.file)
        assert sent_texts([after.text]) == run.rewrite(places, place, discover(tree, selection), old).expected
        assert after.text[: run.caret_in(after, place)].replace("\r\n", "\n").endswith(text)
        assert tags_of(edited, selection, place.file) == tags_of(tree, selection, place.file)
        wide = places.widened(place).ranges
        assert edited.text(place.file).startswith(old[: wide[0][0]])
        assert edited.text(place.file).endswith(old[wide[-1][1] :])
        tree, made = edited, made + 1
    assert made


CONTAINED = {
    "a.py#P": 'X = 1\nP = """Be kind.\\tAlways {name} {{so}}\nAnd\\u4f60 brief.""".format(name=X)\nY = 2\n',
    "b.py#P": "import textwrap\nP = textwrap.dedent('''\\\n    Be kind.\n      And brief.\n    Bye\n''').strip()\n",
    "c.py#P": 'Q = "Be "\nP = Q + f"kind {name}, " \'and brief.\\n\'\n',
    "d.ts#P": "export const P = `Be kind ${name}.\nAnd \\`brief\\`.`;\nconst n = 1;\n",
    "e.yaml#system": "a: 1\nsystem: |\n  Be kind {{ name }}.\n\n  And brief.\nb: 2\n",
    "f.yaml#system": "a: 1\nsystem: Be kind and brief\nb: 2\n",
    "g.yaml#system": "system: >\n  Be kind\n  and brief.\n\n  Bye\nb: 2\n",
    "h.toml#system": 'system = """\nBe kind.\nAnd \\\n  brief."""\nb = 2\n',
    "i.json#system": '{"system": "Be kind.\\nAnd \\"brief\\".", "b": 2}',
}


@pytest.mark.parametrize("entry", CONTAINED)
def test_random_edits_of_a_string_in_code_give_exactly_the_typed_text(entry):
    rng, path, selection = random.Random(entry), entry.partition("#")[0], Selection(entry, {"name": "N"})
    made = 0
    for _ in range(25):
        tree = tree_of({path: CONTAINED[entry]})
        before = assemble(tree, selection).text
        start = rng.randrange(1, len(before) - 2)
        end, text = start + rng.choice([0, 0, 1]), "".join(rng.choices([*KEYS, "`", "${", ": ", '"""'], k=2))
        if isinstance(places_in(tree, selection).of(start, end), InFile):
            edited = typed(tree, selection, start, end, text)
            assert assemble(edited, selection).text == before[:start] + text + before[end:]
            assert edited.text(path)[-4:] == CONTAINED[entry][-4:] or path in ("b.py", "c.py")
            made += 1
    assert made > 15
