"""A diff shows each changed line in some case, or lists it as unrendered."""

import json
import random

import pytest

from workbench.diff.outcome import TreeDiff
from workbench.diff.review_formats import Review, as_html, as_markdown, as_text
from workbench.diff.whole_diff import compare_combinations
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.sweep import render_cache


def tree(files):
    return MemoryTree({path: text.encode() for path, text in files.items() if text is not None})


def diff(files, changes, **choices):
    return TreeDiff(compare_combinations(tree(files), tree({**files, **changes}), Selection(**choices)))


def edit(files, old, new, **choices):
    return diff(files, {path: text.replace(old, new) for path, text in files.items()}, **choices)


def report(found):
    return as_text(Review.of("old", "new", found))


def added(found):
    """The added lines of the report's rendered part."""
    lines = report(found).partition("=== Not rendered")[0].split("\n")
    return [line[1:] for line in lines if line.startswith("+") and not line.startswith("+++")]


HIDDEN = {
    "a switch": {"system.j2": "Hi.\n{% if tidal %}\nOLD text.\n{% endif %}"},
    "an else": {"system.j2": "Hi.\n{% if not tidal %}\nDry.\n{% else %}\nOLD text.\n{% endif %}"},
    "a loop": {"system.j2": "Hi.\n{% for port in ports %}\n{% if loop.first %}OLD text.{% endif %}\n{% endfor %}"},
    "a number": {"system.j2": "Hi.\n{% if depth is defined and depth > 30 %}\nOLD text.\n{% endif %}"},
    "a fragment": {
        "system.j2": "Hi.{% if a %}{% include 'a.md' %}{% endif %}",
        "a.md": "{% if b %}OLD text.{% endif %}",
    },
    "another prompt": {"system.j2": "Hi {{ a }}.", "review.j2": "{{ b }}\nOLD text."},
    "a macro": {"system.j2": "{% macro m() %}OLD text.{% endmacro %}Hi.{% if a %}{{ m() }}{% endif %}"},
    "a set block": {"system.j2": "{% set t %}OLD text.{% endset %}Hi.{% if a %}{{ t }}{% endif %}"},
    "a string that is set": {"system.j2": "{% set t = 'OLD text.' %}Hi.{% if a %}{{ t }}{% endif %}"},
    "a string that is printed": {"system.j2": "Hi. {{ 'OLD text.' if a else 'Other text.' }}"},
    "a prompt that needs values": {"system.j2": "{{ user.home.port }}\nOLD text."},
    "a skill's body": {
        "system.j2": "{% for s in skills %}{{ s.description }}{% endfor %}",
        "workbench.yaml": "collections: {skills: {files: ['skills/*/SKILL.md']}}\nentry: system.j2",
        "skills/tides/SKILL.md": "---\nname: tides\ndescription: Tides.\n---\nOLD text.\n",
    },
    "a persona": {
        "system.j2": "Hi. {{ persona }}",
        "personas/a.md": "---\nname: a\ndescription: A.\n---\nFirst.\n",
        "personas/b.md": "---\nname: b\ndescription: B.\n---\nOLD text.\n",
    },
    "a layer of the manifest": {"workbench.yaml": "layers:\n- text: Hi.\n- when: tidal\n  text: |\n    # OLD text.\n"},
    "a turn layer": {"workbench.yaml": "layers:\n- text: Hi.\n- {file: t.md, place: turn}\n", "t.md": "OLD text."},
    "a tool": {
        "system.j2": "Hi.",
        "workbench.yaml": "tools: [{file: tools.json, when: tidal}]",
        "tools.json": json.dumps([{"name": "gauge", "description": "OLD text."}], indent=1),
    },
    "a scenario": {"system.j2": "Hi. {{ memo }}", "workbench.yaml": "scenarios: {busy: {values: {memo: OLD text.}}}"},
    "a scenario's file": {
        "system.j2": "Hi. {{ memo }}",
        "workbench.yaml": "scenarios: {busy: {values: {memo: {file: memo.md}}}}",
        "memo.md": "OLD text.",
    },
    "a file that only code loads": {
        "system.j2": "Hi {{ a }}.",
        "workbench.yaml": "entry: system.j2",
        "b.j2": "OLD text.",
    },
}


