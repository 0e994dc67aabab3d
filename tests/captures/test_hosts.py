import re

import pytest

from tests.captures.sampling import match
from tests.hosts.stacks import RECORDED, stack_of, write
from workbench.diff.text_diff import NEW
from workbench.files.disk import DiskTree
from workbench.templating.spans import span_at

BUILT_IN = "You are a coding agent.\n\n## Tools\n\nUse them with care.\n"
AFTER = "\n\n## Runtime\n\nThe shell is bash.\n"


def request_of(case, root="/Users/ada/work/bakery"):
    """The recorded texts among the host's other text, as another machine would have sent them."""
    texts = {"system": BUILT_IN, "user": "<environment>\nbash\n</environment>\n\n"}
    for key in ("", "skills_"):
        role = "user" if case.get(f"{key}role") == "user" else "system"
        texts[role] += case.get(f"{key}text", "").replace("<root>", root) + AFTER
    messages = [{"role": role, "content": text} for role, text in texts.items()]
    return {"model": "tern", "messages": [*messages, {"role": "user", "content": "Hello."}]}


def folder_of(case, tmp_path):
    return DiskTree(write(tmp_path, case["files"], git=case["values"]["git_root"] is not None))


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['host']}-{case['name']}")
def test_a_recorded_request_is_traced_to_its_files(tmp_path, case):
    tree = folder_of(case, tmp_path)
    found = match(tree, request_of(case))
    assert (found.host, found.differences, found.fits, found.exact) == (case["host"], (), True, False)
    assert found.set_aside == ("host_text",)
    traced = set(re.findall(r"QX[A-Z]+", " ".join(found.files)))
    for section in found.messages:
        for word in re.finditer(r"QX[A-Z]+", section.diff.texts[NEW]):
            span = span_at(section.spans[NEW], word.start())
            if span.file and tree.text(span.file).startswith(word[0], span.source_offset(word.start())):
                traced.add(word[0])
    assert traced >= set(case["present"]) and traced.isdisjoint(case["absent"])


@pytest.mark.parametrize("host", ["codex", "gemini", "openclaw"])
@pytest.mark.parametrize(
    ("sent", "removed", "added"),
    [
        ("Answer questions about cake. QXMAIN\n", 1, ("Answer questions about cake. QXMAIN",)),
        ("Answer questions about bread. QXMAIN\nNever sell on credit.\n", 0, ("Never sell on credit.",)),
    ],
    ids=["changed", "added"],
)
def test_only_an_edit_of_the_files_is_a_difference(tmp_path, host, sent, removed, added):
    case = next(case for case in RECORDED if (case["host"], case["name"]) == (host, "ordinary"))
    line = "Answer questions about bread. QXMAIN"
    edited = {**case, "text": case["text"].replace(line + "\n", sent)}
    [difference] = match(folder_of(case, tmp_path), request_of(edited, r"C:\Users\小明\bakery")).differences
    assert line in case["files"][difference.file]
    assert (difference.removed, difference.added) == ((line,) * removed, added)


def test_wrappers_that_the_host_also_uses_for_its_own_text_mislead_nothing(tmp_path):
    skill = "---\nname: bake\ndescription: Bakes bread.\n---\nKnead.\n"
    folder = write(
        tmp_path, {"CLAUDE.md": "Whole bakery.\n\nNever sell on credit.\n", ".claude/skills/bake/SKILL.md": skill}
    )
    reminder = "<system-reminder>\nThe list of tasks is empty.\n</system-reminder>"
    own = [message.text for message in stack_of(folder, "claude", workspace_path="/srv/shop").messages if message.text]
    blocks = [{"type": "text", "text": text} for text in (reminder, *reversed(own), reminder, "Hello.")]
    found = match(DiskTree(folder), {"system": BUILT_IN, "messages": [{"role": "user", "content": blocks}]})
    assert (found.host, found.differences) == ("claude", ())
    assert set(found.files) == {"CLAUDE.md", ".claude/skills/bake/SKILL.md"}


def test_a_list_of_skills_that_was_not_sent_is_the_one_difference(tmp_path):
    skills = {
        f".claude/skills/s{n}/SKILL.md": f"---\nname: s{n}\ndescription: {'Bakes loaf after loaf. ' * 9}\n---\nKnead.\n"
        for n in range(4)
    }
    folder = write(tmp_path, {"CLAUDE.md": "Whole bakery.\n\nNever sell on credit.\n", **skills})
    [own] = [message.text for message in stack_of(folder, "claude").messages if "on credit" in message.text]
    found = match(DiskTree(folder), {"system": BUILT_IN, "messages": [{"role": "user", "content": own}]})
    assert found.host == "claude" and not any(each.added for each in found.differences)
    assert all(each.file in skills for each in found.differences) and found.differences
