import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import EXAMPLES
from workbench.assembly.assemble import assemble
from workbench.editing.prompt_markup import flattened, line_styles
from workbench.editing.prompt_outline import MOST_SECTIONS, count_sections, sections_of
from workbench.files.disk import DiskTree
from workbench.model.assembly import Assembly, Message
from workbench.model.selection import Selection
from workbench.templating.spans import Span
from workbench.tokens import count

PROMPT = """\
Hello.

# Tools
Use them.
## 邮件 ##
```sh
# a comment
```
<examples kind="short">
## One
First. Mention <name> here.
</examples>

# Memory
<never_closed>
Notes.
"""


def request(text, spans=()):
    return Assembly(text=text, messages=(Message("system", text, spans=spans),))


def listed(text, spans=()):
    return [(each.depth, each.title, text[each.start : each.end]) for each in sections_of(request(text, spans))[1:]]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_headings_and_closed_tags_nest_and_code_is_passed_over(ending):
    found = listed(PROMPT.replace("\n", ending))
    assert [(depth, title, text.splitlines()[-1]) for depth, title, text in found] == [
        (1, "Opening", "Hello."),
        (1, "Tools", "</examples>"),
        (2, "邮件", "</examples>"),
        (3, '<examples kind="short">', "</examples>"),
        (4, "One", "First. Mention <name> here."),
        (1, "Memory", "Notes."),
    ]


def test_a_tag_from_another_file_ends_a_heading():
    text = "# Work\nGo.\n<safety>\nCare.\n</safety>\nLast words."
    spans = Span(0, 11, "text", "a.md", 0), Span(11, len(text), "text", "b.md", 0)
    assert listed(text, spans) == [
        (1, "Work", "# Work\nGo."),
        (1, "<safety>", "<safety>\nCare.\n</safety>"),
        (1, "Last words.", "Last words."),
    ]


def test_tags_of_one_name_are_told_apart_by_their_first_words():
    text = "".join(f"<skill>\n  <name>{name}</name>\n  More.\n</skill>\n" for name in ("tide", "邮件"))
    assert [title for _, title, _ in listed(text)] == ["<skill> tide", "<skill> 邮件"]


def test_each_section_is_counted_as_a_whole():
    sections = count_sections(request(PROMPT), "o200k")
    assert sections[0].tokens == count(PROMPT)
    assert sections[-1].tokens == count("# Memory\n<never_closed>\nNotes.")


def test_namesakes_have_keys_of_their_own_up_to_the_limit():
    sections = sections_of(request("# Same\nText\n" * 5000))
    assert len({each.key for each in sections}) == len(sections) == MOST_SECTIONS


@given(st.lists(st.sampled_from(["# a", "## b", "<a>", "</a>", "<b>", "x</b>", "```", "", "text"]), max_size=30))
def test_sections_lie_within_their_parents_and_never_overlap(lines):
    around = []
    for section in sections_of(request("\n".join(lines))):
        assert all(earlier.end <= section.start for earlier in around[section.depth :])
        del around[section.depth :]
        assert len(around) == section.depth
        assert all(outer.start <= section.start <= section.end <= outer.end for outer in around)
        around.append(section)


def styled(line):
    return [(line[start:end], *styles) for start, end, styles in flattened(line_styles(line), len(line)) if styles]


def test_markup_is_styled_in_place():
    assert styled("- **先读** `a*b*c` <x>") == [
        ("-", "sign"),
        ("**", "strong", "sign"),
        ("先读", "strong"),
        ("**", "strong", "sign"),
        ("`", "code", "sign"),
        ("a*b*c", "code"),
        ("`", "code", "sign"),
        ("<x>", "tag"),
    ]


@pytest.mark.parametrize("line", ["snake_case_name", "*.md and *.txt", "2 * 3 * 4", "#hashtag", "a < b > c"])
def test_what_only_looks_like_markup_stays_plain(line):
    assert styled(line) == []


def test_the_heading_that_a_host_gives_a_file_holds_that_files_own():
    sections = sections_of(assemble(DiskTree(EXAMPLES / "openclaw-garden"), Selection()))
    outline = [(section.depth, section.title) for section in sections]
    assert outline[outline.index((1, "SOUL.md")) + 1] == (2, "Soul")
