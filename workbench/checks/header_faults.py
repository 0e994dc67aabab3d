"""How a file is saved, and headers that a host reads otherwise than their author meant."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.checks.header_values import cut_values, misread_values, unreadable_values
from workbench.checks.places import Hit, about, in_file
from workbench.files.conversion import not_utf8
from workbench.files.decoding import TextFile
from workbench.files.headers import Header, read_header
from workbench.files.lines import line_at, line_start
from workbench.files.missed_headers import missed_header, with_header_found
from workbench.findings import Finding, Fix, apply_edits
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.personas.skill_limits import rewriting

# Each fix is tried by reading the header again.
_MOST_TRIED = 12


def encoding(path: str, file: TextFile) -> Iterator[Finding]:
    if finding := not_utf8(path, file):
        yield finding
    elif file.bom and path != MANIFEST:  # no host reads the manifest
        message = tr(
            "This file starts with a byte order mark, which the preview leaves out. "
            "Stock Jinja2 sends it to the model, and many hosts miss a header behind it."
        )
        yield about("encoding", message, tr("Save it as UTF-8 without a BOM."), path)


def header_faults(path: str, text: str) -> Iterator[Finding]:
    """A fix is offered only if it leaves a header that every host reads."""
    if missed := missed_header(text):
        error = missed.error(text)
        mended = _all_mended(path, with_header_found(text))
        if mended is None:
            fix = None
        elif missed.slip == "text above":
            fix = rewriting(tr("Move it below the header"), path, text, mended)
        else:
            fix = rewriting(tr("Mend the header"), path, text, mended)
        yield Finding(error.rule, "warning", error.cause, error.remedy, path, error.line, missed.start, missed.end, fix)
    elif header := read_header(text):
        findings = list(_in_header(path, text, header))
        for finding in findings:
            mends = len(findings) <= _MOST_TRIED and _mends(finding, findings, text, header)
            yield finding if mends else replace(finding, fix=None)


def _in_header(path: str, text: str, header: Header) -> Iterator[Finding]:
    block = text[header.start : header.end]
    if header.problem:
        yield from _rejected(path, text, header)
    if header.syntax == "yaml":
        for hit in (*misread_values(block), *cut_values(block)):
            yield in_file(_in_text(hit, header), path, text)


def _in_text(hit: Hit, header: Header) -> Hit:
    return replace(hit, start=hit.start + header.start, end=hit.end + header.start)


def _rejected(path: str, text: str, header: Header) -> Iterator[Finding]:
    """One finding, whose fix mends every line."""
    assert header.problem
    hits = list(unreadable_values(text[header.start : header.end])) if header.syntax == "yaml" else []
    findings = [in_file(_in_text(hit, header), path, text) for hit in hits]
    edits = [edit for finding in findings if finding.fix for edit in finding.fix.edits]
    mended = read_header(apply_edits(text, edits))
    if not edits or mended is None or mended.problem or mended.fields != header.fields:
        message = f"{tr('A strict host would reject this header.')} {header.problem.cause}"
        yield replace(about("header-invalid", message, header.problem.remedy, path), line=header.problem.line)
        return
    # Cursor itself writes and reads unquoted globs.
    lenient_host = path.lower().endswith(".mdc")
    edits = [edit for edit in edits if not (lenient_host and text[: edit.start].rstrip().endswith("\nglobs:"))]
    for finding in findings:
        if finding.fix and edits and finding.line == line_at(text, edits[0].start):
            quotes_only = finding.start > line_start(text, finding.start)
            severity = "hint" if lenient_host and quotes_only else finding.severity
            yield replace(finding, severity=severity, fix=Fix(finding.fix.label, tuple(edits)))


def _mends(finding: Finding, findings: list[Finding], text: str, header: Header) -> bool:
    """Whether the fix leaves the body alone, and the header with fewer findings, none of them new."""
    if finding.fix is None:
        return False
    mended = apply_edits(text, finding.fix.edits)
    after = read_header(mended)
    if after is None or mended[after.body_start :] != text[header.body_start :]:
        return False
    before = [each.message for each in findings]
    left = [each.message for each in _in_header(finding.file, mended, after)]
    return len(left) < len(before) and set(left) <= set(before)


def _all_mended(path: str, text: str | None) -> str | None:
    """Nothing was said of the values of a header that wasn't found, so its fix has to mend them too."""
    while text is not None and (finding := next(header_faults(path, text), None)):
        text = apply_edits(text, finding.fix.edits) if finding.fix else None
    return text
