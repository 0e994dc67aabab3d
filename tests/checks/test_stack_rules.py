import re

import pytest

from tests.checks.checking import found, places, report
from workbench.tokens import count

FIXED = "\n".join(f"Rule {letter}: keep berth {letter} free." for letter in map(chr, range(0x4E00, 0x4E00 + 50)))


def figure(finding):
    return int(re.search(r"([\d,]+) tokens", finding.message)[1].replace(",", ""))


@pytest.mark.parametrize("values", [{}, {"now": "2030-01-02 03:04"}])
def test_a_clock_above_fixed_text_names_the_tokens_lost(make_folder, values):
    (finding,) = found(make_folder({"system.j2": "Time {{ now }}\n" + FIXED}), "volatile-prefix", values=values)
    assert (finding.place, figure(finding)) == ("system.j2:1", count("\n" + FIXED))


@pytest.mark.parametrize(
    "text", [FIXED + "\nTime {{ now }}", "{{ name }}\n" + FIXED, "{% if false %}{{ now }}{% endif %}" + FIXED]
)
def test_a_clock_at_the_end_or_out_of_the_prompt_costs_nothing(make_folder, text):
    assert found(make_folder({"system.j2": text}), "volatile-prefix") == []


def test_a_volatile_slot_is_flagged_above_the_boundary_and_not_below(make_folder):
    manifest = "format: 1\ncache_marker: __CUT__\nslots: {mood: {volatile: true}}\n"
    above = make_folder({"workbench.yaml": manifest, "system.j2": "Be brief.\n{{ mood }}\n__CUT__\nGo."}, "above")
    below = make_folder({"workbench.yaml": manifest, "system.j2": "Be brief.__CUT__{{ mood }}\n" + FIXED}, "below")
    (finding,) = found(above, "volatile-prefix", values={"mood": "calm"})
    assert (finding.severity, finding.line, figure(finding)) == ("warning", 2, count("Be brief.\ncalm\n"))
    assert found(below, "volatile-prefix", values={"mood": "calm"}) == []


OWNED = """format: 1
capabilities: [mail]
tools:
  - {name: send_mail, owner: mail, description: Sends a letter.}
layers:
  - {id: base, file: base.md}
  - {id: mail, owner: mail, text: Call send_mail for letters.}
"""


def test_text_that_outlives_its_tool_is_found_without_switching_anything_off(make_folder):
    result = report(make_folder({"workbench.yaml": OWNED, "base.md": "Be brief.\n用send_mail发信。"}))
    assert [(each.finding.rule, each.finding.place, result.extent(each)) for each in result.problems] == [
        ("dropped-tool", "base.md:2", "in mail off")
    ]


def test_text_that_leaves_with_its_tool_is_fine(make_folder):
    assert found(make_folder({"workbench.yaml": OWNED, "base.md": "Be brief."})) == []


def test_a_tool_name_that_providers_reject_is_found(make_folder):
    folder = make_folder({"workbench.yaml": OWNED.replace("name: send_mail", "name: send.mail"), "base.md": "Go."})
    assert places(folder, "tool-name") == ["workbench.yaml:4"]


def test_tool_descriptions_are_judged_only_where_enabled(make_folder):
    assert found(make_folder({"workbench.yaml": OWNED, "base.md": "Go."}), "tool-description") == []
    enabled = OWNED + "lint: {enable: [tool-description]}\n"
    (finding,) = found(make_folder({"workbench.yaml": enabled}), "tool-description")
    assert finding.message.endswith("lacks: when not to use it, an example.")
    for complete in (
        "Sends a letter. Do not use it for chat. For example a bill.",
        "发送信件。不要用于聊天。例如寄账单。",
    ):
        assert (
            found(make_folder({"workbench.yaml": enabled.replace("Sends a letter.", complete)}), "tool-description")
            == []
        )
