"""Every file that shapes a prompt is named if it isn't UTF-8."""

import pytest

STRAY = "café —\n".encode() + b"don\x92t"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("你是一位謹慎的助理。", "big5"), ("あなたは慎重な助手です。", "cp932"), ("Ты осторожный помощник.", "cp1251")],
)
def test_render_gives_the_text_and_names_the_line(cli, make_folder, text, encoding):
    status, out, err = cli("render", make_folder({"main.j2": f"{{# Note #}}\n{text}".encode(encoding)}))
    assert (status, out.strip()) == (0, text)
    assert err.startswith("main.j2:2: This line isn't UTF-8")


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"main.j2": "{% include 'part.md' %}", "part.md": STRAY}, "part.md:2"),
        ({"workbench.yaml": b"layers:\n- text: don\x92t"}, "workbench.yaml:2"),
        ({"workbench.yaml": "layers: [{file: a.md}]", "a.md": STRAY}, "a.md:2"),
        ({"workbench.yaml": "layers: [{file: a.md}]", "a.md": STRAY, ".gitignore": "a.md"}, "a.md:2"),
        (
            {
                "workbench.yaml": "layers: [{text: Hello}]\ntools: [{file: tools.json}]",
                "tools.json": b'[{"name": "tide",\n"description": "don\x92t"}]',
            },
            "tools.json:2",
        ),
    ],
)
def test_render_and_check_name_each_kind_of_file(cli, make_folder, files, place):
    folder = make_folder(files)
    assert f"{place}: This line isn't UTF-8" in cli("render", folder)[2]
    assert any(place in line and "encoding" in line for line in cli("check", folder)[1].split("\n"))


def test_render_names_a_file_of_values(cli, make_folder, tmp_path):
    (tmp_path / "values.yaml").write_bytes(b"a: 1\nb: don\x92t")
    _, out, err = cli("render", make_folder({"main.j2": "{{ a }} {{ b }}"}), "--vars", tmp_path / "values.yaml")
    assert out == "1 don’t" and "values.yaml:2: This line isn't UTF-8" in err


def test_render_says_nothing_of_utf8_or_of_a_file_that_it_did_not_read(cli, make_folder):
    folder = make_folder({"main.j2": "café {{ a }}".encode("utf-8-sig"), "notes.md": STRAY})
    assert cli("render", folder, "--entry", "main.j2")[2] == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_every_kind_of_file_gives_the_same_request_as_windows_saves_it(cli, make_folder, encoding):
    files = {
        "workbench.yaml": "personas: {files: pilot.md, default: pilot.md, slot: persona}\ntools: [{file: tools.json}]\n"
        "collections: {skills: {files: skills/*/SKILL.md}}\n"
        "layers: [{template: main.j2, frozen: true}, {text: 请用简体中文回答。}, {value: skills}]\n",
        "main.j2": "你是{{ name }}，负责回答问题。\n{{ persona }}\n",
        "pilot.md": "---\nname: 小舵\n---\n回答要简短，先给结论。\n",
        "skills/tides/SKILL.md": "---\nname: tides\ndescription: 查询潮汐时使用\n---\n先查询港口，再给出时间。\n",
        "tools.json": '[{"name": "tide",\n"description": "查询港口的潮汐时间"}]',
        "values.yaml": "name: 港口的工作助理\n",
    }
    clean = make_folder(files, "clean")
    options = ("--format", "anthropic", "--model", "tiny")
    _, request, _ = cli("render", clean, "--vars", clean / "values.yaml", "--freeze", clean / "frozen.json", *options)
    files["frozen.json"] = (clean / "frozen.json").read_text(encoding="utf-8")
    saved = make_folder({path: text.replace("\n", "\r\n").encode(encoding) for path, text in files.items()})
    assert "你是港口的工作助理" in request
    assert cli("render", saved, "--vars", saved / "values.yaml", *options)[1] == request
    assert cli("render", saved, "--snapshot", saved / "frozen.json", *options)[1] == request
