"""Checking a folder in this process, and applying the fixes that come back."""

from workbench.assembly.assemble import assemble
from workbench.checks.run import checking
from workbench.files.disk import DiskTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection

TRIM = "format: 1\njinja: {trim_blocks: true}\n"


def check_workspace(tree, selection):
    return list(checking(tree, selection))[-1]


def report(folder, **selection):
    return check_workspace(DiskTree(folder), Selection(**selection))


def found(folder, rule=None, **selection):
    return [finding for finding in report(folder, **selection).findings if rule in (None, finding.rule)]


def places(folder, rule, **selection):
    return [finding.place for finding in found(folder, rule, **selection)]


def rendered(folder, **selection):
    return assemble(DiskTree(folder), Selection(**selection)).text


def fix(folder, finding):
    path = folder / finding.file
    file = DiskTree(folder).read(finding.file)
    path.write_bytes(file.edited(apply_edits(file.text, finding.fix.edits)).to_bytes())
    return DiskTree(folder).read(finding.file).text
