"""How a file is saved, and headers that a host reads otherwise than their author meant."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from workbench.checks.places import Hit, about, excerpt, in_file
from workbench.errors import WorkbenchError
from workbench.files.decoding import TextFile
from workbench.files.headers import KEY_LINE, Header, read_header
from workbench.files.lines import line_at, line_end
from workbench.files.yaml.loading import load_yaml
from workbench.findings import Finding, Fix, TextEdit, apply_edits
from workbench.i18n import tr

# One space before the sign and none after it is how people write "issue #12" or "colour #fff". A comment that is
# meant has a space after the sign.
_CUT = re.compile(r"(?P<kept>[^\s\"'\[{|>&*!#][^\n]*?) (?P<lost>#[^\s#][^\n]*?)[ \t]*$", re.MULTILINE)
_CUT_SENTENCE = re.compile(r"(?P<kept>[^\s\"'\[{|>&*!#][^\n]*?\S) (?P<lost># [^\n]*?)[ \t]*$", re.MULTILINE)
_PROSE_KEYS = ("description", "summary", "title")


def encoding(path: str, file: TextFile) -> Iterator[Finding]:
    if file.encoding != "utf-8":
        message = tr(
            "This file was read as {encoding}. A host that expects UTF-8, as stock Jinja2 does, fails on it.",
            encoding=file.encoding_name,
        )
        yield about("encoding", message, tr("Save it as UTF-8."), path)
    elif file.bom:
        message = tr(
            "This file starts with a byte order mark, which the preview leaves out. "
            "Stock Jinja2 sends it to the model, and many hosts miss a header behind it."
        )
        yield about("encoding", message, tr("Save it as UTF-8 without a BOM."), path)


def header_faults(path: str, text: str) -> Iterator[Finding]:
    header = read_header(text)
    if header is None:
        return
    if header.problem:
        yield from _invalid(path, text, header, header.problem)
    if header.syntax == "yaml":
        for key in KEY_LINE.finditer(text, header.start, header.end):
            yield from (in_file(hit, path, text) for hit in _cut_value(text, key, header))


def _invalid(path: str, text: str, header: Header, problem: WorkbenchError) -> Iterator[Finding]:
    edits = tuple(_quoting(path, text, header)) if header.syntax == "yaml" else ()
    mended = read_header(apply_edits(text, edits))
    finding = about("header-invalid", tr("A strict host would reject this header."), problem.remedy, path)
    if not edits or mended is None or mended.problem or mended.fields != header.fields:
        yield replace(finding, message=f"{finding.message} {problem.cause}", line=problem.line)
        return
    # Cursor itself writes and reads unquoted globs.
    lenient_host = path.lower().endswith(".mdc")
    edits = tuple(edit for edit in edits if not (lenient_host and text[: edit.start].rstrip().endswith("\nglobs:")))
    if not edits:
        return
    yield replace(
        finding,
        severity="hint" if lenient_host else finding.severity,
        message=tr("A strict host would reject this header: without quotes, this value isn't valid YAML."),
        remedy=tr("Put the value in quotes."),
        line=line_at(text, edits[0].start),
        start=edits[0].start,
        end=edits[0].end,
        fix=Fix(tr("Quote it"), edits),
    )


def _quoting(path: str, text: str, header: Header) -> Iterator[TextEdit]:
    """Edits that spell each unreadable value as it was understood."""
    keys = list(KEY_LINE.finditer(text, header.start, header.end))
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), header.end], strict=False):
        entry = re.sub(r"(?:\n(?:#[^\n]*|[ \t]*))*\Z", "", text[key.start() : end])
        try:
            load_yaml(entry)
        except WorkbenchError:
            value = json.dumps(header.fields.get(key[1]), ensure_ascii=False)
            yield TextEdit(path, key.end(), key.start() + len(entry), " " * key[0].endswith(":") + value)


def _cut_value(text: str, key: re.Match[str], header: Header) -> Iterator[Hit]:
    end = line_end(text, key.end())
    cut = _CUT.match(text, key.end(), end)
    if cut is None and key[1] in _PROSE_KEYS:
        cut = _CUT_SENTENCE.match(text, key.end(), end)
    if key[1] in ("color", "colour") and re.fullmatch(r"#[0-9A-Fa-f]{3,8}", text[key.end() : end].rstrip()):
        whole = lost = text[key.end() : end].rstrip()
    elif cut and header.fields.get(key[1]) == cut["kept"]:
        whole, lost = cut[0].rstrip(), cut["lost"]
    else:
        return
    yield Hit(
        "header-cut",
        key.end(),
        key.end() + len(whole),
        tr("YAML reads “{text}” as a comment, so {key} loses it.", text=excerpt(lost), key=key[1]),
        tr("Put the value in quotes to keep all of it."),
        (tr("Quote it"), json.dumps(whole, ensure_ascii=False)),
    )