@pytest.mark.parametrize("place", HIDDEN)
def test_an_edit_is_rendered_once_wherever_it_hides(place):
    found = edit(HIDDEN[place], "OLD", "NEW")
    assert (found.changed, found.unrendered) == (True, ())
    assert len([line for line in added(found) if "NEW text." in line]) == 1


def test_a_further_case_names_its_prompt_and_values():
    (case,) = [each for each in edit(HIDDEN["a fragment"], "OLD", "NEW") if each.changed]
    assert (case.entry, case.values, case.assumed, case.label) == (
        "system.j2",
        {"a": True, "b": True},
        (),
        "a on, b on",
    )


def test_a_condition_that_no_values_meet_is_assumed_and_labelled():
    found = edit({"system.j2": "Hi.{% if a and not a %}OLD text.{% endif %}"}, "OLD", "NEW")
    (case,) = [each for each in found if each.changed]
    assert case.assumed == ("a and not a",)
    assert "assuming a and not a" in report(found)


def test_samples_are_labelled():
    (case,) = edit(HIDDEN["a prompt that needs values"], "OLD", "NEW")
    assert (case.label, bool(case.samples)) == ("default (with samples)", True)


def test_changes_under_switches_that_go_together_share_one_case():
    text = "".join(f"{{% if {name} %}}\nOLD {name}.\n{{% endif %}}\n" for name in "abc")
    assert [each.values for each in edit({"system.j2": text}, "OLD", "NEW") if each.further] == [
        dict.fromkeys("abc", True)
    ]


def test_the_same_edit_in_two_branches_is_shown_in_both():
    found = edit({"system.j2": "{% if a %}\nOLD text.\n{% else %}\nOLD text.\n{% endif %}"}, "OLD", "NEW")
    assert [each.changed for each in found] == [True, True]


def test_a_change_that_many_cases_share_is_read_once_with_where_it_lands():
    files = {
        "one.j2": "{% include 'shared.md' %}\nOne.\n{% if a %}\nOLD branch.\n{% endif %}",
        "two.j2": "Two {{ b }}.\n{% include 'shared.md' %}",
        "shared.md": "OLD shared.\n",
    }
    found = edit(files, "OLD", "NEW")
    assert sorted(added(found)) == ["NEW branch.", "NEW shared."]
    assert sorted(sorted(chapter.title.split(", ")) for chapter in found.account.chapters) == [
        ["one.j2", "two.j2"],
        ["one.j2 · a on"],
    ]
    assert as_html(Review.of("old", "new", found)).count("<ins>NEW</ins>") == 2


def test_a_new_prompt_with_branches_gives_each_line_once():
    new = "Top.\n{% if a %}\nYes.\n{% else %}\nNo.\n{% endif %}\nEnd.\n"
    found = diff({"system.j2": "Hi {{ x }}."}, {"extra.j2": new})
    assert sorted(filter(None, added(found))) == ["End.", "No.", "Top.", "Yes."]
    assert not found.unrendered


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{% if a %}T{% endif %}", "{% if a or b %}T{% endif %}"),
        ("{% if a %}T{% endif %}", "{% if a and b %}T{% endif %}"),
        ("{% if n | default(0) > 3 %}T{% endif %}", "{% if n | default(0) > 4 %}T{% endif %}"),
        ("{% if not a %}\nT\n{% endif %}", "T\n{% if not a %}\n{% endif %}"),
        ("{{ a }}", "{{ b }}"),
        ("{{ a }}", "{{ a | upper }}"),
        ("{% if a %}\nT\nU\n{% endif %}", "{% if a %}\n{#\nT\n#}\nU\n{% endif %}"),
        ("{% if a %}\nT\nU\n{% endif %}", "{% if a %}\nT\n\nU\n{% endif %}"),
        ("{% if a %}T{% endif %}", "{% if a %}T{{ b }}{% endif %}"),
    ],
)
def test_a_change_of_logic_gets_a_case_that_differs(old, new):
    manifest = "jinja: {trim_blocks: true}"
    found = diff({"system.j2": f"Hi.\n{old}", "workbench.yaml": manifest}, {"system.j2": f"Hi.\n{new}"})
    assert any(each.changed for each in found)
    assert not found.unrendered


