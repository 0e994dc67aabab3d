"""Bytes ↔ the text that the editor shows, keeping encoding, BOM and each line's own ending."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.errors import FileError
from workbench.i18n import tr

_BOMS = {"utf-8": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
_NAMES = {"cp1252": "Windows-1252", "utf-16-le": "UTF-16 LE", "utf-16-be": "UTF-16 BE"}
_LINE_END = re.compile(r"\r\n?|\n")
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]+")


@dataclass(frozen=True)
class TextFile:
    """`text` has no BOM and only `\\n` line ends. `endings` lists the real ones, unless all are `\\n`."""

    text: str
    encoding: str = "utf-8"
    bom: bool = False
    endings: tuple[str, ...] = ()

    @property
    def encoding_name(self) -> str:
        name = _NAMES.get(self.encoding, self.encoding.upper())
        return f"{name} BOM" if self.bom and self.encoding == "utf-8" else name

    @property
    def ending_name(self) -> str:
        names = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}
        return "+".join(sorted({names[ending] for ending in self.endings})) or "LF"

    @property
    def raw_text(self) -> str:
        """The text with its real line ends."""
        if not self.endings:
            return self.text
        return "".join(map(str.__add__, self.text.split("\n"), (*self.endings, "")))

    def edited(self, text: str) -> "TextFile":
        """The same file with other text. Lines that stay keep their endings; new ones get the commonest."""
        if text == self.text:
            return self
        kinds = Counter(self.endings)
        if not kinds:
            return TextFile(text, self.encoding, self.bom)
        lines = text.split("\n")
        endings = [kinds.most_common(1)[0][0]] * (len(lines) - 1)
        if len(kinds) > 1:
            from rapidfuzz.distance import Levenshtein

            for step in Levenshtein.opcodes(self.text.split("\n"), lines):
                pairs = zip(range(step.src_start, step.src_end), range(step.dest_start, step.dest_end), strict=False)
                for old, new in pairs:
                    if old < len(self.endings) and new < len(endings):
                        endings[new] = self.endings[old]
        return TextFile(text, self.encoding, self.bom, tuple(endings))

    def to_bytes(self, path: str = "") -> bytes:
        raw = self.raw_text
        try:
            return (_BOMS[self.encoding] if self.bom else b"") + raw.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise FileError(
                tr(
                    "{encoding} has no character {character}.",
                    encoding=self.encoding_name,
                    character=repr(raw[error.start]),
                ),
                tr("Remove it, or save the file as UTF-8."),
                file=path,
                line=len(_LINE_END.findall(raw, 0, error.start)) + 1,
                rule="unencodable",
            ) from None


def from_raw_text(raw: str, encoding: str = "utf-8", bom: bool = False) -> TextFile:
    if "\r" not in raw:
        return TextFile(raw, encoding, bom)
    return TextFile(_LINE_END.sub("\n", raw), encoding, bom, tuple(_LINE_END.findall(raw)))


def decode(data: bytes, path: str = "") -> TextFile:
    marked = next((encoding for encoding, bom in _BOMS.items() if data.startswith(bom)), None)
    body = data[len(_BOMS[marked]) :] if marked else data
    for encoding in [marked] if marked else _candidates(body):
        try:
            raw = body.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in raw:
            return from_raw_text(raw, encoding, marked is not None)
    raise FileError(
        tr("This file isn't text in UTF-8, UTF-16 with a BOM, GB18030 or Windows-1252."),
        tr("Save it as UTF-8."),
        file=path,
        rule="not-text",
    )


def _candidates(data: bytes) -> Iterator[str]:
    """Both legacy encodings accept much of the other's bytes, so the likelier is tried first."""
    yield "utf-8"
    text = data[:65536].decode("gb18030", "replace")
    balance = 0
    for run in _NON_ASCII_RUN.finditer(text):
        # Western text read as GB18030 gives rare characters, alone or inside Latin words.
        common = all(b"\xa1\xa1" <= character.encode("gb2312", "ignore") <= b"\xd7\xfe" for character in run[0])
        beside = text[max(0, run.start() - 1) : run.start()] + text[run.end() : run.end() + 1]
        apart = len(run[0]) > 3 or (len(run[0]) > 1 and not any(map(str.isalpha, beside)))
        balance += len(run[0]) if "\ufffd" not in run[0] and (common or apart) else -len(run[0])
    yield from ("gb18030", "cp1252") if balance > 0 else ("cp1252", "gb18030")
