"""The rules of Gemini CLI that no recorded request exercises."""

import json
from pathlib import Path

import pytest

from tests.hosts.stacks import left_out, rules_found, sent, stack_of, write
from workbench.assembly.assemble import assemble
from workbench.files.disk import DiskTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection

SKILL = "---\nname: {}\ndescription: {}\n---\nBody.\n"


@pytest.fixture
def gemini(tmp_path):
    def render(files, git=True, **choices):
        return stack_of(write(tmp_path / "shop", files, git), "gemini", **choices)

    render.root = tmp_path / "shop"
    return render


def context(assembly):
    """What stands between the lines that name the first file."""
    return sent(assembly, "user").split(" ---\n", 1)[1].split("\n--- End of Context from")[0]


def imported(path, text):
    return f"<!-- Imported from: {path} -->\n{text}\n<!-- End of import from: {path} -->"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"GEMINI.md": "@a.md @a.md", "a.md": "A"}, f"{imported('a.md', 'A')} {imported('a.md', 'A')}"),
        ({"GEMINI.md": "@a.txt", "a.txt": ""}, imported("a.txt", "")),
        ({"GEMINI.md": "x @GEMINI.md"}, "x " + imported("GEMINI.md", "x <!-- File already processed: GEMINI.md -->")),
        ({"GEMINI.md": "@a.md\r\nb\r\n", "a.md": "A\r\n"}, imported("a.md", "A\r\n") + "\r\nb"),
        ({"GEMINI.md": "\ufeff@a.md", "a.md": "A"}, "@a.md"),
        ({"GEMINI.md": "x @a.md", "a.md": "\ufeffA"}, "x " + imported("a.md", "\ufeffA")),
        ({"GEMINI.md": "`` a ` @a.md\n`` ` @a.md", "a.md": "A"}, "`` a ` @a.md\n`` ` " + imported("a.md", "A")),
        ({"GEMINI.md": "@./规则.md", "规则.md": "洗手"}, imported("./规则.md", "洗手")),
        ({"GEMINI.md": "@d/../a.md", "a.md": "A"}, imported("d/../a.md", "A")),
        ({"GEMINI.md": "@../gone.md"}, "<!-- Import failed: ../gone.md - Path traversal attempt -->"),
        ({"GEMINI.md": "@https://a.test/b"}, "<!-- Import failed: https://a.test/b - Path traversal attempt -->"),
        (
            {"GEMINI.md": "@docs", "docs/a.md": "A"},
            "<!-- Import failed: docs - EISDIR: illegal operation on a directory, read -->",
        ),
    ],
)
def test_imports_expand(gemini, files, expected):
    assert context(gemini(files)) == expected


def test_an_import_is_a_layer_that_leads_to_its_word(gemini):
    layers = gemini({"GEMINI.md": "\ufeffone\r\ntwo @a.md", "a.md": "@b.md", "b.md": "B"}).layers
    a, b = (layer for layer in layers if layer.kind == "fragment")
    assert (a.file, a.origin, a.offset) == ("a.md", "GEMINI.md", 8)
    assert layers[b.parent] is a


def test_the_comment_that_replaces_a_word_leads_back_to_it(gemini):
    message = gemini({"GEMINI.md": "Ask @anna."}).messages[1]
    [span] = [span for span in message.spans if message.text.startswith("<!--", span.start)]
    assert (span.kind, span.file, span.offset, span.width) == ("host", "GEMINI.md", 4, 6)


def test_a_link_out_of_the_repository_is_not_followed(gemini, tmp_path):
    (tmp_path / "far.md").write_text("FAR")
    (write(gemini.root, {"GEMINI.md": "@near.md"}) / "near.md").symlink_to(tmp_path / "far.md")
    assert context(gemini({})) == "<!-- Import failed: near.md - Path traversal attempt -->"


def test_imports_that_multiply_are_refused(gemini, monkeypatch):
    monkeypatch.setattr("workbench.limits.OUTPUT_CHARS", 5_000)
    files = {f"{n}.md": f"@./{n + 1}.md " * 50 for n in range(5)} | {"GEMINI.md": "@./0.md", "5.md": "x"}
    assert "larger than" in assemble(DiskTree(write(gemini.root, files)), Selection(host="gemini")).error.message


@pytest.mark.parametrize(
    ("text", "rule", "mended"),
    [
        ("Read @a.md.", "missing-include", "Read @a.md ."),
        ("先读 @a.md，再回答", "missing-include", "先读 @a.md ，再回答"),
        ("Ask @anna", "missing-include", "Ask `@anna`"),
        ("见@a.md。", "host-skipped", "见 @a.md 。"),
        ("@规则.md", "host-skipped", "@./规则.md"),
    ],
)
def test_a_slip_in_an_import_is_found_and_mended(gemini, text, rule, mended):
    [finding] = gemini({"GEMINI.md": text, "a.md": "A", "规则.md": "B"}).findings
    assert (finding.rule, apply_edits(text, finding.fix.edits)) == (rule, mended)
    assert gemini({"GEMINI.md": mended}).findings == ()


def test_a_missing_import_is_an_error_at_its_place(gemini):
    [finding] = gemini({"GEMINI.md": "one\r\n@gone.md\r\n"}).findings
    assert (finding.severity, finding.line, finding.start, finding.end) == ("error", 2, 4, 12)