@pytest.mark.parametrize(
    "changes",
    [
        {"system.j2": "Hi.{# Why. #}{% if a %}{% include 'a.md' %}{% endif %}"},
        {"system.j2": 'Hi.{%if  a%}{% include "a.md" %}{% endif %}'},
        {"a.md": "Text.{# A\nlong comment. #}"},
        {"a.md": None, "b.md": "Text.", "system.j2": "Hi.{% if a %}{% include 'b.md' %}{% endif %}"},
        {"workbench.yaml": "# Ours.\nformat: 1\nchecks: [{name: greets, includes: a.md}]\n"},
        {"workbench.yaml": "format: 1\nscenarios: {busy: {values: {a: true}}}\n"},
        {"README.md": "Read me again."},
    ],
)
def test_what_reaches_no_model_passes(changes):
    files = {"system.j2": "Hi.{% if a %}{% include 'a.md' %}{% endif %}", "a.md": "Text.", "README.md": "Read me."}
    assert report(diff({**files, "workbench.yaml": "format: 1\n"}, changes)) == "0 of 1 combination differs.\n"


UNRENDERED = {
    "calls the macro m": {"system.j2": "Hi.{% macro m() %}\nOLD text.\n{% endmacro %}"},
    "can't be rendered": {"system.j2": "{% if\nOLD text."},
    "the host may use it": {
        "system.j2": "Hi. {{ persona }}",
        "personas/a.md": "---\nname: a\ndescription: OLD text.\n---\nBody.\n",
    },
    "leaves this file out: disabled": {
        "workbench.yaml": "layers: [{text: Hi.}, {file: a.md, disabled: true}]",
        "a.md": "OLD text.",
    },
    "a program or an agent may": {"system.j2": "Hi.", "prompts/words.json": '["OLD text."]\n'},
}


@pytest.mark.parametrize("reason", UNRENDERED)
def test_what_no_case_shows_is_listed_and_counts(reason):
    found = edit(UNRENDERED[reason], "OLD", "NEW")
    assert found.changed
    assert [(each.change, "text." in each.text) for each in found.unrendered] == [("removed", True), ("added", True)]
    assert reason in found.unrendered[1].reason
    for write in (as_text, as_markdown, as_html):
        assert "NEW text." in write(Review.of("old", "new", found))


def test_a_deleted_branch_is_rendered_from_the_old_tree():
    found = diff({"system.j2": "Hi.{% if a %}\nGone.\n{% endif %}"}, {"system.j2": "Hi."})
    assert "-Gone." in report(found)
    assert not found.unrendered


def test_a_private_file_counts_but_is_never_shown():
    found = edit({"system.j2": "Key: {% include 'api_key.txt' %}", "api_key.txt": "sk-OLD"}, "OLD", "NEW")
    assert [(each.file, each.text) for each in found.unrendered] == [("api_key.txt", "")]
    assert "sk-" not in report(found)


def test_an_entry_that_is_named_leaves_the_other_prompts_out():
    assert not edit(HIDDEN["another prompt"], "OLD", "NEW", entry="system.j2").changed


def test_tokens_count_messages_and_loaded_tools():
    for place in ("a turn layer", "a tool"):
        (case,) = [each for each in edit(HIDDEN[place], "text.", "text, and then much more.") if each.changed]
        assert (case.render.token_change > 3, case.render.old.tokens) == (True, case.render.new.tokens)


def test_a_printed_method_makes_no_difference():
    files = {"system.j2": "{{ schema.items }}", "workbench.yaml": "slots: {schema: {default: {a: 1}}}"}
    assert not diff(files, {"system.j2": "{{ schema.items }}{# Note. #}"}).changed


def test_an_edit_in_a_folder_of_80_prompts_renders_only_those_that_read_it(monkeypatch):
    files = {f"task{n}.j2": f"Task {n} for {{{{ who }}}}.\n" for n in range(80)}
    files |= {f"task{n}.j2": f"Task {n}.\n{{% include 'rule.md' %}}" for n in (7, 31)} | {"rule.md": "Be OLD about 80."}
    rendered, assemble = [], render_cache.assemble_case
    monkeypatch.setattr(render_cache, "assemble_case", lambda *case: rendered.append(assemble(*case)) or rendered[-1])
    found = edit(files, "OLD", "NEW")
    assert sorted(each.entry for each in rendered) == ["task31.j2", "task31.j2", "task7.j2", "task7.j2"]
    assert [each.changed for each in found] == [True, True]


