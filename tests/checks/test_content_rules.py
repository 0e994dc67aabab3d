import pytest

from tests.checks.checking import found, places, report
from workbench.checks.references import dangling_references, no_instruction
from workbench.checks.xml_sections import unbalanced_sections

RULE = "Ask the harbour master before you move any boat that is moored at the north quay."
BLOCK = RULE + "\nWrite each move into the log, with the time of day and the name of the owner."
CHINESE = "移动停靠在北码头的任何船只之前，你必须先询问港务长，并把每一次移动连同时间和船主姓名写入日志。"


def hit_texts(check, text):
    return [text[hit.start : hit.end] for hit in check(text)]


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("Follow [the guide](docs/style.md).", ["docs/style.md"]),
        ("仓位按[[配比表]]执行。", ["配比表"]),
        ("详见 rules.md。", ["rules.md"]),
        ("See [limits](#limits).", ["[limits](#limits)"]),
        ("- R1: Be brief.\n- R2: Be kind.\nWhen rushed, R7 beats R1.", ["R7"]),
        ("回答时遵守规则R3、R4。", ["R3", "R4"]),
        ("1. Be brief.\nNever break rule 4.", ["rule 4"]),
        ('Refer to the "Refunds" section.', ["Refunds"]),
        ("退款参见「售后」一节。", ["售后"]),
    ],
)
def test_what_the_prompt_leans_on_and_lacks_is_found(text, missing):
    assert hit_texts(dangling_references, text) == missing


@pytest.mark.parametrize(
    "text",
    [
        "See [the site](https://example.org/a.md) and ![chart](chart.png).",
        "## Limits\nSee [limits](#limits).",
        "```\n[guide](guide.md)\n```\nWrite links as `[title](file.md)`.",
        "**R3** Be brief.\nFollow rule R3.",
        "Follow PEP8, print on A4, and store it in S3.",
        "1. Be brief.\nNever break rule 1.",
        "# 售后\n退款参见「售后」一节。",
        "if [[ -f x ]]; then rows[[a]]",
    ],
)
def test_what_the_prompt_contains_or_merely_mentions_is_not_dangling(text):
    assert hit_texts(dangling_references, text) == []


def test_a_rule_that_one_mode_leaves_out_dangles_in_that_mode(make_folder):
    text = '{% if role == "lead" %}R1: Be brief.\n{% endif %}Always follow rule R1.'
    result = report(make_folder({"workbench.yaml": "format: 1\nmodes: {role: [lead, aide]}\n", "system.j2": text}))
    assert [(each.finding.rule, each.finding.line, result.extent(each)) for each in result.problems] == [
        ("dangling-reference", 2, "in aide")
    ]


def test_a_link_to_an_included_file_does_not_dangle(make_folder):
    folder = make_folder({"system.j2": 'Follow [it](style.md).\n{% include "style.md" %}', "style.md": "Be brief."})
    assert found(folder) == []


@pytest.mark.parametrize(
    ("document", "instruction"),
    [
        ("# Fund\n" + "The core of the fund is a set of index holdings with low costs.\n" * 6, "Answer from it."),
        ("# 投资框架\n" + "核心仓的比例是六成，卫星仓的比例是四成，每季度再平衡一次。\n" * 4, "请据此分析。"),
    ],
)
def test_a_document_without_an_instruction_is_found(make_folder, document, instruction):
    assert places(make_folder({"system.j2": document}), "no-instruction") == ["system.j2:1"]
    assert list(no_instruction(document + instruction)) == []


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("<rules>\nBe brief.", ["<rules>"]),
        ("Be brief.\n</规则>", ["</规则>"]),
        ('<rule id="a">\nBe brief.\n</rules>', ["</rules>", '<rule id="a">']),
        ("<rules>\nThe <rules> come first.\n</rules>", []),
        ("<rules>under <5 lines</rules>, <img src=x>\n<br>\nSay <name>.", []),
        ("```xml\n<open>\n```", []),
        ("<function=run>\nls\n</function>", []),
    ],
)
def test_unbalanced_sections(text, tags):
    assert hit_texts(unbalanced_sections, text) == tags


def test_a_section_behind_a_switch_is_checked_with_the_switch_on(make_folder):
    result = report(make_folder({"system.j2": "Be brief.\n{% if voice %}\n<voice>\nSpeak.{% endif %}"}))
    assert [(each.finding.line, result.extent(each)) for each in result.problems] == [(3, "in voice on")]


@pytest.mark.parametrize("passage", [BLOCK, CHINESE])
def test_a_repeated_passage_is_reported_once_with_its_first_place(make_folder, passage):
    folder = make_folder({"system.j2": f'{passage}\n\n{{% include "part.md" %}}', "part.md": f"Also:\n{passage}"})
    (finding,) = found(folder, "repeated-passage")
    assert finding.place == "part.md:2" and "system.j2:1" in finding.message


def test_a_fragment_included_twice_repeats_but_a_loop_does_not(make_folder):
    twice = make_folder({"system.j2": '{% include "a.md" %}\n{% include "a.md" %}', "a.md": RULE}, "twice")
    loop = make_folder({"system.j2": f"{{% for n in [1, 2] %}}{RULE}\n{{% endfor %}}"}, "loop")
    assert (places(twice, "repeated-passage"), places(loop, "repeated-passage")) == (["a.md:1"], [])


@pytest.mark.parametrize(("block", "old", "new"), [(BLOCK, "north", "south"), (CHINESE, "北", "南")])
def test_the_odd_copy_of_a_block_is_the_one_that_drifted(make_folder, block, old, new):
    copies = {"a.j2": block.replace(old, new), "b.j2": block, "c.j2": block}
    (finding,) = found(make_folder({path: "{{ name }}\n\n" + text for path, text in copies.items()}), "drifted-copy")
    assert finding.place == "a.j2:3" and f"“{new}” for “{old}”" in finding.message


def test_copies_that_differ_by_the_names_of_their_files_have_not_drifted(make_folder):
    folder = make_folder({"north.j2": BLOCK, "south.j2": BLOCK.replace("north", "south")})
    assert found(folder, "drifted-copy") == []
