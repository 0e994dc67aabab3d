import codecs
import json

import pytest

TEXT = "---\nname: 小舵 # 名字\non: true\n---\n\n# 语气\n\n- 简短\n- **Vibe:** calm\n"


def test_fields_and_sections_are_printed(cli, make_folder):
    path = make_folder({"p.md": TEXT}) / "p.md"
    status, out, _ = cli("persona", path, "--format", "json")
    assert status == 0
    assert json.loads(out) == {
        "fields": {"name": "小舵", "on": True, "Vibe": "calm"},
        "sections": [
            {
                "title": "语气",
                "level": 1,
                "line": 6,
                "text": "- 简短\n- **Vibe:** calm",
                "items": ["简短", "**Vibe:** calm"],
            }
        ],
    }
    assert cli("persona", path)[1].startswith("name: 小舵\non: true\nVibe: calm\n\n# 语气\n")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n", 2).encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("gb18030"),
        lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    ],
)
def test_set_keeps_the_way_the_file_was_saved(cli, make_folder, saved):
    path = make_folder({"p.md": saved(TEXT)}) / "p.md"
    assert cli("persona", path, "--set", "name=大副")[0] == 0
    assert path.read_bytes() == saved(TEXT.replace("小舵", "大副"))


@pytest.mark.parametrize(("setting", "words"), [("name", "FIELD=VALUE"), ("on=maybe", "true or false")])
def test_a_bad_setting_writes_nothing(cli, make_folder, setting, words):
    path = make_folder({"p.md": TEXT}) / "p.md"
    status, _, err = cli("persona", path, "--set", "name=x", "--set", setting)
    assert (status, path.read_bytes()) == (2, TEXT.encode())
    assert words in err


def test_an_invalid_header_is_read_whole_and_reported(cli, make_folder):
    path = make_folder({"p.md": "---\ndescription: Two jobs: chart and warn\n---\n"}) / "p.md"
    status, out, err = cli("persona", path)
    assert (status, out) == (0, "description: Two jobs: chart and warn\n")
    assert f"{path}:2: A strict host" in err


def test_a_missing_file_is_named(cli, tmp_path):
    status, _, err = cli("persona", tmp_path / "gone.md")
    assert status == 2
    assert "gone.md: This file doesn't exist" in err