def test_the_flat_format_sends_each_file_once_and_the_last_import_first(gemini):
    settings = '{"context": {"importFormat": "flat"}}'
    text = context(
        gemini({".gemini/settings.json": settings, "GEMINI.md": "@a.md @b.md", "a.md": "A", "b.md": "@a.md"})
    )
    blocks = [("GEMINI.md", "@a.md @b.md"), ("b.md", "@a.md"), ("a.md", "A")]
    root = gemini.root
    assert text == "\n\n".join(f"--- File: {root}/{p} ---\n{t}\n--- End of File: {root}/{p} ---" for p, t in blocks)


def test_settings_add_file_names_and_may_hold_comments(gemini):
    assert "context.fileName" in left_out(gemini({"AGENTS.md": "A", "GEMINI.md": "G"}))["AGENTS.md"]
    settings = '{"$schema": "https://a.test", // ours\n "context": {"fileName": ["AGENTS.md"]}}'
    assert gemini({".gemini/settings.json": settings}).files == ("AGENTS.md", "GEMINI.md")


def test_broken_settings_are_reported_and_passed_over(gemini):
    assembly = gemini({".gemini/settings.json": '{"a": 1 "b": 2}', "GEMINI.md": "G"})
    assert (context(assembly), rules_found(assembly)) == ("G", [("host-skipped", ".gemini/settings.json")])


def test_two_names_of_one_file_send_it_once(gemini):
    write(gemini.root, {".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}', "AGENTS.md": "ONCE"})
    (gemini.root / "GEMINI.md").symlink_to("AGENTS.md")
    assert sent(gemini({})).count("ONCE") == 1


def test_without_git_only_the_working_directory_counts_unless_a_marker_is_set(gemini):
    assert gemini({"GEMINI.md": "G", "a/GEMINI.md": "A"}, git=False, cwd="a").files == ("a/GEMINI.md",)
    marked = {"a/.gemini/settings.json": '{"context": {"memoryBoundaryMarkers": ["top"]}}', "top": ""}
    assert gemini(marked, git=False, cwd="a").files == ("GEMINI.md", "a/GEMINI.md")


def test_a_file_in_the_projects_own_gemini_folder_is_reported(gemini):
    assembly = gemini({".gemini/GEMINI.md": "G"})
    assert (sent(assembly), rules_found(assembly)) == ("", [("host-skipped", ".gemini/GEMINI.md")])


def test_a_blank_file_adds_no_message(gemini):
    assembly = gemini({"GEMINI.md": " \n"})
    assert (sent(assembly), left_out(assembly)["GEMINI.md"]) == ("", "empty")


def test_a_subfolder_joins_once_when_a_file_in_it_is_read(gemini):
    assert "a/GEMINI.md" in left_out(gemini({"GEMINI.md": "G", "a/GEMINI.md": "A", "b/GEMINI.md": "B"}))
    _, _, later = gemini({}, open_files=["a/deep/x.py", "a/y.py"]).messages
    place = gemini.root / "a/GEMINI.md"
    block = f"--- Context from: {place} ---\nA\n--- End of Context from: {place} ---"
    assert later.text == f"--- Newly Discovered Project Context ---\n{block}\n--- End Project Context ---"


def test_the_users_file_ends_the_system_prompt_once_it_is_allowed(gemini):
    own = write(Path.home() / ".gemini", {"GEMINI.md": "MINE"}, git=False)
    before = gemini({"GEMINI.md": "G"})
    assert (before.text, before.offered) == ("", (str(own),))
    assert gemini({}, allow=[own]).text.endswith(
        f"MINE\n--- End of Context from: {own}/GEMINI.md ---\n</loaded_context>"
    )


def test_an_untrusted_folder_sends_nothing(gemini):
    rules = json.dumps({str(gemini.root.parent): "TRUST_FOLDER", str(gemini.root): "DO_NOT_TRUST"})
    own = write(Path.home() / ".gemini", {"trustedFolders.json": rules}, git=False)
    assembly = gemini({"GEMINI.md": "G", ".gemini/skills/a/SKILL.md": SKILL.format("a", "A")}, allow=[own])
    assert (sent(assembly), rules_found(assembly)) == ("", [("host-skipped", "GEMINI.md")])


def test_skills_are_read_as_gemini_reads_them(gemini):
    assembly = gemini(
        {
            ".gemini/settings.json": '{"skills": {"disabled": ["OFF"]}}',
            ".gemini/skills/loose/SKILL.md": SKILL.format("a:b", "Use when: asked\n  twice"),
            ".gemini/skills/off/SKILL.md": SKILL.format("off", "Off."),
            ".gemini/skills/marked/SKILL.md": "\ufeff" + SKILL.format("marked", "With a BOM."),
        }
    )
    assert assembly.text.count("<skill>") == 1
    assert "<name>a-b</name>\n    <description>Use when: asked twice</description>" in assembly.text
    assert rules_found(assembly) == [("host-skipped", ".gemini/skills/marked/SKILL.md")]


def test_a_sub_agent_is_an_entry_and_a_strict_header_is_enforced(gemini):
    files = {
        "GEMINI.md": "G",
        ".gemini/skills/a/SKILL.md": SKILL.format("a", "A"),
        ".gemini/agents/till.md": "---\nname: till\ndescription: Counts.\ntools: [read_file]\n---\n\nCount.\n",
        ".gemini/agents/odd.md": "---\nname: odd\ndescription: Odd.\ncolor: red\n---\nOdd.\n",
    }
    assert "color" in left_out(gemini(files))[".gemini/agents/odd.md"]
    till = gemini({}, entry="host:gemini/till")
    assert (till.text, context(till), [tool.name for tool in till.tools]) == ("Count.", "G", ["read_file"])
