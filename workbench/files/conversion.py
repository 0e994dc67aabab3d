"""Files that aren't UTF-8: saying so, and the readings that a user can choose from to convert one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.files.decoding import TextFile, decode, first_foreign_line, from_raw_text, marked_encoding, name_of
from workbench.files.text_changes import differences
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr

REPLACEMENT = "\ufffd"

_OFFERED = (
    *("utf-8", "gb18030", "big5hkscs", "cp932", "euc_jp", "cp949", "cp1252", "cp1250", "cp1251", "koi8-r"),
    *("cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874", "mac-roman"),
)
_UNMARKED = ("utf-16-le", "utf-16-be")


def not_utf8(path: str, file: TextFile) -> Finding | None:
    if file.encoding == "utf-8":
        return None
    return Finding(
        "encoding",
        "warning",
        tr(
            "This line isn't UTF-8, so the whole file was read as {encoding}, and may show other characters than its "
            "author wrote. A host that expects UTF-8 fails on it.",
            encoding=file.encoding_name,
        ),
        tr("Check the text, and save it as UTF-8."),
        path,
        first_foreign_line(file.raw_text.encode(file.encoding, "replace")) or 1,
    )


def foreign_files(tree: Tree, paths: Iterable[str], named: Iterable[Path] = ()) -> Iterator[Finding]:
    """A finding for each that isn't UTF-8, of these files of a tree and the files that the user `named`."""
    for path in sorted(paths):
        with suppress(WorkbenchError):
            yield from _foreign(path, tree.read_bytes(path))
    for place in named:
        with suppress(OSError):
            if place.is_file():  # a pipe can be read only once
                yield from _foreign(str(place), place.read_bytes())


def _foreign(path: str, data: bytes) -> Iterator[Finding]:
    if first_foreign_line(data):
        try:
            yield from filter(None, [not_utf8(path, decode(data, path))])
        except WorkbenchError as error:
            yield error.finding


@dataclass(frozen=True)
class Reading:
    """A file's bytes, taken as one encoding."""

    encoding: str
    file: TextFile  # to be written as UTF-8 without a BOM
    replaced: int  # how many stretches of bytes mean nothing in this encoding, and became `REPLACEMENT`

    @property
    def name(self) -> str:
        return name_of(self.encoding)

    def telling_lines(self) -> Iterator[tuple[int, str]]:
        """The lines that go beyond ASCII, with their numbers: only these differ between readings."""
        return ((number, line) for number, line in enumerate(self.file.text.split("\n"), 1) if not line.isascii())


def readings(data: bytes, edited: TextFile | None, base: TextFile | None) -> list[Reading]:
    """How the file is read now, then UTF-8, then the other encodings that have a meaning for the most bytes.

    `base` is how `data` was read, if it could be. `edited` adds the unsaved edits, which every reading keeps.
    """
    if marked := marked_encoding(data):
        encodings = [marked]
    elif base and base.encoding == "utf-8":
        encodings = ["utf-8"]
    else:
        encodings = [*([base.encoding] if base else []), *_OFFERED, *(_UNMARKED if b"\0" in data else ())]
    found = [_reading(data, encoding, edited, base) for encoding in dict.fromkeys(encodings)]
    first = 2 if base else 1
    return found[:first] + sorted(found[first:], key=lambda reading: reading.replaced)


def _reading(data: bytes, encoding: str, edited: TextFile | None, base: TextFile | None) -> Reading:
    raw = data.decode(encoding, "replace")
    replaced = len(raw) - len(data.decode(encoding, "ignore"))
    file = from_raw_text(raw.removeprefix("\ufeff"))
    if base and edited and edited.text != base.text:
        file = file.edited(edited.text if encoding == base.encoding else _with_edits(base, edited.text, encoding))
    return Reading(encoding, file, replaced)


def _with_edits(base: TextFile, text: str, encoding: str) -> str:
    """What came from the disk is read again as `encoding`; what the user typed stays as it is."""
    from rapidfuzz.distance import Indel

    pieces: list[str] = []
    kept = 0  # where the stretch from the disk begins that is still to be read

    def read_up_to(end: int) -> None:
        pieces.append(base.text[kept:end].encode(base.encoding, "replace").decode(encoding, "replace"))

    for start, end, typed in differences(base.text, text):
        for step in Indel.opcodes(base.text[start:end], typed):
            if step.tag != "equal":
                read_up_to(start + step.src_start)
                pieces.append(typed[step.dest_start : step.dest_end])
                kept = start + step.src_end
    read_up_to(len(base.text))
    return "".join(pieces)
