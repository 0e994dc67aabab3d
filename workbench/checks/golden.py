"""Golden files: the expected text of every combination, kept in the workspace."""

import hashlib
import json
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from workbench.checks.lint_settings import lint_of
from workbench.checks.places import about, excerpt
from workbench.files.decoding import from_raw_text
from workbench.files.disk import DiskTree
from workbench.files.lines import line_at, line_end, line_start
from workbench.files.saving import write_atomically, write_error
from workbench.files.text_changes import change_between
from workbench.files.tree import Tree
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Assembly
from workbench.model.project import Project
from workbench.sweep.cases import Case

DEFAULT_FOLDER = "golden"
SUFFIX = ".golden"
_REQUEST_SUFFIX = ".request" + SUFFIX


def golden_folder(project: Project) -> str:
    lint = lint_of(project)
    return posixpath.normpath(lint.golden.replace("\\", "/")) if lint and lint.golden else DEFAULT_FOLDER


def golden_paths(tree: Tree, project: Project) -> list[str]:
    folder = golden_folder(project)
    return [path for path in tree.paths() if path.endswith(SUFFIX) and (posixpath.dirname(path) or ".") == folder]


def stale_paths(tree: Tree, project: Project, wanted: Collection[str], whole: bool) -> list[str]:
    """Golden files that nothing gives any more. Unless the run was `whole`, only those of rendered combinations."""
    unwanted = [path for path in golden_paths(tree, project) if path not in wanted]
    if whole:
        return [
            path for path in unwanted if not posixpath.basename(path).startswith("entry=") and "without=" not in path
        ]
    return [path for path in unwanted if path.removesuffix(_REQUEST_SUFFIX) + SUFFIX in wanted]


def keeps_golden_files(tree: Tree, project: Project) -> bool:
    """A saved version holds prompt files only, so there a missing golden file is no fault."""
    lint = lint_of(project)
    return bool(lint and lint.golden and isinstance(tree, DiskTree)) or bool(golden_paths(tree, project))


def golden_texts(project: Project, case: Case, assembly: Assembly) -> dict[str, str]:
    """Path → text: the exact system prompt, and in a second file the tools and other messages, if there are any."""
    stem = posixpath.normpath(posixpath.join(golden_folder(project), _stem(project, case)))
    rest = [f"=== {message.role} ({message.place})\n{message.text}\n" for message in assembly.messages[1:]]
    for tool in assembly.tools:
        schema = json.dumps(tool.schema, ensure_ascii=False, indent=2, default=str) if tool.schema else ""
        lines = (f"=== tool {tool.name}{' (deferred)' * tool.deferred}", tool.description, schema)
        rest += [line + "\n" for line in lines if line]
    return {stem + SUFFIX: assembly.text} | ({stem + _REQUEST_SUFFIX: "".join(rest)} if rest else {})


def _stem(project: Project, case: Case) -> str:
    """A name that every file system takes. A digest tells apart values that had to be respelled."""
    entry = case.selection.entry
    parts = [*case.settings, *(("without", name) for name in sorted(case.selection.without))]
    if entry and not project.entry_mode and entry not in project.entries[:1]:
        parts.insert(0, ("entry", entry))
    exact = ",".join(f"{name}={value}" for name, value in parts) or "default"
    safe = re.sub(r"[^\w=,.-]", "-", exact).encode()[:150].decode(errors="ignore")
    if safe == exact and all(value == value.lower() for _, value in parts):
        return safe
    return f"{safe}-{hashlib.sha256(exact.encode(errors='replace')).hexdigest()[:6]}"


def differences(tree: Tree, texts: Mapping[str, str]) -> Iterator[Finding]:
    """Line ends don't count, because git may convert them on checkout."""
    remedy = tr("If the change is meant, run workbench check --update.")
    for path, text in texts.items():
        expected, actual = tree.text(path), from_raw_text(_encoded(text).decode("utf-8-sig")).text
        if expected is None:
            yield about("golden", tr("This golden file doesn't exist."), tr("Run workbench check --update."), path)
        elif expected != actual:
            same = change_between(expected, actual).start
            start = max(line_start(expected, same), same - 20)
            old, new = (excerpt(side[start : line_end(side, same)], 60) for side in (expected, actual))
            if old == new:
                message = tr("The prompt differs from its golden file in whitespace, or after this line.")
            else:
                message = tr("The prompt now says “{new}” where its golden file says “{old}”.", new=new, old=old)
            yield replace(about("golden", message, remedy, path), line=line_at(expected, same))


def leftovers(paths: Collection[str]) -> Iterator[Finding]:
    for path in paths:
        yield about(
            "golden", tr("No combination gives this golden file any more."), tr("Run workbench check --update."), path
        )


def write_golden_files(tree: DiskTree, texts: Mapping[str, str], stale: Collection[str]) -> int:
    """Returns how many files were written or removed. Raises `FileError`, also for a folder outside the workspace."""
    changed = [path for path in texts if any(differences(tree, {path: texts[path]}))]
    for path in changed:
        write_atomically(tree.locate(path), _encoded(texts[path]), name=path, make_folders=True)
    for path in stale:
        try:
            (tree.locate(posixpath.dirname(path)) / posixpath.basename(path)).unlink(missing_ok=True)
        except OSError as error:
            raise write_error(error, path) from error
    return len(changed) + len(stale)


def _encoded(text: str) -> bytes:
    return text.replace("\0", "\\0").encode("utf-8", "backslashreplace")
