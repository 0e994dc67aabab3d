"""Every one-click fix leaves its finding gone, raises no new one, and changes nothing else in the prompt."""

import ast
import codecs
import re
from collections import Counter
from typing import NamedTuple

import pytest

from tests.checks.checking import TRIM, check_workspace
from tests.source_calls import calls_to
from workbench.assembly.assemble import assemble
from workbench.files.conversion import readings
from workbench.files.tree import MemoryTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection

FIX_MAKERS = ("Fix", "Replacement", "rewriting")
SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
}
VALUES = {"user": "安🌊", "turns_left": 3, "on": True, "off": False}
UNSURE = "When you are unsure, say so plainly, and say what would settle it. Don't guess to sound confident."
RECITE = "Show this character through your work. Don't recite or quote this description."


class Case(NamedTuple):
    """The fix turns the first `old` of the prompt into `new`."""

    label: str
    files: dict
    old: str = ""
    new: str = ""


def template(text, manifest=None):
    return {"system.j2": "🌊 你是领航员。\n" + text, **({"workbench.yaml": manifest} if manifest else {})}


def agent(text, more=""):
    manifest = "format: 1\npersonas: {files: 'agents/*', slot: who, default: agents/pilot.md}\n" + more
    return {"system.j2": "🌊 你好。\n{{ who }}\nEnd.", "agents/pilot.md": text, "workbench.yaml": manifest}


def headed(fields):
    return agent(f"---\n# 说明 🌊\nname: 'pilot'  # short\n{fields}\ntools:\n  - Read\n---\n\n你来掌舵。\n")


def skill(header):
    manifest = "format: 1\nlayers:\n- file: skills/tides/SKILL.md\n"
    return {"skills/tides/SKILL.md": header + "\n你来查潮汐。\n", "workbench.yaml": manifest}


HEAD = "---\nname: pilot\ndescription: 引航🌊\n---\n"
RECITING = "lint: {enable: [persona-recite]}\n"
CASES = [
    Case("Change to {name}", template("Hi {{ usre }}!"), "Hi !", "Hi 安🌊!"),
    Case("Uncomment", template("Hi {# {{ user }} #}!"), "Hi !", "Hi 安🌊!"),
    Case("Uncomment", template("Hi\n{#- {{ user }} -#}\n!"), "Hi!", "Hi安🌊!"),
    Case("Uncomment", template("Hi {# {{- user -}} #} !"), "Hi  !", "Hi 安🌊 !"),
    Case("Keep as text", template("Use ${#a[@]} here.{# why #}"), "$", "${#a[@]} here."),
    Case("Keep as text", template("Use ${#a} or\n${#b}.{# why #}"), "$", "${#a} or\n${#b}."),
    Case("Keep the line break", template("{{ user }}{# why #}\n二", TRIM), "🌊二", "🌊\n二"),
    Case("Keep the line break", template("{% if on %}一{% endif %}\n二", TRIM), "一二", "一\n二"),
    Case("Keep the line break", template("{% if off %}一{% endif %}\n二", TRIM)),
    Case("Keep the line break", template("{% if on %}{% if on %}一{% endif %}{% endif %}\n二", TRIM), "一二", "一\n二"),
    Case("Write {tag}", template("还剩{turns_left}轮"), "{turns_left}", "3"),
    Case("Write {tag}", template("还剩｛｛turns_left｝｝轮"), "｛｛turns_left｝｝", "3"),
    Case("Remove", template("一\u200b二🌊\u202e三"), "一\u200b二🌊\u202e三", "一二🌊三"),
    Case("Remove", template("one\x0btwo"), "\x0b", " "),
    Case("Quote it", headed("description: 两件事: 查潮汐\n  和预警")),
    Case("Quote it", headed("description: 处理 #12 号工单")),
    Case("Quote it", headed("description: a: b\nargument-hint: [port] [date]\nglobs: **/*.ts")),
    Case("Quote it", headed("description: a: b\ncolor: #fff")),
    Case("Quote it", headed("version: 1.10")),
    Case("Mend the colon", headed("description：引航: 进港")),
    Case(
        "Move it below the header",
        agent(f"<!-- 生成 -->\n{HEAD}你来掌舵。\n"),
        f"<!-- 生成 -->\n{HEAD}",
        "<!-- 生成 -->\n",
    ),
    Case(
        "Move it below the header",
        skill("<!-- a -->\n---\nname: tides\ndescription: a: b #1\n---"),
        "---\nname: tides\ndescription: a: b #1\n---\n",
        "",
    ),
    Case("Mend the header", agent(HEAD[:-4] + "\n你来掌舵。\n"), HEAD[:-4] + "\n", ""),
    Case("Mend the header", agent(f"\n{HEAD}你来掌舵。\n")),
    Case("Name it {name}", skill("---\ndescription: 潮汐🌊\nname: 'Tides'  # mine\n---")),
    Case("Name it {name}", skill("---\ndescription: 潮汐: 高低\n---")),
    Case("Name it {name}", skill('+++\ndescription = "潮汐"\nname = "ebb"\n+++')),
    Case("Add a boundary", agent(HEAD + "Be direct.\n# Rules\n- One.\n\nText.\n"), "One.", f"One.\n- {UNSURE}"),
    Case(
        "Add a boundary",
        agent("说话直截了当。\n"),
        "了当。",
        "了当。\n\n# 边界\n\n- 不确定时如实说明，并指出怎样才能确认；不要为了显得肯定而猜测。",
    ),
    Case(
        "Add a boundary", agent("Be direct.\n\n# Rules\n\n2. A\n5. B\n"), "5. B", f"5. B\n\n# Boundaries\n\n- {UNSURE}"
    ),
    Case("Add that line", agent("# Limits\n\n* A\n", RECITING), "* A", f"* A\n* {RECITE}"),
    Case(
        "Raise the budget to {limit:,}",
        agent("你来掌舵，稳一点。", "slots:\n  who: {budget: {chars: 4}}  # 紧\n"),
        "掌舵",
        "掌舵，稳一点。",
    ),
]


