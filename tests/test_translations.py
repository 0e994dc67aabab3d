import json
from string import Formatter

from tests.translations import marked_texts
from workbench.bundled import RESOURCES
from workbench.i18n import load_catalog, set_language, tr, trn


def fields(text):
    try:
        return {name for _, name, _, _ in Formatter().parse(text) if name}
    except ValueError:
        return set()


def test_every_text_has_a_chinese_translation():
    catalog = load_catalog("zh_CN")
    assert [text for text in marked_texts() if not catalog.get(text)] == []


def test_no_translation_is_left_over():
    assert sorted(load_catalog("zh_CN").keys() - marked_texts().keys()) == []


def test_a_text_is_translated_in_one_place():
    files = (RESOURCES / "translations/zh_CN").glob("*.json")
    texts = [text for path in files for text in json.loads(path.read_text(encoding="utf-8"))]
    assert len(texts) == len(set(texts))


def test_a_translation_keeps_its_fields():
    unlike = [text for text, chinese in load_catalog("zh_CN").items() if fields(chinese) != fields(text)]
    assert [text for text in unlike if "${" not in text] == []


def test_the_language_changes_what_is_said():
    assert trn("{n} error", "{n} errors", 1) == "1 error"
    set_language("zh_CN")
    assert tr("{name} is off", name="x") == "x 已关闭"