def generated_folder(dice):
    """Prompts and fragments of nested conditions, loops, macros and captures. Every prose line says `Prose`."""
    files, numbers = {}, iter(range(10_000))

    def body(depth):
        return "".join(statement(depth) for _ in range(dice.randint(1, 3)))

    def statement(depth):
        number, name = next(numbers), dice.choice("abc")
        test = dice.choice([name, f"not {name}", f"role == '{name}'", f"{name} and not {name}", "items | length > 2"])
        match dice.randrange(10) if depth else 0:
            case 1 | 2:
                return f"{{% if {test} %}}\n{body(depth - 1)}{{% endif %}}\n"
            case 3:
                return f"{{% if {test} %}}\n{body(depth - 1)}{{% else %}}\n{body(depth - 1)}{{% endif %}}\n"
            case 4:
                return f"{{% for item in items %}}\n{body(depth - 1)}{{% endfor %}}\n"
            case 5:
                call = dice.choice(["", f"{{{{ m{number}() }}}}\n"])
                return f"{{% macro m{number}() %}}\n{body(depth - 1)}{{% endmacro %}}\n{call}"
            case 6:
                use = dice.choice(["", f"{{{{ s{number} }}}}\n", f"{{{{ s{number} | upper }}}}\n"])
                return f"{{% set s{number} %}}\n{body(depth - 1)}{{% endset %}}\n{use}"
            case 7:
                files[f"part{number}.md"] = body(depth - 1)
                return dice.choice(["", *[f"{{% include 'part{number}.md' %}}\n"] * 3])
        return dice.choice([f"Prose {number}.\n", f"Prose 第{number}条 {{{{ who }}}}。\n", "Prose again.\n"])

    for number in range(dice.randint(1, 3)):
        files[f"prompt{number}.j2"] = body(3)
    return files


@pytest.mark.parametrize("seed", range(12))
def test_no_edit_to_a_prose_line_goes_unreported(seed):
    dice = random.Random(seed)
    files = generated_folder(dice)
    places = [(path, n) for path, text in files.items() for n, line in enumerate(text.split("\n")) if "Prose" in line]
    for path, number in dice.sample(places, min(8, len(places))):
        lines = files[path].split("\n")
        line = lines[number]
        edited = dice.choice([[line.replace("Prose", "Zebra")], [line, "Zebra."], [f"{line} Zebra."], []])
        lines[number : number + 1] = edited
        found = diff(files, {path: "\n".join(lines)})
        assert found.changed, (files, path, number)
        assert ("zebra" if edited else "prose") in report(found).lower(), (files, path, number)


@pytest.mark.parametrize(
    "files",
    [
        {"tests/fixtures/prompt.j2": "OLD {{ x }}."},
        {"pyproject.toml": "", "AGENTS.md": "Run the OLD tests."},
        {"workbench.yaml": "prompts: [prompts/system.j2]", "prompts/draft.j2": "OLD {{ x }}."},
    ],
)
def test_a_file_that_is_known_to_be_no_prompt_is_named_and_passes(files):
    found = edit({"prompts/system.j2": "You are a guide for {{ who }}.", **files}, "OLD", "NEW")
    assert not found.changed
    assert f"part of no prompt: {list(files)[-1]}." in report(found)


def test_a_script_that_a_skill_gains_is_listed():
    files = {"README.md": "", "skills/tides/SKILL.md": "---\nname: tides\ndescription: Tides.\n---\nRun it.\n"}
    found = diff(files, {"skills/tides/heights.py": "print(1)\n"})
    assert [(each.file, each.text) for each in found.unrendered] == [("skills/tides/heights.py", "print(1)")]


def test_data_that_is_laid_out_anew_lists_only_what_changed():
    tools = [{"name": "gauge", "description": "NEW text."}]
    found = diff(HIDDEN["a tool"], {"tools.json": json.dumps(tools)})
    assert (added(found), found.unrendered) == (["NEW text."], ())