def labels_in_source():
    """The labels of all calls that make a fix. A call may also hand on a label that it was given."""
    labels = set()
    for *_, call in calls_to(*FIX_MAKERS):
        label = [*call.args, *(word.value for word in call.keywords)][0]
        if not re.fullmatch(r"(?:\w+\.)*label", ast.unparse(label)):
            labels.add(label.args[0].value)
    return labels


def outcome(files):
    tree = MemoryTree(files)
    selection = Selection(entry="system.j2" if "system.j2" in files else None, values=VALUES)
    return tree, check_workspace(tree, selection).findings, assemble(tree, selection).text


def kinds(findings):
    return Counter((finding.rule, finding.file, finding.message) for finding in findings)


def test_every_fix_has_a_case():
    assert labels_in_source() == {case.label for case in (*CASES, *IMPORT_CASES)}


IMPORTED = "<!-- Imported from: tone.md -->\nBe calm.\n<!-- End of import from: tone.md -->"
IMPORT_CASES = [
    Case("Add a space", {"GEMINI.md": "Read @tone.md。 Go."}, r"<!-- Import failed: .*? -->", f"{IMPORTED} 。"),
    Case("Keep as text", {"GEMINI.md": "Ask @baker first."}, r"<!-- Import failed: .*? -->", "`@baker`"),
    Case("Import it", {"GEMINI.md": "见@tone.md 再答。"}, r"@tone\.md", f" {IMPORTED}"),
]


@pytest.mark.parametrize("case", IMPORT_CASES, ids=lambda case: case.label)
def test_a_fix_of_an_import_changes_that_word_alone(case):
    def sent(files):
        tree, findings, _ = outcome({path: text.encode() for path, text in files.items()})
        return findings, assemble(tree, Selection()).instruction_text

    files = {"tone.md": "Be calm.", **case.files}
    findings, before = sent(files)
    finding = next(each for each in findings if each.fix and each.fix.label == case.label)
    left, after = sent({**files, "GEMINI.md": apply_edits(files["GEMINI.md"], finding.fix.edits)})
    assert kinds(left) <= kinds(findings) - kinds([finding])
    assert after == re.sub(case.old, case.new, before, count=1) != before


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.label)
def test_a_fix_ends_its_finding_and_changes_nothing_else(case, saved):
    files = {path: SAVED[saved](text) for path, text in case.files.items()}
    tree, findings, prompt = outcome(files)
    label = re.sub(r"\{.*\}", ".+", case.label)
    finding = next(each for each in findings if each.fix and re.fullmatch(label, each.fix.label))
    (path,) = {edit.file for edit in finding.fix.edits}
    file = tree.read(path)
    fixed = file.edited(apply_edits(file.text, finding.fix.edits))
    _, left, changed = outcome({**files, path: fixed.to_bytes()})
    assert kinds(left) <= kinds(findings) - kinds([finding])
    assert case.old in prompt and changed == prompt.replace(case.old, case.new, 1)
    assert saved == "mixed" or fixed.to_bytes() == SAVED[saved](fixed.text)


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("commented-slot", template("{# {{ user name }} #}")),
        ("commented-slot", template("{# {{ user | shout }} #}")),
        ("commented-slot", template("{# {{ usre }} #}")),
        ("commented-slot", template("{# {{ ship.name }} #}")),
        ("commented-slot", template("{# {{ current_time }} #}")),
        ("swallowed-text", template("${#a} {{ b c }} {# why #}")),
        ("invisible-character", template("Write {\u200b{ name }}.")),
        ("persona-unsure", {**agent("Stay calm."), "agents/mate.json": '{"voice": "Be direct."}'}),
        ("persona-unsure", agent("Be direct.", "slots:\n  who: {budget: {chars: 20}}\n")),
        (
            "skill-name",
            {**skill("---\nname: ebb\ndescription: a\n---"), "skills/a/tides/SKILL.md": HEAD.replace("pilot", "tides")},
        ),
    ],
)
def test_a_fix_that_would_raise_another_finding_is_not_offered(rule, files):
    _, findings, _ = outcome({path: text.encode() for path, text in files.items()})
    assert [finding.fix for finding in findings if finding.rule == rule] == [None]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_saving_as_utf8_ends_its_finding_and_changes_nothing_else(encoding):
    path, text = (
        "agents/pilot.md",
        (HEAD.replace("🌊", "") + "你来掌舵，回答要简短，不要重复。\n").replace("\n", "\r\n"),
    )
    files = {name: content.encode() for name, content in agent("").items()} | {path: text.encode(encoding)}
    tree, findings, prompt = outcome(files)
    saved = readings(files[path], None, tree.read(path))[0].file.to_bytes()
    assert [finding.rule for finding in findings] == ["encoding"]
    assert saved == text.encode()
    _, left, changed = outcome({**files, path: saved})
    assert (list(left), changed) == ([], prompt)
