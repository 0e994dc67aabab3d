"""Decoding, headers, and staying inside the workspace."""

import codecs
import os
import random

import pytest

from tests.prompts import attempt, render
from workbench import limits
from workbench.errors import FileError, LimitError
from workbench.files.decoding import decode
from workbench.files.disk import DiskTree
from workbench.files.headers import as_list, read_header
from workbench.files.records import load_record, save_record

CHINESE = "---\nname: 小舵\n---\n回答要简短，先给结论。\n"
MOSTLY_ENGLISH = "Answer in plain words. " * 60 + "请用简体中文回答用户的问题。" + " Keep the log." * 20
WESTERN = "Réponds à l’utilisateur — déjà vu, naïve café, Größe 5 €.\n"


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (CHINESE, CHINESE.encode("utf-8-sig")),
        (CHINESE, CHINESE.encode("utf-16")),
        (CHINESE, codecs.BOM_UTF16_BE + CHINESE.encode("utf-16-be")),
        (CHINESE, CHINESE.replace("\n", "\r\n").encode("gb18030")),
        (CHINESE, CHINESE.replace("\n", "\r").encode()),
        ("Say 你好 once.", "Say 你好 once.".encode("gb18030")),
        (MOSTLY_ENGLISH, MOSTLY_ENGLISH.encode("gb18030")),
        ("請用繁體中文回答，並保持簡潔。", "請用繁體中文回答，並保持簡潔。".encode("gb18030")),
        ("說話要簡單", "說話要簡單".encode("gb18030")),
        (WESTERN, WESTERN.encode("cp1252")),
        ("Die Größe", "Die Größe".encode("cp1252")),
        ("informação e ações", "informação e ações".encode("cp1252")),
        ("don’t", "don’t".encode("cp1252")),
        ("éléphant", "éléphant".encode("cp1252")),
        ("你是一位謹慎的助理。", "你是一位謹慎的助理。".encode("big5")),
        ("あなたは慎重な助手です。", "あなたは慎重な助手です。".encode("cp932")),
        ("당신은 신중한 조수입니다.", "당신은 신중한 조수입니다.".encode("cp949")),
        ("Ты осторожный помощник.", "Ты осторожный помощник.".encode("cp1251")),
    ],
)
def test_a_file_saved_another_way_reads_the_same_and_saves_as_it_was(text, data):
    file = decode(data)
    assert (file.text, file.to_bytes()) == (text, data)
    assert render({"main.j2": "{% include 'p.md' %}", "p.md": data}).text == text.removesuffix("\n")


@pytest.mark.parametrize("data", [b"", b"a" * 5000, b"Rank with BM25.\n"])
def test_a_file_that_is_all_ascii_takes_chinese_as_utf8(data):
    assert decode(data).edited("潮汐").to_bytes() == "潮汐".encode()


def test_editing_one_line_leaves_every_other_ending():
    file = decode(b"one\r\ntwo\nthree\r\nfour\rfive")
    assert file.edited("one\n2\nthree\nnew\nfour\nfive").to_bytes() == b"one\r\n2\nthree\r\nnew\r\nfour\rfive"


def test_a_header_that_yaml_rejects_is_read_line_by_line():
    header = read_header(
        "---\nname: a\ndescription: Two jobs: chart and warn\nglobs: **/*.ts\ntools:\n  - Read\n---\nx"
    )
    assert header.fields == {
        "name": "a",
        "description": "Two jobs: chart and warn",
        "globs": "**/*.ts",
        "tools": ["Read"],
    }
    assert header.problem.line == 3


def test_spellings_that_yaml_would_change_stay_text():
    fields = read_header("---\nlang: no\ncode: 010\nversion: 1.10\nn: 3\non: true\n---\n").fields
    assert fields == {"lang": "no", "code": "010", "version": "1.10", "n": 3, "on": True}


def test_prose_between_two_rules_is_no_header():
    assert read_header("---\nJust a sentence.\n---\nMore.") is None


def test_commas_inside_brackets_separate_nothing():
    assert as_list("Read, Bash(git add, git commit), *.{ts,tsx}") == ["Read", "Bash(git add, git commit)", "*.{ts,tsx}"]


def test_any_header_is_read_without_a_traceback():
    pieces = [
        "a",
        ": ",
        "\n",
        "- ",
        "  ",
        "[",
        "]",
        "{",
        "}",
        '"',
        "'",
        "#",
        "*",
        "&",
        "!!int ",
        "!!set ",
        "|",
        "? ",
        "<<",
        "=",
        "\x85",
        "\x07",
        "潮",
    ]
    chance, found = random.Random(3), 0
    for _ in range(3000):
        fence = chance.choice(["---", "---", "+++"])
        text = f"{fence}\nk: {''.join(chance.choices(pieces, k=8))}\n{fence}\nbody"
        if header := read_header(text):
            assert text[header.body_start :] == "body"
            found += 1
    assert found > 2000


@pytest.mark.parametrize(
    "manifest", ["layers: [{file: ../outside/secret.md}]", "layers: [{file: link.md}]", "jinja: {roots: [../outside]}"]
)
def test_nothing_outside_is_read_without_consent(make_folder, manifest):
    outside = make_folder({"secret.md": "secret"}, "outside")
    folder = make_folder({"workbench.yaml": manifest, "main.j2": "{% include 'secret.md' %}"})
    (folder / "link.md").symlink_to(outside / "secret.md")
    refused = attempt(folder)
    assert (refused.error.rule, refused.outside, refused.text) == ("outside-workspace", str(outside.resolve()), "")
    assert render(DiskTree(folder, [outside])).text == "secret"


def test_links_in_a_circle_are_listed_once(make_folder):
    folder = make_folder({"a/x.md": "x"})
    (folder / "a/up").symlink_to(folder)
    assert DiskTree(folder).paths() == ("a/x.md",)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_never_opened(make_folder):
    folder = make_folder({"main.j2": "fine"})
    os.mkfifo(folder / "pipe.j2")
    assert render(folder).text == "fine"


def test_too_many_files_are_refused(make_folder, monkeypatch):
    monkeypatch.setattr(limits, "FILES_SCANNED", 3)
    with pytest.raises(LimitError, match="limit of 3 files"):
        DiskTree(make_folder({f"{n}.md": "" for n in range(4)})).paths()


def test_a_newer_record_is_refused_and_left_whole(tmp_path):
    save_record(tmp_path / "r.json", 2, {"a": "潮"})
    with pytest.raises(FileError, match="format 2"):
        load_record(tmp_path / "r.json", 1)
    assert load_record(tmp_path / "r.json", 2)["a"] == "潮"


def test_a_link_beside_a_file_that_was_read_still_needs_consent(make_folder):
    private = make_folder({"note.md": "Private."}, "private")
    folder = make_folder({"a/own.md": "Own."})
    (folder / "a/link.md").symlink_to(private / "note.md")
    tree = DiskTree(folder)
    assert [tree.text(path) for path in ("a/own.md", "a/link.md", "a/..")] == ["Own.", None, None]
