import pytest

from tests.checks.checking import TRIM, fix, found, places, rendered, report


@pytest.mark.parametrize("layout", ["marketplace", "cache"])
def test_the_plugin_tree_shows_its_commented_slot_and_unused_fragment(plugin_tree, layout):
    findings = found(plugin_tree / layout)
    assert sorted((finding.rule, finding.file.rpartition("/")[2]) for finding in findings) == [
        ("commented-slot", "current-mode.md"),
        ("early-condition", "prompt.tpl"),
        ("unused-file", "old-tool-use.md"),
    ]
    assert not any(finding.fix for finding in findings)


def test_a_fault_that_a_render_meets_is_reported_once(make_folder):
    folder = make_folder({"system.j2": 'Hello.\n{% include "part.j2" %}', "part.j2": 'One.\nReply {{"ok": 1}}'})
    (finding,) = found(folder)
    assert (finding.rule, finding.severity, finding.place) == ("syntax", "error", "part.j2:2")
    assert "raw" in finding.remedy


@pytest.mark.parametrize(
    ("tag", "rule"), [('{% include "gone.j2" %}', "missing-include"), ("{{ x | shout }}", "unknown-filter")]
)
@pytest.mark.parametrize("guard", ["true", "count > 3 if count else false"])
def test_a_fault_is_found_whether_or_not_its_branch_is_taken(make_folder, tag, rule, guard):
    folder = make_folder({"system.j2": f"Hello.\n{{% if ({guard}) %}}{tag}{{% endif %}}"})
    assert [(finding.severity, finding.line) for finding in found(folder, rule)] == [("error", 2)]


def test_optional_includes_and_fallbacks_are_not_missing(make_folder):
    text = '{% include "gone.j2" ignore missing %}{% include ["gone.j2", "part.j2"] %}'
    assert found(make_folder({"system.j2": text, "part.j2": "Be brief."})) == []


def test_a_fault_that_cannot_stop_the_chosen_entry_is_a_warning(make_folder):
    folder = make_folder({"system.j2": "Be {{ tone }}.", "other.j2": "{% if %}"})
    assert [finding.severity for finding in found(folder, "syntax")] == ["error"]
    assert [finding.severity for finding in found(folder, "syntax", entry="system.j2")] == ["warning"]


@pytest.mark.parametrize("entry", ['{% include "a.j2" %}', '{% if n and n > 3 %}{% include "a.j2" %}{% endif %}'])
def test_a_cycle_is_one_short_error(make_folder, entry):
    folder = make_folder({"system.j2": entry, "a.j2": '{% include "b.j2" %}', "b.j2": '{% include "a.j2" %}'})
    (finding,) = found(folder, "include-cycle", entry="system.j2")
    assert "a.j2 → b.j2 → a.j2" in finding.message


def test_recursion_with_an_end_is_no_cycle(make_folder):
    text = '{% set n = (n or 0) + 1 %}Go.{% if n < 3 %}{% include "system.j2" %}{% endif %}'
    assert found(make_folder({"system.j2": text}), "include-cycle") == []


def test_misspelled_slots_name_the_likely_word(make_folder):
    folder = make_folder({"system.j2": "🌊 Hi {{ usr }}.{% if vioce %}Speak.{% endif %}"})
    values = {"user": "Ann", "voice": True}
    first, second = found(folder, "unknown-slot", values=values)
    assert "user?" in first.message and "voice?" in second.message
    fix(folder, second)
    fix(folder, first)
    assert rendered(folder, values=values) == "🌊 Hi Ann.Speak."


def test_a_misspelled_key_of_a_mapping_is_found(make_folder):
    folder = make_folder({"system.j2": "{% if features.brwose %}Browse.{% endif %}"})
    (finding,) = found(folder, "unknown-slot", values={"features": {"browse": True}})
    assert "features.browse" in fix(folder, finding)


def test_a_name_used_once_beside_its_usual_spelling_is_found_without_values(make_folder):
    folder = make_folder({"system.j2": "{{ language }}\n{{ language }}\n{{ langauge }}"})
    assert places(folder, "unknown-slot") == ["system.j2:3"]


def test_unset_and_sibling_slots_are_not_misspellings(make_folder):
    folder = make_folder({"system.j2": "{{ tool }} {{ tools }} {{ step1 }} {{ step2 }} {{ memory }}"})
    assert found(folder, "unknown-slot", values={"tools": "x", "step1": "y"}) == []


def test_a_commented_slot_can_be_uncommented(make_folder):
    folder = make_folder({"system.j2": "You are {{ name }}.\n{# {{ persona }} #}\n{# Prints {{ name }}. #}"})
    (finding,) = found(folder, "commented-slot")
    fix(folder, finding)
    assert "Calm." in rendered(folder, values={"persona": "Calm."})


