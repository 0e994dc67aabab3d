"""The decoder calls chardet by a private name, to do without its guess at the language."""

import random

import chardet
import pytest

from workbench.errors import FileError
from workbench.files.decoding import ENCODINGS, decode

PHRASES = {
    "回答要简短，先给结论，再说理由。": ("gb18030", "utf-8", "utf-16", "utf-8-sig"),
    "你是一位謹慎的助理，請用繁體中文回答。": ("big5", "gb18030"),
    "あなたは慎重な助手です。": ("cp932", "utf-8"),
    "당신은 신중한 조수입니다.": ("cp949",),
    "Ты осторожный помощник.": ("cp1251", "utf-8"),
    "Déjà vu, naïve café, Größe 5 €.": ("cp1252", "utf-8"),
}


@pytest.mark.parametrize(("phrase", "encoding"), [(p, each) for p, encodings in PHRASES.items() for each in encodings])
def test_it_reads_what_the_public_function_names(phrase, encoding):
    rng = random.Random(1)
    for _ in range(10):
        start = rng.randrange(len(phrase) - 2)
        data = (phrase[start : rng.randrange(start + 2, len(phrase))] * rng.choice((1, 5))).encode(encoding)
        named = chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding="gb18030", compat_names=False)
        try:
            expected = data.decode(named["encoding"] or "undefined")
        except UnicodeError:
            with pytest.raises(FileError):
                decode(data)
        else:
            assert decode(data).text == expected
