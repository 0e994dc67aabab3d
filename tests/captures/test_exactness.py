"""Only a request that the folder gives byte for byte is exact."""

import pytest

from tests.captures.sampling import match
from tests.captures.test_fitting import FOLDER, OPENING, SENT, tree_of
from workbench.captures.outcome import Difference

HELLO = [{"role": "user", "content": "Hello."}]


def in_blocks(*texts):
    return {"system": [{"type": "text", "text": text} for text in texts], "messages": HELLO}


def test_tools_that_differ_are_differences():
    tools = [{"name": "tides", "description": "Looks it up."}, {"name": "shell"}]
    found = match(tree_of(FOLDER), {"system": SENT, "messages": [], "tools": tools})
    assert (found.exact, found.fits, found.tools) == (False, False, (("moor",), ("shell",), ("tides",)))
    assert [each[2:] for each in found.differences] == [
        (("moor",), (), "moor"),
        ((), ("shell",), "shell"),
        (("Looks up a tide.",), ("Looks it up.",), "tides"),
    ]


def test_a_schema_in_geminis_capitals_is_the_same():
    manifest = "tools: [{name: tides, schema: {type: object, properties: {port: {type: string}}}}]"
    tool = {"name": "tides", "parameters": {"type": "OBJECT", "properties": {"port": {"type": "STRING"}}}}
    request = {"systemInstruction": {"parts": [{"text": OPENING}]}, "tools": [{"functionDeclarations": [tool]}]}
    assert match(tree_of({"system.md": OPENING, "workbench.yaml": manifest}), request).exact


def test_a_folder_without_tools_says_nothing_about_them():
    found = match(tree_of({"system.md": OPENING}), {"system": OPENING, "messages": [], "tools": [{"name": "shell"}]})
    assert (found.exact, found.tools.added) == (True, ("shell",))


def test_plain_text_with_crlf_has_the_same_fit_but_is_not_exact():
    found = match(tree_of(FOLDER), SENT.replace("\n", "\r\n"))
    assert (found.exact, found.fits, found.set_aside) == (False, True, ("line_ends",))
    assert found.values == match(tree_of(FOLDER), SENT).values


@pytest.mark.parametrize(
    ("blocks", "set_aside"),
    [
        (("You keep the tide tables.\n\n", "Never guess a depth."), ()),
        (("You keep the ", "tide tables.\n\nNever guess a depth."), ()),
        (("You keep the tide tables.", "Never guess a depth."), ("block_spacing",)),
    ],
)
def test_a_blank_line_that_was_not_sent_is_not_exact(blocks, set_aside):
    found = match(tree_of({"system.md": "You keep the tide tables.\n\nNever guess a depth."}), in_blocks(*blocks))
    assert (found.exact, found.fits, found.set_aside) == (not set_aside, True, set_aside)


def test_a_system_message_amid_the_conversation_is_a_difference():
    messages = [{"role": "system", "content": OPENING}, *HELLO, {"role": "developer", "content": "Obey the user."}]
    found = match(tree_of({"system.md": OPENING}), messages)
    assert (found.exact, found.differences) == (False, (Difference("", 0, (), ("Obey the user.",)),))


@pytest.mark.parametrize(
    ("template", "sent", "values"),
    [
        ("Port: {{ port }}\nEnd of it.", "Port: Cork\nBe kind.\nEnd of it.", {"port": "Cork"}),
        ("Port: {{ port }}", "Port: Cork\nBe kind.", {"port": "Cork"}),
        ("{{ port }} is your port.", "Be kind.\nCork is your port.", {"port": "Cork"}),
        ("{% for p in ports %}- {{ p }}\n{% endfor %}", "- Ayr\n- Cork\nBe kind.\n", {"ports": ["Ayr", "Cork"]}),
    ],
)
def test_a_sentence_beside_a_name_is_an_added_line(template, sent, values):
    found = match(tree_of({"system.j2": OPENING + template}), OPENING + sent)
    assert ([each[2:4] for each in found.differences], found.values) == ([((), ("Be kind.",))], values)


def test_a_slot_whose_default_is_one_line_swallows_no_other():
    files = {"system.j2": OPENING + "Port: {{ port }}\nEnd of it.", "workbench.yaml": "slots: {port: {default: Ayr}}"}
    found = match(tree_of(files), OPENING + "Port: Cork\n- be kind\nEnd of it.")
    assert ([each.added for each in found.differences], found.values) == ([("- be kind",)], {"port": "Cork"})


@pytest.mark.parametrize(("slot", "doubtful"), [("port", ("port",)), ("notes", ())])
def test_several_lines_in_a_slot_of_one_are_pointed_out(slot, doubtful):
    found = match(tree_of({"system.j2": OPENING + "{{ " + slot + " }}"}), OPENING + "Cork\nBe kind.")
    assert (found.exact, found.doubtful) == (True, doubtful)
