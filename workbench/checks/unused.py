"""Fragments that nothing can include."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator

from workbench.checks.places import about
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.project import Project, PromptFile
from workbench.project.declarations import declared_templates
from workbench.project.manifest.effective import manifest_of

_FRAGMENT_PLACE = re.compile(r"(?:^|/)(?:_?(?:partials?|parts|fragments?|snippets?|includes?|sections)/|_[^/]*$)")
_ENTRY_NAME = re.compile(r"system|main|user|prompt|系统|提示词", re.IGNORECASE)


def unused_files(project: Project, read: Collection[str]) -> Iterator[Finding]:
    """`read` is what the renders read."""
    included = {target for targets in project.includes.values() for target in targets}
    used = {*included, *read, *declared_templates(manifest_of(project)), *project.entries[:1]}
    candidates = [file for file in project.files.values() if file.kind in ("entry", "fragment")]
    files = Counter(posixpath.dirname(file.path) for file in candidates if not project.includes.get(file.path))
    fragments = Counter(posixpath.dirname(path) for path in included)
    for file in candidates:
        folder = posixpath.dirname(file.path)
        among_fragments = fragments[folder] > 0 and 2 * fragments[folder] >= files[folder]
        if file.path not in used and _is_fragment(file, project, bool(included), among_fragments):
            message = tr("Nothing includes this fragment, so it is in no prompt.")
            yield about("unused-file", message, tr("Include it, or delete it."), file.path)


def _is_fragment(file: PromptFile, project: Project, any_included: bool, among_fragments: bool) -> bool:
    """In an ordinary folder the host may render any file by itself, so it takes evidence to call one a fragment."""
    if not project.guessed:
        return file.kind == "fragment"
    if any_included and _FRAGMENT_PLACE.search(file.path):
        return True
    like_an_entry = project.includes.get(file.path) or _ENTRY_NAME.search(posixpath.basename(file.path))
    return among_fragments and not like_an_entry
