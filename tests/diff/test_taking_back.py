"""A change that shows in a case doesn't pass for another that doesn't."""

import pytest

from tests.diff.test_every_line import added, diff, edit

HARD = "{% if x is defined and x * x == 6561 %}{{ b }}{% endif %}"


@pytest.mark.parametrize(
    "tags",
    [
        "{% set a = 11 %}\n{% set b = 11 %}\n",
        "{% set a = 11 %}{% set b = 11 %}",
        "{% set a = 'Dock 11 ships' %}\n{% set b = 'Dock 11 ships' %}\n",
    ],
)
def test_a_set_tag_that_made_no_difference_is_unrendered(tags):
    found = edit({"system.j2": tags + "You are {{ a }}." + HARD}, "11", "22")
    assert [each.change for each in found.unrendered if "set b" in each.text] == ["removed", "added"]
    assert all("set b" in each.text for each in found.unrendered)


def test_each_set_tag_gets_the_case_that_shows_it():
    text = "{% set a = 11 %}\n{% set b = 11 %}\nOne {{ a }}.\n{% if windy %}Two {{ b }}.{% endif %}"
    found = edit({"system.j2": text}, "11", "22")
    assert (added(found), found.unrendered) == (["One 22.", "Two 22."], ())


def test_a_new_set_tag_beside_shown_prose_is_unrendered():
    found = diff({"system.j2": "Hi.\n" + HARD}, {"system.j2": "Hi.\n{% set b = 2 %}Moor.\n" + HARD})
    assert [each.text for each in found.unrendered] == ["{% set b = 2 %}Moor."]


def test_a_setting_that_made_no_difference_is_unrendered():
    manifest = "slots:\n  a: {default: 11}\n  b: {default: 11}\n"
    found = edit({"system.j2": "You are {{ a }}." + HARD, "workbench.yaml": manifest}, "11", "22")
    assert {each.line for each in found.unrendered} == {3}


def test_a_new_condition_round_old_text_gets_the_case_that_keeps_it_out():
    old = "{% set a = 1 %}You are {{ a }}.\n\nBe kind.\n\nMoor."
    new = "{% set a = 2 %}You are {{ a }}.\n\nBe kind.\n\n{% if not windy %}Moor.{% endif %}"
    assert {"windy": True} in [each.values for each in diff({"system.j2": old}, {"system.j2": new})]
