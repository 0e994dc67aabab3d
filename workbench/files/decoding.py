"""Bytes ↔ the text that the editor shows, keeping encoding, BOM and each line's own ending."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass

from workbench.errors import FileError
from workbench.i18n import tr

_BOMS = {"utf-8": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
ENCODINGS = frozenset(
    {"ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp932", "cp949", "cp1251", "cp1252"}
)
_NAMES = {"cp932": "Shift-JIS", "euc_jp": "EUC-JP", "big5hkscs": "Big5", "mac-roman": "Mac Roman"}
_NAMES |= {"utf-16-le": "UTF-16 LE", "utf-16-be": "UTF-16 BE"}
_NAMES |= {f"cp{page}": f"Windows-{page}" for page in (874, *range(1250, 1259))}
# English counts for Windows-1252, so in full it would outvote the few Chinese words of a file in GB18030.
# Bytes are cut in pairs, which UTF-16 needs.
_LONG_ASCII = re.compile(rb"([\x01-\x7f]{6})(?:[\x01-\x7f]{2})+([\x01-\x7f]{6})")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class TextFile:
    """`text` has no BOM and only `\\n` line ends. `endings` lists the real ones, unless all are `\\n`."""

    text: str
    encoding: str = "utf-8"
    bom: bool = False
    endings: tuple[str, ...] = ()

    @property
    def encoding_name(self) -> str:
        name = name_of(self.encoding)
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


def name_of(encoding: str) -> str:
    return _NAMES.get(encoding, encoding.upper())


def marked_encoding(data: bytes) -> str | None:
    """The encoding that a BOM names."""
    return next((encoding for encoding, bom in _BOMS.items() if data.startswith(bom)), None)


def first_foreign_line(data: bytes) -> int:
    """The first line that isn't UTF-8, or 0."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return len(_LINE_END.findall(data[: error.start].decode())) + 1
    return 0


def from_raw_text(raw: str, encoding: str = "utf-8", bom: bool = False) -> TextFile:
    if "\r" not in raw:
        return TextFile(raw, encoding, bom)
    return TextFile(_LINE_END.sub("\n", raw), encoding, bom, tuple(_LINE_END.findall(raw)))


def decode(data: bytes, path: str = "") -> TextFile:
    # `chardet.detect` is this call, and then a guess at the language, for which every process would unpack 26 MB of
    # models. The name is private, so chardet is pinned, and a test holds the two equal.
    from chardet import EncodingEra
    from chardet.pipeline.orchestrator import _run_pipeline_core as detect

    sample = _LONG_ASCII.sub(rb"\1\2", data)
    ranked = detect(sample, EncodingEra.ALL, len(data) or 1, include_encodings=ENCODINGS, no_match_encoding="gb18030")
    found = ranked[0].encoding
    try:
        raw = data.decode(found or "undefined")  # the codec that always fails
    except UnicodeError:
        cause = tr("This file isn't text in UTF-8, UTF-16 with a BOM or a common legacy encoding.")
        line = first_foreign_line(data)
        raise FileError(cause, tr("Save it as UTF-8."), file=path, line=line, rule="not-text") from None
    # A save keeps the BOM and its byte order, and lets a file that is all ASCII take any character.
    marked = marked_encoding(data)
    return from_raw_text(raw, marked or ("utf-8" if found == "ascii" else str(found)), marked is not None)
