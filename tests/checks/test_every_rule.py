import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.checks.checking import TRIM, check_workspace, found
from workbench.checks.rules import RULES
from workbench.files.lines import line_at
from workbench.files.tree import MemoryTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection

PIECES = [
    *["\n", "\n\n", " ", "Go.", "🌊", "规则R3", "\u200b", "<a>\n", "</a>\n", "[x](y.md)", "---\n", "name: a: b\n", "$"],
    *["{# {{ persona }} #}", "{#x}", "{# n #}", "{{ usr }}", "{{ now }}", '{% include "b.md" %}', "{% set v = 1 %}"],
    *["{% if user %}u{% endif %}", "{% if not user %}\nu{% else %}\nv\n{% endif %}", "{% raw %}{{{% endraw %}"],
    *["{% for n in [1, 2] %}{{ n }}{% else %}\n{% endfor %}", "{% set w %}w{% endset %}"],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


def check(files):
    tree = MemoryTree({path: text.encode() for path, text in files.items()})
    return check_workspace(tree, Selection(entry="system.j2", values={"user": "Ann"})).findings


@settings(max_examples=150)
@given(TEXTS, TEXTS)
def test_findings_lie_in_their_files_and_no_fix_breaks_a_render(entry, part):
    files = {"workbench.yaml": TRIM, "system.j2": entry, "b.md": part.replace('{% include "b.md" %}', "")}
    findings = check(files)
    for finding in findings:
        text = files.get(finding.file, "")
        assert finding.rule in RULES and finding.remedy
        assert 0 <= finding.start <= finding.end <= len(text)
        assert finding.end == 0 or finding.line == line_at(text, finding.start)
        if finding.fix and not any(each.severity == "error" for each in findings):
            after = check({**files, finding.file: apply_edits(text, finding.fix.edits)})
            assert finding not in after
            assert not any(each.severity == "error" for each in after)


def test_the_manual_lists_every_rule_with_its_severity():
    manual = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    listed = {
        rule: severity.lower()
        for severity, table in re.findall(r"## (Error|Warning|Hint)s\n([^\n]*\n(?:\|.*\n)+)", manual)
        for cell in re.findall(r"^\| (`.*?`) \|", table, re.MULTILINE)
        for rule in re.findall(r"[a-z-]+", cell)
    }
    assert listed == {rule.name: rule.severity for rule in RULES.values()}


def test_real_folders_have_only_their_one_real_error(corpus):
    trimmed = {"trim_blocks": True, "lstrip_blocks": True}
    hosts = {
        "jinja-nanobot": {"jinja": trimmed},
        "jinja-deer-flow": {"jinja": trimmed},
        "edge-kimi-cli": {"jinja": {**trimmed, "variable_start_string": "${", "variable_end_string": "}"}},
        "chat-models": {"dialect": "transformers"},
        "chat-chujiezheng": {"dialect": "transformers"},
    }
    errors = [
        (folder.name, finding.rule)
        for folder in sorted(corpus.iterdir())
        for finding in found(folder, samples=True, **hosts.get(folder.name, {}))
        if finding.severity == "error"
    ]
    assert errors == [("jinja-deer-flow", "syntax")]
