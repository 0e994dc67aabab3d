import csv
import io

import pytest

from workbench.files.report_formats import csv_text, page, tag


def test_text_stays_text_in_titles_children_and_attributes():
    html = page("<img src=x>", tag("p", "<rules>under <5</rules>", ["&", None, 3], title='"><b>'))
    assert "<img" not in html
    assert '<p title="&#34;&gt;&lt;b&gt;">&lt;rules&gt;under &lt;5&lt;/rules&gt;&amp;3</p>' in html


def test_a_leading_line_end_and_a_control_character_show():
    assert tag("pre", "\na\x00") == "<pre>\n\na␀</pre>"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_a_spreadsheet_gets_no_formula(text):
    assert next(csv.reader(io.StringIO(csv_text([[text]])))) == [f"'{text}"]


def test_numbers_commas_and_line_ends_survive_in_csv():
    written = csv_text([[-3, 'a,"b"\nc', None, "计划"]])
    assert next(csv.reader(io.StringIO(written))) == ["-3", 'a,"b"\nc', "", "计划"]
