"""What the hosts that follow `@path` imports share: finding the files, and reporting imports that lead nowhere."""

import posixpath
import re
from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path

from workbench.files.globs import is_outside
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.findings import Finding, Fix, Severity, TextEdit
from workbench.hosts.stack import Stack
from workbench.hosts.stack_files import StackFiles
from workbench.hosts.stack_host import HostFiles
from workbench.i18n import tr
from workbench.templating.import_syntax import Import, ImportSyntax, lookalikes, target_of
from workbench.templating.traced_text import parts_of
from workbench.templating.tracer import Node

# A path, and the punctuation or Chinese sentence that was typed straight after it.
_RUNS_ON = re.compile(r"(.*?\.[A-Za-z0-9]+)(?:[.,;:!?)\]'\"*]+|[^\0-\x7f].*)")
_PATH_LIKE = re.compile(r"(?:\.{1,2}|~)/.*|.*\.(?:md|mdc|mdx|txt|json|ya?ml|toml)")


def add_imported(found: HostFiles, tree: Tree, syntax: ImportSyntax, paths: Iterable[str]) -> None:
    """Add all that these files import. An imported file is sent under the same values as its importer."""
    level = sorted(paths, key=lambda path: path in found.sent_with)
    for _ in range(syntax.levels):
        level = [path for path in dict.fromkeys(level) if path not in found.syntaxes]
        for path in level:
            found.syntaxes[path] = syntax
            targets = (target_of(path, each.written) for each in syntax.imports(tree.text(path) or ""))
            found.includes[path] = tuple(each for each in targets if not is_outside(each) and tree.exists(each))
            for target in found.includes[path]:
                if target not in found.kinds:
                    found.add(target, "fragment", **found.sent_with.get(path, {}))
        level = [target for path in level for target in found.includes[path]]


def imports_mark(syntax: ImportSyntax, text: str) -> Hashable:
    return tuple(each.written for each in syntax.imports(text))


def tree_path(files: StackFiles, path: str) -> str:
    """The tree's name for a path that may be absolute, or leave the folder and come back."""
    around = files.tree.surroundings
    return around.path_of(around.absolute(path)) if around and is_outside(path) and not files.portable else path


def is_unseen(files: StackFiles, path: str) -> bool:
    """Whether a file that `exists` didn't find may still be there, outside what this render may look at."""
    return is_outside(path) and (files.portable or files.tree.surroundings is None or path in files.withheld)


def lies_in(files: StackFiles, path: str, folder: str) -> bool:
    """After links are followed."""
    around = files.tree.surroundings
    if around is None or (files.portable and is_outside(path)):
        return not is_outside(posixpath.relpath(f"/top/{path}", f"/top/{folder}")) and not is_outside(path)
    return Path(around.root, path).resolve().is_relative_to(around.absolute(folder).resolve())


def offset_of(text: str, position: int) -> int:
    """Where a character of a file's traced text is in the editor, which has no BOM and no CR."""
    return parts_of(text[position : position + 1])[0].offset


def import_layer(stack: Stack, importer: Node, text: str, found: Import, target: str) -> Node:
    """A file that isn't there gets a layer too, which leads to the import."""
    place = {"origin": importer.layer.file, "offset": offset_of(text, found.start)}
    if target and stack.files.exists(target):
        return stack.layer(importer, "fragment", stack.files.label(target), file=target, **place)
    return stack.layer(importer, "fragment", f"@{found.written}", **place)


def may_mean_a_file(written: str) -> bool:
    """False for a mention or a package, such as `@anna` or `@types/node`."""
    run_on = _RUNS_ON.fullmatch(written)
    return bool(_PATH_LIKE.fullmatch(run_on[1] if run_on else written))


def report_missing(stack: Stack, node: Node, written: str) -> None:
    """Grey the layer of an import that names no file."""
    path, start = node.layer.origin, node.layer.offset
    end = start + 1 + len(written)
    stack.leave_out(node, tr("no such file"))
    run_on = _RUNS_ON.fullmatch(written)
    severity: Severity = "warning"
    if run_on and not is_outside(meant := target_of(path, run_on[1])) and stack.files.exists(meant):
        message = tr(
            "{host} takes all up to the next space for the path, and finds no {name}.", **_about(stack, written)
        )
        remedy, cut = tr("Put a space after the file's name."), start + 1 + len(run_on[1])
        fix = Fix(tr("Add a space"), (TextEdit(path, cut, cut, " "),))
    elif may_mean_a_file(written):
        message, severity, fix = tr("There is no file {name} to import.", name=written), "error", None
        remedy = tr("Create it, or correct its name: it is relative to this file's folder.")
    else:
        message = tr("{host} takes @{name} for an import, and sends an error in its place.", **_about(stack, written))
        remedy = tr("Put it between backticks.")
        fix = Fix(tr("Keep as text"), (TextEdit(path, start, end, f"`@{written}`"),))
    _report(stack, Finding("missing-include", severity, message, remedy, path, 0, start, end, fix))


def report_unfollowed(stack: Stack, node: Node, written: str, reason: str, remedy: str) -> None:
    """Grey the layer of an import that the host refuses."""
    stack.leave_out(node, reason)
    message = tr("{host} doesn't import {name}: {reason}.", reason=reason, **_about(stack, written))
    start = node.layer.offset
    _report(
        stack,
        Finding("host-skipped", "warning", message, remedy, node.layer.origin, 0, start, start + 1 + len(written)),
    )


def report_too_deep(stack: Stack, syntax: ImportSyntax, node: Node, written: str) -> None:
    reason = tr("imports go only {count} levels deep", count=syntax.levels)
    report_unfollowed(stack, node, written, reason, tr("Import it from a file nearer the top."))


def report_lookalikes(stack: Stack, syntax: ImportSyntax, path: str) -> None:
    """Report each `@name` of a file that exists, which the host takes for plain text."""
    text = stack.files.tree.text(path) or ""
    for word in lookalikes(syntax, text) if "@" in text else ():
        target = target_of(path, word.written)
        if is_outside(target) or not stack.files.exists(target):
            continue
        before, after = (" " * bool(each.strip()) for each in (text[: word.start][-1:], text[word.end : word.end + 1]))
        spelled = f"{before}@{syntax.spell(path, target, word.written) or word.written}{after}"
        message = tr("To {host}, @{name} is plain text here, so the file isn't sent.", **_about(stack, word.written))
        remedy = tr("An import stands between spaces, and starts with ./ or a Latin letter.")
        fix = Fix(tr("Import it"), (TextEdit(path, word.start, word.end, spelled),))
        if spelled != f"@{word.written}":
            _report(stack, Finding("host-skipped", "warning", message, remedy, path, 0, word.start, word.end, fix))


def _about(stack: Stack, written: str) -> dict[str, str]:
    return {"host": stack.title, "name": written}


def _report(stack: Stack, finding: Finding) -> None:
    """Once, however often its file is imported."""
    finding = replace(finding, line=line_at(stack.files.tree.text(finding.file) or "", finding.start))
    if finding not in stack.findings:
        stack.findings.append(finding)