def test_a_commented_loop_hides_no_slot(make_folder):
    folder = make_folder({"system.j2": "Hello.{# {% for row in rows %}{{ row.name }}{% endfor %} #}"})
    assert found(folder, "commented-slot") == []


@pytest.mark.parametrize("opening", ["n=${#xs[@]}", "## Rules {#rules}", "{#if open}"])
def test_swallowed_text_is_explained_and_can_be_kept(make_folder, opening):
    folder = make_folder({"system.j2": f"{opening}\nCount with care.\n{{# note #}}"})
    assert "care" not in rendered(folder)
    (finding,) = found(folder, "swallowed-text")
    assert finding.line == 1 and "Count with care" in finding.message
    fix(folder, finding)
    assert rendered(folder) == f"{opening}\nCount with care.\n"


def test_ordinary_comments_swallow_nothing(make_folder):
    folder = make_folder({"system.j2": 'Go.{#note#}{#- a {b} -#}{#{"a": 1}#}{#{% if x %}y{% endif %}#}'})
    assert found(folder, "swallowed-text") == []


@pytest.mark.parametrize(
    "text",
    [
        '{% include "a.md" %}\n{% include "b.md" %}\n',
        "{% if true %}One.{% endif %}\nTwo.",
        "One.{# why #}\n{% if true %}\nTwo.{% endif %}",
    ],
)
def test_glued_lines_are_found_and_parted(make_folder, text):
    folder = make_folder({"workbench.yaml": TRIM, "system.j2": text, "a.md": "One.\n", "b.md": "Two.\n"})
    assert rendered(folder, entry="system.j2") == "One.Two."
    (finding,) = found(folder, "glued-lines")
    fix(folder, finding)
    assert rendered(folder, entry="system.j2") == "One.\nTwo."
    assert found(folder, "glued-lines") == []


@pytest.mark.parametrize(
    "text",
    [
        "{% if x %}\nOne.\n{% endif %}\nTwo.",
        "{% if x %}One.{% endif %}\n\nTwo.",
        "{% if x %}One.{% endif -%}\nTwo.",
        "{% if x %}One.{% endif +%}\nTwo.",
        "{% if x %}One.{% endif %}\n{%- if y %}Two.{% endif %}",
        "{% macro m() %}One.{% endmacro %}\nTwo.",
    ],
)
def test_lines_that_stay_apart_or_are_joined_on_purpose_are_not_glued(make_folder, text):
    assert found(make_folder({"workbench.yaml": TRIM, "system.j2": text}), "glued-lines") == []


def test_a_header_leaks_unless_the_host_strips_it(make_folder):
    files = {"system.j2": '{% include "part.md" %}', "part.md": "---\nname: part\n---\nBe brief."}
    assert places(make_folder(files), "header-leak") == ["part.md:1"]
    stripping = make_folder({**files, "workbench.yaml": "format: 1\njinja: {strip_headers: true}\n"})
    assert places(stripping, "header-leak") == []


def test_a_header_that_prints_a_slot_is_prompt_text(make_folder):
    assert found(make_folder({"system.j2": "---\nUSER: {{ user }}\n---\nBe brief."})) == []


def test_tojson_escapes_are_priced(make_folder):
    folder = make_folder({"system.j2": "Use this.\n{{ data | tojson }}"})
    (finding,) = found(folder, "escaped-json", values={"data": {"z": "潮汐" * 9 + "🌊"}})
    assert (finding.severity, finding.line) == ("hint", 2) and "more tokens" in finding.message
    assert found(folder, "escaped-json", values={"data": {"z": "<tide>"}}) == []


def test_a_readme_and_a_skill_are_not_unused_fragments(make_folder):
    files = {
        "system.j2": '{% include "parts/a.md" %}',
        "parts/a.md": "Be brief.",
        "parts/old.md": "Be long.",
        "parts/README.md": "About the parts.",
        "skills/tides/SKILL.md": "---\nname: tides\ndescription: Use it to read tide tables.\n---\nRead them.",
    }
    assert places(make_folder(files), "unused-file") == ["parts/old.md"]


def test_an_unreachable_branch_is_a_hint(make_folder):
    text = '{% if role == "a" %}A{% elif role == "b" %}B{% elif role == "c" %}\nC{% endif %}'
    folder = make_folder({"workbench.yaml": "format: 1\nmodes: {role: [a, b]}\n", "system.j2": text})
    assert [finding.severity for finding in found(folder, "unreachable-branch")] == ["hint"]


def test_a_failing_combination_is_named_and_the_others_go_on(make_folder):
    text = '{% if role == "b" %}{{ user.name.upper() }}{% else %}\n<rules>\n{% endif %}'
    result = report(make_folder({"workbench.yaml": "format: 1\nmodes: {role: [a, b, c]}\n", "system.j2": text}))
    assert [(problem.finding.rule, result.extent(problem)) for problem in result.problems] == [
        ("undefined", "in b"),
        ("unbalanced-section", "in 2 of 3 combinations"),
    ]
