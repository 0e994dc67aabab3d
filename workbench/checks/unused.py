"""Fragments that nothing can include."""

from collections.abc import Collection, Iterator

from workbench.checks.places import about
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.project import Project


def unused_files(project: Project, read: Collection[str]) -> Iterator[Finding]:
    """`read` is what the renders read."""
    for path in sorted(project.strays.difference(read, *project.includes.values())):
        message = tr("Nothing includes this fragment, so it is in no prompt.")
        yield about("unused-file", message, tr("Include it, or delete it."), path)
