"""Files that aren't UTF-8 are reported where they stop being so, and can be read in any encoding."""

import pytest

from workbench.errors import FileError
from workbench.files.conversion import not_utf8, readings
from workbench.files.decoding import decode

STRAY = "café —\r\n".encode() + b"don\x92t\r\n"


def by_encoding(data, text=None):
    base = decode(data)
    return {each.encoding: each for each in readings(data, base.edited(text or base.text), base)}


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (STRAY, 2),
        ("Plain.\rPlain.\r你是一位謹慎的助理。".encode("big5"), 3),
        ("Plain.\n\n\nТы осторожный помощник.".encode("cp1251"), 4),
        ("Plain.\nPlain.".encode("utf-16"), 1),
    ],
)
def test_a_file_is_reported_at_its_first_line_that_is_not_utf8(data, line):
    assert not_utf8("a.md", decode(data)).place == f"a.md:{line}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_utf8_is_not_reported(encoding):
    assert not_utf8("a.md", decode("café 潮汐".encode(encoding))) is None


def test_a_file_that_no_encoding_reads_names_the_line_too():
    with pytest.raises(FileError, match=r"a\.md:2:"):
        decode("回答要简短。\n".encode("utf-8-sig") + b"\x92", "a.md")


def test_the_present_reading_comes_first_and_then_utf8_with_the_stray_byte_replaced():
    present, utf8, *_ = by_encoding(STRAY).values()
    assert present.file.text == decode(STRAY).text
    assert (utf8.file.to_bytes(), utf8.replaced) == ("café —\r\ndon\ufffdt\r\n".encode(), 1)


@pytest.mark.parametrize(("text", "encoding"), [("Zażółć gęślą jaźń", "cp1250"), ("Καλημέρα", "cp1253")])
def test_an_encoding_that_is_never_guessed_can_be_chosen(text, encoding):
    assert by_encoding(text.encode(encoding))[encoding].file.text == text


def test_utf16_without_a_mark_can_be_chosen():
    found = readings("Tide 潮汐".encode("utf-16-le"), None, None)
    assert "Tide 潮汐" in [reading.file.text for reading in found]


def test_unsaved_edits_are_kept_in_another_reading():
    typed = "潮 " + decode(STRAY).text.replace("t\n", "t é\n")
    assert by_encoding(STRAY, typed)["utf-8"].file.raw_text == "潮 café —\r\ndon\ufffdt é\r\n"
